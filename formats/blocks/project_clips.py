"""The animations of a Blockbench project."""

import numpy as np

from ...model.names import listed
from ..animation.bedrock import KeyReader
from ..animation.curves import Curve, Key
from ..animation.molang import variables_in
from ..animation.sampling import CHANNELS, Animation, Track
from ..cursor import Cursor
from .project import Project

_HANDLE_TIMES = {"left": -0.1, "right": 0.1}
"""Blockbench's own, for a key that has none."""


def animations_of(project: Project, notes: list[str]) -> list[Animation]:
    lines = project.top["animation_variable_placeholders"].text() or project.top["variable_placeholders"].text()
    reader, animations, effects = KeyReader(variables_in(lines)), [], dict[str, None]()
    for entry in project.top["animations"].objects():
        tracks = {}
        for key, animator in (entry["animators"] or entry["bones"]).members().items():
            track = _track(animator, reader, effects, has_bedrock_signs=project.version < (5,))
            stated = animator["name"].text() if isinstance(animator.value, dict) else ""
            if track.curves:
                tracks[project.bone_names.get(key) or stated or Cursor(key, entry.source).text()] = track
        loops = entry["loop"].value in (True, "loop")
        animation = Animation(entry["name"].text("animation"), entry["length"].number(), loops, tracks)
        animations.append(reader.played(animation, entry))
    if lost := [channel for channel in effects if channel != "sound"]:
        notes.append(f"Only bones are animated, so the {listed(lost)} keys were left out.")
    notes += reader.notes()
    return animations


def _track(animator: Cursor, reader: KeyReader, effects: dict[str, None], has_bedrock_signs: bool) -> Track:
    """`effects` gains the names of the channels that move no bone."""
    is_bare = isinstance(animator.value, list)
    keys: dict[str, list[Key]] = {}
    for frame in (animator if is_bare else animator["keyframes"]).objects():
        if (channel := frame["channel"].text()) in CHANNELS:
            keys.setdefault(channel, []).append(_key(frame, reader))
        else:
            effects[channel[:30]] = None
            frame.pass_over()
    curves = {channel: Curve(sorted(found, key=lambda key: key.time)) for channel, found in keys.items()}
    flags = (not is_bare and animator[name].flag() for name in ("rotation_global", "quaternion_interpolation"))
    ignores_parents_turn, blends_turns = flags
    return Track(curves, has_bedrock_signs, ignores_parents_turn, blends_turns)


def _key(frame: Cursor, reader: KeyReader) -> Key:
    points = frame["data_points"].objects()[:2] or [frame]
    values = [tuple(reader.expression(point[axis]) for axis in "xyz") for point in points]
    handles = [
        [frame[f"bezier_{side}_time"].vector((time,) * 3), frame[f"bezier_{side}_value"].vector()]
        for side, time in _HANDLE_TIMES.items()
    ]
    blend = reader.blend(frame, "interpolation")
    return Key(frame["time"].number(), values[0], values[-1], blend, reader.easing(frame), np.array(handles, float))
