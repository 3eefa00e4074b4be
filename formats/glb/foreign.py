"""A glTF file as other programs save it: binary or text, with files beside it, and with extensions."""

from collections.abc import Callable
from dataclasses import replace
from typing import ClassVar
from urllib.parse import unquote

from ..cursor import Cursor, Source
from ..unread import Harmless
from .document import SOURCE, Document, embedded

INSTANCING, TEXTURE_TRANSFORM = "EXT_mesh_gpu_instancing", "KHR_texture_transform"
_LIGHTING = ("KHR_materials_", "KHR_lights_", "EXT_lights_", "KHR_xmp")
"""The prefixes of the extensions that change nothing that the game could show."""
HARMLESS = Harmless(
    "name extras asset extensionsUsed min max target mimeType skeleton camera cameras scenes samplers TANGENT "
    "TEXCOORD_* COLOR_* targets weights magFilter minFilter sampler wrap? doubleSided alphaMode metallic* roughness* "
    "normalTexture occlusionTexture emissiveTexture specular* glossiness* "
    + " ".join(f"{prefix}*" for prefix in _LIGHTING),
    usual={"alphaCutoff": (0.5, 0.05, 0.1), "texCoord": (0,), "byteOffset": (0,)},
    has_spare_entries=True,
)


class ForeignDocument(Document):
    understood: ClassVar[tuple[str, ...]] = (*_LIGHTING, INSTANCING, TEXTURE_TRANSFORM, "KHR_mesh_quantization")

    def __init__(
        self, data: bytes, read_buffer: Callable[[str], bytes], read_picture: Callable[[str], bytes], is_text: bool
    ) -> None:
        """Each of the two functions gives a file by its path from this one's folder."""
        self._read_buffer, self._read_picture, self._is_text = read_buffer, read_picture, is_text
        super().__init__(data)

    def new_source(self) -> Source:
        return replace(SOURCE, reads={})

    def unpacked(self, data: bytes) -> tuple[bytes, memoryview, int]:
        return (data, memoryview(b""), 0) if self._is_text else super().unpacked(data)

    def base_colour(self, material: Cursor) -> tuple[Cursor, Cursor]:
        older = material["extensions"]["KHR_materials_pbrSpecularGlossiness"]
        return (older["diffuseTexture"], older["diffuseFactor"]) if older else super().base_colour(material)

    def file(self, entry: Cursor, is_picture: bool = False) -> bytes:
        uri = entry["uri"].text()
        if uri.startswith("data:"):
            return embedded(entry)
        path = unquote(uri).replace("\\", "/").replace("\0", "")
        if path.startswith("/") or ":" in path:
            raise entry.error(
                f"is at {uri[:120]}, and only files that lie with the model are opened. Export it again with its "
                "files embedded"
            )
        return (self._read_picture if is_picture else self._read_buffer)(path)
