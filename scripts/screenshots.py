"""Retakes the manual's screenshots in the real window, with the extension installed and enabled.

xvfb-run -s '-screen 0 1400x1080x24' blender --enable-event-simulate --window-geometry 0 0 1400 1080 \
    --python scripts/screenshots.py -- docs/images
"""

import runpy
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import bpy
from PIL import Image

ui = SimpleNamespace(**runpy.run_path(str(Path(__file__).parent.parent / "tests" / "support" / "window.py")))
ops: Any = bpy.ops
context: Any = bpy.context


def screenshot(name: str) -> Iterator[None]:
    """With a palette, which makes the file a third of the size."""
    yield from ui.screenshot(name)
    path = ui.OUTPUT / f"{name}.png"
    Image.open(path).convert("RGB").quantize(256, Image.Quantize.FASTOCTREE).save(path, optimize=True)


def steps() -> Iterator[None]:
    yield from ui.open_tab()
    context.scene.eevee.taa_samples = 4
    context.scene.tiedup.output = str(Path(tempfile.gettempdir(), "out"))
    starters = next(module for name, module in sys.modules.items() if name.endswith("panels.starters"))
    while starters.undrawn():
        starters.draw_next()
    yield from screenshot("new_file")
    with ui.in_view():
        ops.tiedup.new_item("INVOKE_DEFAULT")
        ops.tiedup.export()
    yield from screenshot("item")

    cuffs: Any = bpy.data.objects["Cuffs"]
    cuffs.vertex_groups["leftLowerArm"].remove(list(range(len(cuffs.data.vertices))))
    with ui.in_view():
        ops.tiedup.validate()
        ops.tiedup.select_finding(index=0)
    yield from ui.toggle_findings()
    yield from screenshot("finding")
    yield from ui.toggle_findings()

    with ui.in_view():
        ops.tiedup.remove_asset()
        ops.tiedup.new_furniture("INVOKE_DEFAULT", starter="cross")
        ops.tiedup.play_situation(situation="Occupied")
        ops.tiedup.select_rig(name="Player_main")
        ops.tiedup.export()
    yield from screenshot("furniture")

    with ui.in_view():
        ops.tiedup.remove_asset()
        ops.tiedup.new_item("INVOKE_DEFAULT", starter="blank", name="Shackles")
        ops.tiedup.apply_pose(pose="ankles_apart")
        ops.tiedup.add_band(on="ANKLES")
        ops.tiedup.add_link()
        ops.tiedup.generate_postures()
        ops.tiedup.add_variant(surface="GOLD")
        ops.tiedup.export()
    yield from screenshot("shackles")


ui.run(steps())
