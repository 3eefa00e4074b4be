"""Small Blockbench projects, Java models and glTF files, and ways to look at what they become."""

import base64
import io

import numpy as np
from PIL import Image

from tiedup_blender.formats.png import pixels_of

SIDES = ("north", "south", "east", "west", "up", "down")
QUARTERS = np.array([[(255, 0, 0, 255), (0, 255, 0, 255)], [(0, 0, 255, 255), (255, 255, 0, 255)]], np.uint8)
RED, GREEN, BLUE, YELLOW = (tuple(colour) for colour in QUARTERS.reshape(4, 4).tolist())
"""Top left, top right, bottom left, bottom right."""


def png(pixels=QUARTERS):
    Image.fromarray(np.asarray(pixels, np.uint8)).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def uri(data):
    return "data:application/octet-stream;base64," + base64.b64encode(data).decode()


def faces(texture=0, **more):
    return {side: {"uv": [0, 0, 16, 16], "texture": texture, **more} for side in SIDES}


def project(*elements, version="4.10", group=(), keys=(), **more):
    """One group, `lid`, that holds the elements: by default, a block."""
    elements = [{"uuid": f"e{n}", **each} for n, each in enumerate(elements or [block()])]
    lid = {"name": "lid", "uuid": "g", "origin": [0, 0, 0], **dict(group)}
    children = {"children": [each["uuid"] for each in elements]}
    tree = (
        {"groups": [lid], "outliner": [{"uuid": "g"} | children]} if version >= "5" else {"outliner": [lid | children]}
    )
    clips = [
        {"name": "animation.box.LockOpen", "length": 1, "animators": {"g": {"name": "lid", "keyframes": list(keys)}}}
    ]
    return {
        "meta": {"format_version": version, "model_format": "free"},
        "resolution": {"width": 16, "height": 16},
        "elements": elements,
        "textures": [{"name": "paint.png", "source": uri(png())}],
        "animations": clips if keys else [],
        **tree,
        **more,
    }


def block(**more):
    return {"from": [0, 0, 0], "to": [16, 16, 16], "faces": faces(), **more}


def key(channel, time, *points, **more):
    return {"channel": channel, "time": time, "data_points": [dict(zip("xyz", p, strict=True)) for p in points], **more}


class Gltf:
    """A text glTF of one square, a block wide, that faces +Z and shows the whole of QUARTERS."""

    def __init__(self, uvs=((0, 1), (1, 1), (1, 0), (0, 0))):
        self.doc = {"asset": {"version": "2.0"}, "accessors": [], "bufferViews": [], "buffers": []}
        self.attributes = {
            "POSITION": self.rows([(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)]),
            "TEXCOORD_0": self.rows(uvs),
        }
        self.primitive = {"attributes": self.attributes, "indices": self.rows([0, 1, 2, 0, 2, 3], "<u2"), "material": 0}
        self.surface, self.node = {"baseColorTexture": {"index": 0}}, {"name": "square", "mesh": 0}
        self.doc |= {
            "nodes": [self.node],
            "meshes": [{"primitives": [self.primitive]}],
            "materials": [{"name": "paint", "pbrMetallicRoughness": self.surface}],
            "textures": [{"source": 0}],
            "images": [{"uri": uri(png())}],
        }

    def rows(self, values, kind="<f4"):
        values, number = np.array(values, kind).reshape(len(values), -1), len(self.doc["accessors"])
        shape = {1: "SCALAR", 16: "MAT4"}.get(values.shape[1], f"VEC{values.shape[1]}")
        self.doc["buffers"].append({"uri": uri(values.tobytes()), "byteLength": values.nbytes})
        self.doc["bufferViews"].append({"buffer": number, "byteLength": values.nbytes})
        code = 5126 if kind == "<f4" else 5123
        self.doc["accessors"].append({"bufferView": number, "componentType": code, "count": len(values), "type": shape})
        return number

    def animate(self, node, path, values, name="LockOpen"):
        sampler = {"input": self.rows([0, 1]), "output": self.rows(values)}
        channel = {"sampler": 0, "target": {"node": node, "path": path}}
        self.doc["animations"] = [{"name": name, "samplers": [sampler], "channels": [channel]}]


def in_model_space(points):
    """In pixels, on glTF's axes."""
    return np.asarray(points)[..., [0, 2, 1]] * (16, 16, -16)


def bounds(asset, clip=None, time=0):
    mesh = asset.mesh.skinned(asset.rig.skeleton.skinning(asset.rig.clip(clip).at(time))) if clip else asset.mesh
    points = in_model_space(mesh.positions)
    return [points.min(0).round(2).tolist(), points.max(0).round(2).tolist()]


def colour_at(asset, point):
    """What the game draws at a point of the surface, which is given in model space."""
    mesh = asset.mesh
    for corners, uvs, material in zip(
        in_model_space(mesh.positions)[mesh.triangles], mesh.uvs, mesh.material_indices, strict=True
    ):
        shares = np.linalg.lstsq(np.vstack([corners.T, np.ones(3)]), [*point, 1], rcond=None)[0]
        if shares.min() > -1e-6 and np.allclose(shares @ corners, point, atol=1e-3) and abs(shares.sum() - 1) < 1e-6:
            pixels, (u, v) = pixels_of(mesh.materials[material].texture), shares @ uvs % 1
            return tuple(pixels[int((1 - v) * len(pixels)), int(u * pixels.shape[1])].tolist())
    return None
