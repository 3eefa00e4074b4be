"""Drives the real Blender window from inside: `run(steps)` takes a generator that yields between its steps."""

import json
import os
import sys
import time
import traceback
from pathlib import Path

import bpy
from PIL import ImageGrab

OUTPUT = Path(sys.argv[sys.argv.index("--") + 1])


def window():
    return bpy.context.window_manager.windows[0]


def view():
    return next(area for area in window().screen.areas if area.type == "VIEW_3D")


def region(kind):
    return next(each for each in view().regions if each.type == kind)


def in_view():
    return bpy.context.temp_override(window=window(), area=view(), region=region("WINDOW"))


def until(condition, what):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, f"waited in vain for {what}"
        yield


def settle(ticks=4):
    for _ in range(ticks):
        region("UI").tag_redraw()
        yield


def press(key, x, y, **modifiers):
    for kind, value in (("MOUSEMOVE", "NOTHING"), ("MOUSEMOVE", "NOTHING"), (key, "PRESS"), (key, "RELEASE")):
        window().event_simulate(kind, value, x=int(x), y=int(y), **(modifiers if kind == key else {}))
        yield
    yield from settle(2)


def undo():
    main = region("WINDOW")
    yield from press("Z", main.x + 60, main.y + 200, ctrl=True)


def open_tab():
    view().spaces.active.show_region_ui = True
    yield from settle()
    region("UI").active_panel_category = "TiedUp"
    yield from settle()


def under_pointer(x, y):
    """The Python command or the data path of the sidebar's button at a place."""
    manager = bpy.context.window_manager
    window().event_simulate("MOUSEMOVE", "NOTHING", x=x, y=y)
    yield
    manager.clipboard = ""
    with bpy.context.temp_override(window=window(), area=view(), region=region("UI")):
        for copy in (bpy.ops.ui.copy_python_command_button, bpy.ops.ui.copy_data_path_button):
            if copy.poll():
                copy()
                break
    return manager.clipboard


def find(*wanted, across=0.4):
    """Run the pointer down the sidebar, and give the place of each operator, argument or property, in turn."""
    sidebar, places = region("UI"), []
    x = sidebar.x + int(sidebar.width * across)
    for _ in range(2):  # off the button that it rests on
        yield from under_pointer(x, sidebar.y + sidebar.height - 15)
    for y in range(sidebar.y + sidebar.height - 30, sidebar.y, -14):
        name, text = wanted[len(places)], (yield from under_pointer(x, y))
        if text.startswith(f"bpy.ops.{name}(") or text.endswith(name) or ("=" in name and name in text):
            places.append((x, y))
            if len(places) == len(wanted):
                return places
    raise AssertionError(f"no button for {wanted[len(places)]}")


def top_of(operator, x, y):
    """The upper edge of the button at a place, to the pixel."""
    assert (yield from under_pointer(x, y)).startswith(f"bpy.ops.{operator}("), f"{operator} has moved"
    own = bpy.context.window_manager.clipboard
    while (yield from under_pointer(x, y + 1)) == own:
        y += 1
    return y


def click(operator, across=0.4):
    (place,) = yield from find(operator, across=across)
    yield from press("LEFTMOUSE", *place)


def toggle_findings():
    """A panel's header has no command to find it by, so it is found from Export."""
    (place,) = yield from find("tiedup.export")
    top = yield from top_of("tiedup.export", *place)
    yield from press("LEFTMOUSE", place[0], top - 75)
    yield from settle(10)


def screenshot(name):
    """Blender's own comes out black without a GPU."""
    window().event_simulate("MOUSEMOVE", "NOTHING", x=view().x + 200, y=view().y + 200)
    yield from settle(6)
    area, top = view(), window().height
    box = (area.x, top - area.y - area.height, area.x + area.width, top - area.y)
    ImageGrab.grab(box).save(OUTPUT / f"{name}.png")


def draw_cheaply():
    """With no GPU, Material Preview compiles shaders for a minute. The add-on switches to it only from Solid."""
    view().spaces.active.shading.type = "WIREFRAME"
    bpy.context.preferences.system.viewport_aa = "OFF"
    bpy.context.preferences.system.use_overlay_smooth_wire = False
    overlay = view().spaces.active.overlay
    overlay.show_floor = overlay.show_axis_x = overlay.show_axis_y = overlay.show_outline_selected = False


def run(steps):
    """An exception in a timer does not change Blender's exit status, so the outcome goes into a file."""
    bpy.context.preferences.view.show_splash = False

    def tick():
        try:
            next(steps)
        except StopIteration:
            failure = None
        except BaseException:
            failure = traceback.format_exc()
            ImageGrab.grab().save(OUTPUT / "failure.png")
        else:
            return 0.02
        (OUTPUT / "outcome.json").write_text(json.dumps({"failure": failure}))
        sys.stdout.flush()
        os._exit(0)

    bpy.app.timers.register(tick, first_interval=0.5, persistent=True)
