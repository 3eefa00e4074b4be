"""Puts a model on the player's classic skeleton."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from ...model.asset import Locator
from ...model.game.standards import CLASSIC, LIMBS
from ...model.material import Material
from ...model.mesh import Mesh
from ...model.names import listed, opposite
from ...model.transforms import PIXEL, Array, compose
from ...rigging.body import BOXES, box_distances, limb_boxes
from ...rigging.unwrap import mesh_islands
from ..cursor import ZERO
from .cutting import cut
from .faces import FaceSet, quad_vectors
from .geometry import Geometry, Group
from .limbs import Anchor, anchors_of
from .shapes import locators_of

_BONES = CLASSIC.skeleton.names
_BOXED = [limb_boxes(limb) for limb in LIMBS]

# Each of these has a row for each of LIMBS, and a limb is known by that number.
_UPPER_AND_LOWER = np.array([(_BONES.index(bones[0]), _BONES.index(bones[-1])) for bones in _BOXED])
_JOINT_HEIGHTS = np.array([BOXES[bones[1]][1, 2] if bones[1:] else np.nan for bones in _BOXED])
_SIDES = np.array([limb.startswith("right") - limb.startswith("left") for limb in LIMBS])
_OPPOSITES = np.array([LIMBS.index(opposite(limb)) for limb in LIMBS])

_NECK, _CROWN = 24 * PIXEL, 32 * PIXEL
_BLEND = PIXEL / 8
"""How far above and below an elbow or knee the cuts lie. The band between them stretches to close the bend.

It is narrow because the body's own halves stay rigid, and would show through a sleeve that bent gently."""
_ON_BODY = 3 * PIXEL
"""A bone whose faces are farther than this from the player, on average, sticks out as a tail does."""


def at_rest(geometry: Geometry, notes: list[str]) -> Geometry:
    """Remove the rotation of arm and leg bones, since the player's pose will turn them."""
    groups, anchors = list(geometry.groups), anchors_of(geometry.groups)
    posed = []
    for index, (group, anchor) in enumerate(zip(geometry.groups, anchors, strict=True)):
        above = None if group.parent is None else anchors[group.parent]
        if (
            anchor
            and anchor.word in ("arm", "leg")
            and not (above and above.limb == anchor.limb)
            and any(group.rotation)
        ):
            groups[index] = replace(group, rotation=ZERO)
            posed.append(group.name)
    if posed:
        notes.append(f"The rotation of {listed(posed)} was dropped, to fit the player at rest.")
    return replace(geometry, groups=tuple(groups))


def off_the_ground(geometry: Geometry, face_set: FaceSet, notes: list[str]) -> tuple[FaceSet, tuple[Locator, ...]]:
    """The faces and the locators, after raising an outfit that hangs under the floor, and a head bone that lies on it.

    The ground stands for the neck, as in a Bedrock attachable. What is too low to hold a head sits on top of it."""
    pieces = np.array(
        [anchor.index if anchor and anchor.limb == "head" else -1 for anchor in anchors_of(geometry.groups)]
    )
    lifts = np.full(len(pieces), _depth_under_floor(geometry, face_set))
    if hangs := lifts.any():
        notes.append(f"The model hung under the floor, and was raised by {lifts[0] / PIXEL:.0f} px onto the player.")
    for piece in () if hangs else np.unique(pieces[pieces >= 0]):
        heights = face_set.positions[pieces[face_set.owners] == piece, 2]
        if len(heights) and max(heights.min(), geometry.groups[piece].pivot[1] * PIXEL) < _NECK / 2:
            is_brim_down = abs(heights.min()) < PIXEL / 4 and heights.max() < _CROWN - _NECK
            lifts[pieces == piece] = _CROWN - PIXEL if is_brim_down else _NECK
    if lifts.any() and not hangs:
        names = listed(geometry.groups[index].name for index in np.unique(pieces[lifts > 0]))
        notes.append(f"What {names} holds was modelled on the ground, and was raised onto the head.")
    by_name = {group.name: lift for group, lift in zip(geometry.groups, lifts, strict=True)}
    raised = (replace(spot, matrix=compose((0, 0, by_name[spot.bone])) @ spot.matrix) for spot in locators_of(geometry))
    positions = face_set.positions + np.outer(lifts[face_set.owners], (0, 0, 1))
    if (depth := -positions[:, 2].min(initial=0)) > _ON_BODY:
        notes.append(f"The model reaches {depth / PIXEL:.0f} px under the floor. Move it up if it should not.")
    return replace(face_set, positions=positions), _worn_locators(geometry, raised)


