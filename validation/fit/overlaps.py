"""The rule about pieces of a model that lie in each other's way."""

from collections.abc import Iterator, Sequence

import numpy as np

from ...model import fixes
from ...model.asset import Asset
from ...model.game.clip_names import IDLE, OCCUPIED
from ...model.names import counted, listed
from ...model.problems import Moment, Problem, Vertices
from ...model.transforms import Array
from ...playback.fit.overlap import Flicker, Overlaps, overlaps_of
from ...rigging.holds import first_clip
from ..animation.frames import CANNOT_POSE, is_whole_player
from ..framework import NOTE, Cost, rule
from ..model.meshes import BROKEN_MESH
from .on_the_frame import frame_faces
from .on_the_player import MISPLACED


@rule(
    "fit.overlap",
    NOTE,
    "Visible faces of two pieces lie in one plane and flicker, or a piece is all but buried in another",
    buttons="Sf",
    unless=(*CANNOT_POSE, *BROKEN_MESH, *MISPLACED),
    cost=Cost.HEAVY,
)
def pieces_keep_apart(asset: Asset) -> Iterator[Problem]:
    if asset.traits.is_worn and not is_whole_player(asset.rig):
        return
    meshes = overlaps_of(asset, None if asset.traits.is_worn else frame_faces(asset))
    clip = first_clip(asset.rig, OCCUPIED) or first_clip(asset.rig, IDLE)
    moment = Moment(asset.rig.source, clip.source, clip.first_frame) if clip and clip.source else None
    if flickering := [(each, each.flicker) for each in meshes if each.flicker]:
        yield _flicker(flickering, moment)
    if buried := [each for each in meshes if len(each.buried[0])]:
        yield _buried(buried, moment)


def _objects(found: Overlaps, rows: Array) -> list[str]:
    """The names of the objects that some triangles belong to, in the order of the triangles."""
    pieces = found.mesh.pieces
    numbers = np.searchsorted([piece.stop for piece in pieces], found.mesh.triangles[rows, 0], "right")
    return [pieces[number].name for number in dict.fromkeys(numbers.ravel().tolist()) if number < len(pieces)]


def _where(found: Overlaps, rows: Array) -> str:
    """The middle of what some triangles have in common, since a finished model is all one object."""
    corners = found.faces.corners[rows]
    middle = (corners.min(-2).max(0) + corners.max(-2).min(0)) / 2
    return f"({', '.join(f'{value + 0:g}' for value in middle.round())}) px"


def _flicker(flickering: Sequence[tuple[Overlaps, Flicker]], moment: Moment | None) -> Problem:
    found, (rows, area) = flickering[0]
    lifted = dict.fromkeys(name for each, own in flickering for name in _objects(each, own.rows[:, 0]))
    return Problem(
        f"About {area:.0f} square px of faces of {listed(_objects(found, rows)) or 'the model'} lie in one plane with "
        f"others, most of all near {_where(found, rows[0])}, so they flicker as the camera moves.",
        hint="Make one of the two a little larger or smaller, or delete the face that is not meant to show.",
        select=Vertices(found.mesh, found.faces.vertices_of(rows)),
        fix=fixes.SeparateFaces(tuple(lifted)),
        moment=moment,
    )


def _buried(buried: Sequence[Overlaps], moment: Moment | None) -> Problem:
    def rows(found: Overlaps, pieces: Array) -> Array:
        return np.flatnonzero(np.isin(found.faces.pieces, pieces))

    found, (pieces, hosts) = buried[0], buried[0].buried
    names = tuple(dict.fromkeys(name for each in buried for name in _objects(each, rows(each, each.buried[0]))))
    low, high = (ends[:, pieces[0]] for ends in found.faces.piece_bounds)
    around = _objects(found, rows(found, hosts))
    return Problem(
        f"{counted(len(pieces), 'loose part')} of {listed(names) or 'the model'} can hardly be seen, inside "
        f"{'another' if set(around) <= set(names) else listed(around)}: {'it' if len(pieces) == 1 else 'the first'} is "
        f"{(high - low).max():.1f} px long, near {_where(found, rows(found, pieces[:1]))}.",
        hint="Make it larger or move it out. If nobody is to see it, delete it.",
        select=Vertices(found.mesh, found.faces.vertices_of(rows(found, pieces))),
        fix=fixes.BringOut(names),
        moment=moment,
    )
