"""The situations that rules judge an item in."""

from dataclasses import replace

import numpy as np
import pytest

from support import assets
from support.assets import ARMS, LEGS
from tiedup_blender.model.game.clip_names import SITUATIONS
from tiedup_blender.model.game.generations import BIPED_GENERATION
from tiedup_blender.model.game.standards import BIPED, CLASSIC
from tiedup_blender.model.skeleton import Skeleton
from tiedup_blender.model.transforms import axis_angle, compose
from tiedup_blender.playback.fit.situations import wearings
from tiedup_blender.playback.pose.layers import resolve
from tiedup_blender.rigging.retarget import retargeted

CUFFS = assets.item()
TURNED = Skeleton(
    tuple(replace(b, rest=compose(rotation=axis_angle((0, 0, 1), np.pi)) @ b.rest) for b in CLASSIC.skeleton)
)


def points(item, wearing, sample):
    return item.mesh.skinned({bone: track[sample] for bone, track in wearing.skinning.items()}).positions


def test_every_situation_comes_with_each_variant_and_every_frame():
    names = {"Idle": 0, "Struggle.1": 5, "Struggle.2": 40}
    found = wearings(assets.item(rig=assets.player(*(assets.clip(name, ARMS, n) for name, n in names.items()))))
    assert (found[0].situation, found[0].label, found[0].held) == ("STAND", "standing", ("rightArm", "leftArm"))
    assert {wearing.situation for wearing in found} == set(SITUATIONS)
    assert [wearing.clip.name for wearing in found if wearing.situation == "STRUGGLE"] == ["Struggle.1", "Struggle.2"]
    assert [wearing.situation for wearing in found if not wearing.on_floor] == ["RIDE", "LOOK"]
    for wearing in found:
        assert set(wearing.times) == set(wearing.clip.times)
        assert {track.shape for track in wearing.skinning.values()} == {(len(wearing.times), 4, 4)}


def test_each_starts_in_the_pose_that_the_preview_shows():
    for wearing in wearings(CUFFS):
        shown = CLASSIC.skeleton.skinning(resolve(wearing.situation, [CUFFS]).clip(CUFFS.rig).at(0))
        for bone, matrix in shown.items():
            assert wearing.figure[bone][0] == pytest.approx(matrix), (wearing.situation, bone)


@pytest.mark.parametrize(
    "other", [retargeted(CUFFS, BIPED), retargeted(CUFFS, CLASSIC, TURNED)], ids=["biped", "turned"]
)
def test_the_rig_makes_no_difference(other):
    for usual, wearing in zip(wearings(CUFFS), wearings(other), strict=True):
        assert np.allclose(points(other, wearing, 7), points(CUFFS, usual, 7))
        assert np.allclose(wearing.figure["leftLowerLeg"], usual.figure["leftLowerLeg"])


def test_the_bare_figure_has_the_context_on_the_items_limbs():
    chains = assets.item({"regions": ["FEET"]}, rig=assets.player(assets.clip("Idle", LEGS)))
    (kneeling,) = (wearing for wearing in wearings(chains) if wearing.situation == "KNEEL")
    shin = kneeling.bare["leftLowerLeg"][0, :3, :3] @ (0, 0, -1)
    assert shin == pytest.approx((0, -1, 0), abs=0.1)
    assert not np.allclose(kneeling.figure["leftLowerLeg"], kneeling.bare["leftLowerLeg"])


def test_on_the_biped_only_bound_clips_count_and_free_legs_walk():
    found = wearings(replace(CUFFS, generation=BIPED_GENERATION))
    assert {wearing.clip.name for wearing in found} == {"Idle"}
    (running,) = (wearing for wearing in found if wearing.situation == "RUN")
    foot = running.figure["leftLowerLeg"] @ (0, 0, 0, 1)
    assert np.ptp(foot[:, 1]) * 16 == pytest.approx(24 * np.sin(1.4), abs=0.01)
