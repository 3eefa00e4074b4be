"""An independent reader of the GLBs that the add-on writes. Results are in Blender's axes."""

import io
import json
from pathlib import Path

import numpy as np
from PIL import Image

TO_BLENDER = np.array([[1, 0, 0, 0], [0, 0, -1, 0], [0, 1, 0, 0], [0, 0, 0, 1.0]])
DTYPES = {5121: np.uint8, 5123: np.uint16, 5125: np.uint32, 5126: np.float32}


def trs(translation, xyzw, scale):
    """A matrix by Rodrigues' formula."""
    *axis, w = np.array(xyzw, float) / np.linalg.norm(xyzw)
    cross = np.cross(np.eye(3), axis)
    matrix = np.eye(4)
    matrix[:3, :3] = (np.eye(3) + 2 * w * cross + 2 * cross @ cross) * scale
    matrix[:3, 3] = translation
    return matrix


def gap(a, b):
    """The farthest that a point of either set is from the other set."""
    distances = np.linalg.norm(np.asarray(a)[:, None] - np.asarray(b), axis=-1)
    return max(distances.min(axis).max() for axis in (0, 1))


class Glb:
    def __init__(self, source):
        data = source if isinstance(source, bytes) else Path(source).read_bytes()
        end = 20 + int.from_bytes(data[12:16], "little")
        self.doc, self.binary = json.loads(data[20:end]), data[end + 8 :]
        self.nodes = self.doc["nodes"]
        self.animations = {animation["name"]: animation for animation in self.doc.get("animations", [])}
        self.primitives = [primitive for mesh in self.doc.get("meshes", []) for primitive in mesh["primitives"]]
        self.material_names = [material["name"] for material in self.doc.get("materials", [])]
        self.root_names = [self.nodes[index]["name"] for index in self.doc["scenes"][0]["nodes"]]

    def bytes_of(self, view_index):
        view = self.doc["bufferViews"][view_index]
        start = view.get("byteOffset", 0)
        return self.binary[start : start + view["byteLength"]]

    def values(self, accessor_index):
        accessor = self.doc["accessors"][accessor_index]
        flat = np.frombuffer(self.bytes_of(accessor["bufferView"]), DTYPES[accessor["componentType"]])
        return flat.reshape(accessor["count"], -1)

    def joint_names(self, skin=0):
        return [self.nodes[index]["name"] for index in self.doc["skins"][skin]["joints"]]

    def channels(self, clip):
        """(node index, path, times, values) for each channel."""
        animation = self.animations[clip]
        for channel in animation["channels"]:
            sampler, target = animation["samplers"][channel["sampler"]], channel["target"]
            yield target["node"], target["path"], self.values(sampler["input"])[:, 0], self.values(sampler["output"])

    def driven(self, clip):
        return {self.nodes[node]["name"] for node, *_ in self.channels(clip)}

    def duration(self, clip):
        return max(times[-1] for _, _, times, _ in self.channels(clip))

    def matrices(self, clip=None, time=0.0):
        """Every node's world matrix, in glTF's axes."""
        nodes = [dict(node) for node in self.nodes]
        for node, path, times, values in self.channels(clip) if clip else ():
            nodes[node][path] = [np.interp(time, times, column) for column in values.T]
        found, waiting = {}, [(index, np.eye(4)) for index in self.doc["scenes"][0]["nodes"]]
        for index, parent in waiting:
            node = nodes[index]
            local = trs(node.get("translation", 0), node.get("rotation", (0, 0, 0, 1)), node.get("scale", 1))
            found[index] = parent @ local
            waiting += [(child, found[index]) for child in node.get("children", [])]
        return found

    def heads(self, clip=None, time=0.0, skin=0):
        """Where each joint of a skin is."""
        matrices = self.matrices(clip, time)
        return {self.nodes[i]["name"]: (TO_BLENDER @ matrices[i])[:3, 3] for i in self.doc["skins"][skin]["joints"]}

    def attribute(self, name):
        return np.concatenate([self.values(primitive["attributes"][name]) for primitive in self.primitives])

    def corners(self, name, primitive=0):
        """(triangles, 3, width), as stored."""
        entry = self.primitives[primitive]
        return self.values(entry["attributes"][name])[self.values(entry["indices"]).reshape(-1, 3)]

    def vertices(self, clip=None, time=0.0):
        """The skinned mesh."""
        skin, matrices = self.doc["skins"][0], self.matrices(clip, time)
        binds = self.values(skin["inverseBindMatrices"]).reshape(-1, 4, 4)
        skinning = np.array([matrices[joint] @ bind.T for joint, bind in zip(skin["joints"], binds, strict=True)])
        points = np.insert(self.attribute("POSITION"), 3, 1, axis=1)
        moved = (skinning[self.attribute("JOINTS_0")] @ points[:, None, :, None])[..., 0]
        return ((moved * self.attribute("WEIGHTS_0")[..., None]).sum(1) @ TO_BLENDER.T)[:, :3]

    def image(self, primitive=0):
        """(height, width, 4), read by Pillow."""
        surface = self.doc["materials"][self.primitives[primitive]["material"]]["pbrMetallicRoughness"]
        image = self.doc["images"][self.doc["textures"][surface["baseColorTexture"]["index"]]["source"]]
        picture = Image.open(io.BytesIO(self.bytes_of(image["bufferView"])), formats=["PNG"])
        return np.array(picture.convert("RGBA"))

    def colour_at(self, point):
        """The texture's colour in the middle of the triangle nearest to a point."""
        candidates = []
        for index in range(len(self.primitives)):
            centres = self.corners("POSITION", index).mean(1) @ TO_BLENDER[:3, :3].T
            distances = np.linalg.norm(centres - point, axis=1)
            u, v = self.corners("TEXCOORD_0", index)[distances.argmin()].mean(0) % 1
            image = self.image(index)
            candidates.append((distances.min(), image[int(v * len(image)), int(u * image.shape[1])].tolist()))
        return tuple(min(candidates)[1])
