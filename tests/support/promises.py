"""What every tool keeps, and a row for each operator that says how to press it.

1. It moves nothing that the artist sees, unless that is its job.
2. Pressed twice, it gives what it gave once, unless it adds something.
3. It changes no other asset or scene, and no linked data.
4. What is derived follows its source, or a finding says that it is stale.
5. If it refuses, the file is as it was.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import bpy

from tiedup_blender.scene.data.assets import active_asset
from tiedup_blender.scene.edit.derived.slim import artists_meshes
from tiedup_blender.scene.read.asset import read_asset
from tiedup_blender.scene.read.derived.slim import has_copies
from tiedup_blender.scene.read.derived.sources import stale_remarks
from tiedup_blender.scene.read.detail import Detail

from . import motions, parts, scenes, snapshots
from .gltf import gap

ops = bpy.ops.tiedup


@dataclass(frozen=True)
class Tool:
    arguments: dict = field(default_factory=dict)
    on: str = "item"
    """The subject that it works on."""
    moves: bool = False
    """Moving something is its job, if only by playing a clip."""
    repeats: bool = False
    """A second press adds, removes or takes back something."""
    prepare: Callable | None = None
    refused: dict | None = None
    """Arguments that it must refuse."""


def _unweigh():
    """A mistake in the shared mesh that has a Select and a Fix."""
    cuff = bpy.data.objects["Cuff"]
    cuff.vertex_groups[0].remove([0])
    ops.validate()


def _select_rope():
    parts.select(bpy.data.objects["Rope"])


def _select_seat():
    parts.select(next(obj for obj in bpy.context.collection.objects if obj.name.startswith("Player_")))


def _hold_legs():
    bpy.context.collection.tiedup.item.regions = {"ARMS", "LEGS"}


def _change_idle():
    ops.generate_struggle()
    bpy.data.objects["Cuff"].parent.tiedup.clip_index = 0
    ops.apply_pose(pose="arms_crossed")


def _add_row():
    ops.add_row(rows="translations")


def _add_door():
    parts.select(parts.box("Door", (0, 10, 8), (12, 1, 16)))


def _add_board():
    """It stands through the shins of the chair's player."""
    ops.add_block(kind="BOARD", centre=(0, 9, 6), size=(20, 8, 2))


def _add_mat():
    ops.add_block(kind="CUSHION", centre=(0, 30, 1), size=(20, 20, 2))


def _add_cut_board():
    _add_board()
    ops.cut_holes()


def _add_tinted_variant():
    ops.make_tintable()
    ops.add_variant()


