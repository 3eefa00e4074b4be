"""Rules about geometry."""

from collections.abc import Iterator

import numpy as np

from ...model import fixes
from ...model.asset import Asset
from ...model.kinds import EVERY_KIND, WORN
from ...model.lengths import pixels
from ...model.mesh import Mesh, Piece
from ...model.names import counted, listed
from ...model.problems import Objects, Problem, Vertices
from ...model.remembered import once_for_each
from ...model.rig import Rig
from ...model.transforms import PIXEL, Array, apply, bounds_of, invert
from ...rigging import body
from ...rigging.facing import inward
from ...rigging.slim import hugs_arms
from ..framework import ERROR, NOTE, WARNING, Cost, rule

BROKEN_MESH = ("rig.missing", "mesh.missing", "mesh.not-finite")

_IDEAL, _ACCEPTABLE, _LAGGING = 500, 2_000, 10_000
_FAR = 0.5
_WORN_SIZES, _STANDING_SIZES = (1.5 * PIXEL, 5), (3 * PIXEL, 12)
"""The longest side, in blocks, below and above which pixels and blocks have been confused."""


def _objects(mesh: Mesh) -> Objects:
    return Objects(tuple(piece.name for piece in mesh.pieces))


@rule("mesh.missing", ERROR, "There are no faces", buttons="S", unless=("rig.missing",))
def faces_are_required(asset: Asset) -> Iterator[Problem]:
    if not asset.mesh:
        yield Problem(
            f"{asset.display_name} has no faces, so it would be invisible.",
            hint="Press Add Part, or model something and press Attach. A curve needs a bevel to have faces."
            if asset.traits.is_worn
            else "Model something in its collection, then press Attach. A curve needs a bevel to have faces.",
            select=_objects(asset.mesh) if asset.mesh.pieces else Objects((asset.rig.source,)),
        )


@rule("mesh.not-finite", ERROR, "A position, UV, weight or key is NaN or infinite", kinds=EVERY_KIND, buttons="S")
def numbers_are_finite(asset: Asset) -> Iterator[Problem]:
    for mesh in asset.meshes:
        if all(_sound(values).all() for values in (mesh.positions, mesh.weights, mesh.uvs)):
            continue
        bad = ~(_sound(mesh.positions).all(1) & _sound(mesh.weights).all(1))
        bad[mesh.triangles[~_sound(mesh.uvs).all(2)]] = True
        if count := int((bad & mesh.used).sum()):
            yield Problem(
                f"{counted(count, 'vertex has', 'vertices have')} a position, UV or weight that is not a number, "
                "which the game cannot draw.",
                hint="Delete them, or look for a modifier that divides by zero.",
                select=Vertices(mesh, bad),
            )
    for rig in (asset.rig, *asset.seats):
        if broken := _broken_transforms(rig):
            yield Problem(
                f"In {listed(broken)}, {rig.name} has a transform that is not a number.",
                hint="Look for a broken key, driver or constraint.",
                select=Objects((rig.source,)),
            )


@once_for_each
def _broken_transforms(rig: Rig) -> list[str]:
    places = {"the rest pose": [rig.placement, *(bone.rest for bone in rig.skeleton)]}
    places |= {clip.name: list(clip.tracks.values()) for clip in rig.clips}
    return [name for name, matrices in places.items() if not _sound(np.array(matrices)).all()]


def _sound(values: Array) -> Array:
    """False for NaN, and for what would be infinite in the 32 bits of a GLB."""
    return np.abs(values) < 1e30


@rule("mesh.unbound", ERROR, "A mesh of the asset follows no rig", buttons="SF", unless=("rig.missing",))
def meshes_follow_the_rig(asset: Asset) -> Iterator[Problem]:
    for piece in (piece for mesh in asset.meshes for piece in mesh.pieces if not piece.bound):
        yield Problem(
            f"{piece.name} does not follow {asset.rig.name}, so it would hang frozen in the air.",
            hint="Press Attach. If it is only a helper, set its Export to Never.",
            select=Objects((piece.name,)),
            fix=fixes.BindMesh(piece.name),
        )


@rule("mesh.no-uv", ERROR, "A textured mesh has no UV map", buttons="SF")
def textures_have_uvs(asset: Asset) -> Iterator[Problem]:
    for mesh in asset.meshes:
        for piece in (piece for piece in mesh.pieces if not piece.has_uv):
            first = mesh.triangles[:, 0]
            used = np.unique(mesh.material_indices[(first >= piece.start) & (first < piece.stop)])
            if textured := [mesh.materials[i].name for i in used if mesh.materials[i].needs_uv]:
                yield Problem(
                    f"{piece.name} has no UV map for the texture of {listed(textured)}, so it would be one colour.",
                    hint="Unwrap it, or press Pixel Unwrap.",
                    select=Objects((piece.name,)),
                    fix=fixes.AddUVs(piece.name),
                )


@rule("mesh.inside-out", WARNING, "A closed piece faces inward", buttons="SF", unless=BROKEN_MESH, cost=Cost.HEAVY)
def closed_pieces_face_outward(asset: Asset) -> Iterator[Problem]:
    for mesh in filter(None, asset.meshes):
        owners = np.searchsorted([piece.stop for piece in mesh.pieces], np.arange(len(mesh.positions)), "right")
        chosen = np.zeros(len(mesh.positions), bool)
        chosen[mesh.triangles[inward(np.nan_to_num(mesh.positions), mesh.triangles, mesh.normals, owners)]] = True
        for index, piece in enumerate(mesh.pieces if chosen.any() else ()):
            if chosen[piece.start : piece.stop].any():
                yield Problem(
                    f"{piece.name} is inside out, so the game would light it from the wrong side: dark on top.",
                    hint="Flip its faces. If it is an outline, leave it out: it hides what is inside it.",
                    select=Vertices(mesh, chosen & (owners == index)),
                    fix=fixes.FlipFaces(piece.name),
                )


