"""Pieces and their materials as the model's meshes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import bpy
import numpy as np
from bpy.types import Object, Scene

from ....model.material import Material, Texture, to_bytes, to_hex, to_srgb
from ....model.mesh import Mesh
from ....model.names import without_suffix
from ....model.problems import MaterialFaces, Problem, Remark
from ....model.rule_ids import RuleId
from ....model.skeleton import Skeleton
from ....model.transforms import Array
from ....surfaces.table import Surface
from ...data.access import present
from ...data.saved import material_settings, pack_settings
from ..detail import Detail
from ..materials import bake, images
from ..materials.nodes import BaseColour, Way, analyse
from .geometry import ScenePiece, array, skin_of
from .modifiers import is_modified

DEFAULT_MATERIAL = "default"

_Users = list[tuple[ScenePiece, Array]]
"""The pieces that use a material, each with a mask (triangles,) of where."""


def read_meshes(
    scene: Scene, pieces: Sequence[ScenePiece], rig: Object, skeleton: Skeleton, detail: Detail
) -> tuple[list[Mesh], list[Remark]]:
    """One mesh for each piece."""
    users: dict[bpy.types.Material | None, _Users] = defaultdict(list)
    for piece in pieces:
        slots = piece.slots
        for source in dict.fromkeys(piece.materials[slot] for slot in np.flatnonzero(np.bincount(slots))):
            users[source].append((piece, np.array([other == source for other in piece.materials])[slots]))

    remarks: list[Remark] = []
    painted: dict[int, list[tuple[Material, Array, Array]]] = defaultdict(list)
    for source, places in users.items():
        material, uvs = _read_material(scene, source, places, detail is Detail.FULL, remarks)
        shares = np.split(uvs, np.cumsum([chosen.sum() for _, chosen in places]))
        for (piece, chosen), own in zip(places, shares, strict=False):
            painted[id(piece)].append((material, chosen, own))
    return [_mesh(piece, skin_of(piece, rig, skeleton), painted[id(piece)]) for piece in pieces], remarks


def _mesh(piece: ScenePiece, skin: Mesh, painted: list[tuple[Material, Array, Array]]) -> Mesh:
    loops = piece.loops
    indices, uvs = np.zeros(len(loops), np.int32), np.zeros((len(loops), 3, 2))
    for index, (_, chosen, own) in enumerate(painted):
        rows = slice(None) if len(own) == len(loops) else chosen
        indices[rows], uvs[rows] = index, own
    mesh = replace(
        skin,
        triangles=piece.corner_vertices.take(loops),
        normals=array(piece.data.corner_normals, "vector", np.float32, 3).take(loops, 0).astype(float),
        uvs=uvs,
        material_indices=indices,
        materials=tuple(material for material, _, _ in painted),
    )
    return (_in_order(mesh) if is_modified(piece.owner) else mesh).transformed(piece.matrix)


def _in_order(mesh: Mesh) -> Mesh:
    """The triangles in a fixed order, since modifiers order their faces differently in each Blender."""
    corners = (mesh.triangles.argmin(1)[:, None] + np.arange(3)) % 3
    rows = np.lexsort(np.take_along_axis(mesh.triangles, corners, 1).T[::-1])
    order = rows[:, None], corners[rows]
    return replace(
        mesh,
        triangles=mesh.triangles[order],
        normals=mesh.normals[order],
        uvs=mesh.uvs[order],
        material_indices=mesh.material_indices[rows],
    )


def _read_material(
    scene: Scene, source: bpy.types.Material | None, users: _Users, wants_texture: bool, remarks: list[Remark]
) -> tuple[Material, Array]:
    """The material, and the UVs (triangles, 3, 2) of all its users' triangles in turn."""
    base = analyse(source)
    maps = [piece.uvs(base.uv_map) for piece, _ in users]
    mapped = all(uv_map is not None for uv_map in maps)
    uvs = np.concatenate(
        [
            np.full((chosen.sum(), 3, 2), 0.5) if own is None else own.take(piece.loops.compress(chosen, 0), 0)
            for (piece, chosen), own in zip(users, maps, strict=True)
        ]
    )
    if base.way is Way.IMAGE and present(base.image_node).extension != "REPEAT" and np.abs(uvs - 0.5).max() > 0.5001:
        base.way = Way.FLAT_BAKE  # the game always repeats
    name = source.name if source else DEFAULT_MATERIAL
    material = Material(without_suffix(name), needs_uv=bool(base.uv_maps), source=source.name_full if source else name)
    if source and material_settings(source).surface in Surface.__members__:
        material = replace(material, surface=material_settings(source).surface, bare=material_settings(source).bare)
    if source and material.tintable:
        material = replace(material, tint=to_hex(material_settings(source).tint))
    missing = list(_missing_images(material.source, base))
    remarks += missing
    if missing or (material.needs_uv and not mapped):
        return material, uvs
    texture: Texture | None = None
    if base.way is Way.COLOUR:
        texture = Texture.plain(to_bytes([*to_srgb(base.colour), base.alpha]))
    elif base.way is Way.IMAGE and wants_texture:
        texture = images.read_texture(base.image, base.alpha)
    elif base.way is Way.IMAGE:
        texture = images.as_shown(base.image, base.alpha) if material.tintable else None
    elif source:
        message = f"{name} is not a plain image or colour, so its nodes are baked to a texture."
        remarks.append(Remark(RuleId.MATERIAL_BAKED, Problem(message, "The size is under Pack, as Bake Size.")))
        size = pack_settings(scene).bake_size
        if wants_texture and base.way is Way.FLAT_BAKE:
            texture, uvs = bake.bake_flat(scene, source, base, uvs, size)
        elif wants_texture:
            texture, uvs = bake.bake_on_meshes(scene, source, users, uvs if mapped else None, size)
    return replace(material, texture=texture), uvs


def _missing_images(name: str, base: BaseColour) -> Iterator[Remark]:
    for image in dict.fromkeys(base.images):
        if not images.is_readable(image):
            fault = f"cannot read {images.path_of(image)}" if image else "has an Image Texture node with no image"
            hint = "Open the image again in the material, or use File > External Data > Find Missing Files."
            problem = Problem(f"The material {name} {fault}, so it would have no texture.", hint, MaterialFaces(name))
            yield Remark(RuleId.MATERIAL_IMAGE_MISSING, problem)
