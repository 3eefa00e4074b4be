"""Anchors: the named places of a mesh where links and hardware start."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum

import numpy as np

from ..model.errors import TiedUpError
from ..model.game.standards import CLASSIC, LIMBS
from ..model.mesh import Mesh
from ..model.names import opposite
from ..model.options import Option
from ..model.transforms import IDENTITY, Array, cross, invert, unit
from ..surfaces.table import Surface
from .figure import Figure, keeps_shapes
from .shapes import MIRROR, Solid
from .support import Support
from .triangles import Triangles

_MOST_BONES = 4
"""The game blends no more."""
_LONG = 7
_FROM_THE_END = 2
"""A modelled sleeve that is `_LONG` is held this far from its lower end, and anything else in the middle."""


@dataclass(frozen=True, eq=False)
class Direction(Option):
    outward: tuple[int, int, int] = (0, 0, 0)
    """The direction of this side on a right limb. On the trunk, the head and furniture, outside means right."""


class Side(Enum):
    """Saved files number these by their order, so a new one goes last."""

    AUTO = Direction("Automatic", "Where it suits best")
    FRONT = Direction("Front", "The front of the limb, the trunk or the head", (0, 1, 0))
    BACK = Direction("Back", "The back", (0, -1, 0))
    OUTSIDE = Direction("Outside", "Away from the other limb; on anything single, the wearer's right", (1, 0, 0))
    INSIDE = Direction("Inside", "Toward the other limb; on anything single, the wearer's left", (-1, 0, 0))
    TOP = Direction("Top", "The top of a block or a shell", (0, 0, 1))
    BOTTOM = Direction("Bottom", "The underside of a block or a ring, or the end of a lead", (0, 0, -1))


AROUND = (Side.FRONT, Side.BACK, Side.OUTSIDE, Side.INSIDE)
ALL_SIDES = (*AROUND, Side.TOP, Side.BOTTOM)


@dataclass(frozen=True, eq=False)
class Anchor:
    side: Side
    matrix: Array
    """(4, 4): y points out of the host's face, and z up the limb."""
    weights: Mapping[str, float]
    size: tuple[float, float] = (0, 0)
    """The size of the anchor's face along x and z. Zero on a ring or a chain, where a link needs no eye."""
    half: int = 0
    """1 for an anchor on the left limb of a pair, and otherwise 0."""

    def above(self, height: float) -> Array:
        return self.matrix[:3, 3] + height * self.matrix[:3, 1]

    def moved(self, matrix: Array) -> "Anchor":
        return replace(self, matrix=matrix @ self.matrix)

    def mirrored(self) -> "Anchor":
        weights = {opposite(bone): weight for bone, weight in self.weights.items()}
        return replace(self, matrix=MIRROR @ self.matrix @ MIRROR, weights=weights, half=1)

    def posed(self, figure: Figure) -> "Anchor":
        matrix = figure.blend(self.weights) @ self.matrix
        return replace(self, matrix=facing(matrix[:3, 3], matrix[:3, 1], matrix[:3, 2]))

    def at_rest(self, figure: Figure) -> "Anchor":
        return self.moved(invert(figure.blend(self.weights)))


@dataclass(frozen=True, eq=False)
class Host:
    """What a part is fixed to, or follows."""

    name: str
    anchors: Sequence[Anchor] = ()
    """At rest."""
    spans_limbs: bool = False
    """Whether it runs from one limb to another, and so has its true shape in Idle alone."""
    surface: Surface | None = None
    path: Array = field(default_factory=lambda: np.zeros((0, 3)))
    """(points, 3), if it is a curve."""
    player: Figure | None = None
    """In Idle, if it is a seat."""

    def halves(self, side: Side, figure: Figure) -> list[list[Anchor]]:
        """Its anchors on one side, or all if it has none there: one list for each half of a pair."""
        chosen = [anchor for anchor in self.anchors if anchor.side is side] or self.anchors
        halves = sorted({anchor.half for anchor in chosen})
        return [[anchor.posed(figure) for anchor in chosen if anchor.half == half] for half in halves]


def facing(place: Array, outward: Array, up: Array) -> Array:
    """The matrix of an anchor."""
    outward = unit(outward)
    across = unit(cross(outward, up))
    matrix = np.eye(4)
    matrix[:3] = np.column_stack([across, outward, cross(across, outward), place])
    return matrix


def _directions(side: Side, frame: Array, half: int) -> tuple[Array, Array]:
    """Out of a side, and up along it. On the top and the bottom, the front counts as up."""
    axes = frame[:3, :3] * (-1 if half else 1, 1, 1)
    return axes @ side.value.outward, axes[:, 2 if side in AROUND else 1]


