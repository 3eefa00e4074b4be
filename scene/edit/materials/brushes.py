"""Paint: gets a mesh ready for Texture Paint, with two brushes of one texel and a palette.

The brushes and palettes are the file's own, beside the artist's, which are not changed."""

import zlib
from enum import Enum

import bpy
from bpy.types import Brush, Image, Material, Object, Palette

from ....formats import png
from ....model.material import Texture
from ....model.options import Option
from ....surfaces.palette import palette_of
from ...data import compat, modes
from ...data.access import image_paint, mesh_of, present, view_layer
from ...data.assets import SceneAsset
from ...data.links import is_linked
from ...data.node_types import tree_of
from ...data.saved import material_settings
from ...read.materials import images, nodes
from ...write.materials import write_image
from .. import copies, sharing
from . import unwrapping
from .tint import is_tintable


class Tip(Enum):
    PENCIL = Option("Pencil", "Paints the texel under the pointer, and fills a hole")
    ERASER = Option("Eraser", "Cuts a hole of one texel")

    @property
    def brush_name(self) -> str:
        return f"TiedUp {self.value.label}"


def tip_in_use() -> Tip | None:
    """Which of our brushes is chosen, while it is still one texel wide."""
    brush = image_paint().brush
    return next((tip for tip in Tip if brush and brush.name == tip.brush_name and brush.size == 1), None)


def make_paintable(asset: SceneAsset, obj: Object, tip: Tip) -> Object:
    """Give the mesh UVs and pictures that no other asset shows. Returns it, or the copy that took its place."""
    sharing.require_editable(asset, obj)
    obj = sharing.own_object(asset, obj)
    if is_linked(mesh_of(obj)):
        sharing.own_data(obj, asset.meshes)
    materials = unwrapping.materials_on(obj)
    for image in (image for material in materials for image in nodes.analyse(material).images if image):
        images.catch_up(image)  # or one dab would undo what another program has done to its file
    if not (materials and mesh_of(obj).uv_layers and all(map(unwrapping.has_room_to_paint, materials))):
        unwrapping.pixel_unwrap(asset, [obj], unwrapping.DENSITY)
    for material in filter(None, unwrapping.materials_on(obj)):
        _own_picture(asset, material, obj, needs_alpha=tip is Tip.ERASER)
    return obj


def _own_picture(asset: SceneAsset, material: Material, obj: Object, needs_alpha: bool) -> None:
    own = sharing.asset_material(asset, material) if obj in asset.meshes else sharing.own_material(material, [obj])
    base = nodes.analyse(own)
    node, image = present(base.image_node), base.image
    if needs_alpha and not images.has_alpha(image):  # Blender would save it without its holes
        node.image = write_image(image.name, Texture(png.pixels_of(images.read_texture(image))))
    elif _is_used_elsewhere(image, {own, *asset.materials}):
        node.image = copies.copy_image(image)
    alpha = present(nodes.base_colour_input(own)).node.inputs.get("Alpha")
    if needs_alpha and alpha and not alpha.is_linked and alpha.default_value == 1:
        tree_of(own).links.new(node.outputs["Alpha"], alpha)
    tree_of(own).nodes.active = node


def _is_used_elsewhere(image: Image, ours: set[Material]) -> bool:
    users = bpy.data.user_map(subset=[image], value_types={"MATERIAL"})[image]
    return is_linked(image) or not users <= ours


def start_painting(obj: Object, tip: Tip) -> None:
    """Open Texture Paint on a mesh that `make_paintable` gave."""
    modes.select_only([obj])
    modes.set_mode("TEXTURE_PAINT")
    modes.show_materials()
    brush = _brush(tip)
    compat.choose_brush(brush)
    _offer_palette(obj)
    image_paint().mode = "MATERIAL"
    compat.use_own_size_and_colour(brush)


def follow_picture() -> None:
    """Call this after an edit, which may have given the mesh that is being painted other colours."""
    obj = view_layer().objects.active
    if obj and obj.mode == "TEXTURE_PAINT" and tip_in_use():
        _offer_palette(obj)


def _offer_palette(obj: Object) -> None:
    materials = [own for own in unwrapping.materials_on(obj) if own and images.is_readable(nodes.analyse(own).image)]
    if not materials:
        return
    palette = _palette(obj.active_material if obj.active_material in materials else materials[0])
    if image_paint().palette != palette and palette.colors:
        palette.colors.active = palette.colors[-1]
        _brush(Tip.PENCIL).color = palette.colors[-1].color
    image_paint().palette = palette


def _brush(tip: Tip) -> Brush:
    brush = bpy.data.brushes.get((tip.brush_name, None))
    brush = brush or bpy.data.brushes.new(tip.brush_name, mode="TEXTURE_PAINT")
    brush.blend = "ERASE_ALPHA" if tip is Tip.ERASER else "MIX"
    brush.size, brush.strength, brush.spacing = 1, 1, 10
    brush.use_pressure_size = brush.use_pressure_strength = brush.use_paint_antialiasing = False
    brush.use_space_attenuation = False
    compat.make_hard(brush)
    return brush


def _palette(material: Material) -> Palette:
    """Named after its colours, so that one to which the artist has added some is found again as it is."""
    settings, texture = material_settings(material), images.read_texture(nodes.analyse(material).image)
    colours = palette_of(png.pixels_of(texture), settings.surface, settings.bare, is_tintable(material))
    name = f"{settings.surface.title() or 'Texture'} {zlib.crc32(colours.tobytes()):08X}"
    if found := bpy.data.palettes.get((name, None)):
        return found
    palette = bpy.data.palettes.new(name)
    palette.use_fake_user = False
    for colour in colours:
        compat.set_srgb(palette.colors.new(), colour / 255)
    return palette
