"""What the viewport's preview shows of the game's player, and how an artist chooses it."""

import json
from pathlib import Path
from types import SimpleNamespace

import bpy
import numpy as np
import pytest
from PIL import Image

from support import assets, jars, layout, scenes
from support.imports import export_all
from tiedup_blender.checking.sheet import write_sheet
from tiedup_blender.exporting.mod import learn
from tiedup_blender.formats import png
from tiedup_blender.formats.glb.writer import write_glb
from tiedup_blender.model.mesh import Mesh
from tiedup_blender.model.rig import Clip
from tiedup_blender.model.transforms import axis_angle, compose
from tiedup_blender.operators.preview import TIEDUP_OT_preview
from tiedup_blender.playback.pose.figure import figure
from tiedup_blender.scene.data import options
from tiedup_blender.scene.data.assets import active_asset
from tiedup_blender.scene.data.saved import PREVIEW
from tiedup_blender.scene.jobs.game_preview import state_of
from tiedup_blender.scene.write.asset import write_asset

pytestmark = pytest.mark.usefixtures("scene")
ops = bpy.ops.tiedup
TEMPLATE = "tiedup:models/gltf/templates/handcuff_anims.glb"


def turned(degrees, axis=(1, 0, 0), scale=1):
    return compose([(0, 0, 0)], axis_angle(axis, np.radians(degrees)), (scale,) * 3)


def add(asset):
    written = write_asset(bpy.context.scene, asset)
    bpy.context.view_layer.objects.active = written.rig
    return written


def cuffs(definition=None, **clips):
    """Cuffs whose clips, given with _ for a dot, have these tracks."""
    rig = assets.player(*(Clip(name.replace("_", "."), tracks=tracks) for name, tracks in clips.items()))
    return assets.item(definition, rig=rig)


def shown(reference):
    """The visible meshes that are, or are not, the player."""
    meshes = (obj for obj in bpy.context.view_layer.objects if obj.type == "MESH" and obj.visible_get())
    return [obj for obj in meshes if (obj.tiedup.role == "REFERENCE") == reference]


def points(reference=True):
    """In the world, in pixels."""
    graph = bpy.context.evaluated_depsgraph_get()
    evaluated = (obj.evaluated_get(graph) for obj in shown(reference))
    return np.array([obj.matrix_world @ vertex.co for obj in evaluated for vertex in obj.data.vertices]) * 16


def where(rest):
    """Where the figure's vertex with this place at rest is now."""
    (vertex,) = np.flatnonzero(np.abs(figure().mesh.positions * 16 - rest).max(1) < 1e-6)
    return points()[vertex]


def test_the_elbow_is_mitred_in_every_frame(scene):
    scene.render.fps = 40
    add(
        assets.item(
            rig=assets.player(
                Clip("Idle", np.array([0, 0.05]), {"rightLowerArm": np.concatenate([turned(0), turned(90)])})
            )
        )
    )
    ops.preview(situation="RIDE")
    scene.frame_set(0)
    assert where((8, -2, 18)) == pytest.approx((8, -2, 18), abs=1e-3)
    scene.frame_set(2)
    assert where((8, -2, 18)) == pytest.approx((8, -2, 16), abs=1e-3)
    assert where((8, 2, 15)) == pytest.approx((8, 4, 20), abs=1e-3)
    assert where((8.25, -2.25, 18)) == pytest.approx((8.25, -2.25, 15.75), abs=1e-3)


@pytest.mark.parametrize(("target", "hand"), [("classic", (8, 2, 12)), ("biped", (2, -4, 6))])
def test_only_the_biped_plays_scale_and_twist(scene, target, hand):
    add(cuffs(Idle={"rightLowerArm": turned(180, (0, 1, 0), 2)}))
    scene.tiedup.target = target
    ops.preview(situation="RIDE")
    assert where((8, 2, 12)) == pytest.approx(hand, abs=1e-3)


