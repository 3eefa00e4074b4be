"""Contact sheets: what is on them, their shape, and packs that are broken or large."""

import string
from dataclasses import replace

import numpy as np
import pytest

from support import assets
from tiedup_blender.model.asset import Asset
from tiedup_blender.model.errors import LimitError
from tiedup_blender.model.game.generations import BIPED_GENERATION, CLASSIC_GENERATION
from tiedup_blender.model.game.standards import BIPED, CLASSIC
from tiedup_blender.model.kinds import Kind
from tiedup_blender.model.material import Material, Texture
from tiedup_blender.model.rig import Clip
from tiedup_blender.model.skeleton import Bone, Skeleton
from tiedup_blender.model.transforms import axis_angle, compose
from tiedup_blender.playback.pose.figure import figure
from tiedup_blender.playback.pose.posed_meshes import shot_count, shots
from tiedup_blender.preview import font, sheet
from tiedup_blender.preview.sheet import contact_sheet
from tiedup_blender.rigging.retarget import retargeted
from tiedup_blender.templates.starters import STARTERS

BODY = len(figure().mesh.triangles)
GREEN = Material("paint", Texture.plain((0, 255, 0, 255)))
BELT = assets.box((0, 0, 14), "body", (10, 6, 4), GREEN)


def green_pixels(picture):
    return np.count_nonzero((picture[..., 1] > 100) & (picture[..., 0] == 0) & (picture[..., 2] == 0))


def only_shot(asset, contexts=()):
    (shot,) = shots(asset, contexts)
    return shot.mesh


def test_the_starters_make_an_opaque_landscape_sheet():
    height, width, _ = (picture := contact_sheet([starter.make() for starter in list(STARTERS.values())[::3]])).shape
    assert 1 <= width / height <= 2.2
    assert width < 4000
    assert picture[..., 3].min() == 255


def test_an_item_is_on_the_player_once_for_each_clip():
    idle, struggle = shots(assets.item(), [])
    assert (idle.label, struggle.label) == ("Idle", "Struggle")
    assert len(idle.mesh.triangles) == 24 + BODY
    assert not np.allclose(idle.mesh.positions, struggle.mesh.positions)


def test_a_clip_plays_over_its_context_and_the_packs_own_comes_first():
    cuffs = assets.item(rig=assets.player(assets.clip("KneelIdle", assets.ARMS)))
    raised = assets.context("kneel_idle", rig=assets.player(Clip("Up", tracks={"body": compose([(0, 1, 0)])})))
    assert only_shot(cuffs).bounds[1][2] < 1.85
    assert only_shot(cuffs, [raised]).bounds[1][2] == pytest.approx(3)


@pytest.mark.parametrize("key", ["ankle_chains", "stand_walk"])
def test_a_walk_swings_the_free_arms_through_the_whole_loop_against_the_legs(key):
    asset, body = STARTERS[key].make(), figure().mesh
    walk = next(shot for shot in shots(asset, []) if shot.label == "Walk")
    ahead = np.array([walk.pose(step / 8).positions[-len(body.positions) :, 1] * 16 for step in range(8)])
    hand, foot = (ahead[:, body.weights_on([f"rightLower{name}"]).any(1)].mean(1) for name in ("Arm", "Leg"))
    assert hand.min() < -3 and hand.max() > 3 and np.corrcoef(hand, foot)[0, 1] < -0.5


def test_a_model_without_a_definition_is_still_posed():
    cuffs = assets.item(rig=assets.player(assets.clip("Idle", assets.ARMS)))
    assert only_shot(replace(cuffs, definition={})).positions == pytest.approx(only_shot(cuffs).positions)


def test_both_generations_look_alike():
    cuffs = assets.item(rig=assets.player(assets.clip("Idle", assets.ARMS)))
    assert only_shot(retargeted(cuffs, BIPED)).positions == pytest.approx(only_shot(cuffs).positions, abs=1e-4)


def test_furniture_shows_each_situation_that_differs_with_a_figure_on_each_seat():
    bench = assets.furniture(("left", "right"))
    empty, occupied = shots(bench, [])
    assert [len(shot.mesh.triangles) for shot in (empty, occupied)] == [12, 12 + 2 * BODY]
    left, right = np.split(occupied.mesh.positions[8:], 2)
    assert np.allclose(right - left, (1, 0, 0))

    left_seat = replace(bench.seats[0], clips=tuple(assets.clip(name, ["head"]) for name in ("Idle", "Exit", "Nod")))
    lively = replace(bench, seats=(left_seat, bench.seats[1]))
    assert [shot.label for shot in shots(lively, [])] == ["Empty", "Occupied", "Leaving", "Nod"]
    assert shot_count(lively) == 4


def test_classic_shots_lose_a_scale_that_the_bipeds_keep():
    def reach(generation, scale):
        pose = Clip("Idle", tracks={"rightUpperArm": compose([(0, 0, 0)], axis_angle((0, 0, 1), 0.1), (scale,) * 3)})
        return only_shot(assets.item(rig=assets.player(pose), generation=generation)).bounds[1][0]

    assert reach(CLASSIC_GENERATION, 2) == pytest.approx(reach(CLASSIC_GENERATION, 1))
    assert reach(BIPED_GENERATION, 2) > reach(BIPED_GENERATION, 1) + 0.2