@rule("mesh.triangles", (NOTE, WARNING), "Over 500 triangles; a warning over 2,000", buttons="S")
def triangles_are_few(asset: Asset) -> Iterator[Problem]:
    count = max(len(mesh.triangles) for mesh in asset.meshes)
    if count > _IDEAL:
        verdict = f"; {_IDEAL} is ideal" if count <= _ACCEPTABLE else f", more than the {_ACCEPTABLE:,} advised"
        yield Problem(
            f"The model has {count:,} triangles{verdict}." + " It will cause lag in multiplayer." * (count >= _LAGGING),
            hint="The game draws every wearer on every frame. Lower a Subdivision level, or paint detail instead.",
            select=_objects(asset.mesh),
            severity=WARNING if count > _ACCEPTABLE else NOTE,
        )


@rule(
    "mesh.off-body",
    WARNING,
    "The mesh is far from the player, or 16 times too large or small",
    buttons="SF",
    unless=BROKEN_MESH,
)
def mesh_sits_on_the_body(asset: Asset) -> Iterator[Problem]:
    mesh = asset.mesh
    smallest, largest = _WORN_SIZES if asset.traits.is_worn else _STANDING_SIZES
    space = body.to_standard_space(asset.rig) if asset.traits.is_worn else np.eye(4)
    points = apply(space, mesh.positions)
    pieces = {piece: points[piece.start : piece.stop][mesh.used[piece.start : piece.stop]] for piece in mesh.pieces}
    pieces = {piece: own for piece, own in pieces.items() if len(own)}
    whole = points.compress(mesh.used, 0)
    size = _size(whole)
    # One stray piece also makes the whole look large, but then the others are on the body and of a sane size.
    huge = size > largest and (any(_size(own) > largest for own in pieces.values()) or _all_far(asset, pieces))
    if huge or (size < smallest and not _is_jewellery(asset, whole)):
        fault = f"is {pixels(size)} px across, so it would be {'huge' if huge else 'a speck'}"
        yield _off_body(asset, tuple(pieces), whole, 1 / 16 if huge else 16, fault, space)
    elif asset.traits.is_worn:
        far = {piece: own for piece, own in pieces.items() if _distance(own) > _FAR}
        near = [own for piece, own in pieces.items() if piece not in far]
        # A leash or a wing may be built of pieces that only touch each other.
        far = {piece: own for piece, own in far.items() if not near or _distance(own) > 3 * _FAR}
        if far:
            stray = np.concatenate(list(far.values()))
            fault = f"is {pixels(_distance(stray))} px from the player, so it would float in the air"
            yield _off_body(asset, tuple(far), stray, 1, fault, space)


def _is_jewellery(asset: Asset, points: Array) -> bool:
    """Whether something tiny shows on the limb that it follows, and would not if it were 16 times as large."""
    limbs = body.limb_shares(asset.mesh, asset.rig) if asset.traits.is_worn else {}
    if not limbs or _distance(points * 16) <= 2 * PIXEL:
        return False
    distances = body.box_distances(points, [box for limb in limbs for box in body.limb_boxes(limb)]).min(1)
    return bool(distances.min() < PIXEL and distances.max() > 0)


def _size(points: Array) -> float:
    low, high = bounds_of(points)
    return float((high - low).max())


def _distance(points: Array) -> float:
    return float(body.box_distances(points[:: len(points) // 200 + 1]).min())


def _all_far(asset: Asset, pieces: dict[Piece, Array]) -> bool:
    return asset.traits.is_worn and all(_distance(own) > _FAR for own in pieces.values())


def _off_body(
    asset: Asset, pieces: tuple[Piece, ...], points: Array, scale: float, fault: str, space: Array
) -> Problem:
    offset = np.zeros(3)
    if asset.traits.is_worn:
        chosen = np.zeros(len(asset.mesh.positions), bool)
        for piece in pieces:
            chosen[piece.start : piece.stop] = True
        home, centre = body.home_of(asset.mesh, asset.rig, chosen), (points.min(0) + points.max(0)) / 2
        # Scaled about the rig's origin or about its own middle, it may already be back in place.
        offsets = (shift for shift in (offset, centre * (1 - scale)) if _distance(points * scale + shift) <= 2 * PIXEL)
        offset = next(offsets, home - centre * scale)
    own_offset = apply(invert(space), scale * space[:3, 3] + offset)
    names = tuple(piece.name for piece in pieces)
    return Problem(
        f"{listed(names)} {fault}.",
        hint="One Blender unit is one block, which is 16 pixels. Model on the reference body, at rest.",
        select=Objects(names),
        fix=fixes.MoveOntoBody(names, scale, tuple(own_offset.tolist())),
    )


rule("mesh.modifier-order", WARNING, "A modifier that makes geometry comes after the Armature", buttons="SF")


@rule("mesh.slim", NOTE, "It hugs the arms and has no slim variant", kinds=WORN, buttons="F", unless=BROKEN_MESH)
def tight_sleeves_have_a_slim_variant(asset: Asset) -> Iterator[Problem]:
    if not asset.slim_mesh and "slim_model" not in asset.definition and hugs_arms(asset.mesh, asset.rig):
        yield Problem(
            "The model hugs the arms, so it will be a pixel loose on players with slim arms.",
            hint="Press Make Slim Variant, or accept the gap.",
            fix=fixes.MakeSlimVariant(),
        )
