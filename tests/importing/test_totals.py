"""A small file that would expand to too much work is refused before that work, and the limit is named."""

import io
import struct
import zipfile
import zlib

import numpy as np
import pytest
from PIL import Image

from support import captures
from support.bedrock import import_model, save
from support.models import Gltf, block, faces, key, png, project, uri
from tiedup_blender.formats.motion import fbx
from tiedup_blender.formats.pictures import texels_in
from tiedup_blender.importing.motions.files import read_motion
from tiedup_blender.model import limits
from tiedup_blender.model.errors import FormatError, LimitError


def png_that_claims(side):
    """Its header and checksums are sound, but it could not be decoded."""
    data = png()
    header = b"IHDR" + struct.pack(">II", side, side) + data[24:29]
    return data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]


def swinging(bones, seconds, clips=1, angle="q.anim_time"):
    animators = {f"g{n}": {"keyframes": [key("rotation", 0, (angle, 0, 0))]} for n in range(bones)}
    groups = [{"name": f"b{n}", "uuid": f"g{n}"} for n in range(bones)]
    return project(outliner=groups, animations=[{"length": seconds, "animators": animators}] * clips)


PROJECTS = {
    "keyed bone poses": swinging(250, 4999),
    "clips": swinging(1, 0, clips=2001),
    "steps of Molang": swinging(9, 4999, angle="+".join(["q.anim_time"] * 240)),
    "texels": project(
        *(block(faces=faces(n)) for n in range(6)), textures=[{"source": uri(png_that_claims(8192))}] * 6
    ),
}


@pytest.mark.parametrize("unit", PROJECTS)
def test_a_project_is_refused(tmp_path, unit):
    options = {"decode_image": pytest.fail} if unit == "texels" else {}
    with pytest.raises(LimitError, match=rf"the limit is [\d,]+ {unit}"):
        import_model(save(tmp_path / "m.bbmodel", PROJECTS[unit]), **options)


def one_picture_in_many_materials(file):
    file.doc["images"][0]["uri"], file.surface["baseColorFactor"] = uri(png_that_claims(8192)), [0.5, 1, 1, 1]
    file.doc["materials"] *= 2
    file.doc["meshes"][0]["primitives"].append(file.primitive | {"material": 1})


def vertex_colours(file):
    file.attributes["COLOR_0"], file.primitive["indices"] = file.rows(np.eye(4)), file.rows([0, 1, 2] * 64, "<u2")
    file.doc["meshes"][0]["primitives"] *= 100


def zeros(file, count, **more):
    file.doc["accessors"].append({"componentType": 5126, "type": "VEC3", "count": count, **more})
    return len(file.doc["accessors"]) - 1


def instances(file):
    file.node["extensions"] = {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": zeros(file, 400_000)}}}


def one_shape_key_many_times(file):
    file.primitive["attributes"] = {"POSITION": zeros(file, 30_000)}
    del file.primitive["indices"]
    file.primitive["targets"], file.node["weights"] = [file.primitive["attributes"]] * 9000, [1] * 9000


def deep_tree(file):
    file.doc["nodes"] += [{"children": [number]} for number in range(1100)]


@pytest.mark.parametrize(
    ("change", "unit"),
    [
        (one_picture_in_many_materials, "texels"),
        (vertex_colours, "texels"),
        (instances, "objects"),
        (one_shape_key_many_times, "MB of data"),
        (deep_tree, "levels"),
    ],
)
def test_a_gltf_is_refused(tmp_path, change, unit):
    change(file := Gltf())
    with pytest.raises(LimitError, match=rf"the limit is [\d,]+ {unit}"):
        import_model(save(tmp_path / "m.gltf", file.doc))


def test_a_zip_that_swells_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "p.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("assets/a/b.bin", bytes(65 * limits.MEGABYTE))
    with pytest.raises(LimitError, match="100 times its packed size"):
        import_model(tmp_path / "p.zip")


def test_a_budget_adds_up_and_ends_with_its_import():
    def spend(*amounts, **options):
        with limits.budget(**options):
            for amount in amounts:
                with limits.budget():
                    limits.IMPORT_CLIPS.spend(amount, "It")

    with pytest.raises(LimitError, match="2,000 clips"):
        spend(1500, 1500)
    spend(2000)
    spend(4000, 4000, for_pack=True)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("Frames: 31\nFrame Time: 1e308", r"Frame Time of 1e\+308 .* the limit is"),
        ("Frames: 31\nFrame Time: 1e-300", "Frame Time of 1e-300"),
        ("Frames: 31\nFrame Time: -1", "Frame Time of -1"),
        ("Frames: 31\nFrame Time: nan", "not a number"),
        ("Frames: 1e308\nFrame Time: 1e308", "the limit is"),
        ("Frames: 30.5\nFrame Time: 0.1", "whole number"),
    ],
)
def test_absurd_numbers_in_a_bvh_are_refused_in_words(tmp_path, line, words):
    text = captures.text().replace("Frames: 31\nFrame Time: 0.0333333", line)
    with pytest.raises((FormatError, LimitError), match=words):
        read_motion(save(tmp_path / "a.bvh", text.encode()), "", [])


def fbx_of(name, value=b""):
    start = b"Kaydara FBX Binary  \0\x1a\0" + struct.pack("<I", 7400)
    end = len(start) + 13 + len(name) + len(value)
    return start + struct.pack("<IIIB", end, bool(value), len(value), len(name)) + name + value + bytes(13)


@pytest.mark.parametrize(("stated", "words"), [(10**9, "MB of data"), (1, "damaged")])
def test_an_fbx_array_that_swells_is_refused(stated, words):
    packed = zlib.compress(bytes(10_000))
    with pytest.raises((FormatError, LimitError), match=words), limits.budget():
        fbx.without_pictures(fbx_of(b"KeyTime", b"l" + struct.pack("<III", stated, 1, len(packed)) + packed), "a.fbx")


@pytest.mark.parametrize(
    ("form", "mode", "options"),
    [
        ("PNG", "RGB", {}),
        ("JPEG", "RGB", {"progressive": True, "comment": b"\xff\xc0 is no marker here"}),
        ("TGA", "RGBA", {"compression": "tga_rle"}),
        ("BMP", "RGB", {}),
        ("WEBP", "RGB", {}),
        ("WEBP", "RGBA", {}),
        ("WEBP", "RGBA", {"lossless": True}),
    ],
)
def test_a_picture_is_measured_by_its_header(form, mode, options):
    def saved(*size):
        Image.new(mode, size).save(file := io.BytesIO(), form, **options)
        return file.getvalue()

    assert texels_in(saved(300, 7)) == 2100
    with pytest.raises(LimitError, match="8,200 px"):
        texels_in(saved(1, 8200))
