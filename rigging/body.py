"""The player's body as boxes, and what follows from where a mesh sits on it."""

from collections.abc import Iterable

import numpy as np

from ..model.boxes import box_distance
from ..model.game.fields import HITBOX_RANGE
from ..model.game.regions import in_order, limbs_of, region_for
from ..model.game.standards import CLASSIC, LIMBS
from ..model.mesh import Mesh
from ..model.names import opposite
from ..model.rig import Rig
from ..model.transforms import PIXEL, Array, apply, fit, near

_TRUNK_AND_RIGHT = {
    "head": ((-4, -4, 24), (4, 4, 32)),
    "torso": ((-4, -2, 12), (4, 2, 24)),
    "rightUpperArm": ((4, -2, 18), (8, 2, 24)),
    "rightLowerArm": ((4, -2, 12), (8, 2, 18)),
    "rightUpperLeg": ((0, -2, 6), (4, 2, 12)),
    "rightLowerLeg": ((0, -2, 0), (4, 2, 6)),
}
BOXES: dict[str, Array] = {
    name: np.sort(np.array(corners, float) * (side, 1, 1), axis=0) * PIXEL
    for bone, corners in _TRUNK_AND_RIGHT.items()
    for name, side in ((bone, 1), (opposite(bone), -1))
}
"""The lowest and highest corner (2, 3) of what each classic bone moves of the wide-armed body, in blocks."""

OUTER_LAYER = dict.fromkeys(LIMBS, 0.25) | {"head": 0.5}
"""How many pixels the skin's hat, jacket, sleeves and trouser legs stand off each limb."""

_NOTABLE_SHARE = 0.25


def box_distances(points: Array, bones: Iterable[str] = BOXES) -> Array:
    """(points, bones): how far each point is from each classic bone's box; negative inside it."""
    low, high = np.array([BOXES[bone] for bone in bones]).swapaxes(0, 1)[:, :, None]
    return box_distance(points, low, high).T


def to_standard_space(rig: Rig) -> Array:
    """The matrix that turns, moves and scales a player rig's own space onto the standard figure."""
    names = rig.as_player.skeleton.names
    if len(names) < len(CLASSIC.skeleton) / 2:
        return np.eye(4)
    own, standard = (
        np.array([skeleton[name].head for name in names]) for skeleton in (rig.skeleton, rig.standard.skeleton)
    )
    if near(own, standard) or not np.isfinite(own).all():
        return np.eye(4)
    _, size = fit(own, standard)
    return fit(own * size, standard)[0] @ np.diag([size, size, size, 1])


def limb_boxes(limb: str) -> list[str]:
    return [bone for bone in CLASSIC.bones([limb]) if bone in BOXES]


def home_of(mesh: Mesh, rig: Rig, chosen: Array) -> Array:
    """The middle of the body parts that some vertices are weighted to; of the trunk, if they have no weight."""
    bones = [
        bone for bone, own in rig.standard.counterpart.items() if bone in BOXES and mesh.weights_on([own])[chosen].any()
    ]
    corners = np.concatenate([BOXES[bone] for bone in bones or ["torso"]])
    return (corners.min(0) + corners.max(0)) / 2


def limb_shares(mesh: Mesh, rig: Rig) -> dict[str, Array]:
    """For each limb that has weight, (vertices,): the share of the mesh's surface that follows it there."""
    standard = rig.standard
    shares = {
        limb: np.einsum("vi,v->v", mesh.weights_on(standard.bones([limb])), mesh.vertex_areas)
        for limb in standard.limbs(mesh.bones)
    }
    total = sum(float(share.sum()) for share in shares.values())
    return {limb: share / total for limb, share in shares.items() if share.any() and np.isfinite(total)}


def suggest_regions(mesh: Mesh, rig: Rig) -> list[str]:
    """The regions that an item's weights and keys suggest."""
    points = apply(to_standard_space(rig), mesh.positions) / PIXEL
    by_region: dict[str, Array] = {}
    for limb, share in limb_shares(mesh, rig).items():
        by_region[region_for(limb)] = by_region.get(region_for(limb), 0) + share
    most = max((float(share.sum()) for share in by_region.values()), default=0)
    regions = [
        _narrowed(region, points[share > 0, 2], share[share > 0])
        for region, share in by_region.items()
        if share.sum() >= most * (0.6 if region == "TORSO" else _NOTABLE_SHARE)  # chains hang from the trunk
        or (region == "TORSO" and _wraps_the_trunk(points[share > 0], share.sum() * mesh.vertex_areas.sum()))
    ]
    posed = [bone for clip in rig.as_player.clips if not clip.parsed.scope for bone in clip.moved]
    owned = limbs_of(regions)
    return in_order([*regions, *(region_for(limb) for limb in rig.standard.limbs(posed) if limb not in owned)])


def _wraps_the_trunk(points: Array, area: float) -> bool:
    """Whether points, in pixels, reach round the trunk and up most of it, with a surface to cover half of it."""
    low, high = BOXES["torso"] / PIXEL
    reach = np.minimum(points.max(0), high) - np.maximum(points.min(0), low)
    wide, deep, tall = high - low
    return bool((reach > 0.7 * (high - low)).all() and area / PIXEL**2 > (wide + deep) * tall)


def _narrowed(region: str, heights: Array, shares: Array) -> str:
    """The smaller region that most of a surface lies in, by its vertices' heights in pixels."""
    order = np.argsort(heights)
    below = np.cumsum(shares[order]) / shares.sum()
    low, high = heights[order][np.searchsorted(below, (0.15, 0.85))]
    if region == "HEAD" and high - low <= 5 and high < 31.5:
        return "EYES" if low + high > 2 * 26.75 else "MOUTH" if low + high > 2 * 24.25 else "NECK"
    if region == "TORSO":
        return "NECK" if low >= 19 and high >= 23 else "WAIST" if high <= 16 else region
    if region == "ARMS" and low < 12 and high <= 17:
        return "HANDS"
    if region == "LEGS" and low < 0.25 and high <= 5:
        return "FEET"
    return region


def on_wrong_side(mesh: Mesh, rig: Rig) -> Array:
    """(vertices,) True where a vertex lies on one arm or leg but follows the other."""
    points = apply(to_standard_space(rig), mesh.positions)
    wrong = np.zeros(len(points), bool)
    totals = mesh.weights.sum(1)
    for limb in rig.standard.limbs(mesh.bones):
        if opposite(limb) != limb:
            follows = mesh.weights_on(rig.standard.bones([limb])).sum(1) > 0.75 * totals
            across = follows & (points[:, 0] * (1 if limb.startswith("left") else -1) > 2 * PIXEL)
            if across.any():
                wrong[across] = box_distances(points[across], limb_boxes(opposite(limb))).min(1) < 3 * PIXEL
    return wrong & mesh.used


def fitted_hitbox(mesh: Mesh) -> dict[str, float]:
    """The collision box of a piece of furniture: square, standing on the floor, within the mod's range."""
    low, high = np.nan_to_num(mesh.bounds) if mesh else (np.zeros(3), np.ones(3))
    sizes = {"width": (high - low)[:2].max(), "height": high[2]}
    return {side: round(float(np.clip(size, *HITBOX_RANGE)), 2) for side, size in sizes.items()}
