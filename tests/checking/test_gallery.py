"""What the gallery and the sheet draw of a finished pack, and what they leave alone."""

import os
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from PIL import Image, ImageSequence

from support import assets, exports
from support.assets import ARMS
from support.folders import backups, put
from support.from_pack import pack_of, save
from tiedup_blender.checking.gallery import write_gallery
from tiedup_blender.checking.player_words import clip_in_words
from tiedup_blender.checking.sheet import drawable, write_sheet
from tiedup_blender.formats import png
from tiedup_blender.model.errors import TiedUpError
from tiedup_blender.pack.project.project_file import read_project
from tiedup_blender.playback.pose.posed_meshes import shots
from tiedup_blender.playback.pose.skins import is_slim, read_skin
from tiedup_blender.preview import drawings, gallery_pictures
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


def files_in(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.png")}


def test_only_what_has_changed_is_drawn_again_and_the_bytes_are_those_of_a_cold_run(tmp_path):
    def drawn(site, *items):
        told = []
        pack = save(pack_of(*items), tmp_path / f"pack{len(list(tmp_path.iterdir()))}")
        write_gallery(pack, tmp_path / site, progress=lambda *counts: told.append(counts))
        write_sheet(pack, tmp_path / site / "sheet.png", progress=lambda *counts: told.append(counts))
        return [total for done, total in dict.fromkeys(told) if done == total]

    cuffs, other = assets.item(), assets.item(id="other", rig=assets.player(assets.clip("Idle", ARMS[::-1])))
    moved = replace(other, mesh=replace(other.mesh, positions=other.mesh.positions + 0.1))
    everything, cards = drawn("site", cuffs, other)
    assert (cards, drawn("site", cuffs, other)) == (2, [0])
    (tmp_path / "site/pictures/test/cuffs/portrait.png").write_bytes(b"Mine")
    assert drawn("site", cuffs, other) == [1]
    assert 0 < drawn("site", cuffs, moved)[0] < everything
    drawn("cold", cuffs, moved)
    assert {name: data for name, data in files_in(tmp_path / "site").items() if data != b"Mine"} == files_in(
        tmp_path / "cold"
    )


def test_another_process_draws_the_same_bytes(monkeypatch):
    monkeypatch.setattr(gallery_pictures, "SMALL", 256)  # as the other has it
    helper, item = drawings._Helper(), assets.item()
    try:
        helper.wait_until_ready()
        _, (_, struggle) = gallery_pictures.moving_pictures(item, [])
        assert helper.draw(partial(struggle, item, [])) == struggle(item, [])
        assert helper.draw(partial(os.getpid)) != os.getpid()
    finally:
        helper.stop()


def test_what_a_process_had_when_it_died_is_drawn_all_the_same(monkeypatch):
    def die(_helper, _drawing):
        raise EOFError

    monkeypatch.setattr(os, "cpu_count", lambda: 3)
    monkeypatch.setattr(drawings._Helper, "wait_until_ready", lambda _helper: None)
    monkeypatch.setattr(drawings._Helper, "draw", die)
    assert drawings.draw_all([partial(str, number) for number in range(9000)]) == list(map(str, range(9000)))


def test_an_animation_holds_every_frame_whole(tmp_path):
    frames = np.random.default_rng(0).integers(0, 256, (1, 9, 7, 4), np.uint8).repeat(4, 0)
    frames[1:3, 2:5, 3:6] = 0
    (tmp_path / "moving.png").write_bytes(png.animated(list(frames), 1))
    with Image.open(tmp_path / "moving.png") as picture:
        assert [np.array(frame).tolist() for frame in ImageSequence.Iterator(picture)] == frames.tolist()


def test_both_players_of_an_action_are_drawn_face_to_face_and_move(tmp_path):
    pack = save(pack_of() | exports.files(synced_action(2), "biped"), tmp_path / "pack")
    (action,) = drawable(pack, None)[1]
    (shot,) = shots(action, [])
    start, middle = shot.pose(0), shot.mesh
    (first, second), (reaching, leaning) = (np.split(mesh.positions[:, 1] * 16, 2) for mesh in (start, middle))
    assert (first.mean(), second.mean()) == pytest.approx((0, 14), abs=0.5)
    assert (reaching.max() > first.max() + 4, leaning.max() > second.max() + 2) == (True, True)
    write_gallery(pack, tmp_path / "site")
    assert different_frames(tmp_path / "site/pictures/mypack/action/initiator_and_target.png") > 2


def test_the_page_tells_a_player_of_the_pack_and_its_figure_wears_the_skin(tmp_path):
    Image.new("RGB", (64, 64), "magenta").save(tmp_path / "skin.png")
    settings = 'description = "<i>Iron"\ndownload = \'https://a.example/?a="(1)"\'\nskin = "skin.png"\n'
    project = read_project(put(tmp_path / "tiedup.toml", f'{settings}targets = ["classic", "biped"]'.encode()))
    item = assets.item(rig=assets.player(assets.clip("Idle", ARMS)))
    item = replace(item, definition=item.definition | {"escape_difficulty": 8, "blocked_regions": ["HANDS", "ARMS"]})
    pack = save(pack_of(item), tmp_path / "pack")
    write_gallery(pack, tmp_path, project=project)
    write_sheet(pack, tmp_path / "sheet.png", project=project)
    page, text = ((tmp_path / name).read_text("utf-8") for name in ("index.html", "index.md"))
    for words in ("&lt;i&gt;Iron", "Hard, 8 of 10", "on the arms and hands", "resourcepacks", "biped.zip", "icon.png"):
        assert (words in page, words in text) == (True, True), words
    assert 'href="https://a.example/?a=&quot;(1)&quot;"' in page
    assert "](https://a.example/?a=%22%281%29%22)" in text
    for name in ("pictures/cover.png", "sheet.png"):
        red, green, blue = np.array(Image.open(tmp_path / name).convert("RGB"), int).T
        assert ((red > green + 80) & (blue > green + 80)).mean() > 0.02
    Image.new("RGB", (60, 64)).save(tmp_path / "skin.png")
    with pytest.raises(TiedUpError, match=r"line 3: the skin .* 60 × 64"):
        write_gallery(pack, tmp_path, project=project)


def test_an_old_skin_is_mirrored_and_a_slim_one_is_known():
    old = np.random.default_rng(1).integers(0, 256, (32, 64, 4), np.uint8) | np.uint8([0, 0, 0, 255])
    skin = read_skin(png.encode(old))
    # The left leg's front, outer side, sole and back, from the right leg's.
    for left, right in (
        (np.s_[52:, 20:24], np.s_[20:, 4:8]),
        (np.s_[52:, 24:28], np.s_[20:, :4]),
        (np.s_[48:52, 24:28], np.s_[16:20, 8:12]),
        (np.s_[52:, 28:32], np.s_[20:, 12:16]),
    ):
        assert np.array_equal(skin.pixels[left], old[right][:, ::-1])
    assert not skin.pixels[:16, 32:].any()
    assert not skin.pixels[32:48].any()
    assert not is_slim(skin)
    skin.pixels[20:32, 54:56] = 0
    assert is_slim(read_skin(png.encode(skin.pixels)))


def test_clips_are_named_in_words():
    names = ("SitIdle", "FullHeadWalk.2", "KneelStruggle", "struggle", "full_walk", "idle, SNEAK", "LockOpen")
    words = ["Sitting", "Walking", "Kneeling, struggling", "Struggling", "Walking", "Sneaking", "Lock open"]
    assert list(map(clip_in_words, names)) == words