def test_a_biped_sheet_shows_only_what_is_bound():
    cuffs = assets.item(generation=BIPED_GENERATION)
    assert ([shot.label for shot in shots(cuffs, [])], shot_count(cuffs)) == (["Idle"], 1)
    once = replace(cuffs, definition=cuffs.definition | {"animations": {"on_equip": "Struggle"}})
    assert [shot.label for shot in shots(once, [])] == ["Idle", "Struggle"]
    assert [shot.label for shot in shots(replace(cuffs, from_pack=True), [])] == ["Nothing bound"]

    bench = assets.furniture(generation=BIPED_GENERATION)
    seat = replace(bench.seats[0], clips=(*bench.seats[0].clips, assets.clip("Exit", ["head"])))
    assert [shot.label for shot in shots(replace(bench, seats=(seat,)), [])] == ["Empty", "Occupied"]


def test_an_item_is_shown_in_the_clips_that_it_borrows():
    cuffs = assets.item({"animation_source": "other:models/gltf/poses.glb"})
    assert [shot.label for shot in shots(cuffs, [])] == ["Idle (not played)", "Struggle (not played)"]
    cuffs = replace(cuffs, borrowed_clips=(assets.clip("SitIdle", assets.ARMS),))
    assert ([shot.label for shot in shots(cuffs, [])], shot_count(cuffs)) == (["SitIdle"], 1)


def test_the_tint_and_the_artists_icon_are_shown():
    white = assets.box((0, 0, 14), "body", (10, 6, 4), Material("tintable_1", Texture.plain((255,) * 4)))
    icon = Texture.plain((255, 0, 255, 255))
    picture = contact_sheet([assets.item({"tint_channels": {"tintable_1": "#00FF00"}}, mesh=white, icon=icon)])
    assert np.count_nonzero((picture == (255, 0, 255, 255)).all(2)) == 64 * 64
    assert green_pixels(picture) > 3000


def _with_a_bad_vertex(value):
    positions = BELT.positions.copy()
    positions[0] = value
    return assets.item(mesh=replace(BELT, positions=positions))


def _on(*bones):
    rig = assets.player(assets.clip("Idle", [bones[0].name]), skeleton=Skeleton(bones))
    return assets.item(mesh=replace(BELT, bones=(bones[0].name,)), rig=rig)


BROKEN = {
    "no rig": Asset(Kind.ITEM, "belt", mesh=BELT),
    "no clip": assets.item(mesh=BELT, rig=assets.player()),
    "foreign rig": _on(Bone("spine", None, np.eye(4))),
    "one biped joint": _on(replace(BIPED.skeleton["Hand_L"], parent=None)),
    "bones of no size": _on(*(replace(bone, rest=np.diag([0.0, 0, 0, 1])) for bone in CLASSIC.skeleton)),
    "not a number": _with_a_bad_vertex(np.nan),
    "infinite": _with_a_bad_vertex(np.inf),
    "bad UVs": assets.item(mesh=replace(BELT, uvs=BELT.uvs * np.nan)),
    "huge": assets.item(mesh=BELT.transformed(compose(scale=(1e6,) * 3))),
    "bad icon": assets.item(mesh=BELT, icon=Texture(png=b"\x89PNG")),
    "bad fields": assets.item(
        {"display_name": "鎖\n" * 999, "regions": [3, "X"], "tint_channels": {"a": []}, "animation_bones": 1}, mesh=BELT
    ),
    "furniture without rigs": Asset(Kind.FURNITURE, "block", {"seats": 3}, mesh=BELT),
    "seat without bones": assets.furniture(mesh=BELT, seats=(assets.player(skeleton=Skeleton()),)),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", BROKEN)
def test_a_broken_assets_mesh_is_still_drawn(name):
    assert green_pixels(contact_sheet([BROKEN[name]])[84:]) > 300


@pytest.mark.parametrize("kind", Kind)
def test_an_asset_with_nothing_still_gets_a_card_with_its_name(kind):
    assert (contact_sheet([Asset(kind, "one")]) != contact_sheet([Asset(kind, "two")])).any()


def test_an_empty_pack_says_so():
    assert len(np.unique(contact_sheet([])[..., 0])) == 2


def test_a_large_pack_is_drawn_smaller_and_then_with_fewer_clips(monkeypatch):
    def belt(clips):
        return assets.item(mesh=BELT, rig=assets.player(*(assets.clip(f"Idle.{n}", []) for n in range(clips))))

    full = green_pixels(contact_sheet([belt(4)])[84:])
    monkeypatch.setattr(sheet, "_MOST_SHOTS", 4)
    monkeypatch.setattr(sheet, "_ZOOMS", {2: 80, 4: 32})
    shrunk = green_pixels(contact_sheet([belt(4)])[84:])
    assert shrunk < full / 4
    assert green_pixels(contact_sheet([belt(40)])[84:]) == shrunk


def test_too_many_assets_are_refused():
    with pytest.raises(LimitError, match="501 assets; the limit is 500"):
        contact_sheet([assets.item()] * 501)


def test_every_printable_letter_has_a_shape_of_its_own():
    letters = string.ascii_letters + string.digits + string.punctuation
    assert len({font.lettering(letter, 99).tobytes() for letter in letters}) == 94
    assert font.folded(letters) == letters


def test_other_letters_are_folded_and_long_lines_cut():
    assert font.folded("Chaîne  d’Œil\tgroß Łódź 鎖") == "Chaine d'OEil gross Lodz ?"
    assert 50 < font.lettering("m" * 99, 60).shape[1] <= 60
