"""Ready-made parts, as an artist uses them on the second day."""

import bpy
import numpy as np
import pytest

from support import layout, parts, scenes, snapshots
from support.gltf import gap
from support.promises import press
from tiedup_blender.checking.check import check_path
from tiedup_blender.scene.data.assets import active_asset
from tiedup_blender.scene.data.part_settings import from_property, to_property
from tiedup_blender.templates.starters.showroom import DESIGNS
from tiedup_blender.templates.starters.wardrobe import OUTFITS

pytestmark = pytest.mark.usefixtures("scene")
ops = bpy.ops.tiedup
IDLE = "PlayerArmature|Idle"


def added(name, **arguments):
    getattr(ops, f"add_{name}")(**arguments)
    return bpy.context.object


def cuffs_and_chain(**arguments):
    parts.new_item("wrists_behind", name="Cuffs", **arguments)
    return added("band", on="WRISTS", surface="LEATHER"), added("link")


def rules():
    return {found.rule for found in scenes.findings()}


def stale():
    return [found.select.names[0] for found in scenes.findings("fit.stale")]


def regions():
    return active_asset(bpy.context).settings.item.regions


def colours(obj):
    return snapshots.of_object(obj), np.array(parts.image_of(obj).pixels).reshape(-1, 4)[:, :3]


def height(obj):
    return np.ptp(snapshots.numbers(obj.data.vertices, "co", 3)[:, 2]) * 16


@pytest.mark.parametrize("skeleton", ["classic", "biped"])
def test_shackles_come_out_clean_and_as_blender_shows_them(skeleton):
    _, rig = parts.new_item(name="Shackles", skeleton=skeleton)
    made = [added("band", on="ANKLES"), added("link"), added("hardware", kind="PADLOCK")]
    ops.generate_gait(style="shuffle")
    ops.generate_postures()
    assert rules() == set()
    pack = scenes.export()
    assert check_path(pack.folder) == []
    assert (pack.definition()["regions"], "slim_model" in pack.definition()) == (["FEET"], False)
    for entry in rig.tiedup.clips:
        assert scenes.pose_error(pack.glb(), f"PlayerArmature|{entry.name}", rig, entry.action, made) < 0.01


def test_a_link_keys_the_limbs_that_it_joins_as_they_are_shown():
    _, rig = parts.new_item()
    added("band", on="ANKLES")
    rig.pose.bones["leftUpperLeg"].rotation_quaternion = (1, 0.1, 0, 0)
    foot = parts.tip(rig, "leftLowerLeg")
    added("link")
    assert rules() <= {"fit.floor"}
    glb = scenes.export().glb()
    assert {bone.removeprefix("left") for bone in glb.driven(IDLE) if "left" in bone} == {"UpperLeg", "LowerLeg"}
    bpy.context.scene.frame_set(0)
    assert parts.tip(rig, "leftLowerLeg") == pytest.approx(foot, abs=0.01)


def test_regions_follow_the_parts_and_never_drop_a_posed_limb():
    parts.new_item()
    added("shell", on="HEAD")
    band = added("band", on="NECK")
    assert regions() == {"HEAD", "NECK"}
    band.tiedup.part.band = "WAIST"
    assert (regions(), band.name) == ({"HEAD", "WAIST"}, "Belt")
    parts.new_item("wrists_behind")
    added("band", on="NECK")
    assert regions() == {"ARMS", "NECK"}


def test_a_setting_rebuilds_the_part_and_what_is_fixed_to_it_and_leaves_nothing_behind():
    cuffs, chain = cuffs_and_chain()
    before, counts = (
        snapshots.points_of(chain),
        [len(getattr(bpy.data, kind)) for kind in ("meshes", "images", "materials")],
    )
    for width in (2, 2.5, 3):
        cuffs.tiedup.part.width, cuffs.tiedup.part.thickness = width, width / 3
    assert height(cuffs) == pytest.approx(3)
    assert gap(before, snapshots.points_of(chain)) > 0.3
    assert [len(getattr(bpy.data, kind)) for kind in ("meshes", "images", "materials")] == counts
    assert rules() == set()


def test_a_part_that_moves_to_the_arms_gets_its_slim_form():
    parts.new_item(name="Straps")
    added("band", on="WAIST").tiedup.part.band = "WRISTS"
    pack = scenes.export()
    assert np.ptp(pack.glb("straps").vertices()[:, 0]) - np.ptp(
        pack.glb("straps_slim").vertices()[:, 0]
    ) == pytest.approx(2 / 16)


