"""No tool changes data of another file, since Blender does not save such a change.

A tool gets a local copy from `sharing` or `clip_list.made_own`, and the artist is told which links that has cut. An
asset's collection and armatures are never copied: while one of them is linked, the tools that would change it refuse.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PureWindowsPath
from typing import TypeVar

import bpy
from bpy.types import ID, Image

from ...model.errors import TiedUpError
from ...model.names import listed
from ..data.assets import SceneAsset, assets_of
from ..data.cliplist import listed_clips
from ..data.links import is_linked, library_of
from ..data.records import is_slim_copy
from ..read.materials.nodes import analyse

Block = TypeVar("Block", bound=ID)


def local_copy(block: Block) -> Block:
    """Blender's own copy of a library override is an override again."""
    copy = block.copy()
    return copy.make_local(clear_liboverride=True) if copy.override_library else copy


def keep_unused(block: ID) -> None:
    """Have Blender save a datablock that nothing uses. A linked one is safe in its own file."""
    if not is_linked(block):
        block.use_fake_user = True


def why_linked(*blocks: ID | None) -> str:
    """Why one of these cannot be changed; empty if all can."""
    for block in filter(None, blocks):
        if is_linked(block):
            return f"{block.name} is linked from {_file_of(block)}. Change it there, or make it local"
    return ""


def require_local(*blocks: ID | None) -> None:
    if reason := why_linked(*blocks):
        raise TiedUpError(f"{reason}.")


@contextmanager
def cut_links(asset: SceneAsset) -> Iterator[list[str]]:
    """Use this around a tool. Afterwards the list has a sentence for each file to which it has cut a link."""
    sentences: list[str] = []
    before, rig = _links(asset), asset.rig and asset.rig.session_uid
    yield sentences
    for after in assets_of(asset.scene) if before else ():  # the tool may have adopted or removed the asset
        if after.rig and after.rig.session_uid == rig:
            cut = before - _links(after)
            for file in sorted({file for file, _ in cut}):
                things = listed(thing for own, thing in cut if own == file)
                sentences.append(f"The link to {things} is cut, so changes to {file} no longer show there.")


def _links(asset: SceneAsset) -> Counter[tuple[str, str]]:
    """How often the asset uses each thing that is in another file, be that a library or a picture."""
    if not bpy.data.libraries and not any(map(_is_picture_file, bpy.data.images)):
        return Counter()
    objects = [obj for obj in asset.objects if not is_slim_copy(obj)]  # a slim copy only repeats its mesh's
    materials = [slot.material for obj in objects for slot in obj.material_slots]
    images = {material: analyse(material).images for material in set(materials)}
    blocks: list[ID | None] = [*asset.collections, *objects, *(obj.data for obj in objects), *materials]
    blocks += [image for material in materials if material and not is_linked(material) for image in images[material]]
    blocks += [clip.action for rig in asset.rigs for clip in listed_clips(rig)]
    outside = (block for block in blocks if block and (is_linked(block) or _is_picture_file(block)))
    return Counter((_file_of(block), f"the {block.id_type.lower()} {block.name}") for block in outside)


def _is_picture_file(block: ID) -> bool:
    return isinstance(block, Image) and block.source == "FILE" and not block.packed_file


def _file_of(block: ID) -> str:
    path = getattr(library_of(block) or block, "filepath", "")
    return PureWindowsPath(path.removeprefix("//")).name or "another file"