def _sound(weights: Mapping[str, float], figure: Figure) -> dict[str, float]:
    """Normalise the strongest weights. If blending them would flatten a shape, use the strongest bone alone."""
    strongest = sorted(weights, key=lambda bone: -round(weights[bone], 2))[:_MOST_BONES]
    weights = {bone: weight for bone, weight in weights.items() if bone in strongest}
    total = sum(round(weight, 2) for weight in weights.values())
    blend = {bone: round(weight, 2) / total for bone, weight in weights.items() if round(weight, 2)}
    is_sound = len(blend) == 1 or keeps_shapes(figure.blend(blend)[:3, :3])
    return blend if is_sound else {max(blend, key=blend.__getitem__): 1}


def anchors_on(
    solid: Solid, figure: Figure, sides: Iterable[Side] = AROUND, frame: Array = IDENTITY, half: int = 0
) -> list[Anchor]:
    """One in the middle of the solid's outer face toward each side of a frame."""
    corners = solid.points[solid.quads]
    areas = cross(corners[:, 2] - corners[:, 0], corners[:, 3] - corners[:, 1])
    middles, normals, anchors = corners.mean(1), unit(areas), []
    for side in sides:
        outward, up = _directions(side, frame, half)
        scores = (areas @ outward) * (normals @ outward > 0.7) * ((middles - solid.points.mean(0)) @ outward >= 0)
        face = scores.round(3).argmax()
        matrix = facing(middles[face], normals[face], up)
        shares = {
            bone: float(np.broadcast_to(np.asarray(own, float), len(solid.points))[solid.quads[face]].mean())
            for bone, own in solid.weights.items()
        }
        width, _, height = np.ptp(corners[face] @ matrix[:3, :3], axis=0).tolist()
        anchors.append(Anchor(side, matrix, _sound(shares, figure), (width, height), half))
    return anchors


def modelled_host(name: str, mesh: Mesh, support: Support) -> Host:
    """A mesh that no builder has given anchors, because it was modelled or edited. Rays find them."""
    triangles = Triangles.of(mesh, support.wearer, support.bones) if mesh else None
    if not triangles or not triangles.weights.any(2).all():
        raise TiedUpError(f"{name} does not follow the rig yet. Press Attach first.")
    limb_of = np.array([LIMBS.index(CLASSIC.limb_of.get(bone, "body")) for bone in support.bones])
    limbs = limb_of[triangles.weights.argmax(2)]
    names, spans = [LIMBS[number] for number in np.unique(limbs)], bool(np.ptp(limbs, axis=1).any())
    is_pair = len(names) == 2 and names[0] == opposite(names[1]) and not spans
    halves = [triangles[limbs[:, 0] == LIMBS.index(limb)] for limb in names] if is_pair else [triangles]
    anchors = [anchor for half, own in enumerate(halves) for anchor in _found_by_rays(own, support.wearer, half)]
    return Host(name, [anchor.at_rest(support.wearer) for anchor in anchors], spans)


def _found_by_rays(triangles: Triangles, figure: Figure, half: int) -> list[Anchor]:
    shares = dict(zip(triangles.bones, triangles.weights.mean((0, 1)).tolist(), strict=True))
    limbs = CLASSIC.limbs(bone for bone, share in shares.items() if share)
    is_on_a_limb = bool(limbs) and not {"body", "head"} & set(limbs)
    if is_on_a_limb and (lower := triangles.following([bone for bone in shares if "Lower" in bone])):
        triangles, shares = lower, dict(zip(lower.bones, lower.weights.mean((0, 1)).tolist(), strict=True))
    u, _, vt = np.linalg.svd(figure.blend(shares)[:3, :3])
    axes = (u @ vt).round(9)
    local = triangles.corners.reshape(-1, 3) @ axes
    middle, size = (local.min(0) + local.max(0)) / 2, np.ptp(local, axis=0)
    if is_on_a_limb and size[2] >= _LONG:
        middle[2] = local[:, 2].min() + _FROM_THE_END
    anchors = []
    for side in ALL_SIDES:
        outward, up = _directions(side, axes, half or all(limb.startswith("left") for limb in limbs or [""]))
        distances = triangles.distances((axes @ middle)[None], outward)[0]
        if np.isfinite(distances).any():
            face = np.where(np.isfinite(distances), distances, 0).round(4).argmax()
            place = axes @ middle + distances[face] * outward
            corner = np.linalg.norm(triangles.corners[face] - place, axis=1).round(4).argmin()
        elif side in AROUND:  # as with a plate, or two pieces with a gap between
            goal = axes @ middle + outward * (np.abs(outward @ axes) @ size) / 2
            face, corner = divmod(np.linalg.norm(triangles.corners - goal, axis=2).round(4).argmin(), 3)
            place = triangles.corners[face, corner]
        else:
            continue
        a, b, c = triangles.corners[face]
        normal = unit(cross(b - a, c - a))
        matrix = facing(place, normal if normal @ outward > 0.5 else outward, up)
        weights = dict(zip(triangles.bones, triangles.weights[face, corner].tolist(), strict=True))
        width, _, height = (np.abs(matrix[:3, :3].T @ axes) @ size).tolist()
        anchors.append(Anchor(side, matrix, _sound(weights, figure), (width, height), half))
    return anchors
