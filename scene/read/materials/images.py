"""Blender's images as textures."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeGuard

import bpy
import numpy as np
from bpy.types import Image

from ....formats import png
from ....formats.metadata import PNG_SIGNATURE
from ....model import limits
from ....model.material import Texture, to_bytes, to_srgb
from ....model.remembered import recall
from ....model.transforms import Array
from ...data.access import present
from ...data.file_paths import absolute_path

_SMALL = 256 * 256
"""Up to this many pixels, a packed image is encoded afresh: the PNGs that Blender packs differ between versions."""


def path_of(image: Image) -> Path:
    return Path(absolute_path(image.filepath, image))


def is_readable(image: Image | None) -> TypeGuard[Image]:
    """Whether the image has pixels."""
    if image is None:
        return False
    return _loads(image, image.name) or (catch_up(image) and _loads(image, image.name))


def catch_up(image: Image) -> bool:
    """Have Blender read the image's file again, if that is sound and no paint is lost. Returns whether it did."""
    if has_file := _from_disk(image) is not None:
        image.reload()
    return has_file


def _loads(image: Image, name: str) -> bool:
    """Asking for its size loads it, which a script may not have done yet."""
    subject = f"The image {name}"
    if not image.has_data:
        limits.TEXTURE_SIDE.enforce(_stated_side(image), subject)
    limits.TEXTURE_SIDE.enforce(max(image.size), subject)
    return min(image.size) > 0


def _stated_side(image: Image) -> int:
    """The longer side, from the file's header. Loading even a small PNG file can take gigabytes."""
    if image.source == "GENERATED":
        return max(image.generated_width, image.generated_height)
    header = _file_of(image, 24)
    return max(int.from_bytes(header[at : at + 4]) for at in (16, 20)) if header.startswith(PNG_SIGNATURE) else 0


def _file_of(image: Image, most: int | None = None) -> bytes:
    if image.packed_file:
        return bytes(image.packed_file.data)[:most]
    try:
        with path_of(image).open("rb") as file:
            return file.read(most)
    except OSError:
        return b""


def read_texture(image: Image, opacity: float = 1) -> Texture:
    """The image with its unsaved paint or, if it has none, as its file is now."""
    return _from_disk(image, opacity) or as_shown(image, opacity)


def shape_of(image: Image) -> tuple[int, ...]:
    """The height and the width that `read_texture` gives."""
    return png.pixels_of(texture).shape[:2] if (texture := _from_disk(image)) else tuple(image.size)[::-1]


def _from_disk(image: Image, opacity: float = 1) -> Texture | None:
    """The file is loaded afresh, since another program may have changed it after Blender read it."""
    if image.source != "FILE" or image.is_dirty or image.packed_file or not (data := _file_of(image)):
        return None
    space = present(image.colorspace_settings).name

    def loaded() -> Texture | None:
        with bpy.data.temp_data() as apart:  # type: ignore[attr-defined]
            fresh = apart.images.load(str(path_of(image)))
            fresh.alpha_mode, present(fresh.colorspace_settings).name = image.alpha_mode, space
            return as_shown(fresh, opacity, data) if _loads(fresh, image.name) else None

    return recall((data, image.alpha_mode, space, opacity), loaded)


def as_shown(image: Image, opacity: float, file: bytes = b"") -> Texture:
    """The pixels that Blender holds. `file` is what it has just loaded them from."""
    values = float_pixels(image)
    space = present(image.colorspace_settings)
    if image.is_float and image.alpha_mode in ("STRAIGHT", "PREMUL") and not space.is_data:
        values[..., :3] /= np.where(values[..., 3:] > 0, values[..., 3:], 1)  # held premultiplied
    if image.alpha_mode == "NONE":
        values[..., 3] = 1
    if is_linear(image) or opacity < 1:
        values[..., 3] *= opacity
        return Texture(from_linear(values) if is_linear(image) else to_bytes(values))
    # These were bytes to begin with, so a hair over 255 brings each back in one pass, with no rounding step.
    in_memory_order = values[::-1]  # which is twice as fast
    in_memory_order *= np.float32(255.01)
    return Texture(values.astype(np.uint8, order="C"), _unchanged_file(image, file))


def is_linear(image: Image) -> bool:
    """Whether its pixels hold linear values, and not sRGB."""
    space = present(image.colorspace_settings)
    return image.is_float or space.is_data or space.name.startswith("Linear")


def has_alpha(image: Image) -> bool:
    return image.alpha_mode != "NONE" and image.depth in (32, 128)


def float_pixels(image: Image) -> Array:
    """(height, width, 4), top row first."""
    width, height = image.size
    values = np.empty((height, width, image.channels), np.float32)
    image.pixels.foreach_get(values.ravel())  # type: ignore[attr-defined]
    if image.channels < 4:
        values = np.dstack([np.broadcast_to(values, (height, width, 3)), np.ones((height, width), np.float32)])
    return values[::-1]


def set_pixels(image: Image, values: Array) -> None:
    """The reverse of `float_pixels`. The image then has unsaved paint."""
    if tuple(image.size) != values.shape[1::-1]:
        image.scale(*values.shape[1::-1])
    image.pixels.foreach_set(values[::-1, :, : image.channels].ravel())  # type: ignore[attr-defined]


def pack(image: Image) -> None:
    """Pack the image as it looks."""
    is_painted = image.is_dirty
    image.pack()
    if is_painted and image.is_float and str(present(image.colorspace_settings).name) == "sRGB":
        # Blender has packed linear values, and will read them as sRGB. After a change of colour space, an undo
        # would drop the paint, so the values are changed instead.
        values = float_pixels(image)
        set_pixels(image, np.dstack([to_srgb(values[..., :3]), values[..., 3]]).astype(np.float32))
        image.pack()
        set_pixels(image, values)


@contextmanager
def paint_kept() -> Iterator[None]:
    """Use this around a bake to keep unsaved paint. Without a window, Cycles reloads every image that has a file."""
    painted = [(image, float_pixels(image)) for image in bpy.data.images if has_unsaved_paint(image)]
    try:
        yield
    finally:
        for image, values in painted:
            if not image.is_dirty and min(image.size):
                set_pixels(image, values)


def has_unsaved_paint(image: Image) -> bool:
    return image.is_dirty and image.source == "FILE"


def from_linear(values: Array) -> Array:
    return to_bytes(np.dstack([to_srgb(values[..., :3]), values[..., 3]]))


def _unchanged_file(image: Image, file: bytes) -> bytes | None:
    if image.is_dirty or image.source != "FILE" or image.alpha_mode == "NONE":
        return None
    data = _file_of(image) if image.packed_file and image.size[0] * image.size[1] > _SMALL else file
    return data if data.startswith(PNG_SIGNATURE) and png.size_of(data) == tuple(image.size) else None
