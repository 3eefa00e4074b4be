"""A GLB's materials: a name, and the picture or the colour of the base."""

from dataclasses import dataclass, field

import png

from ...model import limits
from ...model.errors import FormatError, LimitError, TiedUpError
from ...model.material import Material, Texture, to_bytes, to_srgb
from ...model.names import without_suffix
from ...model.problems import Problem, Remark, Severity
from ...model.rule_ids import RuleId
from ..cursor import Cursor
from ..metadata import JPEG_SIGNATURE
from ..pictures import texels_in
from ..png import size_of
from .document import SOURCE, Document

_NO_MATERIAL = Cursor({}, SOURCE)


@dataclass(frozen=True, eq=False)
class JpegMaterial(Material):
    """A material whose picture is a JPEG. It has no texture until Blender has decoded the file."""

    jpeg: bytes = b""


@dataclass
class Materials:
    """Reads each material and picture once, when a primitive first uses it."""

    document: Document
    remarks: list[Remark] = field(default_factory=list)
    _materials: dict[Cursor, Material] = field(default_factory=dict)
    _textures: dict[Cursor, Texture | bytes | None] = field(default_factory=dict)

    def of(self, primitive: Cursor) -> tuple[Material, str]:
        """A primitive's material, and the attribute that holds the UVs for it."""
        entry = primitive["material"].follow(self.document.materials) if "material" in primitive else _NO_MATERIAL
        use, factor = self.document.base_colour(entry)
        if entry not in self._materials:
            self._materials[entry] = self._material(entry["name"].text() or "Material", use, factor)
        return self._materials[entry], f"TEXCOORD_{use['texCoord'].integer(0)}"

    def _material(self, source: str, use: Cursor, factor: Cursor) -> Material:
        name = without_suffix(source)
        if not use:
            *colour, alpha = factor.vector((1, 1, 1, 1))
            return Material(name, Texture.plain(to_bytes([*to_srgb(colour), alpha])), needs_uv=False, source=source)
        texture = use["index"].follow(self.document.textures)
        image = texture["source"].follow(self.document.images) if "source" in texture else texture
        if image not in self._textures:
            self._textures[image] = self._texture(image, name)
        found = self._textures[image]
        file = found.png if isinstance(found, Texture) else found
        limits.IMPORT_TEXELS.spend(texels_in(file or b""), "The GLB")  # for each material, which gets its own copy
        if isinstance(found, bytes):
            return JpegMaterial(name, source=source, jpeg=found)
        return Material(name, found, source=source)

    def _texture(self, image: Cursor, material: str) -> Texture | bytes | None:
        """For a JPEG, the bytes of its file. None if the picture cannot be read."""
        view = self.document.view(image["bufferView"].follow(self.document.views)) if "bufferView" in image else b""
        severity = jpeg = None
        try:
            data = self.document.file(image, is_picture=True) if "uri" in image else bytes(view)
            if not data:
                raise FormatError("The file holds no image for it.")
            if not data.startswith(JPEG_SIGNATURE):
                return png_texture(data)
            cause = "It is a JPEG, and only PNG is known to work in the game."
            severity, jpeg = Severity.WARNING, data
        except LimitError:
            raise
        except TiedUpError as error:
            cause = str(error)
        message = f"The texture of {material} cannot be read. {cause}"
        problem = Problem(message, "Save the image as a PNG, and export again with it embedded.", severity=severity)
        self.remarks.append(Remark(RuleId.MATERIAL_IMAGE_MISSING, problem))
        return jpeg


def png_texture(data: bytes) -> Texture:
    """A PNG file as it is. Its size and checksums are checked, which is far quicker than decoding it."""
    size_of(data)
    try:
        for _ in png.Reader(bytes=data).chunks():
            pass
    except png.Error as error:
        raise FormatError("The PNG file is damaged or cut short.") from error
    return Texture(png=data)