def _depth_under_floor(geometry: Geometry, face_set: FaceSet) -> float:
    """How far to raise an outfit that was modelled from the neck or the hips, as Java's entity models are; else 0.

    It goes by how far the bones that are named after the body and the limbs lie below those."""
    anchors, heights = anchors_of(geometry.groups), face_set.positions[:, 2]
    limbs = np.array([LIMBS.index(anchor.limb) if anchor else -1 for anchor in anchors])[face_set.owners]
    gaps = [
        np.mean([BOXES[bone][:, 2] for bone in _BOXED[limb]]) - heights[limbs == limb].mean()
        for limb in np.unique(limbs[limbs >= 0])
        if LIMBS[limb] != "head"
    ]
    if not gaps or heights.min() > -_ON_BODY:
        return 0.0
    return float(np.clip(np.round(np.median(gaps) / (_NECK / 2)), 0, 2) * _NECK / 2)


def worn_mesh(geometry: Geometry, face_set: FaceSet, materials: Sequence[Material], notes: list[str]) -> Mesh:
    """The mesh on the player's bones. It has a piece for each bone named after a limb, and for each other root."""
    groups, anchors = geometry.groups, anchors_of(geometry.groups)
    pieces = np.arange(len(groups))
    for index, (group, anchor) in enumerate(zip(groups, anchors, strict=True)):
        pieces[index] = anchor.index if anchor else index if group.parent is None else pieces[group.parent]
    limbs = _named_limbs(groups, anchors, face_set, pieces, notes)[face_set.owners]
    if (limbs < 0).any():
        limbs = np.where(
            limbs < 0, _nearest_limbs(groups, face_set.only(limbs[face_set.faces[:, 0]] < 0), notes), limbs
        )

    pieces, held = pieces[face_set.owners], np.array([_is_held(anchor) for anchor in anchors])[face_set.owners]
    joints = _JOINT_HEIGHTS[limbs]
    low, high = _piece_heights(face_set)
    bends = (low < joints - _BLEND) & (high > joints + _BLEND) & ~held
    all_lower = held | (low + high < 2 * joints)

    # A new vertex takes its neighbour's owner, which leads back to the arrays above.
    face_set = replace(face_set, owners=np.arange(len(limbs)))
    for offset in (_BLEND, -_BLEND):
        face_set = cut(face_set, np.where(bends, joints + offset, np.nan)[face_set.owners])
    mesh, vertices = face_set.to_mesh(materials, pieces[face_set.owners], [group.name for group in groups])
    source = face_set.owners[vertices]
    blended = np.clip(0.5 + (joints[source] - mesh.positions[:, 2]) / (2 * _BLEND), 0, 1).round(1)
    lower = np.where(bends[source], blended, all_lower[source])
    weights = np.column_stack([1 - lower, lower])
    weighted = replace(mesh, joints=_UPPER_AND_LOWER[limbs[source]], weights=weights, bones=_BONES)
    return weighted.reweighted({bone: bone for bone in _BONES}, _BONES)


def _worn_locators(geometry: Geometry, locators: Iterable[Locator]) -> tuple[Locator, ...]:
    anchors = dict(zip((group.name for group in geometry.groups), anchors_of(geometry.groups), strict=True))

    def worn(locator: Locator) -> Locator:
        anchor = anchors[locator.bone]
        bones = _BOXED[LIMBS.index(anchor.limb)] if anchor else list(BOXES)
        nearest = -1 if _is_held(anchor) else box_distances(locator.matrix[None, :3, 3], bones).argmin()
        return replace(locator, bone=bones[nearest])

    return tuple(map(worn, locators))


