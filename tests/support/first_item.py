"""Runs in the real window: an artist's first minutes, by mouse and keyboard."""

import runpy
import sys
from pathlib import Path
from types import SimpleNamespace

import bpy

ui = SimpleNamespace(**runpy.run_path(str(Path(__file__).with_name("window.py"))))


def listed_rules():
    (session,) = (
        module.SESSION for name, module in sys.modules.items() if name.endswith("tiedup_blender.scene.jobs.session")
    )
    return [finding.rule for findings in session.by_asset.values() for finding in findings]


def steps():
    yield from ui.open_tab()
    bpy.context.scene.tiedup.output = str(ui.OUTPUT / "pack")
    yield from ui.screenshot("start")
    yield from ui.click("starter='wrist_cuffs'", across=0.2)
    assert "PlayerArmature" in bpy.data.objects
    yield from ui.click("tiedup.export")
    assert (ui.OUTPUT / "pack" / "assets" / "mypack" / "models" / "gltf" / "wrist_cuffs.glb").is_file()
    yield from ui.screenshot("exported")
    yield from ui.undo()
    assert "PlayerArmature" not in bpy.data.objects, "the export must not be an undo step"
    assert bpy.data.objects["Cube"].visible_get()

    yield from the_tutorial_needs_no_scrolling()
    yield from leaving_the_preview_stops_playback()
    yield from the_starters_close_after_a_pick()
    with ui.in_view():
        bpy.ops.tiedup.remove_asset()
        bpy.ops.tiedup.remove_asset()
        bpy.ops.tiedup.new_item()
    yield from live_findings_select_and_fix()
    yield from baking_from_edit_mode()


def the_tutorial_needs_no_scrolling():
    ops = bpy.ops.tiedup
    yield from ui.click("starter='blank'")
    assert not bpy.context.collection.tiedup.item.regions
    with ui.in_view():
        ops.add_band(on="ANKLES")
        ops.add_link()
        ops.generate_gait(style="shuffle")
        ops.generate_postures()
        ops.add_variant(surface="GOLD")
        bpy.ops.ed.undo_push(message="Shackles")
    yield from ui.settle()
    posing, _ = yield from ui.find("tiedup.pose_mode", "tiedup.preview", across=0.36)
    ((x, y),) = yield from ui.find("link", across=0.6)
    yield from ui.press("LEFTMOUSE", x, y + 60)  # the list's first row
    assert bpy.context.object.name == "Shackles"
    yield from ui.undo()
    assert bpy.context.object.name == "Chain"
    yield from ui.press("LEFTMOUSE", *posing)
    yield from ui.until(lambda: bpy.context.object.show_in_front, "the bones")
    with ui.in_view():
        ops.pose_mode()
    yield from ui.until(lambda: not bpy.context.object.show_in_front, "the bones to go")


def leaving_the_preview_stops_playback():
    with ui.in_view():
        bpy.ops.tiedup.preview(situation="WALK")
        bpy.ops.screen.animation_play()
    yield from ui.settle()
    assert ui.window().screen.is_animation_playing
    with ui.in_view():
        bpy.ops.tiedup.leave_preview()
    assert not ui.window().screen.is_animation_playing


def the_starters_close_after_a_pick():
    ((x, y),) = yield from ui.find("wm.call_panel", across=0.66)
    yield from ui.press("LEFTMOUSE", x, y)
    count = len(bpy.data.armatures)
    for _ in range(2):  # the second lands on the 3D view
        yield from ui.press("LEFTMOUSE", ui.region("UI").x - 60, y - 150)
        assert len(bpy.data.armatures) == count + 1


def live_findings_select_and_fix():
    cuffs = bpy.data.objects["Cuffs"]
    cuffs.select_set(True)
    yield from ui.toggle_findings()
    *_, below = yield from ui.find("display_name", "tiedup.export", "tiedup.pose_mode")
    top = yield from ui.top_of("tiedup.pose_mode", *below)
    cuffs.vertex_groups["leftLowerArm"].remove(list(range(len(cuffs.data.vertices))))
    cuffs.modifiers.new("Triangulate", "TRIANGULATE")  # so that reading it takes a stage
    with ui.in_view():
        bpy.ops.ed.undo_push(message="Mistake")
        bpy.ops.wm.save_as_mainfile(filepath=str(ui.OUTPUT / "cuffs.blend"))
    yield from ui.until(lambda: "weights.unweighted" in listed_rules(), "the live finding")
    yield from ui.screenshot("finding")
    assert (yield from ui.top_of("tiedup.pose_mode", *below)) == top, "a finding must move no button"
    assert not bpy.data.is_dirty, "live findings must not mark the file as changed"
    yield from ui.click("tiedup.select_finding", across=0.2)
    assert bpy.data.objects["Cuffs"].data.total_vert_sel
    yield from ui.screenshot("selected")
    yield from ui.click("tiedup.fix", across=0.7)
    assert "weights.unweighted" not in listed_rules()
    yield from ui.undo()
    yield from ui.until(lambda: "weights.unweighted" in listed_rules(), "the finding to come back")
    yield from ui.click("tiedup.fix_all", across=0.6)
    assert "weights.unweighted" not in listed_rules()


def baking_from_edit_mode():
    cuffs = bpy.data.objects["Cuffs"]
    tree = cuffs.data.materials[0].node_tree
    shader = next(node for node in tree.nodes if node.type == "BSDF_PRINCIPLED")
    tree.links.new(tree.nodes.new("ShaderNodeTexChecker").outputs["Fac"], shader.inputs["Base Color"])
    glb = ui.OUTPUT / "pack" / "assets" / "mypack" / "models" / "gltf" / "wrist_cuffs.glb"
    glb.unlink()
    with ui.in_view():
        cuffs.hide_viewport = False
        bpy.context.view_layer.objects.active = cuffs
        bpy.ops.object.mode_set(mode="EDIT")
    bpy.context.scene.tiedup.output = str(ui.OUTPUT / "pack")
    yield from ui.click("tiedup.export")
    assert glb.is_file()
    assert (cuffs.mode, len(bpy.data.scenes)) == ("EDIT", 1)


ui.draw_cheaply()
ui.run(steps())
