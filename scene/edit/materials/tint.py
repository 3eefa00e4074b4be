"""Make Tintable: a material that the game dyes, which looks as it did until it is dyed."""

from collections.abc import Mapping, Sequence

import bpy
import numpy as np
from bpy.types import Material, Object

from ....formats import png
from ....model.errors import TiedUpError
from ....model.material import TINT_PREFIX, Texture, from_hex, is_tint_channel, next_tint_channel, to_bytes, to_srgb
from ....model.names import without_suffix
from ....model.transforms import Array
from ....surfaces.bare import made_grey
from ....surfaces.ramps import LUMA
from ...data.access import mesh_of, present
from ...data.assets import SceneAsset, assets_with
from ...data.compat import give_nodes, uses_nodes
from ...data.node_types import Socket, Tree, tree_of
from ...data.saved import material_settings, object_settings
from ...read.materials import images, nodes
from ...read.meshes.geometry import ScenePiece, array
from ...write.materials import beneath_tint, colour_inputs, show_tint, write_image
from .. import sharing
from ..linked import local_copy
from .unwrapping import PLAIN, require_images


def is_tintable(material: Material) -> bool:
    return is_tint_channel(without_suffix(material.name))


def channels(asset: SceneAsset) -> dict[str, Material]:
    """The asset's tint channels in order, each with the first of its materials."""
    found: dict[str, Material] = {}
    for material in sorted(filter(is_tintable, asset.materials), key=channel_number):
        found.setdefault(without_suffix(material.name), material)
    return found


def channel_number(material: Material) -> int:
    return int(without_suffix(material.name).removeprefix(TINT_PREFIX))


def make_tintable(asset: SceneAsset, selected: Sequence[Object], edited: Sequence[Object], channel: int = 0) -> str:
    """Put the selected faces of the `edited` meshes, or else the active materials of the `selected`, in one channel.

    That is a new one, or the one with the number `channel`, whose colour they then take. Returns its name."""
    existing = channels(asset)
    name = f"{TINT_PREFIX}{channel}" if channel else next_tint_channel(existing)
    if channel and name not in existing:
        raise TiedUpError(f"{asset.title} has no channel {name}.")
    faces = {obj: array(mesh_of(obj).polygons, "select", bool) for obj in edited if obj in asset.meshes}
    faces = {obj: chosen for obj, chosen in faces.items() if chosen.any()}
    if faces and not channel and (whole := _whole_channel(asset, faces)):
        return whole
    selected = [obj for obj in selected if obj in asset.meshes and obj.data]
    made = _for_faces(asset, faces, name) if faces else _for_materials(asset, selected, name, bool(channel))
    for material in made:
        material.name = "Untinted"  # so that its colour does not spread through a channel that it is leaving
        make_grey(material, asset.meshes)
    for material in made:
        material_settings(material).tint = material_settings(existing.get(name, made[0])).tint
        material.name = name
    return name


def _face_materials(obj: Object) -> Array:
    """(faces,) of materials"""
    materials = np.array([slot.material for slot in obj.material_slots] or [None], object)
    return materials[array(mesh_of(obj).polygons, "material_index", np.int32).clip(0, len(materials) - 1)]


def _whole_channel(asset: SceneAsset, faces: Mapping[Object, Array]) -> str | None:
    """The channel that has exactly these faces, if there is one. Meshes for the other kind of arms do not count."""
    fits = {"BOTH", *(object_settings(obj).fit for obj in faces)}
    alike = (obj for obj in (*asset.meshes, *faces) if obj.type == "MESH" and object_settings(obj).fit in fits)
    meshes = {obj.data: obj for obj in alike}.values()
    names = {obj: np.array([without_suffix(own.name) if own else "" for own in _face_materials(obj)]) for obj in meshes}
    for name in channels(asset):
        if all(((own == name) == faces.get(obj, False)).all() for obj, own in names.items()):
            return name
    return None


def _is_in(material: Material | None, channel: str) -> bool:
    return material is not None and without_suffix(material.name) == channel


def _copy_of(material: Material | None) -> Material:
    return local_copy(material) if material else bpy.data.materials.new("Material")


def _for_faces(asset: SceneAsset, faces: Mapping[Object, Array], channel: str) -> list[Material]:
    """Give the faces copies of their materials, in new slots."""
    found = dict.fromkeys(material for obj, chosen in faces.items() for material in _face_materials(obj)[chosen])
    originals = [material for material in found if not _is_in(material, channel)]
    for material in originals:
        require_images(material)
    copies = {material: _copy_of(material) for material in originals}
    for edited, chosen in faces.items():
        obj = sharing.own_object(asset, edited)
        sharing.own_data(obj, asset.meshes)
        if not obj.material_slots:
            mesh_of(obj).materials.append(None)
        slots, before = array(mesh_of(obj).polygons, "material_index", np.int32), _face_materials(obj)
        for material in (material for material in dict.fromkeys(before[chosen]) if material in copies):
            mesh_of(obj).materials.append(copies[material])
            slots[chosen & (before == material)] = obj.active_material_index = len(obj.material_slots) - 1
        mesh_of(obj).polygons.foreach_set("material_index", slots)
        mesh_of(obj).update()
    return list(copies.values())


