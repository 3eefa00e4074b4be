"""UVs, materials and textures: for meshes that have none, and Pixel Unwrap."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import bpy
import numpy as np
from bpy.types import Object, Scene

from ....formats import png
from ....model import limits
from ....model.errors import TiedUpError
from ....model.material import Material, Texture, to_bytes, to_hex, to_srgb
from ....model.mesh import face_vectors
from ....model.names import without_suffix
from ....model.transforms import Array, apply, near
from ....rigging import repaint
from ....rigging.unwrap import unwrap
from ....surfaces import bare
from ...data import attachment
from ...data.access import mesh_of, present
from ...data.assets import SceneAsset
from ...data.saved import material_settings, pack_settings
from ...read.armature import place_at_rest, read_rig, world_at_rest
from ...read.derived.sources import fitted_pose
from ...read.materials import bake, images
from ...read.materials.nodes import BaseColour, Way, analyse
from ...read.meshes.geometry import ScenePiece, skin_of
from ...write.materials import write_material
from .. import sharing

InSlot = bpy.types.Material | None
"""What a material slot holds."""

DENSITY = 16
"""Texels a block of Minecraft's own skins and blocks."""
PLAIN = "material"
"""The name of the material that Attach gives to parts that have none."""
_SWATCH = 4
"""The side of a texture that stands for a plain colour."""
_UNPAINTED = (200, 200, 200, 255)
_DEFAULT_GREYS = (_UNPAINTED, (231, 231, 231, 255))
"""Our default grey and Blender's. The artist did not choose these colours."""


def ensure_uvs_and_materials(objects: Sequence[Object]) -> None:
    """Give UVs to the meshes that have none, and one new shared material to those that have no material."""
    if unmapped := [obj for obj in objects if not mesh_of(obj).uv_layers]:
        lay_out(unmapped, DENSITY)
    if plain := [obj for obj in objects if not any(slot.material for slot in obj.material_slots)]:
        material = write_material(Material(PLAIN, Texture.plain(_UNPAINTED)), plain[0].name)
        for obj in plain:
            mesh_of(obj).materials.clear()
            mesh_of(obj).materials.append(material)


def lay_out(objects: Sequence[Object], density: float) -> None:
    """Unwrap the objects side by side into a new UV map, which becomes the one in use."""
    pieces = _pieces(objects)
    for piece, uvs in zip(pieces, _layout(pieces, density)[0], strict=True):
        sharing.own_data(piece.owner, objects)
        _add_map(mesh_of(piece.owner), piece.loops, uvs)


def _pieces(objects: Sequence[Object]) -> list[ScenePiece]:
    """One piece for each mesh, however many of the objects use it."""
    owners = {obj.data: obj for obj in reversed(objects)}
    return [ScenePiece.stored(obj, world_at_rest(obj)) for obj in objects if owners[obj.data] == obj]


def as_modelled(piece: ScenePiece) -> Array:
    """Its vertices. A mesh that was fitted across a bent joint has its true shape only in that pose."""
    rig, pose = attachment.rig_of(piece.owner), fitted_pose(piece.owner)
    if rig and pose:
        skeleton = read_rig(rig).skeleton
        mesh = skin_of(piece, rig, skeleton).transformed(place_at_rest(piece.owner, rig))
        if (mesh.weights.max(1) < 0.999).any():
            return apply(world_at_rest(rig), mesh.skinned(skeleton.skinning(pose), normals=False).positions)
    return apply(piece.matrix, piece.positions)


def _layout(pieces: Sequence[ScenePiece], density: float) -> tuple[list[Array], int]:
    """Each piece's UVs (triangles, 3, 2), and the side of the texture."""
    points = [as_modelled(piece) for piece in pieces]
    starts = np.cumsum([0, *map(len, points)])
    triangles = [piece.corner_vertices[piece.loops] + start for piece, start in zip(pieces, starts, strict=False)]
    if not sum(map(len, triangles)) or not np.isfinite(np.concatenate(points)).all():
        raise TiedUpError("There are no faces to unwrap.")
    faces = np.concatenate([piece.faces * len(pieces) + index for index, piece in enumerate(pieces)])
    uvs, side = unwrap(np.concatenate(points), np.concatenate(triangles), faces, density)
    limits.TEXTURE_SIDE.enforce(side, "At that density, the texture")
    return np.split(uvs, np.cumsum(list(map(len, triangles)))[:-1]), side


