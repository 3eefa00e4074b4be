"""Each mistake fires its rule and no other; Select shows it; Fix clears it in one undo step."""

from typing import get_args

import bmesh
import bpy
import numpy as np
import pytest

from support import mistakes, parts, scenes
from support.gltf import gap
from support.mistakes import MISTAKES
from tiedup_blender.model.fixes import Fix, SetVariantId
from tiedup_blender.scene.data.assets import active_asset
from tiedup_blender.scene.edit.fixes.applying import fix_all
from tiedup_blender.scene.jobs import export, live
from tiedup_blender.scene.jobs.session import SESSION
from tiedup_blender.validation.catalogue import RULES
from tiedup_blender.validation.framework import Cost

pytestmark = pytest.mark.usefixtures("scene")
ops = bpy.ops.tiedup


def make(name):
    made = MISTAKES[name].start()
    MISTAKES[name].make(made)
    return made


def index_of(rule):
    return [each.rule for each in scenes.findings()].index(rule)


def with_button(letters):
    return [name for name, mistake in MISTAKES.items() if set(letters) & set(RULES[mistake.rule].buttons)]


@pytest.mark.parametrize("start", sorted({each.start for each in MISTAKES.values()}, key=lambda start: start.__name__))
def test_a_correct_asset_keeps_every_rule_quiet(start):
    start()
    advice = {mistakes.chair: "clip.head-lock", mistakes.furniture: "seat.through"}.get(start)  # its seats are anywhere
    assert {found.rule for found in scenes.findings()} <= {"scene.inferred", "clip.unbound", advice}


@pytest.mark.parametrize("name", MISTAKES)
def test_one_cause_gives_one_finding(name):
    make(name)
    rule = MISTAKES[name].rule
    (finding,) = scenes.findings(rule)
    assert scenes.complaints() <= {rule}
    assert finding.severity in RULES[rule].severities
    assert finding.message.endswith(".")
    assert finding.hint
    fix = finding.fix and ("f" if finding.fix.by_choice else "F")
    assert RULES[rule].buttons == "S" * bool(finding.select) + (fix or "")


@pytest.mark.parametrize("name", with_button("Ff"))
def test_fix_clears_its_finding_in_one_undo_step(name):
    make(name)
    rule = MISTAKES[name].rule
    bpy.ops.ed.undo_push()
    assert ops.fix("EXEC_DEFAULT", True, index=index_of(rule)) == {"FINISHED"}
    assert not scenes.findings(rule)
    bpy.ops.ed.undo()
    assert scenes.findings(rule)


@pytest.mark.thorough
@pytest.mark.parametrize("name", with_button("F"))
def test_fix_all_leaves_an_asset_that_exports(name):
    make(name)
    ops.fix_all()
    left = [found for found in scenes.findings() if (found.fix and not found.fix.by_choice) or found.severity != "note"]
    assert [found.rule for found in left] == []
    assert scenes.export().files


@pytest.mark.parametrize("name", with_button("f"))
def test_fix_all_leaves_a_matter_of_choice_alone(name):
    make(name)
    before = scenes.export("before").files
    ops.fix_all()
    assert scenes.export("after").files == before


@pytest.mark.thorough
@pytest.mark.parametrize("name", with_button("S"))
def test_select_shows_something_even_if_it_was_hidden(name):
    make(name)
    for obj in bpy.context.view_layer.objects:
        obj.select_set(False)
        obj.hide_viewport = True
    ops.select_finding(index=index_of(MISTAKES[name].rule))
    assert bpy.context.object.visible_get()
    assert bpy.context.object.select_get()


@pytest.mark.thorough
def test_every_kind_of_fix_is_offered_by_some_mistake():
    offered = set()
    for name in with_button("Ff"):
        bpy.ops.wm.read_homefile(use_empty=True)
        make(name)
        (finding,) = scenes.findings(MISTAKES[name].rule)
        assert "{" not in finding.fix.description.partition(" to ")[0]
        offered.add(type(finding.fix))
    bpy.ops.wm.read_homefile(use_empty=True)
    mistakes.reshape_a_chain_and_change_idle()
    offered |= {type(finding.fix) for finding in scenes.findings("fit.stale")}
    assert set(get_args(Fix)) - offered == {SetVariantId}, "which needs a release, and is tried in cli/test_many.py"