def test_a_clip_and_a_variant_can_be_chosen(scene):
    angles = {"Idle": 0, "Struggle_1": 30, "Struggle_2": 90, "SitIdle": 10, "Crawl": 20}
    add(cuffs(**{name: {"rightUpperArm": turned(angle)} for name, angle in angles.items()}))
    ops.preview(situation="STRUGGLE")
    state = state_of(scene)
    assert (state.playing, state.variants) == (["Struggle.1"], [1, 2])
    assert state.clips == ["Idle", "Struggle", "SitIdle", "Crawl"]
    ops.preview(situation="RIDE", clip="Struggle", variant=2)
    assert where((8, 2, 12)) == pytest.approx((8, 10, 24), abs=1e-3)
    ops.preview(clip="SitIdle")
    assert (state_of(scene).situation, state_of(scene).playing) == ("SIT", ["SitIdle"])
    ops.preview(situation="CRAWL")
    assert (state_of(scene).playing, state_of(scene).holders["body"]) == (["Crawl"], "Context crawl_move (stand-in)")
    for arguments, words in (
        ({"clip": "Hop"}, "clip Hop. It has Idle"),
        ({"clip": "Struggle", "variant": 3}, "1 and 2"),
    ):
        with pytest.raises(RuntimeError, match=words):
            ops.preview(**arguments)
        assert state_of(scene).situation == "CRAWL"


def test_alex_wears_the_slim_variant(scene):
    item = cuffs(Idle={"rightUpperArm": turned(0)})
    written = add(assets.item(rig=item.rig, slim_mesh=assets.box((5.5, 0, 14), "rightLowerArm", (4, 5, 2))))

    def reach(**arguments):
        ops.preview(situation="RIDE", **arguments)
        return points(False)[:, 0].max(), points()[points()[:, 2] > 20, 0].max()

    assert reach(arms="SLIM") == pytest.approx((7.5, 7.25))
    assert reach()[0] == pytest.approx(9)
    written.settings.arms = "SLIM"
    assert (reach()[0], [obj.name.split(".")[0] for obj in shown(True)]) == (pytest.approx(7.5), ["Alex"])


def test_only_a_seated_player_shrinks():
    add(assets.furniture())
    ops.preview()
    full, furniture = points(), points(False)
    ops.preview(game_size=True)
    assert points() == pytest.approx((full - (0, 8, 0)) * 15 / 16 + (0, 8, 0), abs=1e-3)
    assert points(False) == pytest.approx(furniture)
    ops.preview(worn="", situation="RIDE", game_size=True)
    assert points()[:, 2].max() == pytest.approx(32.5)


def test_the_mods_own_template_plays(scene, tmp_path, monkeypatch):
    add(cuffs({"animation_source": TEMPLATE}, Idle={"rightUpperArm": turned(0)}))
    ops.preview(situation="RIDE")
    assert "not here to show" in state_of(scene).remarks[0]
    template = write_glb(assets.player(Clip("Idle", tracks={"rightUpperArm": turned(90)})), Mesh())
    jar = jars.jar(tmp_path / "mods", {"assets/" + TEMPLATE.replace(":", "/"): template})
    monkeypatch.setattr(options, "mod_path", lambda: jar)
    ops.preview(situation="RIDE")
    assert (state_of(scene).remarks, where((8, 2, 12))) == ([], pytest.approx((8, 10, 24), abs=1e-3))

    export_all("pack")
    write_sheet(Path("pack"), Path("without.png"))
    write_sheet(Path("pack"), Path("with.png"), learn(jar))
    assert Path("with.png").read_bytes() != Path("without.png").read_bytes()


