"""The table of surfaces. A new one is a pattern and a row; its buttons and settings follow."""

from dataclasses import dataclass
from enum import Enum

from ..model.material import NO_TINT
from ..model.options import Option
from ..model.transforms import Array
from . import patterns
from .ramps import Tone, grey_ramp, greyed, ramp_around


@dataclass(frozen=True, eq=False)
class Style(Option):
    pattern: patterns.Pattern
    colour: str
    """Its main tone, in hex."""
    step: int
    """How much lighter each tone is than the last, out of 255."""
    turn: int = 2
    """Degrees by which each tone's hue is nearer to yellow than the last's."""
    is_metal: bool = False


class Surface(Enum):
    """Saved files number these by their order, so a new one goes last."""

    LEATHER = Style("Leather", "Brown hide, stitched on straps", patterns.leather, "#965C36", 17)
    IRON = Style("Iron", "Grey metal with bright edges", patterns.metal, "#BCC1C8", 21, 1, True)
    GOLD = Style("Gold", "Yellow metal with bright edges", patterns.metal, "#F5BC30", 21, 3, True)
    ROPE = Style("Rope", "Twisted hemp", patterns.rope, "#C4A064", 21)
    CLOTH = Style("Cloth", "Woven linen with soft folds", patterns.cloth, "#E4DCC8", 17)
    WOOD = Style("Wood", "Oak beams and planks", patterns.wood, "#B08A52", 18)
    KNIT = Style("Knit", "Ribbed wool with a zigzag", patterns.knit, "#E0DACB", 18)
    QUILT = Style("Quilt", "Padding that is sewn in diamonds", patterns.quilt, "#B43E36", 15, 3)
    CANVAS = Style("Canvas", "Heavy, plain cloth", patterns.canvas, "#E6DDC6", 12)
    FUR = Style("Fur", "Soft tufts", patterns.fur, "#DA7E30", 18, 3)
    FEATHER = Style("Feather", "Rows of white feathers", patterns.feather, "#E4E8F0", 16, 1)
    PADDED = Style("Padded", "Padding that is sewn in level rolls", patterns.padded, "#5F86BC", 14)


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
        """(tones, 3) bytes, darkest first."""
        return grey_ramp(self._colours[Tone.BASE]) if self.channel else self._colours

    @property
    def tint(self) -> str:
        """The tint under which the greys look like the colours."""
        return greyed(self._colours, self._colours[Tone.BASE])[1] if self.channel else NO_TINT

    @property
    def _colours(self) -> Array:
        style = self.surface.value
        red, green, blue = bytes.fromhex((self.colour or style.colour).removeprefix("#"))
        return ramp_around((red, green, blue), style.step, style.turn)
