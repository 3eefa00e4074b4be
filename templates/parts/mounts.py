"""Where a link or hardware is fixed to another mesh. It goes by the faces, so any attached mesh will do."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ...model.errors import TiedUpError
from ...model.game.standards import CLASSIC, LIMBS
from ...model.mesh import Mesh
from ...model.names import opposite
from ...model.transforms import PIXEL, Array, unit
from .body import PosedBody, keeps_shapes
from .catalogue import SIDES

_CHIN = 23.5
_LONG = 7
_FROM_THE_END = 2
"""A sleeve that is `_LONG` is held this far from its lower end, and anything else in the middle."""


@dataclass(frozen=True, eq=False)
class Mount:
    """A spot on a mesh's surface."""

    matrix: Array
    """(4, 4): y points out of the surface, and z up the limb."""
    weights: Mapping[str, float]

    def above(self, height: float) -> Array:
        return self.matrix[:3, 3] + height * self.matrix[:3, 1]


@dataclass(frozen=True, eq=False)
class Hold:
    """A mesh or, of a pair, the half that is on one limb."""

    corners: Array
    """(triangles, 3, 3), posed."""
    shares: Array
    """(triangles, 3, classic bones)."""
    centre: Array
    axes: Array
    """(3, 3), in columns: to its outside, to its front, and up the limb."""
    size: Array
    """Along those axes."""
    body: PosedBody

    def mount(self, side: str, shift: float = 0, along: float = 0) -> Mount:
        """On the outermost face toward a side: some way up from the middle, and some way along that side."""
        x, y = SIDES[side]
        outward, up = self.axes @ (x, y, 0), self.axes[:, 2]
        room = max(self.size[2] / 2 - 0.25, 0) * (1 if self.size[2] < _LONG else 2)
        start = self.centre + up * np.clip(shift, -room, room) + self.axes @ (y, -x, 0) * along
        triangle, shares = self._hit(start, outward)
        a, b, c = self.corners[triangle]
        normal = unit(np.cross(b - a, c - a))
        normal = normal if normal @ outward > 0.5 else outward
        across = unit(np.cross(normal, up))
        matrix = np.eye(4)
        matrix[:3] = np.column_stack([across, normal, np.cross(across, normal), shares @ self.corners[triangle]])
        weights = (shares @ self.shares[triangle]).round(2)
        bones = zip(CLASSIC.skeleton.names, (weights / weights.sum()).tolist(), strict=True)
        blend = {bone: weight for bone, weight in bones if weight}
        return Mount(matrix, blend if keeps_shapes(self.body.turn(blend)) else {max(blend, key=blend.__getitem__): 1})

    def _hit(self, start: Array, direction: Array) -> tuple[int, Array]:
        """The last triangle that a ray meets, and each corner's share of the spot. Failing that, the nearest vertex."""
        first, second = (self.corners[:, corner] - self.corners[:, 0] for corner in (1, 2))
        offsets, sideways = start - self.corners[:, 0], np.cross(direction, second)
        spans, crossed = (first * sideways).sum(1), np.cross(offsets, first)
        spans = np.where(np.abs(spans) > 1e-9, spans, np.nan)
        u, v = (offsets * sideways).sum(1) / spans, crossed @ direction / spans
        distances = (second * crossed).sum(1) / spans
        meets = (u > -1e-4) & (v > -1e-4) & (u + v < 1 + 1e-4) & (distances > 0)
        if meets.any():
            last = int(np.where(meets, distances, 0).round(4).argmax())
            return last, np.array([1 - u[last] - v[last], u[last], v[last]]).clip(0, 1)
        goal = start + direction * np.abs(direction @ self.axes) @ self.size / 2
        triangle, corner = divmod(int(np.linalg.norm(self.corners - goal, axis=2).round(4).argmin()), 3)
        return triangle, np.eye(3)[corner]


def _limbs(mesh: Mesh) -> Array:
    """(triangles, 3): the number in LIMBS of the limb that each corner follows most."""
    shares = [mesh.weights_on(CLASSIC.bones([limb])).sum(1) for limb in LIMBS]
    return np.argmax(shares, 0)[mesh.triangles]


def spans_limbs(mesh: Mesh) -> bool:
    return bool(np.ptp(_limbs(mesh), axis=1).any())


def holds_of(host: Mesh, body: PosedBody) -> list[Hold]:
    """Two for a pair, the right one first, and otherwise one. The host is at rest on the classic skeleton."""
    dense = np.column_stack([host.weights_on([bone]).sum(1) for bone in CLASSIC.skeleton.names])
    if not host or not dense[host.used].any(1).all():
        raise TiedUpError(f"{host.pieces[0].name} does not follow the figure yet. Press Attach first.")
    limbs, posed = _limbs(host), host.skinned(body.skinning, normals=False).positions / PIXEL
    names = [LIMBS[number] for number in np.unique(limbs)]
    is_pair = len(names) == 2 and names[0] == opposite(names[1]) and not spans_limbs(host)
    groups = [limbs[:, 0] == LIMBS.index(name) for name in names] if is_pair else [np.ones(len(limbs), bool)]
    return [_hold(host.triangles[chosen], host.positions[:, 2] / PIXEL, posed, dense, body) for chosen in groups]


def _hold(triangles: Array, heights: Array, posed: Array, dense: Array, body: PosedBody) -> Hold:
    vertices = np.unique(triangles)
    limbs = CLASSIC.limbs(np.array(CLASSIC.skeleton.names)[dense[vertices].any(0)])
    is_sleeve = np.ptp(heights[vertices]) >= _LONG and not {"body", "head"} & set(limbs)
    if is_sleeve:
        lower = dense[vertices][:, ["Lower" in bone for bone in CLASSIC.skeleton.names]].sum(1) > 0.5
        vertices = vertices[lower] if lower.any() else vertices
    u, _, vt = np.linalg.svd(body.turn(dict(zip(CLASSIC.skeleton.names, dense[vertices].mean(0), strict=True))))
    axes = (u @ vt).round(9) * (-1 if all(limb.startswith("left") for limb in limbs) else 1, 1, 1)
    own = posed[vertices] @ axes
    low, high = own.min(0), own.max(0)
    if limbs == ["body"]:  # the head hides the top of a collar
        high[2] = max(high[2] - max(heights[vertices].max() - _CHIN, 0), low[2])
    centre = (low + high) / 2
    if is_sleeve:
        centre[2] = low[2] + _FROM_THE_END
    return Hold(posed[triangles], dense[triangles], axes @ centre, axes, high - low, body)