@pytest.mark.parametrize("target", ["classic", "biped"])
def test_the_texture_override_shows_in_the_viewport_and_on_the_sheet(scene, tmp_path, target):
    add(assets.item({"texture": "test:textures/green.png"}))
    scene.tiedup.target = target
    ops.preview()
    assert "test:textures/green.png is not among" in state_of(scene).remarks[0]
    picture = tmp_path / "extra/assets/test/textures/green.png"
    picture.parent.mkdir(parents=True)
    picture.write_bytes(png.encode(np.full((4, 4, 4), (0, 255, 0, 255), np.uint8)))
    scene.tiedup.extra_files = str(tmp_path / "extra")
    ops.preview()
    images = {obj.active_material.node_tree.nodes.active.image for obj in shown(False)}
    assert (state_of(scene).remarks, {image.pixels[:4] for image in images}) == ([], {(0, 1, 0, 1)})
    ops.contact_sheet(filepath=str(tmp_path / "sheet.png"))
    red, green, _ = np.array(Image.open(tmp_path / "sheet.png").convert("RGB"))[84:].T
    assert np.count_nonzero((red == 0) & (green > 100)) > 300


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"situation": "SIT"}, "tries SitIdle, then Sit, then Idle"),
        ({"situation": "STRUGGLE", "clip": "Struggle"}, "Play this clip"),
        ({"worn": ""}, "take it off"),
        ({"arms": "SLIM"}, "Which player"),
    ],
)
def test_each_button_has_the_tooltip_of_what_it_changes(change, words):
    add(assets.item())
    ops.preview(situation="STAND")
    arguments = vars(state_of(bpy.context.scene)) | {"worn": "cuffs", "file": "", "bl_rna": ops.preview.get_rna_type()}
    arguments |= change
    assert words in TIEDUP_OT_preview.description(bpy.context, SimpleNamespace(**arguments))


def test_a_preview_that_the_first_release_saved_can_be_left(scene):
    written = add(assets.item())
    name = written.rig.name
    ops.preview(situation="WALK")
    first = {"situation": "WALK", "worn": ["cuffs"], "seat": "", "holders": {"leftArm": "Cuffs"}, "remarks": []}
    bpy.data.collections["Game Preview"][PREVIEW] = json.dumps(first)
    bpy.ops.wm.open_mainfile(filepath=str(scenes.save()))
    state = state_of(bpy.context.scene)
    assert (state.situation, state.arms, state.clips) == ("WALK", "WIDE", [])
    ops.leave_preview()
    assert bpy.data.objects[name].visible_get()
    assert active_asset(bpy.context).id == "cuffs"
    assert not [block for block in (*bpy.data.objects, *bpy.data.meshes, *bpy.data.actions) if block.get(PREVIEW)]
    assert not bpy.data.shape_keys


def test_the_biped_previews_the_clips_that_ship_and_not_the_jars(scene, tmp_path, monkeypatch):
    scene.tiedup.target = "biped"
    add(cuffs({"animation_source": TEMPLATE}, Idle={}))
    template = write_glb(assets.player(Clip("Idle", tracks={"rightUpperArm": turned(90)})), Mesh())
    jar = jars.jar(tmp_path / "mods", {"assets/" + TEMPLATE.replace(":", "/"): template})
    monkeypatch.setattr(options, "mod_path", lambda: jar)
    ops.preview()
    assert (points(reference=False)[:, 1] < 0).all()


@pytest.mark.parametrize(("players", "target"), [(1, "biped"), (2, "biped"), (2, "classic")])
def test_each_player_of_an_action_plays_its_clip(scene, players, target):
    scene.tiedup.target = target
    ops.new_synced_action(name="Greet", players=players)
    ops.preview()
    assert len(shown(reference=True)) == players
    assert any("classic pack has none" in remark for remark in state_of(scene).remarks) == (target == "classic")
    start = np.split(points(), players)
    scene.frame_set(10)
    assert all(np.abs(now - before).max() > 4 for now, before in zip(np.split(points(), players), start, strict=True))
    assert sorted(figure[:, 1].mean() for figure in start) == pytest.approx([0, 14][:players], abs=0.5)
    texts = layout.draw_panel("preview").texts
    assert ("Synced Action" in texts, "Seat" in texts) == (True, False)
    ops.leave_preview()
    assert state_of(scene) is None
