"""Draws a rig's bones through the figure while they are posed or edited, and only then."""

from bpy.types import Scene

from ..data.assets import assets_of
from ..data.links import is_linked

_RAISED = "tiedup_raised"
"""A custom property on a rig whose In Front we turned on. One that the artist turned on stays on."""


def follow_mode(scene: Scene) -> None:
    for rig in (rig for asset in assets_of(scene) if asset.collection for rig in asset.rigs if not is_linked(rig)):
        if rig.mode != "OBJECT" and not rig.show_in_front:
            rig.show_in_front = rig[_RAISED] = True
        elif rig.mode == "OBJECT" and rig.get(_RAISED):
            rig.show_in_front = False
            del rig[_RAISED]