def _add_map(data: bpy.types.Mesh, loops: Array, uvs: Array) -> None:
    values = np.zeros((len(data.loops), 2), np.float32)
    values[loops] = uvs
    layers = data.uv_layers
    added = layers.new(name="Pixel UV" if layers else "UVMap", do_init=False)  # None past eight
    layer = present(added or layers.active)
    layer.uv.foreach_set("vector", values.ravel())
    layers.active, layer.active_render = layer, True


@dataclass(frozen=True, eq=False)
class Layout:
    """A place on whole texels for each face of some objects, before anything has changed."""

    objects: Sequence[Object]
    pieces: list[ScenePiece]
    uvs: list[Array]
    """(triangles, 3, 2) for each piece."""
    side: int

    @classmethod
    def of(cls, objects: Sequence[Object], density: float) -> "Layout":
        pieces = _pieces(objects)
        return cls(objects, pieces, *_layout(pieces, density))

    @property
    def materials(self) -> list[InSlot]:
        """The materials that are on some face. None stands for no material."""
        return list(dict.fromkeys(piece.materials[slot] for piece in self.pieces for slot in np.unique(piece.slots)))

    @property
    def is_in_place(self) -> bool:
        are_ready = all(_is_ready(old, self.side, self.objects) for old in self.materials)
        return are_ready and all(map(_has_layout, self.pieces, self.uvs))

    def users_of(self, material: InSlot) -> Iterator[tuple[ScenePiece, Array, Array]]:
        """For each piece that has the material: a mask (triangles,) of where, and the new UVs there."""
        for piece, uvs in zip(self.pieces, self.uvs, strict=True):
            if (chosen := np.array([other == material for other in piece.materials])[piece.slots]).any():
                yield piece, chosen, uvs[chosen]

    def apply(self, asset: SceneAsset, successors: Mapping[InSlot, Material]) -> None:
        """Add the UV map, and put a new material in each old one's place. The old ones stay in the file."""
        own = {obj: sharing.own_object(asset, obj) for obj in self.objects}
        objects = list(own.values())
        for piece, uvs in zip(self.pieces, self.uvs, strict=True):
            obj = own[piece.owner]
            sharing.own_data(obj, objects)
            _add_map(mesh_of(obj), piece.loops, uvs)
            if not obj.material_slots:
                mesh_of(obj).materials.append(None)
        for old, new in successors.items():
            if old:
                sharing.back_up(old, objects)
            sharing.swap_material(objects, old, write_material(new, objects[0].name, new.tint))


def pixel_unwrap(asset: SceneAsset, objects: Sequence[Object], density: float) -> int:
    """New UVs, and for each material a new one that looks like it. Returns the textures' side."""
    for selected in objects:
        sharing.require_editable(asset, selected)
    layout = Layout.of(objects, density)
    if not layout.is_in_place:
        layout.apply(asset, {old: _successor(asset.scene, old, layout) for old in layout.materials})
    return layout.side


def materials_on(obj: Object) -> list[InSlot]:
    """The materials that are on some face of a mesh."""
    (piece,) = _pieces([obj])
    return list(dict.fromkeys(piece.materials[slot] for slot in np.unique(piece.slots)))


def has_room_to_paint(material: InSlot) -> bool:
    """Whether a material is one image, and more than a stand-in for a plain colour."""
    base = analyse(material)
    image = base.images[0] if material and base.way is Way.IMAGE else None
    return images.is_readable(image) and max(image.size) > _SWATCH


