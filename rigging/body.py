"""The player's body as boxes, and what follows from where a mesh sits on it."""

from collections.abc import Collection, Iterable

import numpy as np

from ..model.boxes import box_distance
from ..model.game.fields import HITBOX_RANGE
from ..model.game.regions import in_order, limbs_of, region_for
from ..model.game.standards import CLASSIC, LIMBS
from ..model.mesh import Mesh
from ..model.names import opposite
from ..model.rig import Rig
from ..model.transforms import PIXEL, Array, apply, fit, near, total
from .appendages import BEHIND, ON_THE_BACK, appendages
from .sampling import welded_islands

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
_LEAST_SHARE = 0.08
_ANY = np.inf
_PLACES = {
    "EYES": ("HEAD", (0, -_ANY, 26), (_ANY, _ANY, 31)),
    "EARS": ("HEAD", (3.5, -3.9, 24.25), (_ANY, 3.9, 31.75)),
    "MOUTH": ("HEAD", (0, -_ANY, 20), (_ANY, _ANY, 27.5)),
    "NECK": ("TORSO", (0, -_ANY, 20), (_ANY, _ANY, 27)),
    "WAIST": ("TORSO", (0, -_ANY, 9), (_ANY, _ANY, 17)),
    "HANDS": ("ARMS", (0, -_ANY, -_ANY), (_ANY, _ANY, 17)),
    "FINGERS": ("ARMS", (0, -_ANY, -_ANY), (_ANY, _ANY, 14.5)),
    "FEET": ("LEGS", (0, -_ANY, -_ANY), (_ANY, _ANY, 6)),
}
"""For each smaller region, the wide one whose limbs carry it, and the box in pixels where it lies on the right side."""
_SITTING_KNEE, _CRAWLING_ELBOW, _FLEX = 94, 55, 18


def most_bend(bone: str, in_idle: float) -> float:
    """The degrees to which generated clips bend a knee or an elbow, and so to which a shell must cover it."""
    return max(in_idle, _SITTING_KNEE if bone.endswith("Leg") else min(max(in_idle + _FLEX, _CRAWLING_ELBOW), 90))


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
    """The middle of the body's boxes that some vertices are weighted to; of the trunk, if they have no weight."""
    bones = [
        bone for bone, own in rig.standard.counterpart.items() if bone in BOXES and mesh.weights_on([own])[chosen].any()
    ]
    corners = np.concatenate([BOXES[bone] for bone in bones or ["torso"]])
    return (corners.min(0) + corners.max(0)) / 2


def limb_shares(mesh: Mesh, rig: Rig) -> dict[str, Array]:
    """For each limb that has weight, (vertices,): the share of the mesh's area that follows it there."""
    standard = rig.standard
    shares = {
        limb: np.einsum("vi,v->v", mesh.weights_on(standard.bones([limb])), mesh.vertex_areas)
        for limb in standard.limbs(mesh.bones)
    }
    whole = sum(float(share.sum()) for share in shares.values())
    return {limb: share / whole for limb, share in shares.items() if share.any() and np.isfinite(whole)}


def suggest_regions(mesh: Mesh, rig: Rig, chosen: Collection[str] = ()) -> list[str]:
    """The regions that an item's weights and keys suggest. One that is `chosen` stays, if the mesh lies in it."""
    points = apply(to_standard_space(rig), mesh.positions) / PIXEL
    by_region: dict[str, Array] = {}
    for limb, share in limb_shares(mesh, rig).items():
        by_region[region_for(limb)] = by_region.get(region_for(limb), 0) + share
    regions = []
    if "TORSO" in by_region:
        kinds = _appendages_of(mesh, points, chosen)
        # What hangs from the trunk between tied limbs is a chain.
        is_tied = not {"ARMS", "LEGS"}.isdisjoint(by_region) and "TAIL" not in chosen
        for name in ["WINGS"] if is_tied else ON_THE_BACK:
            if by_region["TORSO"][kinds == name].sum() > _LEAST_SHARE:
                regions.append(name)
                by_region["TORSO"] = by_region["TORSO"] * (kinds != name)
    most = max((float(share.sum()) for share in by_region.values()), default=0)
    for region, share in by_region.items() if most > _LEAST_SHARE else ():
        is_notable = share.sum() >= most * (0.6 if region == "TORSO" else _NOTABLE_SHARE)  # chains hang from the trunk
        own = share > 0
        if own.any() and (
            is_notable or (region == "TORSO" and _wraps_the_trunk(points[own], share.sum() * mesh.vertex_areas.sum()))
        ):
            regions += _within(region, points[own], share[own] / share.sum(), chosen)
    posed = [bone for clip in rig.as_player.clips if not clip.parsed.scope for bone in clip.moved]
    owned = limbs_of(regions)
    more = {region_for(limb) for limb in rig.standard.limbs(posed) if limb not in owned}
    return in_order([*regions, *("HANDS" if name == "ARMS" and "FINGERS" in regions else name for name in more)])


