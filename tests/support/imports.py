"""Importing through the operator, and comparing what comes out with what went in."""

import io
import json
import zipfile
from pathlib import Path

import bpy
import numpy as np
from PIL import Image

from tiedup_blender.scene.data.assets import assets_of

from .gltf import Glb

TOLERANCE = 0.001
"""In blocks."""
DATA = ("collections", "objects", "meshes", "armatures", "materials", "images", "actions")


def start_again():
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)


def bring_in(path, **arguments):
    """Gives the scene's assets."""
    assert bpy.ops.tiedup.import_file(filepath=str(Path(path).absolute()), **arguments) == {"FINISHED"}
    return assets_of(bpy.context.scene)


def inventory():
    return {kind: sorted(getattr(bpy.data, kind).keys()) for kind in DATA}


def export_all(path):
    """The files of the pack, be it a folder or a zip."""
    path = Path(path).absolute()
    assert bpy.ops.tiedup.export(directory=str(path), everything=True) == {"FINISHED"}
    if path.suffix == ".zip":
        with zipfile.ZipFile(path) as archive:
            return {name: archive.read(name) for name in archive.namelist() if not name.endswith("/")}
    names = (file.relative_to(path).as_posix() for file in path.rglob("*") if file.is_file())
    return {name: (path / name).read_bytes() for name in names if not name.startswith(".")}


def gap(a, b):
    """The farthest that a point of either set is from the other, quickly enough for whole models."""
    a, b = (np.unique(np.asarray(each, float).round(6), axis=0) for each in (a, b))
    squares = (a * a).sum(1)[:, None] + (b * b).sum(1) - 2 * a @ b.T
    return np.sqrt(max(0, *(squares.min(axis).max() for axis in (0, 1))))


def assert_same_pack(again, files):
    assert sorted(again) == sorted(files)
    for path in (path for path in files if again[path] != files[path]):
        if path.endswith(".glb"):
            assert_same_glb(Glb(again[path]), Glb(files[path]))
        elif "animmodels" in path:
            assert_same_clip(json.loads(again[path]), json.loads(files[path]))
        elif path.endswith(".png"):
            assert np.array_equal(*(Image.open(io.BytesIO(each[path])).convert("RGBA") for each in (again, files)))
        else:
            ours, theirs = (json.loads(each[path]) for each in (again, files))
            assert ours == theirs, f"{path}\n{ours}\n{theirs}"


def assert_same_glb(again, glb):
    assert again.root_names == glb.root_names
    assert [node["name"] for node in again.nodes] == [node["name"] for node in glb.nodes]
    assert again.animations.keys() == glb.animations.keys()
    # The biped plays no player's clip from its GLB, and an overlay's turn of Root comes back in Root's children.
    roots = {index for index, node in enumerate(glb.nodes) if node["name"] == "Root"}
    for clip in glb.animations:
        if not roots:
            assert again.driven(clip) == glb.driven(clip), clip
        assert abs(again.duration(clip) - glb.duration(clip)) < 1e-4, clip
        for time in {share * glb.duration(clip) for share in (0, 0.37, 1)}:
            ours, theirs = (each.matrices(clip, time) for each in (again, glb))
            assert max(np.abs(ours[node] - theirs[node]).max() for node in theirs.keys() - roots) < TOLERANCE, clip
    if glb.primitives:
        assert gap(again.vertices(clip, time), glb.vertices(clip, time)) < TOLERANCE
    ours, theirs = _corners(again), _corners(glb)
    assert list(ours) == list(theirs)
    assert all(gap(ours[material], corners) < TOLERANCE for material, corners in theirs.items())


def _corners(glb):
    """Places and UVs, by material. Two materials of one name and one picture come back as one."""
    found = {}
    for index, name in enumerate(glb.material_names):
        corners = np.concatenate([glb.corners(each, index) for each in ("POSITION", "TEXCOORD_0")], 2).reshape(-1, 5)
        found.setdefault((name, glb.image(index).shape, glb.image(index).tobytes()), []).extend(corners)
    return found


def assert_same_clip(again, clip):
    assert again | {"animation": None} == clip | {"animation": None}
    assert [track["name"] for track in again["animation"]] == [track["name"] for track in clip["animation"]]
    for tracks in zip(again["animation"], clip["animation"], strict=True):
        times = sorted({time for track in tracks for time in track["time"]})
        ours, theirs = ([np.interp(times, each["time"], column) for column in _keys(each).T] for each in tracks)
        assert np.abs(np.subtract(ours, theirs)).max() < TOLERANCE, tracks[0]["name"]


def _keys(track):
    """A quaternion and its negative are one turn, so each is given as its products."""
    return np.array([(*key["loc"], *np.outer(key["rot"], key["rot"]).flat, *key["sca"]) for key in track["transform"]])
