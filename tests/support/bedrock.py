"""Small Bedrock models, and a mesh's corners in the units that such a model is written in."""

import json

import numpy as np
import pytest
from PIL import Image

from tiedup_blender.exporting.build import review
from tiedup_blender.exporting.targets import target_for
from tiedup_blender.importing import importers
from tiedup_blender.importing.request import Request
from tiedup_blender.model.kinds import Kind

from .paths import SHARED

SAMPLES = SHARED / "samples" / "bedrock"
SIDE = 64
needs_samples = pytest.mark.skipif(not SAMPLES.is_dir(), reason="the sample models are not beside the checkout")


def cube(origin=(0, 0, 0), size=(2, 3, 4), **more):
    return {"origin": list(origin), "size": list(size), "uv": [0, 0], **more}


def bone(name="a", *cubes, **more):
    return {"name": name, "cubes": list(cubes), **more}


def model(*bones, name="geometry.test", **description):
    description = {"identifier": name, "texture_width": SIDE, "texture_height": SIDE, **description}
    return {"format_version": "1.16.0", "minecraft:geometry": [{"description": description, "bones": list(bones)}]}


def save(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
    return path


def paint(path, colour=(255, 0, 0, 255), size=(16, 16)):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.new("RGBA", size, colour).save(path)
    return path


def load(folder, content, kind=Kind.FURNITURE, **options):
    return import_model(save(folder / "test.geo.json", content), kind, **options)


def faults(asset):
    """The rules that an export would warn of or stop at."""
    return {finding.rule for finding in review(asset, target_for()) if finding.severity != "note"}


def in_file(points):
    return np.asarray(points)[..., [0, 2, 1]] * (-16, 16, -16)


def corners(mesh):
    """Each distinct (x, y, z, u, v), in the file's units and in texels from the top left."""
    rows = np.concatenate([in_file(mesh.positions[mesh.triangles]), (mesh.uvs * (1, -1) + (0, 1)) * SIDE], 2)
    return set(map(tuple, rows.reshape(-1, 5).round(2).tolist()))


def span(mesh):
    points = in_file(mesh.positions).round(3)
    return points.min(0).tolist(), points.max(0).tolist()


def volume(mesh):
    """In cubic units; negative if the faces point inward."""
    return np.linalg.det(mesh.positions[mesh.triangles] * 16).sum() / 6


def farthest(rows, among):
    """How far the worst of some rows is from its nearest counterpart."""
    return max(np.abs(among - row).max(1).min() for row in rows)


def gltf_corners(mesh):
    """(n, 5): x, y and z in blocks, and u and v, as glTF has them."""
    points = mesh.positions[mesh.triangles][..., [0, 2, 1]] * (1, 1, -1)
    return np.unique(np.concatenate([points, mesh.uvs * (1, -1) + (0, 1)], 2).reshape(-1, 5).round(6), axis=0)


def import_model(path, kind=None, **options):
    """The asset and the notes."""
    imported = importers.read(Request(path, kind, **options))
    return imported.assets[0], imported.notes