NOWHERE = {"filepath": ""}
TOOLS = {
    "activate_asset": Tool({"index": 0}, refused={"index": 99}),
    "add_band": Tool({"on": "WRISTS"}, repeats=True, refused={"on": "NECK", "together": True}),
    "add_clip": Tool({"context_name": "Idle"}, moves=True, repeats=True),
    "add_hardware": Tool({"kind": "PADLOCK"}, repeats=True),
    "add_hold": Tool(on="furniture", prepare=_add_board),
    "add_link": Tool(repeats=True, prepare=lambda: ops.add_band()),
    "add_row": Tool({"rows": "translations"}, repeats=True),
    "add_seat": Tool(on="furniture", repeats=True),
    "add_shell": Tool({"on": "HANDS"}, repeats=True, refused={"on": "HEAD", "together": True}),
    "add_block": Tool({"centre": (0, 4, 18)}, repeats=True, refused={"size": (0, 1, 1)}),
    "add_strap": Tool(repeats=True),
    "add_tail": Tool(repeats=True),
    "add_wings": Tool(repeats=True),
    "add_variant": Tool({"surface": "GOLD"}, repeats=True),
    "adopt": Tool(on="hand-made"),
    "apply_pose": Tool({"pose": "arms_crossed"}, moves=True, refused={"own_pose": "Nobody"}),
    "assign_to_bone": Tool({"bone": "torso"}, moves=True, refused={"bone": "tail"}),
    "attach": Tool({"mode": "FLEXIBLE"}),
    "blockbench_template": Tool({"filepath": "template.geo.json"}, refused=NOWHERE),
    "contact_sheet": Tool({"filepath": "sheet.png"}, on="hand-made", refused=NOWHERE),
    "copy_clips": Tool({"source": "neighbour"}, moves=True, repeats=True, refused={"source": "nobody"}),
    "cut_holes": Tool(on="furniture", moves=True, prepare=_add_board),
    "drag_handle": Tool({"setting": "width", "distance": 1}, moves=True, repeats=True, prepare=lambda: ops.add_band(),
                        refused={"setting": "slack"}),
    "duplicate_asset": Tool(repeats=True),
    "duplicate_seat": Tool(on="furniture", repeats=True, prepare=_select_seat),
    "edit_source": Tool(moves=True, prepare=_select_rope),
    "export": Tool({"directory": "pack"}),
    "export_bedrock": Tool({"filepath": "model.geo.json"}, refused=NOWHERE),
    "export_client_zip": Tool({"filepath": "client.zip"}, on="hand-made", refused=NOWHERE),
    "fill_surface": Tool({"surface": "WOOD"}),
    "fit_hitbox": Tool(on="furniture"),
    "fix": Tool({"index": 0}, moves=True, repeats=True, prepare=_unweigh, refused={"index": 99}),
    "fix_all": Tool(moves=True, prepare=_unweigh),
    "forget_pose": Tool({"name": "Subject"}, prepare=lambda: ops.keep_pose(), refused={"name": "Nobody"}),
    "generate_gait": Tool(moves=True, repeats=True),
    "generate_postures": Tool(moves=True, prepare=_hold_legs),
    "generate_shake": Tool(on="furniture", moves=True),
    "generate_struggle": Tool(moves=True, repeats=True),
    "generate_transitions": Tool(on="furniture", moves=True, prepare=_select_seat),
    "import_clip": Tool({"source": "Dancer"}, moves=True, repeats=True, prepare=motions.dancer, refused={"clip": "x"}),
    "create_project": Tool(on="nothing", refused={"directory": "."}, prepare=Path("tiedup.toml").touch),
    "release": Tool(on="nothing", refused={}),
    "gallery": Tool({"directory": "site"}, on="hand-made"),
    "new_clip_library": Tool(repeats=True),
    "new_synced_action": Tool({"players": 2}, repeats=True),
    "import_file": Tool({"filepath": "model.geo.json"}, repeats=True, refused={"filepath": "missing.glb"},
                        prepare=lambda: ops.export_bedrock(filepath="model.geo.json")),
    "choose_game": Tool(on="nothing", refused={}),
    "choose_world": Tool(on="nothing", refused={}),
    "install": Tool(on="nothing", refused={}),
    "keep_as_mesh": Tool(repeats=True, prepare=lambda: ops.add_band()),
    "keep_pose": Tool(),
    "leave_preview": Tool(),
    "make_moving_part": Tool(on="furniture", moves=True, prepare=_add_door, refused={"edge": "FRONT"}),
    "make_slim": Tool(),
    "make_tintable": Tool(refused={"channel": 9}),
    "match_mod": Tool(on="nothing", refused={}),
    "mirror_pose": Tool(moves=True, repeats=True),
    "mute": Tool({"rule": "mesh.slim"}, repeats=True, refused={"rule": "no.such-rule"}),
    "name_actions": Tool(),
    "new_context": Tool(moves=True, repeats=True),
    "new_furniture": Tool(moves=True, repeats=True),
    "new_item": Tool({"starter": "blank"}, moves=True, repeats=True),
    "normalize_weights": Tool(prepare=lambda: scenes.weigh(bpy.data.objects["Cuff"], [0], "rightLowerArm", 0.5)),
    "paint": Tool(),
    "paint_texels": Tool(on="nothing", refused={}),
    "pixel_unwrap": Tool({"density": 32}),
    "play_situation": Tool({"situation": "Occupied"}, on="furniture", moves=True),
    "pose_mode": Tool(repeats=True),
    "preview": Tool(),
    "rebase_clips": Tool(moves=True, prepare=_change_idle),
    "rebuild_part": Tool(moves=True, prepare=lambda: ops.add_band()),
    "remove_asset": Tool(repeats=True),
    "remove_clip": Tool(moves=True, repeats=True),
    "remove_part": Tool(moves=True, repeats=True, prepare=lambda: ops.add_band()),
    "remove_row": Tool({"rows": "translations"}, repeats=True, prepare=_add_row),
    "remove_seat": Tool(on="furniture", repeats=True, prepare=lambda: ops.add_seat()),
    "remove_variant": Tool(repeats=True, prepare=lambda: ops.add_variant()),
    "rest_on": Tool({"posture": "KNEEL"}, on="furniture", moves=True, prepare=_add_mat),
    "save_pose": Tool(),
    "select_finding": Tool({"index": 0}, moves=True, prepare=_unweigh, refused={"index": 99}),
    "select_part": Tool({"name": "Rope"}, refused={"name": "Nobody"}),
    "select_rig": Tool({"name": "Furniture_Armature"}, on="furniture", refused={"name": "Nobody"}),
    "split_part": Tool(on="furniture", moves=True, repeats=True, prepare=_add_cut_board),
    "show_variant": Tool({"index": 0}, prepare=lambda: ops.add_variant(surface="GOLD"), refused={"index": 9}),
    "suggest_regions": Tool(),
    "toggle_ik": Tool(repeats=True),
    "toggle_variant_tint": Tool(repeats=True, prepare=_add_tinted_variant, refused={"channel": "tintable_9"}),
    "touch_up_icon": Tool(refused={"variant": True}),
    "update_parts": Tool(moves=True),
    "validate": Tool(),
}  # fmt: skip
"""A tool `on` nothing needs a game or a jar, so here it can only refuse."""


