"""Saves unsaved paint with the `.blend`, which Blender does not do. No picture file is ever written.

An image that is read from a picture file is packed only in the saved `.blend`. Once that is saved or opened, the image
reads its file again and the paint is unsaved paint as before, so Image > Save and Image > Reload go on working.
"""

import zlib
from contextlib import suppress

import bpy
import numpy as np
from bpy.types import ID, Image

from ...data.assets import all_assets
from ...data.links import is_linked, used_by
from ...read.materials import images

_PAINTED_OVER = "tiedup_painted_over"
"""On an image that is packed only for saving: the checksum of the picture file that was painted over."""

_last_packed: dict[int, str] = {}
"""By session_uid, the checksum of what the last save packed for good."""


def has_paint_outside_undo(image: Image) -> bool:
    """Whether an undo would bring it back without its paint, if it were removed. Saving makes no undo step."""
    return image.is_dirty or image.session_uid in _last_packed


def pack_paint() -> None:
    """Before saving: pack each painted image that is packed already, as ours are, or that an asset uses."""
    painted = [image for image in bpy.data.images if image.is_dirty and image.users and not is_linked(image)]
    in_use = _used_by_assets() if not all(image.packed_file for image in painted) else set()
    for image in painted:
        if image.source in ("FILE", "GENERATED", "TILED") and (image.packed_file or image in in_use):
            _pack(image)


def _pack(image: Image) -> None:
    if image.source == "FILE" and not image.packed_file and (checksum := _of_file(image)):
        image[_PAINTED_OVER] = checksum
    images.pack(image)
    if not image.get(_PAINTED_OVER):
        _last_packed[image.session_uid] = _of_packed(image)


def return_to_files() -> None:
    """After saving or opening: have each image that was packed only for saving read its picture file again."""
    for image in [image for image in bpy.data.images if image.get(_PAINTED_OVER) and not is_linked(image)]:
        if not image.packed_file:
            del image[_PAINTED_OVER]
        elif checksum := _of_file(image):  # without its file, it stays packed
            _unpack(image, checksum)


def _unpack(image: Image, checksum: str) -> None:
    """If the file has changed since the save, it is the later work and is shown. The paint then stays as a backup."""
    is_file_newer = image.pop(_PAINTED_OVER) != checksum
    paint, path, backup = images.float_pixels(image), image.filepath_raw, image.copy()
    image.unpack(method="REMOVE")
    image.filepath_raw = path
    image.reload()
    if not images.is_readable(image) or not np.array_equal(paint, images.float_pixels(image)):
        if is_file_newer:
            backup.name, backup.use_fake_user, backup.filepath_raw = f"Backup of {image.name}", True, ""
            return
        images.set_pixels(image, paint)
    bpy.data.images.remove(backup)


def mark_undone_packing() -> None:
    """After an undo past a save: Blender takes back the packing but shows the paint still, and calls it saved."""
    for image in (image for image in bpy.data.images if image.session_uid in _last_packed):
        if image.has_data and not image.is_dirty and _last_packed[image.session_uid] != _of_packed(image):
            images.set_pixels(image, images.float_pixels(image))


def _of_packed(image: Image) -> str:
    return _checksum(bytes(image.packed_file.data)) if image.packed_file else ""


def _of_file(image: Image) -> str:
    """Empty if there is no such file."""
    with suppress(OSError):
        return _checksum(images.path_of(image).read_bytes())
    return ""


def _checksum(data: bytes) -> str:
    return f"{zlib.crc32(data):08x}"


def _used_by_assets() -> set[ID]:
    """With the materials that Pixel Unwrap and Fill have replaced, which hold the paint as it was before."""
    own = [block for asset in all_assets() for block in (*asset.collections, *asset.objects, *asset.meshes)]
    backups = [material for material in bpy.data.materials if own and material.name.startswith("Backup of ")]
    return used_by([*own, *backups])
