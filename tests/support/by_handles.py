"""Runs in the real window: dragging handles, moving blocks by keyboard, and showing a variant."""

import runpy
import sys
from math import radians
from pathlib import Path
from types import SimpleNamespace

import bpy
import numpy as np
from bpy_extras.view3d_utils import location_3d_to_region_2d
from mathutils import Euler, Vector

ui = SimpleNamespace(**runpy.run_path(str(Path(__file__).with_name("window.py"))))
ops = bpy.ops.tiedup


def ours(name):
    return next(module for own, module in sys.modules.items() if own.endswith(f"tiedup_blender.{name}"))


def do(operator, **arguments):
    with ui.in_view():
        operator("EXEC_DEFAULT", True, **arguments)


def choose(name):
    with ui.in_view():
        ours("scene.data.modes").select_only([bpy.data.objects[name]])
        bpy.ops.ed.undo_push(message="Select")


def look(turn, height, distance=2.2):
    view = ui.view().spaces.active.region_3d
    view.view_rotation = Euler((radians(72), 0, radians(turn))).to_quaternion()
    view.view_location, view.view_distance = (0, 0, height / 16), distance


def settings():
    return bpy.context.view_layer.objects.active.tiedup.part


def middle():
    main = ui.region("WINDOW")
    return main.x + 120, main.y + 200


def keys(*names, **modifiers):
    for name in names:
        if name in ".0123456789":
            key, (x, y) = f"NUMPAD_{name.replace('.', 'PERIOD')}", middle()
            ui.window().event_simulate(key, "PRESS", unicode=name, x=x, y=y)
            ui.window().event_simulate(key, "RELEASE", x=x, y=y)
            yield
        else:
            yield from ui.press(name, *middle(), **modifiers)


def handles():
    found, obj = ours("panels.handles"), bpy.context.view_layer.objects.active
    yield from ui.until(lambda: found._found.state == found._state_of(obj), "the handles")
    ui.view().tag_redraw()
    yield from ui.settle(2)
    toward = ui.view().spaces.active.region_3d.view_rotation @ Vector((0, 0, 1))
    grips = ours("scene.read.parts.handles").grips_of(found._found.handles, obj.parent, np.array(toward))
    return {(own.name, own.axis): grip for own, grip in zip(found._found.handles, grips, strict=True)}


def on_screen(place):
    main, rig = ui.region("WINDOW"), bpy.context.view_layer.objects.active.parent
    point = location_3d_to_region_2d(main, ui.view().spaces.active.region_3d, rig.matrix_world @ Vector(place / 16))
    return np.add(point, (main.x, main.y))


def drag(name, distance, axis=None, cancel=False):
    grip = (yield from handles())[name, axis]
    foot = on_screen(grip.place)
    start = foot + (way := on_screen(grip.place + grip.pointing) - foot) / np.linalg.norm(way) * 22
    travel = (on_screen(grip.place + grip.move) - foot) * distance
    events = [("MOUSEMOVE", "NOTHING", 0)] * 2 + [("LEFTMOUSE", "PRESS", 0)]
    events += [("MOUSEMOVE", "NOTHING", share) for share in (0.3, 0.6, 1)] + [("ESC", "PRESS", 1)] * cancel
    for kind, value, share in [*events, ("LEFTMOUSE", "RELEASE", 1)]:
        x, y = (start + share * travel).round().astype(int).tolist()
        ui.window().event_simulate(kind, value, x=x, y=y)
        yield from ui.settle(2)


def shown_points():
    with ui.in_view():
        obj = bpy.context.object.evaluated_get(bpy.context.evaluated_depsgraph_get())
    return 16 * np.array([obj.matrix_world @ vertex.co for vertex in obj.data.vertices])


def dragging_on_a_posed_figure():
    do(ops.new_item, starter="wrist_cuffs")
    look(-25, 15)
    choose("Cuffs")
    yield from handles()
    yield from ui.screenshot("band")
    width, before = settings().width, shown_points()
    yield from drag("width", 1.5, cancel=True)
    assert settings().width == width
    assert np.allclose(shown_points(), before, atol=1e-3)
    yield from drag("width", 1.5)
    assert settings().width == width + 1.5, settings().width
    yield from ui.undo()
    assert settings().width == width, "one drag is one undo step"
    assert np.allclose(shown_points(), before, atol=1e-3)
    yield from keys("Z", ctrl=True, shift=True)
    assert settings().width == width + 1.5
    yield from drag("shift", 1)
    assert settings().shift == 1, settings().shift
    yield from drag("thickness", 1, cancel=True)
    yield from ui.undo()
    assert (settings().shift, settings().width) == (0, width + 1.5), "a cancelled drag is no undo step"
    choose("Chain")
    slack = settings().slack
    yield from drag("slack", 3)
    assert settings().slack == slack + 3, settings().slack
    yield from handles()
    yield from ui.screenshot("chain")