def _is_ready(material: InSlot, side: int, objects: Sequence[Object]) -> bool:
    """Whether a material is one image of this size, which only these objects would show if it were painted."""
    base = analyse(material)
    image = base.images[0] if base.way is Way.IMAGE and not base.uv_map else None
    if material is None or not images.is_readable(image) or tuple(image.size) != (side, side):
        return False
    users = bpy.data.user_map(subset=[image])[image]
    return users == {material} and not sharing.is_used_beyond(material, objects)


def _has_layout(piece: ScenePiece, uvs: Array) -> bool:
    own = piece.uvs("")
    return own is not None and near(own[piece.loops], uvs, 1e-6)


def _repainted(scene: Scene, material: InSlot, layout: Layout) -> Array:
    """A material's texture for the new layout."""
    found, side = list(layout.users_of(material)), layout.side
    users, uvs = [(piece, chosen) for piece, chosen, _ in found], np.concatenate([own for _, _, own in found])
    texture, old_uvs = _paint_of(scene, material, analyse(material), users)
    pixels = png.pixels_of(texture)
    if (pixels != pixels[0, 0]).any() or len(pixels) > _SWATCH:
        return repaint.carried_over(pixels, old_uvs, uvs, side)
    if tuple(pixels[0, 0]) not in _DEFAULT_GREYS:
        return repaint.marked(np.tile(pixels[0, 0], (len(uvs), 1)), uvs, side)
    normals = [_face_normals(piece)[chosen] for piece, chosen in users]
    return repaint.marked(repaint.shades(np.concatenate(normals)), uvs, side)


def _face_normals(piece: ScenePiece) -> Array:
    """(triangles, 3): the way that each triangle's whole face looks."""
    normals = np.zeros((len(piece.data.polygons), 3))
    np.add.at(normals, piece.faces, face_vectors(as_modelled(piece), piece.corner_vertices[piece.loops]))
    return normals[piece.faces]


def _paint_of(
    scene: Scene, material: InSlot, base: BaseColour, users: list[tuple[ScenePiece, Array]]
) -> tuple[Texture, Array]:
    """What the material shows on the chosen triangles, beneath any tint, and the UVs that read it."""
    require_images(material)
    maps = [(piece.uvs(base.uv_map), piece.loops[chosen]) for piece, chosen in users]
    uvs = np.concatenate([np.zeros((len(loops), 3, 2)) if own is None else own[loops] for own, loops in maps])
    size = pack_settings(scene).bake_size
    match base.way:
        case Way.COLOUR:
            return Texture.plain(to_bytes([*to_srgb(base.colour), base.alpha])), uvs
        case Way.IMAGE:
            return images.read_texture(base.image, base.alpha), uvs
        case Way.FLAT_BAKE:
            return bake.bake_flat(scene, present(material), base, uvs, size)
    return bake.bake_on_meshes(scene, present(material), users, None, size)


def require_images(material: InSlot) -> None:
    if material and not all(map(images.is_readable, analyse(material).images)):
        raise TiedUpError(f"The image of {material.name} cannot be read. Open it again first.")


def _successor(scene: Scene, old: InSlot, layout: Layout) -> Material:
    """Its bare form is carried over like its texture, so that what was paint on a surface is paint still."""
    texture = Texture(_repainted(scene, old, layout))
    if not old:
        return Material(PLAIN, texture)
    settings = material_settings(old)
    made = Material(without_suffix(old.name), texture, tint=to_hex(settings.tint), surface=settings.surface)
    if not settings.bare or analyse(old).way is not Way.IMAGE:
        return made
    found = list(layout.users_of(old))
    shown, old_uvs = _paint_of(scene, old, analyse(old), [(piece, chosen) for piece, chosen, _ in found])
    beneath, uvs = bare.bare_under(png.pixels_of(shown), settings.bare), np.concatenate([own for _, _, own in found])
    return replace(made, bare=bare.as_text(repaint.carried_over(beneath, old_uvs, uvs, layout.side)))
