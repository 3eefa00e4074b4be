"""Tells a generated clip that is as it was made from one that the artist has changed since."""

import zlib

from ..data.cliplist import SceneClip

_PROPERTY = "tiedup_generated"
_RECIPE = "tiedup_recipe"


def mark_as_generated(clip: SceneClip, recipe: str) -> None:
    """Save a clip's fingerprint and its recipe, which is the `source` that the generator gave it."""
    clip.action[_PROPERTY], clip.action[_RECIPE] = _fingerprint(clip), recipe


def recipe_of(clip: SceneClip) -> str:
    """The recipe of a generated clip. Empty if the clip was not generated, or has been changed since."""
    return clip.action.get(_RECIPE, "") if is_as_generated(clip) else ""


def is_as_generated(clip: SceneClip) -> bool:
    return clip.action.get(_PROPERTY) == _fingerprint(clip)


def _fingerprint(clip: SceneClip) -> str:
    """Changes with any key, handle, interpolation or modifier of the clip."""
    total = 0
    for curve in clip.curves:
        keys = [(*key.co, *key.handle_left, *key.handle_right, key.interpolation) for key in curve.keyframe_points]
        state = (curve.data_path, curve.array_index, curve.mute, len(curve.modifiers), keys)
        total = zlib.crc32(repr(state).encode(), total)
    return f"{total:08x}"