@pytest.mark.parametrize("modifier", [None, "MIRROR", "SUBSURF"])
def test_select_picks_the_offending_vertices_through_modifiers(modifier):
    made = mistakes.by_hand()
    made.mesh.vertex_groups["leftLowerArm"].remove(list(range(8)))
    if modifier:
        scenes.add_modifier(made.mesh, modifier)
    ops.select_finding(index=index_of("weights.unweighted"))
    assert bpy.context.mode == "EDIT_MESH"
    assert [vertex.index for vertex in bmesh.from_edit_mesh(made.mesh.data).verts if vertex.select] == list(range(8))
    ops.fix(index=index_of("weights.unweighted"))
    assert not scenes.findings("weights.unweighted")


def test_select_leaves_blenders_context_without_an_owner():
    """One that had an owner would point at freed memory once another file is opened."""
    made = mistakes.by_hand()
    made.mesh.vertex_groups["leftLowerArm"].remove(list(range(8)))
    ops.select_finding(index=index_of("weights.unweighted"))
    assert bpy.context.id_data is None


def test_select_picks_the_bones_and_plays_the_clip():
    made = make("full_clip_that_turns_the_head")
    scenes.play_alone(made.rig, made.actions["PlayerArmature|Idle"], 0)
    ops.select_finding(index=index_of("clip.outside-regions"))
    assert made.rig.animation_data.action.name == "PlayerArmature|FullWalk"
    assert [bone.name for bone in bpy.context.selected_pose_bones] == ["head"]


def test_a_fix_that_removes_keys_says_so_and_keeps_them():
    make("idle_that_moves")
    (finding,) = scenes.findings("clip.idle-frames")
    assert "backup" in finding.fix.description
    ops.fix_all()
    backup = bpy.data.actions["Backup of PlayerArmature|Idle"]
    assert (tuple(backup.curve_frame_range), backup.use_fake_user) == ((1, 9), True)
    assert list(scenes.export().glb().animations) == ["PlayerArmature|Idle", "PlayerArmature|Struggle"]


@pytest.mark.parametrize(
    "name",
    [
        "bone_with_blenders_side_suffix",
        "bone_deleted",
        "modelled_in_pixels",
        "shrunk_where_it_stood",
        "never_painted",
        "two_vertices_unweighted",
        "sides_swapped",
        "mirror_without_its_group",
        "rotation_mode_changed_after_keying",
    ],
)
def test_the_fix_brings_back_what_was_meant(name):
    made = mistakes.by_hand()
    meant = scenes.export("meant").glb().vertices("PlayerArmature|Idle")
    MISTAKES[name].make(made)
    ops.fix_all()
    assert gap(scenes.export().glb().vertices("PlayerArmature|Idle"), meant) < 1e-4


def test_a_renamed_bone_keeps_its_keys_in_clips_that_are_not_playing():
    made = mistakes.by_hand()
    made.rig.data.bones["leftLowerArm"].name = "LeftLowerArm"
    scenes.make_action(made.rig, "PlayerArmature|Walk", ["LeftLowerArm"], mistakes.LOOP)
    scenes.play_alone(made.rig, made.actions["PlayerArmature|Idle"], 0)
    ops.fix_all()
    assert scenes.export().glb().driven("PlayerArmature|Walk") == {"leftLowerArm"}


def test_the_triangle_count_speaks_of_lag_from_ten_thousand():
    mesh = mistakes.by_hand().mesh
    subdivision = scenes.add_modifier(mesh, "SUBSURF")
    verdicts = []
    for subdivision.levels in (2, 3, 4, 5):
        verdicts.append([(each.severity, "lag" in each.message) for each in scenes.findings("mesh.triangles")])
    assert verdicts == [[], [("note", False)], [("warning", False)], [("warning", True)]]


