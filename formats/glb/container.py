"""A pygltflib document as the bytes of a GLB.

pygltflib's own serialiser copies every value three times, which was a quarter of an export's time. It also writes out
defaults that Blender's exporter leaves out, and the mod's reader was written against Blender's files.
"""

import json
import struct
from collections.abc import Sequence

import pygltflib as gltf

_FIELDS: dict[type, tuple[str, ...]] = {
    gltf.Accessor: ("bufferView", "componentType", "count", "type", "min", "max"),
    gltf.Animation: ("name", "channels", "samplers"),
    gltf.AnimationChannel: ("sampler", "target"),
    gltf.AnimationChannelTarget: ("node", "path"),
    gltf.AnimationSampler: ("input", "interpolation", "output"),
    gltf.BufferView: ("buffer", "byteOffset", "byteLength", "target"),
    gltf.Image: ("name", "mimeType", "bufferView"),
    gltf.Material: ("name", "doubleSided", "pbrMetallicRoughness", "alphaMode"),
    gltf.Mesh: ("name", "primitives"),
    gltf.Node: ("name", "translation", "rotation", "scale", "children", "mesh", "skin"),
    gltf.PbrMetallicRoughness: ("baseColorTexture", "metallicFactor"),
    gltf.Primitive: ("attributes", "indices", "material"),
    gltf.Sampler: ("magFilter", "minFilter"),
    gltf.Skin: ("name", "joints", "inverseBindMatrices"),
    gltf.TextureInfo: ("index",),
}
"""The only fields of these classes that are written, in order. Of any other class, every field is."""
_UNSET: tuple[object, ...] = (None, [], {})


def glb_bytes(document: gltf.GLTF2, binary: Sequence[bytes]) -> bytes:
    """`binary` is the document's one buffer, in pieces. Its length must be a multiple of four."""
    text = json.dumps(document, default=_set_fields, separators=(",", ":"), allow_nan=False).encode()
    text += b" " * (-len(text) % 4)
    chunks = (
        struct.pack("<I4s", len(text), b"JSON"),
        text,
        struct.pack("<I4s", sum(map(len, binary)), b"BIN"),
        *binary,
    )
    return b"".join((struct.pack("<4sII", b"glTF", 2, 12 + sum(map(len, chunks))), *chunks))


def _set_fields(entry: object) -> dict[str, object]:
    values = vars(entry)
    names = _FIELDS.get(type(entry), values)
    return {name: value for name in names if (value := values[name]) or value not in _UNSET}
