"""Make Tintable: a material that the game dyes, which looks as it did until it is dyed."""

from typing import Any

import bpy
import numpy as np
from bpy.types import Material, Object

from ...formats import png
from ...model.errors import TiedUpError
from ...model.material import Texture, is_tint_channel, next_tint_channel, to_bytes, to_srgb
from ...model.names import without_suffix
from ...model.transforms import Array
from ..data.assets import SceneAsset
from ..data.compat import give_nodes, uses_nodes
from ..data.saved import material_settings
from ..read import images, nodes
from ..read.geometry import Piece, array
from ..write.materials import beneath_tint, colour_inputs, write_image

_LUMA = np.array([0.299, 0.587, 0.114])


def is_tintable(material: Material) -> bool:
    return is_tint_channel(without_suffix(material.name))


def make_tintable(asset: SceneAsset, active: Object | None, edited: list[Any]) -> str:
    """Takes the selected faces of the `edited` meshes, or else the active material. Returns the new channel's name."""
    materials = asset.materials
    name = next_tint_channel(without_suffix(material.name) for material in materials)
    obj: Any = active if active in asset.meshes else None
    if edited := [
        other for other in edited if other in asset.meshes and array(other.data.polygons, "select", bool).any()
    ]:
        made = [material for other in edited for material in _for_selected_faces(other)]
    else:
        made = [_for_material(asset, obj, materials)]
    for material in made:
        material.name = name
        make_grey(material, asset.meshes)
    for material in made[1:]:
        material_settings(material).tint = material_settings(made[0]).tint
    return name


def _copy_of(material: Material | None) -> Material:
    _require_images(material)
    return material.copy() if material else bpy.data.materials.new("Material")


def _require_images(material: Material | None) -> None:
    if material and not all(map(images.is_readable, nodes.analyse(material).images)):
        raise TiedUpError(f"The image of {material.name} cannot be read. Open it again first.")


def _for_selected_faces(obj: Any) -> list[Material]:
    if not obj.material_slots:
        obj.data.materials.append(None)
    chosen = array(obj.data.polygons, "select", bool)
    slots = array(obj.data.polygons, "material_index", np.int32).clip(0, len(obj.material_slots) - 1)
    copies = {slot: _copy_of(obj.material_slots[slot].material) for slot in np.unique(slots[chosen]).tolist()}
    for slot, copy in copies.items():
        obj.data.materials.append(copy)
        slots[chosen & (slots == slot)] = obj.active_material_index = len(obj.material_slots) - 1
    obj.data.polygons.foreach_set("material_index", slots)
    obj.data.update()
    return list(copies.values())


def _for_material(asset: SceneAsset, obj: Any, materials: list[Material]) -> Material:
    if obj and not obj.active_material:
        obj.active_material = _copy_of(None)
    material = obj.active_material if obj else next((other for other in materials if not is_tintable(other)), None)
    if material is None or is_tintable(material):
        raise TiedUpError(
            "Select a mesh and one of its materials that is not tintable yet, or some faces in Edit Mode."
        )
    _require_images(material)
    others = (other for other in bpy.data.objects if other not in asset.meshes)
    if not material.library and not any(slot.material == material for other in others for slot in other.material_slots):
        return material
    copy = material.copy()
    for slot in (slot for other in asset.meshes for slot in other.material_slots if slot.material == material):
        slot.material = copy
    return copy


def make_grey(material: Any, objects: list[Object]) -> None:
    """Move the material's colour into its tint."""
    surface, tint = nodes.analyse(material), np.array(material_settings(material).tint)
    had_nodes = uses_nodes(material)
    give_nodes(material)
    if surface.way is nodes.Way.IMAGE:
        original = surface.image_node.image
        pixels = png.pixels_of(images.read_texture(original))
        grey, colour = _split_colour(pixels, _texels_in_use(pixels, material, surface.uv_map, objects))
        surface.image_node.image = write_image(f"{original.name} grey", Texture(grey))
        material_settings(material).original = material_settings(material).original or original
    elif surface.way is nodes.Way.COLOUR or not had_nodes:
        colour = to_srgb(surface.colour)
        for socket in map(beneath_tint, colour_inputs(material)):
            source = nodes.source_of(socket)
            (source or socket).default_value = (1, 1, 1, 1)
    else:  # the nodes stay, and are baked through one that takes their colour out
        colour = np.ones(3)
        for socket in map(beneath_tint, colour_inputs(material)):
            _desaturate(material.node_tree, socket)
    material_settings(material).tint = tint * colour


def _desaturate(tree: Any, socket: Any) -> None:
    node = tree.nodes.new("ShaderNodeRGBToBW")
    node.location = (socket.node.location.x - 380, socket.node.location.y - 160)
    if socket.is_linked:
        tree.links.new(socket.links[0].from_socket, node.inputs[0])
    else:
        node.inputs[0].default_value = socket.default_value
    tree.links.new(node.outputs[0], socket)


def _texels_in_use(pixels: Array, material: Material, uv_map: str, objects: list[Any]) -> Array:
    """(samples, 4) from the middle of the material's triangles; all texels if that gives none."""
    samples = [np.zeros((0, 4), np.uint8)]
    for obj in (obj for obj in objects if obj.type == "MESH"):
        piece = Piece(obj, obj.data, np.eye(4), [slot.material for slot in obj.material_slots], [])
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
    gain = 1 / max(float(np.percentile(pixels[..., :3] @ _LUMA, 99.5)) / 255, 0.2)
    gain = max(gain, float(visible.mean(0).max() / max((visible @ _LUMA).mean(), 1e-3)))
    grey = to_bytes(pixels[..., :3] @ _LUMA * gain / 255)
    colour = visible.mean(0) / max(np.minimum(visible @ _LUMA * gain, 1).mean(), 1e-3)
    return np.dstack([grey, grey, grey, pixels[..., 3]]), colour.clip(0, 1)
