"""The table of surfaces. A new one is a pattern and a row; its buttons and settings follow."""

from dataclasses import dataclass
from enum import Enum

from ..model.material import NO_TINT, from_hex, to_bytes
from ..model.options import Option
from ..model.transforms import Array
from . import patterns
from .ramps import Tone, greyed, ramp_of, recoloured


@dataclass(frozen=True, eq=False)
class Style(Option):
    pattern: patterns.Pattern
    ramp: str
    """A hex colour for each `Tone`, darkest first."""
    is_metal: bool = False


class Surface(Enum):
    """Saved files number these by their order, so a new one goes last."""

    LEATHER = Style(
        "Leather", "Brown hide with stitched edges", patterns.leather, "2E1A14 4A2A1B 633A22 74462A 855433 B58A58"
    )
    IRON = Style(
        "Iron", "Dark metal with bright edges", patterns.metal, "22252C 3A3F4A 4E5461 626977 868E9D C9CFD9", True
    )
    GOLD = Style(
        "Gold", "Yellow metal with bright edges", patterns.metal, "6B3A0E A5650F D1931A E9B62C F8D957 FFF6B5", True
    )
    ROPE = Style("Rope", "Twisted hemp", patterns.rope, "54391E 7A5A30 977542 B39158 CBAD72 E0C892")
    CLOTH = Style("Cloth", "Woven linen with a hem", patterns.cloth, "7F7768 A59C8A C0B8A5 D0C9B7 DBD5C5 EAE6D9")
    WOOD = Style("Wood", "Oak beams and planks", patterns.wood, "4C371E 6B4E2A 8C6A3A A07C46 B18D54 C29F64")
    KNIT = Style("Knit", "Ribbed wool with a zigzag", patterns.knit, "8F897C B4AEA0 C8C2B4 D9D3C5 E6E1D5 F7F4EC")
    QUILT = Style(
        "Quilt", "Padding that is sewn in diamonds", patterns.quilt, "5A1E1C 7C2A26 93342D A63D34 B84A3E C95C4C"
    )
    CANVAS = Style("Canvas", "Heavy, plain cloth", patterns.canvas, "A39B87 BFB8A4 CFC8B5 E0D9C6 E8E2D1 F2EEE1")
    FUR = Style("Fur", "Soft tufts", patterns.fur, "6E3612 94491A B45F22 CC742C DE8C3E EDAA5E")
    FEATHER = Style("Feather", "Rows of white feathers", patterns.feather, "8E96AB AAB2C4 C4CAD8 DDE1EA EDF0F5 FFFFFF")


@dataclass(frozen=True)
class Finish:
    """A surface as one material has it."""

    surface: Surface
    colour: str = ""
    """A hex colour that takes the place of the surface's main tone."""
    channel: str = ""
    """The name of a tint channel. The tones are then grey, and the colour is the channel's default."""

    @property
    def material_name(self) -> str:
        return self.channel or self.surface.name.lower()

    @property
    def tones(self) -> Array:
        """(tones, 3) bytes."""
        ramp = ramp_of(self.surface.value.ramp)
        return greyed(ramp, ramp[Tone.BASE])[0] if self.channel else self._colours

    @property
    def tint(self) -> str:
        """The tint under which the greys look like the colours."""
        return greyed(self._colours, self._colours[Tone.BASE])[1] if self.channel else NO_TINT

    @property
    def _colours(self) -> Array:
        ramp, own = ramp_of(self.surface.value.ramp), from_hex(self.colour)
        return ramp if own is None else recoloured(ramp, to_bytes(own))
