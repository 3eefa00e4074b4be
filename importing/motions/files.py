"""The motion in a file of any format that is read without Blender."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from ...formats import efjson
from ...formats.animation.bedrock import read_animations
from ...formats.bedrock.document import read_top
from ...formats.glb.shown import rigs_as_shown
from ...formats.motion import emote
from ...formats.motion.bvh import read_bvh
from ...formats.motion.capture import Capture
from ...formats.motion.gltf import read_capture
from ...formats.unread import Harmless, note_unread
from ...model import limits
from ...model.errors import FormatError, TiedUpError
from ...model.figure_motion import FigureMotion
from ...model.game.standards import BIPED, is_exactly_player
from ...model.names import listed
from ...model.rig import Rig
from ...pack.io.files import read_file
from ..gltf import open_gltf
from ..refusals import MOTIONS, refusal, refuse_by_content
from .playable import motion_of_player

Motion = Capture | FigureMotion
"""A capture is on another skeleton, and must still be retargeted to our figure."""


def chosen(names: Sequence[str], wanted: str, file: str, notes: list[str]) -> int:
    """The number of the animation with this name, which may lack its prefix; the first if none is named."""
    if not names:
        raise TiedUpError(f"{file} has no animation of a figure.")
    if not wanted.strip():
        if len(names) > 1:
            notes.append(
                f"The first animation, {names[0]}, was taken. Name another as the Source: {listed(names[1:], 12)}."
            )
        return 0
    wanted = wanted.strip()
    endings = (f"|{wanted}".casefold(), f".{wanted}".casefold())
    matches = [number for number, name in enumerate(names) if f"|{name}".casefold().endswith(endings)]
    if not matches:
        raise TiedUpError(f"{file} has no animation {wanted!r}. It has {listed(names, 12)}.")
    return min(matches, key=lambda number: names[number] != wanted)


def _bvh(path: Path, _wanted: str, notes: list[str]) -> Motion:
    data = read_file(path, limits.GLB_SIZE)
    refuse_by_content(path, data, MOTIONS)
    return read_bvh(data.decode("utf-8-sig", errors="replace"), path.name, notes)


def _gltf(path: Path, wanted: str, notes: list[str]) -> Motion:
    document = open_gltf(path, [])
    names = [name or f"Animation_{number}" for number, name in enumerate(document.animation_names, 1)]
    number = chosen(names, wanted, path.name, notes)
    capture = read_capture(document, document.top["animations"].objects()[number], path.name)
    if is_exactly_player(capture.names):
        for rig in (rig for rig in rigs_as_shown(document) if is_exactly_player(rig.skeleton.names)):
            if clip := next((clip for clip in rig.clips if clip.source == names[number]), None):
                return motion_of_player(rig, clip)
    return capture


def _json(path: Path, wanted: str, notes: list[str]) -> Motion:
    data = read_file(path, limits.JSON_SIZE)
    refuse_by_content(path, data, MOTIONS)
    return read_json_motion(data, path.name, wanted, notes)


def read_json_motion(data: bytes, file: str, wanted: str, notes: list[str]) -> FigureMotion:
    top = read_top(data, file, takes_quoted_numbers=True)
    if top["emote"]:
        return emote.read_emote(top, notes)
    if top["animations"]:
        names = [name for name, entry in top["animations"].members().items() if emote.moves_a_player(entry)]
        (animation,) = read_animations(top, notes, emote=names[chosen(names, wanted, file, notes)])
        return emote.emote_of(animation, notes)
    if not top["animation"]:
        raise FormatError(f'{file} is not a motion: it has no "emote", "animation" or "animations". {MOTIONS}.')
    clip = efjson.clip_in(top, BIPED.skeleton, "")
    if not clip.tracks:
        raise FormatError(f"{file} moves no joint of the biped, so it is the clip of another creature.")
    others = [track for track in top["animation"].objects() if track["name"].text() not in BIPED.skeleton.names]
    for track in others:
        track.pass_over()
    if names := [track["name"].text() for track in others if track["name"].text() != efjson.PATH_TRACK]:
        notes.append(f"The player has no {listed(names)}, so the keys for that were left out.")
    note_unread(top, Harmless("constructor"), notes)
    return motion_of_player(Rig(skeleton=BIPED.skeleton), clip)


READERS: Mapping[str, Callable[[Path, str, list[str]], Motion]] = {
    ".bvh": _bvh,
    ".glb": _gltf,
    ".gltf": _gltf,
    ".json": _json,
}


def read_motion(path: Path, wanted: str, notes: list[str]) -> Motion:
    """`wanted` names one of several animations."""
    if reader := READERS.get(path.suffix.lower()):
        return reader(path, wanted, notes)
    raise refusal(path, read_file(path, limits.GLB_SIZE), MOTIONS)
