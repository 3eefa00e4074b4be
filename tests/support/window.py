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


def click(operator, across=0.4):
    """Run the pointer down the sidebar until it is over the operator's button, and click there."""
    sidebar, manager = region("UI"), bpy.context.window_manager
    x = sidebar.x + int(sidebar.width * across)
    for y in range(sidebar.y + sidebar.height - 30, sidebar.y, -14):
        window().event_simulate("MOUSEMOVE", "NOTHING", x=x, y=y)
        yield
        manager.clipboard = ""
        with bpy.context.temp_override(window=window(), area=view(), region=sidebar):
            if bpy.ops.ui.copy_python_command_button.poll():
                bpy.ops.ui.copy_python_command_button()
        if manager.clipboard.startswith(f"bpy.ops.{operator}("):
            yield from press("LEFTMOUSE", x, y)
            return
    raise AssertionError(f"no button for {operator}")


def screenshot(name):
    """Blender's own comes out black without a GPU."""
    window().event_simulate("MOUSEMOVE", "NOTHING", x=view().x + 200, y=view().y + 200)
    yield from settle(6)
    area, top = view(), window().height
    box = (area.x, top - area.y - area.height, area.x + area.width, top - area.y)
    ImageGrab.grab(box).save(OUTPUT / f"{name}.png")


def run(steps):
    """An exception in a timer does not change Blender's exit status, so the outcome goes into a file."""
    bpy.context.preferences.view.show_splash = False
    bpy.context.scene.eevee.taa_samples = 1  # there is no GPU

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