def _piece_heights(face_set: FaceSet) -> tuple[Array, Array]:
    """(vertices,): the bottom and the top of the cube, or other connected piece, that each is in."""
    pieces, heights = mesh_islands(len(face_set.positions), face_set.faces), face_set.positions[:, 2]
    low, high = np.full(len(heights), np.inf), np.full(len(heights), -np.inf)
    np.minimum.at(low, pieces, heights)
    np.maximum.at(high, pieces, heights)
    return low[pieces], high[pieces]


def _is_held(anchor: Anchor | None) -> bool:
    """What is in the hand stays rigid, however high it reaches."""
    return anchor is not None and anchor.word == "item"


def _named_limbs(
    groups: Sequence[Group], anchors: Sequence[Anchor | None], face_set: FaceSet, pieces: Array, notes: list[str]
) -> Array:
    """(groups,): each one's limb, or -1. Modellers often name the sides as they see them from the front."""
    limbs = np.array([LIMBS.index(anchor.limb) if anchor else -1 for anchor in anchors])
    vertex_pieces = pieces[face_set.owners]
    counts = np.maximum(np.bincount(vertex_pieces, minlength=len(groups)), 1)
    middles = np.bincount(vertex_pieces, face_set.positions[:, 0], len(groups)) / counts
    crossed = (limbs >= 0) & (middles[pieces] * _SIDES[limbs] < -PIXEL) & [not _is_held(anchor) for anchor in anchors]
    if crossed.any():
        names = listed(groups[index].name for index in np.unique(pieces[crossed]))
        notes.append(f"What {names} held lies on the player's other side, and follows the limb there.")
    return np.where(crossed, _OPPOSITES[limbs], limbs)


def _nearest_limbs(groups: Sequence[Group], strays: FaceSet, notes: list[str]) -> Array:
    """(vertices,): the nearest limb, for faces whose bones are named after none.

    A bone goes as a whole to the head, body, arms or legs, so that a belt is not torn apart by the arms beside it.
    Each of its cubes then takes the side that it is on, so that one bone can hold both cuffs."""
    owners, areas = (
        strays.owners[strays.faces[:, 0]],
        np.linalg.norm(quad_vectors(strays.positions, strays.faces), axis=1),
    )
    centres = strays.positions[strays.faces].mean(1)
    distances = np.stack([box_distances(centres, bones).min(1) for bones in _BOXED], 1).round(6)
    # Where two boxes are as near, as at the shoulder, the later one wins: the trunk before a limb.
    nearest = len(LIMBS) - 1 - distances[:, ::-1].argmin(1)
    votes = np.zeros((len(groups), len(LIMBS)))
    np.add.at(votes, (owners, np.minimum(nearest, _OPPOSITES[nearest])), areas)
    chosen, totals = votes.round(9).argmax(1), votes.sum(1)
    far = np.bincount(owners, distances.min(1) * areas, len(groups)) > _ON_BODY * totals
    for index in np.flatnonzero(far):
        parent = groups[index].parent
        if parent is not None and totals[parent]:
            chosen[index] = chosen[parent]

    limbs, pieces = chosen[strays.owners], mesh_islands(len(strays.positions), strays.faces)
    across = np.bincount(pieces, strays.positions[:, 0]).round(6)[pieces]
    limbs = np.where(across * _SIDES[limbs] < 0, _OPPOSITES[limbs], limbs)
    for limb in np.unique(limbs[strays.faces[:, 0]]):
        names = listed(groups[index].name for index in np.unique(owners[limbs[strays.faces[:, 0]] == limb]))
        notes.append(f"No body part is named by {names}, which went to the nearest one: {LIMBS[limb]}.")
    return limbs
