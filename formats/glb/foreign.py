"""A glTF file as other programs save it: binary or text, with files beside it, and with extensions."""

from collections.abc import Callable
from typing import ClassVar
from urllib.parse import unquote

from ..cursor import Cursor
from .document import Document, embedded

INSTANCING, TEXTURE_TRANSFORM = "EXT_mesh_gpu_instancing", "KHR_texture_transform"
_LIGHTING = ("KHR_materials_", "KHR_lights_", "EXT_lights_", "KHR_xmp")
"""How the names begin of the extensions that change nothing that the game could show."""


class ForeignDocument(Document):
    understood: ClassVar[tuple[str, ...]] = (*_LIGHTING, INSTANCING, TEXTURE_TRANSFORM, "KHR_mesh_quantization")

    def __init__(self, data: bytes, read_neighbour: Callable[[str], bytes], is_text: bool = False) -> None:
        """`read_neighbour` gives a file by its path from this one's folder."""
        self._read_neighbour, self._is_text = read_neighbour, is_text
        super().__init__(data)

    def unpacked(self, data: bytes) -> tuple[bytes, memoryview, int]:
        return (data, memoryview(b""), 0) if self._is_text else super().unpacked(data)

    def file(self, entry: Cursor) -> bytes:
        uri = entry["uri"].text()
        if uri.startswith("data:"):
            return embedded(entry)
        path = unquote(uri).replace("\\", "/")
        if path.startswith("/") or ":" in path:
            raise entry.error(
                f"is at {uri[:120]}, and only files that lie with the model are opened. Export it again with its "
                "files embedded"
            )
        return self._read_neighbour(path)
