"""BVH motion captures."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from ...model import limits
from ...model.errors import FormatError
from ...model.transforms import IDENTITY, Y_UP, Array, axis_angle, compose
from .capture import RATE, Capture

_CHANNEL = re.compile("([xyz])(position|rotation|scale)")
_MOTION = re.compile(r"^\s*MOTION\s+Frames\s*:\s*(\S+)\s+Frame\s+Time\s*:\s*(\S+)", re.IGNORECASE | re.MULTILINE)
_SHORTEST_FRAME = 1e-4
"""Seconds. No capture is made at more than 10,000 frames a second."""


@dataclass
class _Joint:
    name: str
    parent: int | None
    offset: Array = field(default_factory=lambda: np.zeros(3))
    channels: list[tuple[int, str]] = field(default_factory=list)
    """Each one's axis, and `position`, `rotation` or `scale`."""


@np.errstate(all="ignore")
def read_bvh(text: str, file: str, notes: list[str]) -> Capture:
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    if not lines or not lines[0].upper().startswith("HIERARCHY"):
        raise FormatError(f"{file} is not a BVH file: it is not UTF-8 text that begins with HIERARCHY.")
    if not (motion := _MOTION.search(text := "\n".join(lines))):
        raise FormatError(
            f"{file} has no MOTION with Frames and a Frame Time, so it is a skeleton alone, or cut short."
        )
    joints = _joints(text[: motion.start()].splitlines(), file)
    count, step = _numbers([motion[1], motion[2]], file)
    width = sum(len(joint.channels) for joint in joints)
    if count < 1 or count % 1 or not width:
        raise FormatError(f"{file} has no channels, or its Frames is not a whole number above 0.")
    if step < _SHORTEST_FRAME:
        raise FormatError(
            f"{file} has a Frame Time of {step:g}. It should be the seconds of one frame, such as 0.0333."
        )
    _enforce_limits(count, step, len(joints), file)
    values = _numbers(text[motion.end() :].split(), file)
    if len(values) < count * width or len(values) % width:
        raise FormatError(
            f"{file} has {len(values):,} numbers, not {count:,.0f} frames of {width}. It may be cut short."
        )
    if (rows := len(values) // width) > count + 1:  # many programs count from 0
        notes.append(f"{file} states {count:,.0f} frames, but has {rows:,}. All were read.")
    _enforce_limits(count := rows, step, len(joints), file)
    columns = iter(values.reshape(-1, width).T)
    rest, poses = np.empty((len(joints), 4, 4)), np.empty((len(joints), int(count), 4, 4))
    for number, joint in enumerate(joints):
        above = (Y_UP.T, Y_UP.T) if joint.parent is None else (rest[joint.parent], poses[joint.parent])
        rest[number], poses[number] = above[0] @ compose(joint.offset), above[1] @ _local(joint, columns, int(count))
    return Capture(file, [joint.name for joint in joints], rest, np.arange(count) * step, poses, knows_up=False)


def _enforce_limits(count: float, step: float, joints: int, file: str) -> None:
    limits.FRAMES.enforce(count, file)
    limits.FRAMES.enforce(np.round((count - 1) * step * RATE), f"With a Frame Time of {step:g} seconds, {file}")
    limits.MOTION_POSES.enforce(count * joints, file)


def _local(joint: _Joint, columns: Iterator[Array], count: int) -> Array:
    """A position channel takes the place of the joint's offset. A scale of 0 stands for none."""
    place, turn, scale = np.tile(joint.offset, (count, 1)), IDENTITY, np.ones((count, 3))
    for (axis, kind), values in zip(joint.channels, columns, strict=False):
        if kind == "rotation":
            turn = turn @ compose(rotation=axis_angle(IDENTITY[axis, :3], np.radians(values)))
        elif kind == "scale":
            scale[:, axis] = np.where(values, values, 1)
        else:
            place[:, axis] = values
    return compose(place) @ turn @ compose(scale=scale)


def _joints(lines: list[str], file: str) -> list[_Joint]:
    joints: list[_Joint] = []
    open_blocks: list[int | None] = []
    named: int | None = None  # the joint whose brace comes next; None for an End Site
    for line in (part.strip() for whole in lines for part in re.split("([{}])", whole)):
        word, *rest = line.split() or [""]
        current = open_blocks[-1] if open_blocks else None
        if word.upper() in ("ROOT", "JOINT"):
            named = len(joints)
            joints.append(_Joint(" ".join(rest), current))
            limits.MOTION_BONES.enforce(len(joints), file)
        elif word == "{":
            open_blocks.append(named)
            named = None
        elif word == "}":
            del open_blocks[-1:]
        elif word.upper() == "OFFSET" and current is not None and len(rest) == 3:
            joints[current].offset = _numbers(rest, file)
        elif word.upper() == "CHANNELS" and current is not None:
            found = _CHANNEL.findall(line.lower())
            if len(found) < len(rest) - 1:
                odd = next(word for word in rest[1:] if not _CHANNEL.fullmatch(word.lower()))
                raise FormatError(f"{file} has a channel {odd[:40]}, which is no position, rotation or scale.")
            joints[current].channels = [("xyz".index(axis), kind) for axis, kind in found]
    return joints


def _numbers(words: list[str], file: str) -> Array:
    try:
        numbers = np.array(words, float)
    except ValueError as error:
        raise FormatError(f"{file} has {str(error).rpartition(': ')[2][:40]} where a number belongs.") from error
    if not np.isfinite(numbers).all():
        raise FormatError(f"{file} has a number that is infinite, or not a number.")
    return numbers
