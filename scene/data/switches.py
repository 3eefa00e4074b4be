"""What a clip keys besides transforms, such as a constraint's influence or a custom property.

Blender leaves such a value wherever the last clip put it. In a clip that does not key it, it has the first value of
the first clip that does.
"""

import contextlib
import re
from collections.abc import Iterable
from typing import Any

import bpy
from bpy.types import Object

from .cliplist import SceneClip

Values = dict[tuple[str, int], float]
"""By data path and array index."""
_LAST_STEP = re.compile(r'(.*?)(?:\["((?:[^"\\]|\\.)*)"\]|\.?(\w+))')


def first_values(clips: Iterable[SceneClip]) -> Values:
    values: Values = {}
    for clip in clips:
        for curve in clip.switch_curves():
            values.setdefault((curve.data_path, curve.array_index), curve.evaluate(clip.frame_range()[0]))
    return values


def set_values(rig: Object, values: Values) -> None:
    for (path, index), value in values.items():
        # Blender too passes over a curve whose property has gone or is read-only.
        with contextlib.suppress(ValueError, LookupError, AttributeError, TypeError):
            _set(rig, path, index, value)
    if values:
        rig.update_tag()


def _set(rig: Object, path: str, index: int, value: float) -> None:
    current: Any = rig.path_resolve(path)
    steps = _LAST_STEP.fullmatch(path)
    if steps is None:
        return
    owner: Any = rig.path_resolve(steps[1]) if steps[1] else rig
    if isinstance(current, str):  # a choice is keyed by its number
        choices = owner.bl_rna.properties[steps[3]].enum_items
        setattr(owner, steps[3], {choice.value: choice.identifier for choice in choices}[int(value)])
    elif not isinstance(current, int | float):
        current[index] = type(current[index])(value)
    elif steps[3]:
        setattr(owner, steps[3], type(current)(value))
    else:
        owner[bpy.utils.unescape_identifier(steps[2])] = type(current)(value)
