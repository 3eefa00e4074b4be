"""Rules about which bones the vertices follow."""

from collections.abc import Iterator

import numpy as np

from ...model import fixes
from ...model.asset import Asset
from ...model.game.clip_names import IDLE
from ...model.game.regions import limbs_of
from ...model.kinds import WORN
from ...model.mesh import LEAST_WEIGHT, MOST_INFLUENCES, Mesh, Piece
from ...model.names import counted, listed
from ...model.problems import Problem, Vertices
from ...model.rig import Rig
from ...model.transforms import Array, apply, total
from ...rigging import body
from ...rigging.posing import frame_of, posed
from ...rigging.sampling import welded_islands
from ..framework import ERROR, NOTE, WARNING, rule
from .meshes import BROKEN_MESH
from .rigs import BROKEN_RIG

_BROKEN = BROKEN_RIG + BROKEN_MESH
_WORN_ON = {"NECK": ("TORSO", "HEAD"), "FINGERS": ("ARMS",), "TAIL": ("TORSO",), "WINGS": ("TORSO",)}
"""For a region that has no bones, the regions whose bones its items may follow."""


def _by_piece(mesh: Mesh, chosen: Array) -> Iterator[tuple[Piece, str, Vertices]]:
    """For each bound piece that has some of the chosen vertices: the piece, words for them, and a pointer."""
    chosen = chosen & mesh.used
    if chosen.any():
        for piece in mesh.pieces:
            own = np.zeros_like(chosen)
            own[piece.start : piece.stop] = chosen[piece.start : piece.stop]
            if piece.bound and own.any():
                yield piece, f"{counted(int(own.sum()), 'vertex', 'vertices')} of {piece.name}", Vertices(mesh, own)


def _influences(asset: Asset, mesh: Mesh) -> Array:
    return total(mesh.weights_on(asset.game_rig.skeleton.names) > LEAST_WEIGHT)


def _weighted(asset: Asset, mesh: Mesh) -> Array:
    return _influences(asset, mesh) > 0


@rule("weights.unweighted", ERROR, "Vertices have no weight on a standard bone", buttons="SF", unless=_BROKEN)
def every_vertex_has_a_bone(asset: Asset) -> Iterator[Problem]:
    for mesh in asset.meshes:
        for _, words, pointer in _by_piece(mesh, ~_weighted(asset, mesh)):
            yield Problem(
                f"There is no weight on a standard bone for {words}, which would stay frozen in the air.",
                hint="Paint their weights, or use Assign Selection to Bone, under Weights and Fit. Apply a modifier "
                "that drops every weight, such as Remesh, first.",
                select=pointer,
                fix=fixes.WeighLooseVertices(),
            )


@rule("weights.unknown-bone", WARNING, "Weights on a bone that the mod ignores", buttons="SF", unless=_BROKEN)
def weights_are_on_known_bones(asset: Asset) -> Iterator[Problem]:
    for mesh in asset.meshes:
        for bone in (bone for bone in mesh.bones if bone not in asset.game_rig.skeleton):
            shared = (mesh.weights_on([bone]) > LEAST_WEIGHT).any(1) & _weighted(asset, mesh)
            outcome = "so they lag behind" if asset.from_pack else "so they follow its nearest standard parent instead"
            for _, words, pointer in _by_piece(mesh, shared):
                yield Problem(
                    f"The mod ignores {bone}, which has weight on {words}, {outcome}.",
                    hint="Weigh to the standard bones only.",
                    select=pointer,
                    fix=fixes.FoldWeights((bone,)),
                )


@rule(
    "weights.unnormalized",
    (NOTE, WARNING),
    "Weights do not sum to 1. The export normalises them; in a finished pack it is a warning",
    buttons="SF",
    unless=_BROKEN,
)
def weights_sum_to_one(asset: Asset) -> Iterator[Problem]:
    outcome = "so the model stretches as it moves" if asset.from_pack else "so the export scales them, as Blender does"
    for mesh in asset.meshes:
        for _, words, pointer in _by_piece(mesh, (np.abs(mesh.weights.sum(1) - 1) > 0.01) & _weighted(asset, mesh)):
            yield Problem(
                f"The weights of {words} do not sum to 1, {outcome}.",
                hint="Press Normalize Weights.",
                select=pointer,
                fix=fixes.NormalizeWeights(),
                severity=WARNING if asset.from_pack else NOTE,
            )


@rule("weights.influences", WARNING, "A vertex has more than four bones", buttons="SF", unless=_BROKEN)
def four_bones_at_most(asset: Asset) -> Iterator[Problem]:
    for mesh in asset.meshes:
        counts = _influences(asset, mesh)
        for _, words, pointer in _by_piece(mesh, counts > MOST_INFLUENCES):
            yield Problem(
                f"More than four bones move {words}. The game uses only four, so the shape may differ a little.",
                hint="Press Normalize Weights to keep the strongest four and see the result.",
                select=pointer,
                fix=fixes.NormalizeWeights(),
            )


@rule(
    "weights.wrong-side",
    WARNING,
    "A left part follows a right bone or the reverse, as after Mirror",
    kinds=WORN,
    buttons="SF",
    unless=(*_BROKEN, "mesh.off-body"),
)
def parts_follow_their_own_side(asset: Asset) -> Iterator[Problem]:
    for mesh in asset.meshes:
        for piece, words, pointer in _by_piece(mesh, _swings_away(mesh, asset.rig)):
            yield Problem(
                f"The limb on the other side of the body moves {words}, which would swing away from their own.",
                hint="A Mirror modifier needs an empty vertex group for each opposite bone.",
                select=pointer,
                fix=fixes.SwapSides(piece.name),
            )


def _swings_away(mesh: Mesh, rig: Rig) -> Array:
    """(vertices,) True for those on the wrong side, except in a piece that was made in Idle round both limbs.

    Such a piece is twisted at rest, and Idle brings each of its vertices to the side of its own limb."""
    wrong = body.on_wrong_side(mesh, rig)
    if not wrong.any():
        return wrong
    left, right = (
        mesh.weights_on(rig.standard.bones([f"{side}Arm", f"{side}Leg"])).sum(1) > 0.5 for side in ("left", "right")
    )
    pieces = welded_islands(mesh.positions, mesh.triangles)
    follows_both = np.isin(pieces, np.intersect1d(pieces[left], pieces[right]))
    pose = {bone: own for bone, own in frame_of(rig.clip(IDLE)).items() if rig.standard.limb_of.get(bone) != "body"}
    across = apply(body.to_standard_space(rig), posed(mesh, rig.skeleton, pose).positions)[:, 0]
    return wrong & ~(follows_both & (np.where(left, -across, across) > 0))


@rule(
    "weights.outside-regions",
    NOTE,
    "Most weight is on bones of no declared region",
    kinds=WORN,
    buttons="S",
    unless=(*_BROKEN, "item.regions", "mesh.unbound"),
)
def weights_match_the_regions(asset: Asset) -> Iterator[Problem]:
    expected = limbs_of(near for region in asset.regions for near in _WORN_ON.get(region, (region,)))
    outside = {limb: share for limb, share in body.limb_shares(asset.mesh, asset.rig).items() if limb not in expected}
    if asset.regions and sum(share.sum() for share in outside.values()) > 0.6:
        yield Problem(
            f"Most of the model follows {listed(outside)}, but its regions are {listed(asset.regions)}.",
            hint="Check the regions, or press Suggest Regions.",
            select=Vertices(asset.mesh, np.sum(list(outside.values()), 0) > 0),
        )
