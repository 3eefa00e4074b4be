"""What the gallery and the sheet draw of a finished pack, and what they leave alone."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageSequence

from support import assets, exports
from support.assets import ARMS
from support.folders import backups, put
from support.from_pack import pack_of, save
from tiedup_blender.checking.gallery import write_gallery
from tiedup_blender.checking.sheet import drawable, write_sheet
from tiedup_blender.playback.pose.posed_meshes import shots
from tiedup_blender.preview import gallery_pictures
from tiedup_blender.templates.starters.clip_sets import synced_action


@pytest.fixture(autouse=True)
def _small_pictures(monkeypatch):
    for name, value in {"LARGE": 48, "SMALL": 48, "_TURNTABLE_FRAMES": 2}.items():
        monkeypatch.setattr(gallery_pictures, name, value)


def different_frames(path):
    with Image.open(path) as picture:
        return len({frame.tobytes() for frame in ImageSequence.Iterator(picture)})


def test_a_clip_moves_in_its_picture(tmp_path):
    write_gallery(save(pack_of(assets.item()), tmp_path / "pack"), tmp_path / "site")
    assert different_frames(tmp_path / "site/pictures/test/cuffs/struggle.png") >= 8


@pytest.mark.parametrize(("limbs", "entries"), [(ARMS, 1), (ARMS[::-1], 2)], ids=["same clips", "other clips"])
def test_assets_of_one_shape_are_variants_only_if_they_move_alike(tmp_path, limbs, entries):
    first, other = (assets.item(rig=assets.player(assets.clip("Idle", bones))) for bones in (ARMS, limbs))
    write_gallery(save(pack_of(first, replace(other, id="other")), tmp_path / "pack"), tmp_path / "site")
    assert (tmp_path / "site/index.html").read_text("utf-8").count("<article") == entries


def test_what_was_edited_or_is_not_ours_is_kept(tmp_path):
    pack, site = (
        save(pack_of(assets.item(rig=assets.player(assets.clip("Idle", ARMS)))), tmp_path / "pack"),
        tmp_path / "site",
    )
    assert write_gallery(pack, site) == []
    edits = dict.fromkeys(["index.html", "index.md", "pictures/test/cuffs/portrait.png"], b"Mine")
    edits["index.html"] += (site / "index.html").read_bytes()
    for name, data in (edits | {"skin.png": b"Paint"}).items():
        put(site / name, data)
    assert len(write_gallery(pack, site) + write_sheet(pack, site / "skin.png")) == 4
    assert backups(site) == edits | {"skin.png": b"Paint"}
    assert write_gallery(pack, site) + write_sheet(pack, site / "skin.png") == []


def test_both_players_of_an_action_are_drawn_face_to_face_and_move(tmp_path):
    pack = save(pack_of() | exports.files(synced_action(2), "biped"), tmp_path / "pack")
    (action,) = drawable(pack, None)[1]
    (start,), (middle,) = shots(action, [], 0), shots(action, [])
    (first, second), (reaching, leaning) = (np.split(shot.mesh.positions[:, 1] * 16, 2) for shot in (start, middle))
    assert (first.mean(), second.mean()) == pytest.approx((0, 14), abs=0.5)
    assert (reaching.max() > first.max() + 4, leaning.max() > second.max() + 2) == (True, True)
    write_gallery(pack, tmp_path / "site")
    assert different_frames(tmp_path / "site/pictures/mypack/action/initiator_and_target.png") > 2