def _appendages_of(mesh: Mesh, points: Array, chosen: Collection[str]) -> Array:
    """(vertices,) as `appendages` gives it, for a mesh whose points are in pixels."""
    points = np.nan_to_num(points).clip(-1000, 1000) * PIXEL
    if not (points[:, 1] < 2 * BEHIND).any():
        return np.full(len(points), "")
    islands = np.unique(welded_islands(points, mesh.triangles), return_inverse=True)[1]
    to_limbs = box_distances(points, [bone for bone in BOXES if bone != "torso"]).min(1)
    return appendages(points, islands, box_distances(points, ["torso"])[:, 0], to_limbs, chosen)


def _within(region: str, points: Array, shares: Array, chosen: Collection[str]) -> list[str]:
    """The regions for what lies on one kind of limb: the chosen ones that suit it, or else a guess.

    The shares sum to 1."""
    kept = {name: share for name in chosen if (share := _share_in(name, region, points, shares)) >= _NOTABLE_SHARE}
    guess = _narrowed(region, points, shares)
    return [*kept, guess] if guess in chosen or max(kept.values(), default=0) < 0.6 else list(kept)


def _share_in(name: str, region: str, points: Array, shares: Array) -> float:
    """The share of the area on a wide region's limbs that lies within a smaller region."""
    wide, low, high = _PLACES.get(name, ("", 0, 0))
    folded = np.column_stack([np.abs(points[:, 0]), points[:, 1:]])
    return float(shares[((folded >= low) & (folded <= high)).all(1)].sum()) if wide == region else 0


def _wraps_the_trunk(points: Array, area: float) -> bool:
    """Whether points, in pixels, reach round the trunk and up most of it, with enough area to cover half of it."""
    low, high = BOXES["torso"] / PIXEL
    reach = np.minimum(points.max(0), high) - np.maximum(points.min(0), low)
    wide, deep, tall = high - low
    return bool((reach > 0.7 * (high - low)).all() and area / PIXEL**2 > (wide + deep) * tall)


def _narrowed(region: str, points: Array, shares: Array) -> str:
    """The smaller region that holds most of a mesh's area, judged by its vertices in pixels."""
    heights = points[:, 2]
    order = np.argsort(heights)
    below = np.cumsum(shares[order]) / shares.sum()
    low, high = heights[order][np.searchsorted(below, (0.15, 0.85))]
    if _share_in("EARS", region, points, shares) > 0.5 and shares[np.abs(points[:, 1]) < 3.9].sum() > 0.85:
        return "EARS"
    if region == "HEAD" and high - low <= 5 and high < 31.5:
        return "EYES" if low + high > 2 * 26.75 else "MOUTH" if low + high > 2 * 24.25 else "NECK"
    if region == "TORSO":
        return "NECK" if low >= 19 and high >= 23 else "WAIST" if high <= 16 else region
    if region == "ARMS" and high <= 13.9 and high - low <= 1.6:
        return "FINGERS"
    if region == "ARMS" and low < 12 and high <= 17:
        return "HANDS"
    if region == "LEGS" and low < 0.25 and high <= 5:
        return "FEET"
    return region


def on_wrong_side(mesh: Mesh, rig: Rig) -> Array:
    """(vertices,) True where a vertex lies on one arm or leg but follows the other."""
    points = apply(to_standard_space(rig), mesh.positions)
    wrong = np.zeros(len(points), bool)
    totals = total(mesh.weights)
    for limb in rig.standard.limbs(mesh.bones):
        if opposite(limb) != limb:
            follows = total(mesh.weights_on(rig.standard.bones([limb]))) > 0.75 * totals
            across = follows & (points[:, 0] * (1 if limb.startswith("left") else -1) > 2 * PIXEL)
            if across.any():
                wrong[across] = box_distances(points[across], limb_boxes(opposite(limb))).min(1) < 3 * PIXEL
    return wrong & mesh.used


def fitted_hitbox(mesh: Mesh) -> dict[str, float]:
    """The collision box of a piece of furniture: square, standing on the floor, within the mod's range."""
    low, high = np.nan_to_num(mesh.bounds) if mesh else (np.zeros(3), np.ones(3))
    sizes = {"width": (high - low)[:2].max(), "height": high[2]}
    return {side: round(float(np.clip(size, *HITBOX_RANGE)), 2) for side, size in sizes.items()}
