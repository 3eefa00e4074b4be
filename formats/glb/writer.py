"""Writes a GLB in the shape of Blender's own, which the mod's reader was written against."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np
import pygltflib as gltf

from ...model import limits
from ...model.game.standards import MESH_NAME
from ...model.material import Material, Texture
from ...model.mesh import MOST_INFLUENCES, Mesh
from ...model.remembered import once_for_each
from ...model.rig import Rig
from ...model.transforms import Y_UP, Array, bounds_of, continuous, decompose, invert, largest, unit
from .. import png
from .container import glb_bytes

GENERATOR = "TiedUp Blender"

_COMPONENT_TYPES: dict[type, int] = {
    np.uint8: gltf.UNSIGNED_BYTE,
    np.uint16: gltf.UNSIGNED_SHORT,
    np.uint32: gltf.UNSIGNED_INT,
    np.float32: gltf.FLOAT,
}
_SHAPES = {1: gltf.SCALAR, 2: gltf.VEC2, 3: gltf.VEC3, 4: gltf.VEC4, 16: gltf.MAT4}
_XYZW = [1, 2, 3, 0]
_WHITE = Texture.plain(255)
_T = TypeVar("_T")


def write_glb(rig: Rig, mesh: Mesh, seats: Sequence[Rig] = ()) -> bytes:
    """Everything given goes out as it is: the mesh must already be `reweighted` onto the rig's bones."""
    document = _Document()
    for one_rig in (rig, *seats):
        document.add_rig(one_rig, mesh if one_rig is rig else Mesh())
    return document.to_bytes()


def _floats(values: Array, digits: int = 6) -> Array:
    """Rounded and without negative zeros, so that arithmetic noise does not change the file."""
    rounded = np.asarray(values, float).round(digits).astype(np.float32)
    rounded += 0.0
    return rounded


def _y_up(vectors: Array) -> Array:
    return vectors[:, [0, 2, 1]] * (1, 1, -1)


def _placed_nodes(names: Sequence[str], matrices: Array) -> list[gltf.Node]:
    nodes = [gltf.Node(name=name) for name in names]
    location, rotation, scale = decompose(matrices)
    parts = (("translation", location, (0, 0, 0)), ("rotation", rotation[:, _XYZW], (0, 0, 0, 1)), ("scale", scale, 1))
    for key, values, default in parts:
        differs = np.abs(values - default).max(1) > 1e-5
        for node, value, wanted in zip(nodes, (values.round(7) + 0.0).tolist(), differs, strict=True):
            if wanted:
                setattr(node, key, value)
    return nodes


def _rests(rig: Rig) -> dict[str, Array]:
    """A joint keeps its bone's own axes, so only the roots are turned to +Y up."""
    return {bone.name: rig.skeleton.local_rest[bone.name] if bone.parent else Y_UP @ bone.rest for bone in rig.skeleton}


@once_for_each
def _channels(rig: Rig) -> list[list[tuple[str, str, Array]]]:
    """For each clip: the bone, the path and the keys of each channel."""
    if not rig.clips:
        return []
    # All frames of all tracks in one array, since numpy's cost here is in its calls.
    rests, tracks = _rests(rig), [(bone, track) for clip in rig.clips for bone, track in clip.tracks.items()]
    location, rotation, scale = decompose(np.concatenate([rests[bone] @ track for bone, track in tracks]))
    is_moved = largest(np.abs(np.concatenate([track[:, :3, 3] for _, track in tracks]))) > 1e-5
    is_scaled = largest(np.abs(scale - 1)) > 1e-5
    location, scale, start = _floats(location, 5), _floats(scale, 5), 0
    channels = []
    for clip in rig.clips:
        rows = start + np.arange(len(clip.tracks) * len(clip.times)).reshape(len(clip.tracks), -1)
        start += rows.size
        paths = (
            ("translation", location[rows], is_moved[rows].any(1)),
            ("rotation", _floats(continuous(rotation[rows])[..., _XYZW]), np.ones(len(rows), bool)),
            ("scale", scale[rows], is_scaled[rows].any(1)),
        )
        channels.append(
            [(bone, path, keys[i]) for i, bone in enumerate(clip.tracks) for path, keys, wanted in paths if wanted[i]]
        )
    return channels


