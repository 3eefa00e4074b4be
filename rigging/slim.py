"""From 4-pixel arms to 3-pixel arms, which keep their inner side against the trunk."""

from dataclasses import replace

import numpy as np

from ..model.mesh import Mesh, flat_normals
from ..model.rig import Rig
from ..model.transforms import PIXEL, Array, apply, invert, near, total, unit
from .body import BOXES, box_distances, limb_boxes, to_standard_space

_ARMS = ("leftArm", "rightArm")


def _arm_share(mesh: Mesh, rig: Rig) -> Array:
    return total(mesh.weights_on(rig.standard.bones(_ARMS))) / np.maximum(total(mesh.weights), 1e-9)


def hugs_arms(mesh: Mesh, rig: Rig) -> bool:
    """Whether the mesh lies within half a pixel of an arm's outer side, where a slim arm leaves a gap."""
    points = apply(to_standard_space(rig), mesh.positions.compress((_arm_share(mesh, rig) > 0.5) & mesh.used, 0))
    points[:, 0] = np.abs(points[:, 0])
    outer = points[np.abs(points[:, 0] - BOXES["rightUpperArm"][1, 0]) <= 0.51 * PIXEL]
    return bool((box_distances(outer, limb_boxes("rightArm")).min(1) < PIXEL).any())


def slim_positions(mesh: Mesh, rig: Rig) -> Array:
    """(vertices, 3): what is within the arm is squeezed, and what is outside it moves in by one pixel."""
    space = to_standard_space(rig)
    points = apply(space, mesh.positions)
    inner, outer = BOXES["rightUpperArm"][:, 0]
    depth = np.clip((np.abs(points[:, 0]) - inner) / (outer - inner), 0, 1)
    points[:, 0] -= np.sign(points[:, 0]) * depth * _arm_share(mesh, rig) * PIXEL
    return apply(invert(space), points)


def slim_name(name: str) -> str:
    return f"{name} Slim"


def narrowed(mesh: Mesh, rig: Rig) -> Mesh:
    """The mesh for slim arms; the same object if it fits them as it is."""
    positions = slim_positions(mesh, rig)
    if near(positions, mesh.positions, 1e-6):
        return mesh
    is_flat = (np.abs(mesh.normals - flat_normals(mesh.positions, mesh.triangles)) < 1e-3).all((1, 2))
    normals = np.where(is_flat[:, None, None], flat_normals(positions, mesh.triangles), _squeezed_normals(mesh, rig))
    return replace(mesh, positions=positions, normals=normals)


def _squeezed_normals(mesh: Mesh, rig: Rig) -> Array:
    """(triangles, 3, 3): the normals after narrowing. A smooth face that is squeezed sideways turns to the side."""
    space = to_standard_space(rig)
    across, (inner, outer) = np.abs(apply(space, mesh.positions)[:, 0]), BOXES["rightUpperArm"][:, 0]
    squeeze = ((inner < across) & (across < outer)) * _arm_share(mesh, rig) * PIXEL / (outer - inner)
    sideways = unit(space[0, :3])
    gain = (mesh.normals @ sideways) * (squeeze / (1 - squeeze))[mesh.triangles]
    return unit(mesh.normals + gain[..., None] * sideways)


def slim_mesh(mesh: Mesh, rig: Rig) -> Mesh | None:
    """`narrowed`, with names of its own; None if the mesh fits slim arms as it is."""
    if (slim := narrowed(mesh, rig)) is mesh:
        return None
    return replace(slim, pieces=tuple(replace(piece, name=slim_name(piece.name)) for piece in mesh.pieces))