@pytest.mark.fires("fit.stale")
def test_a_new_pose_is_reported_until_the_parts_are_updated():
    _, chain = cuffs_and_chain()
    ops.apply_pose(pose="wrists_in_front")
    assert stale() == ["Chain"]
    ops.fix(index=[found.rule for found in scenes.findings()].index("fit.stale"))
    assert rules() == set()
    assert snapshots.points_of(chain)[:, 1].min() > 2


def reshape(obj):
    obj.data.vertices[0].co.z += 1 / 16


def move(obj):
    obj.location.z += 1 / 16


def reweigh(obj):
    scenes.weigh(obj, [0], "torso", 0.5)


@pytest.mark.parametrize("edit", [reshape, move, reweigh])
def test_a_part_that_was_edited_is_rebuilt_only_when_asked(edit):
    _, chain = cuffs_and_chain()
    edit(chain)
    edited, paint = colours(chain)
    chain.tiedup.part.slack = 6
    ops.apply_pose(pose="wrists_in_front")
    ops.update_parts()
    ops.fix_all()
    assert np.array_equal(colours(chain)[1], paint)
    assert edit is reweigh or snapshots.of_object(chain)["data"] == edited["data"]
    assert stale() == ["Chain"]
    parts.select(chain)
    assert "tiedup.rebuild_part" in layout.draw_panel("parts").operators
    ops.rebuild_part()
    assert rules() == set()


def test_a_link_follows_a_band_that_was_moved_by_hand_and_one_kept_as_a_mesh_follows_nothing():
    cuffs, chain = cuffs_and_chain()
    before = snapshots.points_of(chain)
    move(cuffs)
    assert stale() == ["Chain"]
    ops.update_parts()
    assert gap(before, snapshots.points_of(chain)) > 0.5
    parts.select(chain)
    ops.keep_as_mesh()
    move(cuffs)
    assert stale() == []


def test_a_deleted_host_is_named():
    cuffs, chain = cuffs_and_chain()
    parts.select(cuffs)
    bpy.ops.object.delete()
    before = snapshots.points_of(chain)
    chain.tiedup.part.slack = 6
    ops.update_parts()
    assert ["is gone" in found.message for found in scenes.findings("fit.stale")] == [True]
    assert gap(before, snapshots.points_of(chain)) == 0


def test_a_setting_that_cannot_be_built_says_why_and_changes_nothing():
    parts.new_item("arms_spread")
    cuffs = added("band", on="WRISTS")
    before = snapshots.points_of(cuffs)
    cuffs.tiedup.part.together = True
    assert gap(before, snapshots.points_of(cuffs)) == 0
    assert "25 px apart" in scenes.findings("fit.stale")[0].hint
    cuffs.tiedup.part.together = False
    assert (stale(), cuffs.tiedup.part.problem) == ([], "")


def test_parts_outlast_duplicating_saving_and_undo():
    cuffs_and_chain()
    original = scenes.export("before").files
    ops.duplicate_asset()
    bpy.ops.wm.open_mainfile(filepath=str(scenes.save()))
    assert stale() == []
    bpy.ops.ed.undo_push()
    bpy.data.objects["Cuffs.001"].tiedup.part.surface = "GOLD"
    bpy.data.objects["Cuffs.001"].tiedup.part.thickness = 1
    bpy.ops.ed.undo_push()
    assert stale() == []
    after = scenes.export(everything=True).files
    assert [path for path in original if after[path] != original[path]] == ["assets/mypack/lang/en_us.json"]
    bpy.ops.ed.undo()
    assert (stale(), scenes.export().glb("cuffs_copy").material_names) == ([], ["iron", "leather"])


def test_a_copy_by_shift_d_is_a_part_of_its_own():
    parts.new_item()
    belt = added("band", on="WAIST")
    before = colours(belt)[1]
    bpy.ops.object.duplicate()
    bpy.context.object.tiedup.part.surface, bpy.context.object.tiedup.part.shift = "GOLD", 4
    assert np.array_equal(colours(belt)[1], before)
    assert sorted(scenes.export().glb().material_names) == ["gold", "leather"]


def test_a_tintable_part_looks_as_it_did_and_stays_tintable_through_a_rebuild():
    cuffs, _ = cuffs_and_chain()
    brown = colours(cuffs)[1].mean(0)
    parts.select(cuffs)
    ops.make_tintable()
    grey, tint = colours(cuffs)[1], cuffs.active_material.tiedup.tint[:]
    assert (grey * tint).mean(0) == pytest.approx(brown, abs=0.04)
    cuffs.tiedup.part.width = 2.5
    assert height(cuffs) == pytest.approx(2.5)
    assert np.ptp(colours(cuffs)[1], axis=1).max() == 0
    assert (cuffs.active_material.tiedup.tint[:], rules()) == (tint, set())