def _for_materials(asset: SceneAsset, selected: Sequence[Object], channel: str, takes_tintable: bool) -> list[Material]:
    """The active materials, each made the asset's own."""
    found = [obj.active_material for obj in selected] or [other for other in asset.materials if not is_tintable(other)][
        :1
    ]
    originals = [material for material in dict.fromkeys(found) if not _is_in(material, channel)]
    if not takes_tintable and all(material and is_tintable(material) for material in originals):
        raise TiedUpError(
            "Select a mesh and one of its materials that is not tintable yet, or some faces in Edit Mode."
        )
    for material in originals:
        require_images(material)
    made = []
    for material in originals:
        users = [obj for obj in selected if obj.active_material == material]
        if material is None:
            made.append(_copy_of(None))
            for obj in [sharing.own_object(asset, obj) for obj in users]:
                sharing.own_data(obj, users)
                obj.active_material = made[-1]
        elif users and _is_shared_by_chance(asset, material, users):
            made.append(sharing.own_material(material, [sharing.own_object(asset, obj) for obj in users]))
        else:
            made.append(sharing.asset_material(asset, material))
    return made


def _is_shared_by_chance(asset: SceneAsset, material: Material, selected: Sequence[Object]) -> bool:
    """Whether meshes that are not selected have it only because they were attached at the same time."""
    others = (obj for obj in asset.meshes if obj not in selected and object_settings(obj).fit != "SLIM")
    is_shared = any(slot.material == material for obj in others for slot in obj.material_slots)
    return is_shared and without_suffix(material.name) == PLAIN


def make_grey(material: Material, objects: list[Object]) -> None:
    """Move the material's colour into its tint."""
    base, tint = nodes.analyse(material), np.array(material_settings(material).tint)
    had_nodes = uses_nodes(material)
    give_nodes(material)
    if base.way is nodes.Way.IMAGE:
        original = base.image
        pixels = png.pixels_of(images.read_texture(original))
        if saved := material_settings(material).bare:
            grey, material_settings(material).bare, natural = made_grey(pixels, saved)
            colour = np.asarray(from_hex(natural))
        else:
            grey, colour = _split_colour(pixels, _texels_in_use(pixels, material, base.uv_map, objects))
        present(base.image_node).image = write_image(f"{original.name} grey", Texture(grey))
        material_settings(material).original = material_settings(material).original or original
    elif base.way is nodes.Way.COLOUR or not had_nodes:
        colour = to_srgb(base.colour)
        for socket in map(beneath_tint, colour_inputs(material)):
            source = nodes.source_of(socket)
            (source or socket).default_value = (1, 1, 1, 1)
    else:  # the nodes stay, and are baked through one that takes their colour out
        colour = np.ones(3)
        for socket in map(beneath_tint, colour_inputs(material)):
            _desaturate(tree_of(material), socket)
    material_settings(material).tint = tint * colour


def _desaturate(tree: Tree, socket: Socket) -> None:
    node = tree.nodes.new("ShaderNodeRGBToBW")
    node.location = (socket.node.location[0] - 380, socket.node.location[1] - 160)
    if socket.is_linked:
        tree.links.new(socket.links[0].from_socket, node.inputs[0])
    else:
        node.inputs[0].default_value = socket.default_value
    tree.links.new(node.outputs[0], socket)


def _texels_in_use(pixels: Array, material: Material, uv_map: str, objects: list[Object]) -> Array:
    """(samples, 4) from the middle of the material's triangles; all texels if that gives none."""
    samples = [np.zeros((0, 4), np.uint8)]
    for obj in (obj for obj in objects if obj.type == "MESH"):
        piece = ScenePiece.stored(obj, np.eye(4))
        if (uvs := piece.uvs(uv_map)) is not None:
            own = np.array([other == material for other in piece.materials])[piece.slots]
            columns, rows = (np.nan_to_num(uvs[piece.loops[own]].mean(1)) % 1 * pixels.shape[1::-1]).astype(int).T
            samples.append(pixels[::-1][rows, columns])
    found = np.concatenate(samples)
    return found if found[:, 3].any() else pixels.reshape(-1, 4)


def _split_colour(pixels: Array, samples: Array) -> tuple[Array, Array]:
    """Split a picture into a grey one and a tint, whose product is about the samples' colour."""
    visible = samples[samples[:, 3] >= samples[:, 3].max() / 2, :3] / 255
    # Brightened, as a tint can only darken; but not so far that the highlights are lost.
    gain = 1 / max(float(np.percentile(pixels[..., :3] @ LUMA, 99.5)) / 255, 0.2)
    gain = max(gain, float(visible.mean(0).max() / max((visible @ LUMA).mean(), 1e-3)))
    grey = to_bytes(pixels[..., :3] @ LUMA * gain / 255)
    colour = visible.mean(0) / max(np.minimum(visible @ LUMA * gain, 1).mean(), 1e-3)
    return np.dstack([grey, grey, grey, pixels[..., 3]]), colour.clip(0, 1)


def set_colour(material: Material) -> None:
    """Show a material's saved tint. A channel has one colour, so the asset's other materials in it take the same."""
    show_tint(material)
    if not material.users or not is_tintable(material):
        return
    colour, owners = material_settings(material).tint[:], assets_with(material)
    if len(owners) == 1:
        for other in (other for other in owners[0].materials if _is_in(other, without_suffix(material.name))):
            if material_settings(other).tint[:] != colour and not sharing.is_used_beyond(other, owners[0].meshes):
                material_settings(other).tint = colour