def test_a_warning_can_be_muted_for_one_asset_but_an_error_cannot():
    item = mistakes.adopted().item
    item.pose_priority, item.regions = 0, set()
    for rule in ("item.priority", "item.regions"):
        ops.mute(rule=rule)
    assert scenes.complaints() == {"item.regions"}
    ops.new_item(starter="collar")
    active_asset(bpy.context).stated.pose_priority = 0
    assert scenes.complaints() == {"item.priority"}
    for _ in range(2):
        ops.mute(rule="item.priority")
    assert scenes.complaints() == {"item.priority"}


def test_a_finding_that_is_out_of_date_is_refused_in_one_line():
    made = make("armature_modifier_removed")
    index = index_of("mesh.unbound")
    made.mesh.name = "Renamed"
    with pytest.raises(RuntimeError, match="Cuffs is no longer there"):
        ops.fix(index=index)


@pytest.mark.thorough
@pytest.mark.parametrize("name", sorted(set(MISTAKES) - {"coloured_procedural_tint"}))
def test_live_findings_are_those_of_the_button(name):
    make(name)
    live.refresh()
    quick = [each.message for each in SESSION.findings(active_asset(bpy.context))]
    assert quick == [found.message for found in scenes.findings() if RULES[found.rule].cost is Cost.LIGHT]


def test_a_live_refresh_changes_nothing():
    made = mistakes.by_hand()
    scenes.add_modifier(made.mesh, "MIRROR")
    made.rig.pose.bones["head"].constraints.new("LIMIT_ROTATION")
    bpy.context.view_layer.update()
    bone = made.rig.pose.bones["leftUpperArm"]
    bone.rotation_quaternion = (0.6, 0, 0.8, 0)
    names = {block.name for block in bpy.data.user_map()}
    live.refresh()
    assert np.allclose(bone.rotation_quaternion, (0.6, 0, 0.8, 0))
    assert {block.name for block in bpy.data.user_map()} == names


@pytest.mark.parametrize("has_stray", [False, True])
def test_fix_all_binds_every_loose_mesh_even_if_one_must_first_be_moved(has_stray):
    ops.new_item(starter="collar")
    collar, copies = bpy.data.objects["Collar"], []
    for _ in range(4):
        copies.append(copy := collar.copy())
        copy.data = collar.data.copy()
        copy.modifiers.clear()
        copy.vertex_groups.clear()
        collar.users_collection[0].objects.link(copy)
    copies[1].location.x = 3 * has_stray
    _, refusals = fix_all(active_asset(bpy.context), export.validate)
    assert all(copy.modifiers and copy.vertex_groups for copy in copies)
    assert (refusals, round(copies[1].location.x, 3)) == ([], 0)


def test_fix_all_looks_at_the_asset_no_more_often_for_many_meshes():
    made, looks = mistakes.by_hand(), []
    for number in range(12):
        band = scenes.make_bound(f"Band {number}", made.rig, [((6, 0, 21), "rightUpperArm")], material=made.material)
        band.data.uv_layers.remove(band.data.uv_layers[0])

    def review(asset):
        looks.append(asset)
        return export.validate(asset)

    fixed, refusals = fix_all(active_asset(bpy.context), review)
    assert (len(fixed) >= 12, refusals, len(looks) < 6) == (True, [], True)


def test_no_fix_claims_an_error_that_stays(capfd):
    ops.new_item(starter="blank")
    hood = parts.attach(parts.box("Hood", (0, 0, 28), (12, 12, 12), scenes.make_material(colour=(1, 0, 0, 1))))
    scenes.add_modifier(hood, "REMESH", mode="BLOCKS", octree_depth=2)  # which leaves no weight to go by
    assert "weights.unweighted" in scenes.complaints()
    fixed, reasons = fix_all(active_asset(bpy.context), export.validate)
    assert "weights.unweighted" in scenes.complaints() - {found.rule for found in fixed}
    assert len(reasons) == 1 and "did not clear this error" in reasons[0]
    for press in (ops.fix_all, lambda: ops.fix(index=index_of("weights.unweighted"))):
        said = scenes.reports(press, capfd)
        assert "did not clear" in said and "Fixed" not in said and "nearest bone" not in said
