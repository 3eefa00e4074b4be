"""The artist's own poses, which every .blend can use. They are one JSON file in Blender's user resources."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import bpy
import numpy as np

from ...formats import jsonfile
from ...model import transforms
from ...model.errors import TiedUpError
from ...model.game.fields import Json
from ...model.game.standards import STANDARDS, Standard
from ...model.names import listed
from ...model.transforms import Array
from ...pack.io import disk, files


@dataclass(frozen=True, eq=False)
class OwnPose:
    standard: Standard
    changes: Mapping[str, Array]
    """Each bone's change from rest, on the standard's own skeleton."""


def path() -> Path:
    """The file of poses. It is outside the extension's folder, which an update replaces."""
    return Path(bpy.utils.user_resource("CONFIG"), "tiedup_blender", "poses.json")


def names() -> list[str]:
    return sorted(_read(), key=str.casefold)


def load(name: str) -> OwnPose:
    saved = _read()
    entry = saved[_known(name, saved)]
    try:
        standard = STANDARDS[entry["skeleton"]]
        changes = {bone: _change(numbers) for bone, numbers in entry["bones"].items()}
        if changes and all(bone in standard.skeleton for bone in changes):
            return OwnPose(standard, changes)
    except (AttributeError, KeyError, TypeError, ValueError):
        pass
    raise TiedUpError(f"The pose {name} is damaged in {path()}. Keep it again, or remove it.")


def save(name: str, pose: OwnPose) -> None:
    """Store a pose. It replaces one of the same name."""
    bones = {bone: _numbers(change) for bone, change in pose.changes.items()}
    _write(_read() | {name: {"skeleton": pose.standard.name, "bones": bones}})


def remove(name: str) -> None:
    saved = _read()
    del saved[_known(name, saved)]
    _write(saved)


def _known(name: str, saved: Json) -> str:
    if name.strip() not in saved:
        choice = f"Yours are {listed(saved)}." if saved else "You have kept none yet."
        raise TiedUpError(f"You have no pose called {name!r}. {choice}")
    return name.strip()


def _numbers(change: Array) -> dict[str, list[float]]:
    channels = zip(("location", "rotation", "scale"), transforms.decompose(change), strict=True)
    return {channel: (values.round(7) + 0.0).tolist() for channel, values in channels}


def _change(numbers: Json) -> Array:
    location, rotation, scale = (np.array(numbers[channel], float) for channel in ("location", "rotation", "scale"))
    is_whole = (location.shape, rotation.shape, scale.shape) == ((3,), (4,), (3,))
    if not (is_whole and rotation.any() and np.isfinite([*location, *rotation, *scale]).all()):
        raise ValueError
    return transforms.compose(location, transforms.unit(rotation), scale)


def _read() -> Json:
    """Read all the poses. A damaged file raises an error, so that it is never overwritten."""
    return jsonfile.parse_object(files.read_file(path()), str(path())) if path().exists() else {}


def _write(saved: Json) -> None:
    """If a pose is replaced or removed, the earlier file is kept as a backup, since undo cannot bring it back."""
    loses_one = any(saved.get(name) != pose for name, pose in _read().items())
    disk.save_with_backups({path(): jsonfile.encode(saved)}, path().parent, replaceable=() if loses_one else [path()])
