"""Pictures as painting programs and cameras save them, with a path of the artist's inside."""

import io

import numpy as np
from PIL import Image, PngImagePlugin

SECRET = b"/home/somebody/private/logo.blend"


def _saved(kind, side, mode, **options):
    exif = Image.Exif()
    exif[0x010E] = SECRET.decode()
    noise = np.random.default_rng(1).integers(0, 256, (16, 16, 3), np.uint8)
    image = Image.fromarray(noise).resize((side, side), Image.Resampling.NEAREST).convert(mode)
    image.save(file := io.BytesIO(), kind, exif=exif, icc_profile=SECRET, **options)
    return file.getvalue()


def png_with_a_path(side=16, mode="RGB", **options):
    info = PngImagePlugin.PngInfo()
    info.add_text("File", SECRET.decode())
    info.add_text("Zipped", SECRET.decode(), zip=True)
    info.add_itxt("Author", SECRET.decode())
    info.add(b"prVt", SECRET, after_idat=True)
    return _saved("PNG", side, mode, pnginfo=info, **options)


def jpeg_with_a_path(**options):
    return _saved("JPEG", 16, "RGB", comment=SECRET, **options)