def is_snapped():
    """Whether the active block is built from its settings, with one texel a pixel."""
    obj = bpy.context.view_layer.objects.active
    if not np.allclose(np.multiply(obj.location, 16), settings().centre, atol=1e-3) or obj.scale != Vector((1, 1, 1)):
        return False
    (image,) = (node.image for node in obj.active_material.node_tree.nodes if node.type == "TEX_IMAGE")
    points = np.array([obj.data.vertices[index].co for index in obj.data.polygons[0].vertices]) * 16
    uvs = np.array([obj.data.uv_layers[0].uv[index].vector for index in obj.data.polygons[0].loop_indices])
    ratio = np.linalg.norm(uvs[2] - uvs[0]) * image.size[0] / np.linalg.norm(points[2] - points[0])
    return abs(ratio - 1) < 0.2 and not ours("scene.read.parts.state").is_edited(obj)


def snaps_to(**wanted):
    def is_done():
        return is_snapped() and all(tuple(getattr(settings(), name)) == value for name, value in wanted.items())

    yield from ui.until(is_done, f"a block with {wanted}")


def transforming():
    """Moves, scales and turns the active block, and goes back and forth through those steps."""
    (x, y, z), size, bones = settings().centre, tuple(settings().size), bpy.context.object.vertex_groups.keys()
    larger = tuple(2 * side for side in size)
    yield from keys("G", "Z", *"0.03", "RET")
    yield from snaps_to(centre=(x, y, z + 0.5))
    yield from keys("S", "2", "RET")
    yield from snaps_to(size=larger)
    yield from ui.undo()
    yield from snaps_to(centre=(x, y, z + 0.5), size=size)
    yield from ui.undo()
    yield from snaps_to(centre=(x, y, z), size=size)
    yield from keys("Z", "Z", ctrl=True, shift=True)
    yield from snaps_to(centre=(x, y, z + 0.5), size=larger)
    assert bpy.context.object.vertex_groups.keys() == bones


def blocks_on_an_item():
    bpy.context.scene.tiedup.live = False
    do(ops.add_block, centre=(0, 3.5, 20), size=(2, 2, 2))
    for name, value in {
        "follows": "rightLowerArm",
        "centre": (9, 0, 15),
        "rotation": (0, 0, 0),
        "mirror": True,
    }.items():
        setattr(settings(), name, value)
    choose("Box")
    yield from transforming()
    before = shown_points()
    yield from drag("centre", 2, axis=0)
    assert settings().centre[0] == 11, settings().centre[:]
    assert np.allclose(np.linalg.norm(shown_points() - before, axis=1), 2, atol=0.01)
    yield from drag("size", 2, axis=2)
    assert settings().size[2] == 6, settings().size[:]
    yield from handles()
    yield from ui.screenshot("block")
    yield from keys("R", "Z", *"90", "RET")
    yield from ui.until(lambda: abs(settings().rotation[2]) == 90 and is_snapped(), "the turn")
    yield from keys("D", shift=True)
    yield from keys("Z", *"0.26", "RET")
    yield from snaps_to(centre=(11, 0, 19.5))
    assert bpy.data.objects["Box"].tiedup.part.centre[2] == 15.5
    assert bpy.data.objects["Box"].active_material != bpy.context.object.active_material
    bpy.context.scene.tiedup.live = True


def showing_a_variant():
    own = bpy.data.objects["Chain"].active_material.name
    choose("Chain")
    do(ops.add_variant, name="Gold Cuffs", surface="GOLD")
    do(ops.show_variant, index=0)
    yield from ui.open_tab()
    yield from ui.screenshot("variant")
    ui.view().spaces.active.show_region_ui = False
    yield from drag("slack", 2)
    yield from ui.undo()
    assert bpy.data.objects["Chain"].active_material.name.startswith("Shown variant")
    with ui.in_view():
        bpy.ops.object.mode_set(mode="TEXTURE_PAINT")
    yield from ui.until(lambda: bpy.data.objects["Chain"].active_material.name == own, "the asset's own material")
    with ui.in_view():
        bpy.ops.object.mode_set(mode="OBJECT")
    yield from ui.until(lambda: bpy.data.objects["Chain"].active_material.name != own, "the variant again")
    yield from ui.undo()
    assert bpy.data.objects["Chain"].active_material.name == own


def a_door():
    do(ops.remove_asset)
    do(ops.new_furniture, starter="blank")
    do(ops.add_block, kind="BOX", centre=(0, 10, 8), size=(6, 1, 8))
    do(ops.make_moving_part)
    choose("Box")
    look(150, 10, 3)
    yield from transforming()
    yield from drag("size", 3, axis=0)
    assert settings().size[0] == 15, settings().size[:]
    yield from handles()
    yield from ui.screenshot("door")


def steps():
    yield from dragging_on_a_posed_figure()
    yield from blocks_on_an_item()
    yield from showing_a_variant()
    yield from a_door()


ui.draw_cheaply()
ui.run(steps())
