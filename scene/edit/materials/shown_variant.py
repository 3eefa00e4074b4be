"""Shows a variant in the viewport, by putting stand-ins into the material slots of the asset's objects.

The stand-ins are linked to the objects, so each mesh keeps its own materials. They are taken out while a tool works,
while the file is saved and in Texture Paint mode."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace

import bpy
import numpy as np
from bpy.types import Image, Material, Object

from ....exporting.variants import new_surfaces, new_tints
from ....formats import png
from ....model import material as model
from ....model.errors import TiedUpError
from ....model.mesh import Mesh
from ....model.variants import Variant
from ....surfaces.painter import resurfaced
from ....surfaces.table import Finish
from ...data import unrecorded
from ...data.access import mesh_of, present
from ...data.assets import SceneAsset, all_assets
from ...data.links import is_linked
from ...data.node_types import tree_of
from ...data.saved import asset_settings, material_settings
from ...data.stand_ins import LOOK, STANDS_FOR, own_material
from ...read.asset import read_geometry
from ...read.detail import Detail
from ...read.materials import images
from ...read.materials.nodes import Way, analyse
from ...read.rigs import read_own_rig
from ...read.variants import read_variants
from ...write.materials import write_material


@dataclass
class _State:
    is_held_back: bool = False


_state = _State()


def shown_index(asset: SceneAsset) -> int:
    """That of the variant that is shown, or -1 for the asset itself."""
    rows = asset.settings.variants if asset.collection else ()
    return next((index for index, row in enumerate(rows) if row.is_shown), -1)


def show(asset: SceneAsset, index: int) -> None:
    rows = asset.settings.variants if asset.collection else ()
    if not -1 <= index < len(rows):
        raise TiedUpError(f"{asset.title} has no variant {index}. They count from 0, and -1 is the asset itself.")
    for row in rows:
        row.property_unset("is_shown")
    if index >= 0:
        asset.settings.variants[index].is_shown, asset.settings.variant_index = True, index


@contextmanager
def own_materials() -> Iterator[None]:
    """Use this around anything that changes materials. Afterwards the variants are shown again, as they are then."""
    if _state.is_held_back:
        yield
        return
    _keep_paint()
    _dress({})
    _state.is_held_back = True
    try:
        yield
    finally:
        _state.is_held_back = False
        refresh()


def take_away() -> None:
    """Remove every stand-in until the next refresh."""
    _keep_paint()
    _dress({})
    _discard(_stand_ins())


def refresh() -> None:
    """Bring the viewport up to date. If it is so already, nothing is written."""
    if _state.is_held_back:
        return
    _state.is_held_back = True  # setting a stand-in's tint would call this again
    try:
        _keep_paint()
        wanted: dict[Object, dict[Material, Material]] = {}
        for asset in _showing():
            with suppress(TiedUpError):  # a model that cannot be read, which the findings say
                wanted |= dict.fromkeys(asset.meshes, _looks(asset))
        _dress(wanted)
        in_use = {stand_in for looks in wanted.values() for stand_in in looks.values()}
        _discard([stand_in for stand_in in _stand_ins() if stand_in not in in_use])
    finally:
        _state.is_held_back = False


def _showing() -> list[SceneAsset]:
    is_any = any(row.is_shown for collection in bpy.data.collections for row in asset_settings(collection).variants)
    assets = all_assets() if is_any and bpy.context.mode != "PAINT_TEXTURE" else ()
    return [asset for asset in assets if shown_index(asset) >= 0 and asset.rig and not is_linked(asset.anchor)]


def _stand_ins() -> list[Material]:
    return [material for material in bpy.data.materials if material.get(LOOK) and not material.library]


def _dress(wanted: dict[Object, dict[Material, Material]]) -> None:
    """Give each of these objects its stand-ins, and all others their own materials."""
    for obj in bpy.data.objects if wanted or _stand_ins() else ():
        for index, slot in enumerate(() if is_linked(obj) else obj.material_slots):
            own = own_material(slot.material)
            if stand_in := own and wanted.get(obj, {}).get(own):
                if slot.material != stand_in:
                    slot.link, slot.material = "OBJECT", stand_in
            elif slot.material != own:
                slot.material = own
                if slot.link == "OBJECT" and own in (None, mesh_of(obj).materials[index]):
                    slot.material, slot.link = None, "DATA"


def _looks(asset: SceneAsset) -> dict[Material, Material]:
    """The stand-in for each material that the shown variant changes."""
    variant = read_variants(asset, asset.namespace, [])[shown_index(asset)]
    wide, slim = read_geometry(asset, read_own_rig(asset), Detail.NO_TEXTURES, [])
    meshes = {read: mesh for mesh in (slim or wide, wide) for read in mesh.materials}
    surfaces = new_surfaces([*wide.materials, *(slim or wide).materials], variant)
    tints, sources = new_tints(surfaces, variant), {own.name_full: own for own in asset.materials}
    made = {(own_material(stand_in), stand_in[LOOK]): stand_in for stand_in in _stand_ins()}
    looks = {}
    for read, mesh in meshes.items():
        if (own := sources.get(read.source)) and (read in surfaces or read.name in tints):
            look = _Look(own, read, mesh, surfaces.get(read), tints.get(read.name, read.tint), variant)
            looks[own] = made.get((own, checksum := look.checksum())) or look.written()
            if looks[own].get(LOOK) != checksum:
                looks[own][LOOK], looks[own][STANDS_FOR] = checksum, own
    return looks


def _image_of(material: Material | None) -> Image | None:
    """The one image that it shows, if that is all it does."""
    found = analyse(material)
    return found.images[0] if found.way is Way.IMAGE and images.is_readable(found.images[0]) else None


@dataclass(frozen=True)
class _Look:
    """One material as a variant has it."""

    own: Material
    read: model.Material
    mesh: Mesh
    finish: Finish | None
    tint: str
    variant: Variant

    def _texture(self) -> model.Texture | None:
        image = _image_of(self.own)
        return images.read_texture(image) if image else self.read.texture

    def checksum(self) -> str:
        faces = self.mesh.material_indices == self.mesh.materials.index(self.read)
        total = zlib.crc32(repr((self.variant.name, self.read.name, self.finish, self.tint)).encode())
        pixels = png.pixels_of(self._texture() or model.Texture.plain(0))
        for values in (self.mesh.positions[self.mesh.triangles[faces]], self.mesh.uvs[faces], pixels):
            total = zlib.crc32(np.ascontiguousarray(values).tobytes(), total)
        return f"{total:08x}"

    def written(self) -> Material:
        unrecorded.note_change()
        if self.finish or _image_of(self.own):
            painted = replace(self.read, texture=self._texture())
            if self.finish:
                mesh = replace(
                    self.mesh, materials=tuple(painted if m is self.read else m for m in self.mesh.materials)
                )
                painted = resurfaced(mesh, painted, self.finish)
            stand_in = write_material(replace(painted, surface=""), self.variant.name, self.tint)
            if uv_map := analyse(self.own).uv_map:
                _use_uv_map(stand_in, uv_map)
            present(_image_of(stand_in))[LOOK] = True
        else:
            stand_in = self.own.copy()
            stand_in.use_fake_user = False
            material_settings(stand_in).tint = present(model.from_hex(self.tint)).tolist()
        stand_in.name = f"Shown variant of {self.own.name}"
        return stand_in


def _use_uv_map(material: Material, name: str) -> None:
    tree = tree_of(material)
    node = tree.nodes.new("ShaderNodeUVMap")
    node.uv_map = name
    tree.links.new(node.outputs[0], present(analyse(material).image_node).inputs[0])


def _painted_image(stand_in: Material) -> Image | None:
    """The image that was made for it. A copy of a material of nodes shares the asset's."""
    return next((image for image in analyse(stand_in).images if image and image.get(LOOK)), None)


def _keep_paint() -> None:
    """What was painted on a stand-in, as the Image Editor allows, goes onto the asset's own image, or into a backup."""
    for stand_in in _stand_ins():
        if not ((image := _painted_image(stand_in)) and image.is_dirty):
            continue
        painted, own = images.float_pixels(image), _image_of(own_material(stand_in))
        if own and not is_linked(own) and not own.is_float and own.size[:] == image.size[:]:
            image.reload()
            is_new = (painted != images.float_pixels(image)).any(2, keepdims=True)
            images.set_pixels(own, np.where(is_new, painted, images.float_pixels(own)))
        else:
            images.pack(image)
            image.name, image.use_fake_user = f"Backup of {image.name}", True
            del image[LOOK]
        stand_in[LOOK] = "painted over"


def _discard(stand_ins: list[Material]) -> None:
    for stand_in in stand_ins:
        unrecorded.note_change()
        image, own = _painted_image(stand_in), own_material(stand_in)
        if own and stand_in.users:  # Join puts it into the mesh
            stand_in.user_remap(own)
        bpy.data.materials.remove(stand_in)
        if image and not image.users:
            bpy.data.images.remove(image)
