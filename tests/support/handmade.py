"""GLBs assembled by hand, in forms that the add-on's own writer never uses."""

import json
import struct

import numpy as np

COMPONENTS = {"int8": 5120, "uint8": 5121, "int16": 5122, "uint16": 5123, "uint32": 5125, "float32": 5126}
SHAPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
TRIANGLE = [(0, 0, 0), (1, 0, 0), (0, 1, 0)]


class Handmade:
    """A GLB's JSON and binary chunk, open to any change."""

    def __init__(self, data=None):
        self.doc, self.binary = {"asset": {"version": "2.0"}, "buffers": [{"byteLength": 0}]}, b""
        if data:
            end = 20 + int.from_bytes(data[12:16], "little")
            self.doc, self.binary = json.loads(data[20:end]), data[end + 8 :]

    def __bytes__(self):
        text = json.dumps(self.doc).encode()
        text += b" " * (-len(text) % 4)
        body = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.binary), b"BIN\0")
        return struct.pack("<4sII", b"glTF", 2, 12 + len(body) + len(self.binary)) + body + self.binary

    def add(self, key, **entry):
        self.doc.setdefault(key, []).append(entry)
        return len(self.doc[key]) - 1

    def view(self, data, **more):
        index = self.add("bufferViews", buffer=0, byteOffset=len(self.binary), byteLength=len(data), **more)
        self.binary += data + bytes(-len(data) % 4)
        self.doc["buffers"][0]["byteLength"] = len(self.binary)
        return index

    def accessor(self, values, dtype="float32", **more):
        rows = np.array(values, dtype).reshape(len(values), -1)
        layout = {"componentType": COMPONENTS[dtype], "count": len(rows), "type": SHAPES[rows.shape[1]]}
        return self.add("accessors", bufferView=self.view(rows.tobytes()), **layout, **more)

    def mesh(self, attributes=None, node=None, **primitive):
        """A node with one primitive: a triangle, unless the attributes say otherwise."""
        attributes = {"POSITION": self.accessor(TRIANGLE)} | (attributes or {})
        mesh = self.add("meshes", primitives=[{"attributes": attributes, **primitive}])
        index = self.add("nodes", mesh=mesh, **(node or {}))
        for scene in self.doc.get("scenes", []):
            scene["nodes"].append(index)
        return index

    def chain(self, count=2):
        """An armature whose joints, from node 1 on, stand one unit above each other."""
        self.add("nodes", name="Rig", children=[1])
        for i in range(count):
            self.add("nodes", name=f"b{i}", translation=[0, min(i, 1), 0], children=[i + 2][: count - 1 - i])
        binds = np.tile(np.eye(4), (count, 1, 1))
        binds[:, 3, 1] = -np.arange(count)
        self.add("skins", joints=list(range(1, count + 1)), inverseBindMatrices=self.accessor(binds))
        return self

    def skinned(self, joint=1, name="Item", **attributes):
        weights = {
            "JOINTS_0": self.accessor([(joint, 0, 0, 0)] * 3, "uint8"),
            "WEIGHTS_0": self.accessor([(1, 0, 0, 0)] * 3),
        }
        return self.mesh(weights | attributes, {"name": name, "skin": 0})

    def animate(self, name, *channels):
        """Each channel is a node, a path, times, values and an interpolation."""
        samplers = [
            {"input": self.accessor(times), "output": self.accessor(values), "interpolation": interpolation}
            for _, _, times, values, interpolation in channels
        ]
        targets = [{"sampler": i, "target": {"node": each[0], "path": each[1]}} for i, each in enumerate(channels)]
        self.add("animations", name=name, samplers=samplers, channels=targets)
