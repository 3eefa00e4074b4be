"""Retakes the manual's screenshots in the real window, with the extension installed and enabled.

xvfb-run -s '-screen 0 1400x1080x24' blender --enable-event-simulate --window-geometry 0 0 1400 1080 \
    --python scripts/screenshots.py -- docs/images
"""

import runpy
import tempfile
from collections.abc import Iterator
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import bpy

ui = SimpleNamespace(**runpy.run_path(str(Path(__file__).parent.parent / "tests" / "support" / "window.py")))
ops: Any = bpy.ops
context: Any = bpy.context


def steps() -> Iterator[None]:
    yield from ui.open_tab()
    context.scene.eevee.taa_samples = 8
    context.scene.tiedup.output = str(Path(tempfile.gettempdir(), "out"))
    with ui.in_view():
        ops.tiedup.new_item("INVOKE_DEFAULT")
        ops.tiedup.export()
    yield from ui.screenshot("item")

    cuffs: Any = bpy.data.objects["Cuffs"]
    cuffs.vertex_groups["leftLowerArm"].remove(list(range(len(cuffs.data.vertices))))
    with ui.in_view():
        ops.tiedup.validate()
        ops.tiedup.select_finding(index=0)
    yield from ui.screenshot("finding")

    with ui.in_view():
        ops.tiedup.remove_asset()
        ops.tiedup.new_furniture("INVOKE_DEFAULT", starter="cross")
        ops.tiedup.play_situation(situation="Occupied")
        ops.tiedup.select_rig(name="Player_main")
        ops.tiedup.export()
    yield from ui.screenshot("furniture")

    with ui.in_view():
        ops.tiedup.remove_asset()
        ops.tiedup.new_item("INVOKE_DEFAULT", starter="blank", name="Shackles")
        ops.tiedup.apply_pose(pose="ankles_apart")
        ops.tiedup.add_band(on="ANKLES", surface="GOLD")
        ops.tiedup.add_link()
        ops.tiedup.generate_postures()
        ops.tiedup.export()
    yield from ui.screenshot("shackles")


ui.run(steps())