class _Document:
    def __init__(self) -> None:
        self.gltf = gltf.GLTF2(asset=gltf.Asset(generator=GENERATOR), scene=0, scenes=[gltf.Scene(name="Scene")])
        self.blob = list[bytes]()
        self.length = 0
        self.shared_accessors: dict[tuple[object, ...], int] = {}
        self.pictures: list[bytes] = []  # of each texture. Comparing large ones is quicker than hashing them

    def to_bytes(self) -> bytes:
        limits.GLB_SIZE.enforce_bytes(self.length, "The model")
        self.gltf.buffers = [gltf.Buffer(byteLength=self.length)]
        return glb_bytes(self.gltf, self.blob)

    def view(self, data: bytes, target: int | None = None) -> int:
        view = gltf.BufferView(buffer=0, byteOffset=self.length, byteLength=len(data), target=target)
        padding = bytes(-len(data) % 4)
        self.blob += (data, padding)
        self.length += len(data) + len(padding)
        return _append(self.gltf.bufferViews, view)

    def accessor(self, values: Array, target: int | None = None, bounded: bool = False) -> int:
        """Equal arrays share one accessor, which keeps the file small."""
        rows = values.reshape(len(values), -1)
        data = rows.tobytes()
        key = (data, rows.dtype, rows.shape, target, bounded)
        if key not in self.shared_accessors:
            accessor = gltf.Accessor(
                bufferView=self.view(data, target),
                componentType=_COMPONENT_TYPES[rows.dtype.type],
                count=len(rows),
                type=_SHAPES[rows.shape[1]],
            )
            if bounded:
                accessor.min, accessor.max = (corner.tolist() for corner in bounds_of(rows))
            self.shared_accessors[key] = _append(self.gltf.accessors, accessor)
        return self.shared_accessors[key]

    def add_rig(self, rig: Rig, mesh: Mesh) -> None:
        skeleton, nodes = rig.skeleton, self.gltf.nodes
        rests = _rests(rig)
        root = len(nodes)
        joints = {name: root + 1 + i for i, name in enumerate(skeleton.names)}
        nodes += _placed_nodes([rig.name, *rests], np.array([Y_UP @ rig.placement @ Y_UP.T, *rests.values()]))
        for bone in skeleton:
            nodes[joints[bone.parent] if bone.parent else root].children.append(joints[bone.name])
        binds = invert(Y_UP @ np.array([bone.rest for bone in skeleton])).transpose(0, 2, 1)
        skin = gltf.Skin(name=rig.name, joints=list(joints.values()), inverseBindMatrices=self.accessor(_floats(binds)))
        skin_index = _append(self.gltf.skins, skin)
        if mesh:
            node = gltf.Node(name=MESH_NAME, mesh=self.add_mesh(mesh), skin=skin_index)
            nodes[root].children.append(_append(nodes, node))
        self.gltf.scenes[0].nodes.append(root)
        self.add_clips(rig, joints)

    def add_clips(self, rig: Rig, joints: dict[str, int]) -> None:
        for clip, channels in zip(rig.clips, _channels(rig), strict=True):
            times = self.accessor(_floats(clip.times), bounded=True)
            animation = gltf.Animation(name=f"{rig.name}|{clip.name}")
            for bone, path, values in channels:
                sampler = gltf.AnimationSampler(input=times, output=self.accessor(values))
                target = gltf.AnimationChannelTarget(node=joints[bone], path=path)
                channel = gltf.AnimationChannel(sampler=_append(animation.samplers, sampler), target=target)
                animation.channels.append(channel)
            self.gltf.animations.append(animation)

    def add_mesh(self, mesh: Mesh) -> int:
        primitives = [
            self.primitive(mesh, mesh.material_indices == index, material)
            for index, material in enumerate(mesh.materials)
            if (mesh.material_indices == index).any()
        ]
        return _append(self.gltf.meshes, gltf.Mesh(name=MESH_NAME, primitives=primitives))

    def primitive(self, mesh: Mesh, chosen: Array, material: Material) -> gltf.Primitive:
        vertices = mesh.triangles.compress(chosen, 0).ravel()
        normals = _floats(mesh.normals.compress(chosen, 0).reshape(-1, 3), 4)
        uvs = mesh.uvs.compress(chosen, 0).reshape(-1, 2).astype(float, copy=False)
        uvs[:, 1] = 1 - uvs[:, 1]
        uvs = _floats(uvs)
        kept, indices = _distinct_corners(vertices, [*normals.T, *uvs.T])
        vertices, normals = vertices[kept], unit(normals.take(kept, 0))
        normals[largest(np.abs(normals)) == 0] = (0, 0, 1)  # a face with no area has no normal, and glTF wants one
        weights = _four_wide(_floats(mesh.weights.take(vertices, 0)))
        weights[:, 0] = 1 - sum(weights.T[1:])
        attributes = {
            "POSITION": _floats(_y_up(mesh.positions.take(vertices, 0))),
            "NORMAL": _floats(_y_up(normals)),
            "TEXCOORD_0": uvs.take(kept, 0),
            "JOINTS_0": _four_wide(mesh.joints.take(vertices, 0).astype(np.uint8)),
            "WEIGHTS_0": weights,
        }
        accessors = {
            name: self.accessor(values, gltf.ARRAY_BUFFER, bounded=name == "POSITION")
            for name, values in attributes.items()
        }
        indices = indices.astype(np.uint16 if len(kept) < 0xFFFF else np.uint32)
        return gltf.Primitive(
            attributes=gltf.Attributes(**accessors),
            indices=self.accessor(indices, gltf.ELEMENT_ARRAY_BUFFER),
            material=self.add_material(material),
        )

    def add_material(self, material: Material) -> int:
        texture = material.texture or _WHITE
        data = png.file_of(texture)
        if data not in self.pictures:
            self.gltf.samplers = [gltf.Sampler(magFilter=gltf.NEAREST, minFilter=gltf.NEAREST)]
            image = gltf.Image(name=material.name, mimeType=gltf.IMAGEPNG, bufferView=self.view(data))
            self.gltf.textures.append(gltf.Texture(sampler=0, source=_append(self.gltf.images, image)))
            self.pictures.append(data)
        use = gltf.TextureInfo(index=self.pictures.index(data))
        entry = gltf.Material(
            name=material.name,
            doubleSided=True,
            pbrMetallicRoughness=gltf.PbrMetallicRoughness(baseColorTexture=use, metallicFactor=0),
            alphaMode=None if png.least_alpha(texture) == 255 else gltf.MASK,
        )
        return _append(self.gltf.materials, entry)


def _four_wide(influences: Array) -> Array:
    padded = np.zeros((len(influences), MOST_INFLUENCES), influences.dtype)
    padded[:, : influences.shape[1]] = influences
    return padded


def _append(entries: list[_T], entry: _T) -> int:
    entries.append(entry)
    return len(entries) - 1


def _distinct_corners(vertices: Array, attributes: Sequence[Array]) -> tuple[Array, Array]:
    """One corner for each distinct vertex and attributes, and every corner's place among those.

    Sorting one integer is ten times faster than sorting rows: the vertex's number, then a 40-bit hash of the rest.
    """
    digest = np.zeros(len(vertices), np.uint64)
    for column in attributes:
        digest ^= digest >> np.uint64(29)
        digest ^= column.view(np.uint32)
        digest *= np.uint64(0x9E3779B97F4A7C15)
    keys = vertices.astype(np.uint64) << np.uint64(40) | digest >> np.uint64(24)
    _, kept, indices = np.unique(keys, return_index=True, return_inverse=True)
    return kept, indices
