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
        ops.tiedup.new_item("INVOKE_DEFAULT", starter="blank", name="Belt")
        ops.mesh.primitive_cube_add(size=1 / 16, location=(0, 0, 13 / 16), scale=(9, 5, 2))
        context.object.name = "Belt"
        ops.tiedup.attach()
        ops.tiedup.suggest_regions()
        ops.tiedup.make_tintable()
        context.object.active_material.tiedup.tint = (0.55, 0.3, 0.12)
        ops.tiedup.export()
    yield from ui.screenshot("belt")


ui.run(steps())
