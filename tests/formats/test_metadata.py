"""Pictures lose what could identify the artist, and keep every pixel."""

import base64
import io
import json
import struct

import numpy as np
import pytest
from PIL import Image

from support.pictures import SECRET, jpeg_with_a_path, png_with_a_path
from tiedup_blender.formats.metadata import without_metadata


def pixels(data):
    return np.array(Image.open(io.BytesIO(data)).convert("RGBA"))


def glb_of(document, binary):
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(binary), b"BIN\0") + binary
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


PICTURES = {
    "png": png_with_a_path(),
    "palette with a clear colour": png_with_a_path(mode="P", transparency=0),
    "jpeg": jpeg_with_a_path(),
    "progressive jpeg": jpeg_with_a_path(progressive=True),
}


@pytest.mark.parametrize("data", PICTURES.values(), ids=PICTURES)
def test_only_the_pixels_stay(data):
    bare = without_metadata(data + SECRET)
    assert (SECRET in data, SECRET in bare) == (True, False)
    assert not {"File", "Zipped", "Author", "exif", "comment", "icc_profile"} & Image.open(io.BytesIO(bare)).info.keys()
    assert np.array_equal(pixels(bare), pixels(data))
    assert without_metadata(bare) == bare


def test_the_pictures_in_a_glb_are_cleaned_and_nothing_else_moves():
    picture, mesh = png_with_a_path(), b"vertices"
    uri = "data:image/jpeg;base64," + base64.b64encode(jpeg_with_a_path()).decode()
    views = [{"buffer": 0, "byteOffset": 8, "byteLength": len(picture)}]
    binary = mesh + picture + bytes(-len(picture) % 4) + mesh
    bare = without_metadata(glb_of({"images": [{"bufferView": 0}, {"uri": uri}], "bufferViews": views}, binary))
    whole, size = struct.unpack_from("<II", bare, 8)
    document, kept = json.loads(bare[20 : 20 + size]), bare[28 + size :]
    assert (whole, size % 4, len(kept), kept[:8], kept[-8:]) == (len(bare), 0, len(binary), mesh, mesh)
    assert SECRET not in bare + base64.b64decode(document["images"][1]["uri"].partition(",")[2])
    assert kept[8 : 8 + document["bufferViews"][0]["byteLength"]] == without_metadata(picture)
    assert without_metadata(bare) == bare


@pytest.mark.parametrize(
    "data", [b"", b"glTF", b"notes", glb_of([], b""), glb_of({"images": [{"bufferView": 3}]}, b"")]
)
def test_any_other_file_is_unchanged(data):
    assert without_metadata(data) == data


@pytest.mark.parametrize("data", [png_with_a_path(), jpeg_with_a_path()], ids=["png", "jpeg"])
def test_a_picture_that_is_cut_short_stays_so(data):
    whole = without_metadata(data)
    assert all(len(without_metadata(data[:length])) < len(whole) for length in range(0, len(data) - 1, 7))