def test_a_link_joins_two_parts_and_a_mesh_of_the_artists_own():
    parts.new_item("wrists_in_front")
    belt = parts.attach(parts.box("Belt", (0, 0, 13), (9, 5, 2)), in_pose=True, mode="RIGID")
    parts.select(belt, added("band", on="ANKLES"))
    chain = added("link", kind="ROPE")
    assert set(chain.vertex_groups.keys()) == {"torso", "leftLowerLeg", "rightLowerLeg"}
    heights = snapshots.points_of(chain)[:, 2]
    assert heights.min() < 4 and heights.max() > 12


def test_hardware_takes_a_free_side_and_a_second_band_a_free_place():
    parts.new_item()
    first = added("band", on="WAIST")
    front, back = (snapshots.points_of(added("hardware", kind=kind))[:, 1].mean() for kind in ("BUCKLE", "BUCKLE"))
    assert back < -2 and front > 2
    assert snapshots.points_of(added("band", on="WAIST"))[:, 2].min() > snapshots.points_of(first)[:, 2].max()


def three_parts():
    parts.select(*(added("band", on=place) for place in ("NECK", "WAIST", "ANKLES")))


@pytest.mark.parametrize(
    ("prepare", "name", "arguments"),
    [
        (lambda: None, "add_strap", {"route": "CURVE"}),
        (lambda: parts.select(parts.rope("Far", (0, 30, 9), (5, 30, 20))), "add_strap", {"route": "CURVE"}),
        (lambda: None, "add_block", {"size": (2, 0, 2)}),
        (lambda: None, "add_shell", {"on": "TORSO", "holes": {"EYES"}}),
        (lambda: None, "add_link", {}),
        (three_parts, "add_link", {}),
        (lambda: None, "add_hardware", {}),
        (lambda: parts.select(parts.box("Loose", (0, 0, 13))), "add_hardware", {}),
        (lambda: ops.apply_pose(pose="arms_spread"), "add_band", {"on": "WRISTS", "together": True}),
    ],
)
def test_bad_input_is_refused_and_changes_nothing(prepare, name, arguments):
    parts.new_item()
    prepare()
    assert press(name, arguments) is None


def test_no_starter_has_a_setting_that_is_finer_than_a_saved_one():
    for key, starter in (OUTFITS | DESIGNS).items():
        for label, entry in starter.parts.items():
            for name, declared in entry.part.declared().items():
                value = getattr(entry.part, name)
                assert from_property(to_property(value), *declared) == value, (key, label, name)


def test_a_starters_straps_are_parts():
    ops.new_item(starter="wrist_cuffs")
    cuffs, tint = bpy.data.objects["Cuffs"], scenes.export().definition()["tint_channels"]
    cuffs.tiedup.part.width = 2.5
    assert (height(cuffs), rules()) == (pytest.approx(2.5), set())
    assert scenes.export().definition()["tint_channels"] == tint


@pytest.mark.parametrize("start", [lambda: ops.new_furniture(starter="blank"), parts.new_item])
def test_fill_surface_paints_any_mesh_and_keeps_its_tint_channel(start):
    start()
    bpy.ops.mesh.primitive_uv_sphere_add(radius=0.4, location=(0, 0, 1.2), segments=12, ring_count=6)
    ball, plate = parts.attach(bpy.context.object), parts.attach(parts.box("Plate", (0, 0, 13), (10, 6, 4)))
    ops.make_tintable()
    parts.select(ball, plate)
    ops.fill_surface(surface="GOLD")
    glb = scenes.export().glb()
    assert glb.material_names == ["tintable_1", "gold"]
    grey, gold = np.split(parts.texels_shown(glb)[:, :3].astype(int), [12])
    assert (gold[:, 0] > 1.3 * gold[:, 2]).all() and len(np.unique(gold, axis=0)) > 2
    assert np.ptp(grey, axis=1).max() == 0


def test_fill_surface_on_a_part_changes_its_setting():
    cuffs, _ = cuffs_and_chain()
    parts.select(cuffs)
    ops.fill_surface(surface="ROPE")
    assert (cuffs.tiedup.part.surface, cuffs.active_material.name, stale()) == ("ROPE", "rope", [])


def test_a_second_make_tintable_on_the_same_faces_changes_nothing_though_the_slim_copy_has_them_too():
    cuffs, _ = cuffs_and_chain()
    scenes.enter(cuffs, "EDIT")
    bpy.ops.mesh.select_all(action="SELECT")
    ops.make_tintable()
    ops.make_tintable()
    assert list(scenes.export().definition()["tint_channels"]) == ["tintable_1"]