def make_item():
    """Subject has a painted cuff, a rope older than its source, and slim copies. Others share all that they can."""
    subject, rig = parts.new_item("wrists_behind", name="Subject")
    subject.tiedup.item.regions = {"ARMS"}
    cuff = parts.attach(parts.on_bone(rig, "rightLowerArm", "Cuff"))
    ops.pixel_unwrap()
    parts.paint(cuff)
    parts.image_of(cuff).pack()
    parts.attach(source := parts.between_wrists(rig), mode="FLEXIBLE")
    source.location.z -= 1 / 16

    neighbour, other_rig = parts.new_item(name="Neighbour")
    other_rig.data, other_rig.tiedup.clips[0].action = rig.data, rig.tiedup.clips[0].action
    twin = cuff.copy()
    twin.modifiers[0].object = twin.parent = other_rig
    neighbour.objects.link(twin)
    bpy.data.scenes.new("Elsewhere").collection.objects.link(bpy.data.objects.new("Prop", cuff.data))
    ops.activate_asset(index=0)
    ops.make_slim()
    parts.select(cuff)


def make_furniture():
    ops.new_furniture(name="Subject")


def make_by_hand():
    parts.select(scenes.make_cuffs()[1])


SUBJECTS = {"item": make_item, "furniture": make_furniture, "hand-made": make_by_hand, "nothing": make_by_hand}


def _others():
    """The assets that are not being worked on, and the other scenes."""
    active = active_asset(bpy.context)
    assets = [other for other in bpy.data.collections if other.tiedup.kind != "NONE"]
    found = {other.name: other for other in assets if not (active and other == active.collection)}
    return found | {scene.name: scene.collection for scene in bpy.data.scenes if scene != bpy.context.scene}


def press(name, arguments, moves=True):
    """Press a button and hold it to promises 1, 3 and 5. Gives the file afterwards, or None if it refused."""
    others, points, file = _others(), snapshots.visible_points(), snapshots.of_file()
    theirs = {key: snapshots.of_collection(collection) for key, collection in others.items()}
    linked = snapshots.of_linked()
    try:
        getattr(ops, name)(**arguments)
        refusal = None
    except RuntimeError as error:
        refusal = str(error)
    after = snapshots.of_file()
    if refusal is not None:
        assert "Traceback" not in refusal, refusal
        assert not (changed := snapshots.differences(file, after)), f"{name} refused, but changed {changed}"
    still_linked = snapshots.of_linked()
    changed = snapshots.differences({key: linked[key] for key in linked if key in still_linked}, still_linked)
    assert not changed, f"{name} changed the linked {changed}"
    now = {key: snapshots.of_collection(collection) for key, collection in others.items()}
    assert not (changed := snapshots.differences(theirs, now)), f"{name} changed another's {changed}"
    if refusal is not None or not moves:
        shown = snapshots.visible_points()
        moved = [
            key for key in points.keys() & shown.keys() if len(points[key]) and gap(points[key], shown[key]) > 0.05
        ]
        assert moved == [], f"{name} moved {moved}"
    return after if refusal is None else None


def check_slim_follows():
    """Promise 4, for the slim copies, which no row selects."""
    asset = active_asset(bpy.context)
    if asset and asset.rig and has_copies(asset):
        assert artists_meshes(asset) == []
        wide, slim = read_asset(asset, detail=Detail.NO_TEXTURES).meshes
        assert (slim.materials, slim.uvs.tolist()) == (wide.materials, wide.uvs.tolist())
        assert slim.positions[:, 1:].round(5).tolist() == wide.positions[:, 1:].round(5).tolist()


def check_rope_follows_or_is_reported():
    """Promise 4, for Subject's rope, whose source was lowered by a pixel."""
    rope, source = (bpy.data.objects.get(name) for name in ("Rope", "Rope (source)"))
    if rope and source:
        ops.leave_preview()
        parts.select(rope.parent)
        if not list(stale_remarks(active_asset(bpy.context))):
            parts.select(rope)
            ops.edit_source()
            rope.hide_set(False)
            assert gap(*map(snapshots.points_of, (rope, source))) < 0.05
