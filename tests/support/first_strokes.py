"""Run in the real window: presses Paint, makes strokes with the mouse, and takes them back."""

import sys
from pathlib import Path

import bpy
import numpy as np
from bpy_extras.view3d_utils import location_3d_to_region_2d

sys.path.insert(0, str(Path(__file__).parent))
import window as ui


def picture():
    nodes = bpy.data.objects["Hood"].active_material.node_tree.nodes
    image = next(node.image for node in nodes if node.type == "TEX_IMAGE")
    return np.rint(np.array(image.pixels[:]).reshape(-1, 4) * 255)


def changed(before):
    return picture()[(picture() != before).any(1)].tolist()


def on_screen(column, row):
    """A place on the hood's face, in texels from its top left corner."""
    corners = np.array(bpy.data.objects["Hood"].bound_box)
    low, high = corners.min(0), corners.max(0)
    x, z = high[[0, 2]] - (high - low)[[0, 2]] * (column, row) / 8
    main = ui.region("WINDOW")
    return np.add(location_3d_to_region_2d(main, ui.view().spaces.active.region_3d, (x, high[1], z)), (main.x, main.y))


def drag(start, end, last="LEFTMOUSE"):
    events = [("MOUSEMOVE", "NOTHING", start), ("LEFTMOUSE", "PRESS", start), ("MOUSEMOVE", "NOTHING", end)]
    for kind, value, place in (*events, (last, "RELEASE" if last == "LEFTMOUSE" else "PRESS", end)):
        x, y = on_screen(*place)
        ui.window().event_simulate(kind, value, x=int(x), y=int(y))
        yield
    yield from ui.settle(2)


def steps():
    with ui.in_view():
        bpy.ops.tiedup.new_item("EXEC_DEFAULT", True, starter="blank")
        bpy.ops.tiedup.add_shell("EXEC_DEFAULT", True, on="HEAD", surface="LEATHER")
    yield from ui.open_tab()
    with ui.in_view():
        bpy.ops.tiedup.paint("EXEC_DEFAULT", True)
    view = ui.view().spaces.active.region_3d
    view.view_location, view.view_distance, view.view_rotation = (0, 0, 1.75), 2, (0.12, 0.1, 0.65, 0.74)
    yield from ui.settle()
    settings, bare = bpy.context.tool_settings.image_paint, picture()
    assert (bpy.context.mode, settings.brush.name) == ("PAINT_TEXTURE", "TiedUp Pencil")
    settings.brush.color = (1, 0, 0)

    yield from drag((2.1, 1.1), (2.1, 1.1))  # near a corner, where Blender's own brush would miss
    assert changed(bare) == [[255, 0, 0, 255]]
    yield from drag((1.5, 6.5), (6.5, 6.5))
    assert changed(bare) == [[255, 0, 0, 255]] * 7
    painted = picture()
    yield from drag((1.5, 2.5), (6.5, 2.5), last="ESC")
    assert not changed(painted)

    with ui.in_view():
        bpy.ops.tiedup.paint("EXEC_DEFAULT", True, tip="ERASER")
    yield from ui.settle()
    yield from drag((1.5, 4.5), (2.5, 4.5))
    assert [texel[3] for texel in changed(painted)] == [0, 0]
    yield from ui.undo()
    assert not changed(painted)
    yield from ui.undo()
    yield from ui.undo()
    assert len(changed(bare)) == 1
    yield from ui.press("Z", *on_screen(4, 4), ctrl=True, shift=True)
    assert not changed(painted)
    with ui.in_view():
        bpy.ops.tiedup.paint("EXEC_DEFAULT", True)
    for _ in range(14):
        ui.window().event_simulate("WHEELDOWNMOUSE", "PRESS", x=ui.region("UI").x + 20, y=ui.region("UI").y + 300)
    yield from ui.screenshot("painted")


ui.draw_cheaply()
ui.run(steps())
