"""EF-JSON: the biped's clip files, in both of their formats, and its armature files."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from ..model import limits
from ..model.errors import FormatError
from ..model.game.fields import lookup
from ..model.rig import Clip
from ..model.skeleton import Bone, Skeleton
from ..model.transforms import IDENTITY, Array, blend, compose, continuous, decompose, invert, near
from . import jsonfile
from .cursor import Cursor, Source
from .numbers import rounded

STILL_SECONDS = 1.0
"""The length given to a still pose, since a clip with none breaks the game's player."""

PATH_TRACK = "Coord"
_CHANNELS = {"loc": 3, "rot": 4, "sca": 3}
_LARGEST = 1e9


class Format(StrEnum):
    ATTRIBUTES = "attributes"
    """Each key is the change from rest, as location, rotation and scale."""
    MATRIX = "matrix"
    """Each key is the joint's matrix in its parent's space."""


@dataclass(frozen=True)
class Header:
    """What a clip file says besides its keys."""

    command: str
    """Its constructor; empty if it has none."""
    format: Format
    joints: tuple[str, ...]


def write_clip(clip: Clip, skeleton: Skeleton, command: str, form: Format = Format.ATTRIBUTES) -> bytes:
    """A file with a track for each of the clip's, in the skeleton's order, one to a line."""
    tracks = dict(clip.tracks)
    if form is Format.MATRIX:  # the loader takes the first track for the root
        tracks.setdefault(skeleton.names[0], IDENTITY[None])
    lines = []
    for name in (name for name in skeleton.names if name in tracks):
        times, changes = clip.times, tracks[name]
        if near(changes, changes[0], 1e-6):
            times, changes = np.array([0, clip.duration or STILL_SECONDS]), changes[[0, 0]]
        if form is Format.MATRIX:
            keys = _written((skeleton.local_rest[name] @ changes).reshape(-1, 16))
        else:
            location, rotation, scale = decompose(changes)
            channels = map(_written, (location, continuous(rotation), scale))
            keys = [dict(zip(_CHANNELS, key, strict=True)) for key in zip(*channels, strict=True)]
        lines.append("    " + json.dumps({"name": name, "time": _written(times), "transform": keys}, allow_nan=False))
    head = [f'  "constructor": {json.dumps({"invocation_command": command})},']
    if form is Format.ATTRIBUTES:
        head.append(f'  "format": "{form}",')
    return "\n".join(["{", *head, '  "animation": [', ",\n".join(lines), "  ]", "}", ""]).encode()


def _written(values: Array) -> list[object]:
    return list(rounded(values, 6).tolist())


def read_header(data: bytes, subject: str = "The clip") -> Header:
    top = _top(data, subject)
    command = lookup(top.value, "constructor.invocation_command")
    joints = tuple(name for name, _ in _named(top["animation"]))
    return Header(command if isinstance(command, str) else "", _format(top), joints)


def read_clip(data: bytes, skeleton: Skeleton, name: str, subject: str = "The clip") -> Clip:
    """The clip as the game would play it on `skeleton`. A still pose comes back as one frame."""
    return clip_in(_top(data, subject), skeleton, name)


def clip_in(top: Cursor, skeleton: Skeleton, name: str) -> Clip:
    form, subject = _format(top), top.source.name
    known = {*skeleton.names, PATH_TRACK} if form is Format.MATRIX else set(skeleton.names)
    keyed = {joint: _keys(track, form) for joint, track in _named(top["animation"]) if joint in known}
    times = np.unique(np.concatenate([[0.0], *(own for own, _ in keyed.values())]))
    limits.FRAMES.enforce(len(times), subject)
    limits.spend_on_clip(len(times), len(keyed), subject)
    tracks = {
        joint: keys if len(own) == len(times) else blend(own, keys, times) for joint, (own, keys) in keyed.items()
    }
    if form is Format.MATRIX:
        tracks = _changes(tracks, skeleton, subject)
    if all(near(track, track[0], 1e-5) for track in tracks.values()):
        times, tracks = times[:1], {joint: track[:1] for joint, track in tracks.items()}
    return Clip(name, times, tracks)


def _changes(matrices: dict[str, Array], skeleton: Skeleton, subject: str) -> dict[str, Array]:
    path = matrices.pop(PATH_TRACK, IDENTITY)
    if first := next(iter(matrices), None):
        if skeleton[first].parent:
            raise FormatError(
                f"{subject}: animation starts with {first}, which the game would turn on its side. "
                f"In the matrix format, {skeleton.names[0]} must come first."
            )
        matrices[first] = path @ matrices[first]
    return {joint: invert(skeleton.local_rest[joint]) @ track for joint, track in matrices.items()}


def _top(data: bytes, subject: str) -> Cursor:
    return Cursor(jsonfile.parse_object(data, subject), Source(subject, _LARGEST))


def _format(top: Cursor) -> Format:
    try:
        return Format(str(top["format"].value).lower()) if "format" in top else Format.MATRIX
    except ValueError as error:
        raise top["format"].wrong(f'"{Format.ATTRIBUTES}", or absent for matrices') from error


def _named(entries: Cursor) -> Iterator[tuple[str, Cursor]]:
    """The objects of a list, each with its name."""
    if not entries:
        raise entries.wrong("a list")
    for entry in entries.entries():
        name = entry["name"].value if isinstance(entry.value, dict) else None
        if not isinstance(name, str) or not name:
            raise entry.error("must be an object with a name")
        yield name, entry


def _keys(track: Cursor, form: Format) -> tuple[Array, Array]:
    """One track's times (keys,) and matrices (keys, 4, 4)."""
    stated, transforms = track["time"], track["transform"]
    if stated.count() < 2:
        raise stated.error("must list two times or more; a still pose is two equal keys")
    limits.FRAMES.enforce(stated.count(), track.place)
    times = np.array(stated.numbers(stated.count()), float)
    if times[0] < 0 or (np.diff(times) <= 0).any():
        raise stated.error("must rise from 0, with no time given twice")
    if transforms.count() != len(times):
        raise transforms.error(f"must be a list of {len(times)} keys, one for each time")
    keys = transforms.entries()
    if form is Format.MATRIX:
        return times, np.array([_matrix(key) for key in keys])
    channels = (np.array([key[channel].numbers(count) for key in keys], float) for channel, count in _CHANNELS.items())
    return times, compose(*channels)


def _matrix(values: Cursor) -> Array:
    matrix = np.array(values.numbers(16), float).reshape(4, 4)
    if not near(matrix[3], IDENTITY[3], 1e-3):
        raise values.error("must be a matrix row by row, and so end in 0, 0, 0, 1")
    return matrix


def read_armature(data: bytes, subject: str = "The armature") -> Skeleton:
    """The skeleton of an armature file, or of a mesh file that holds one."""
    bones: dict[str, Bone] = {}

    def add(entries: Cursor, parent: str | None) -> None:
        for name, entry in _named(entries):
            if name in bones:
                raise entry["name"].error(f"is {name}, which another joint has too")
            local = _matrix(entry["transform"])
            bones[name] = Bone(name, parent, bones[parent].rest @ local if parent else local)
            limits.BONES.enforce(len(bones), subject)
            if "children" in entry:
                add(entry["children"], name)

    add(_top(data, subject)["armature"]["hierarchy"], None)
    return Skeleton(tuple(bones.values()))
