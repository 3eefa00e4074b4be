"""What every kind of part is: a dataclass of settings that can build itself."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from enum import Enum
from functools import cache
from typing import ClassVar, Self

from ..model.kinds import WORN, Kind
from ..model.material import to_hex
from ..model.transforms import IDENTITY, Array
from ..surfaces.table import Finish, Surface
from .anchors import Anchor, Host
from .settings import Form, Setting, Vector, setting
from .shapes import Solid
from .signs import Ground, Sign, Stance
from .support import Layer, Support


@dataclass(frozen=True, eq=False)
class Built:
    solids: Sequence[Solid]
    anchors: Sequence[Anchor] = ()
    is_posed: bool = False
    """Whether it was built on the posed figures, and so suits this Idle alone. Otherwise it was built at rest."""
    regions: Sequence[str] = ()
    """The regions that the item gains from this part."""


@dataclass(frozen=True, kw_only=True)
class Part:
    """A kind's docstring is the tooltip of its operator, `add_<name>`."""

    layer: ClassVar[Layer]
    icon: ClassVar[str]
    """The name of the Blender icon in the kind's menu."""
    argument: ClassVar[str] = "kind"
    """The name of the operator's argument that chooses the form."""
    arguments: ClassVar[tuple[str, ...]] = ()
    """The settings that its operator takes besides the form and the surface."""
    assets: ClassVar[tuple[Kind, ...]] = WORN
    """The kinds of asset that can have one."""
    holds_a_seat: ClassVar[bool] = False
    """Whether its host is a seat, and not a mesh."""

    form: Enum
    """Each kind declares its own enum of `Form`s."""
    surface: Surface = setting(Surface.LEATHER, Setting("Surface", "What it is made of"))
    use_colour: bool = setting(False, Setting("Own Colour", "Paint the surface in a colour of your choice"))
    colour: Vector = setting((0.5, 0.5, 0.5), Setting("Colour", "The main tone of its surface", unit="COLOUR"))

    @classmethod
    def name(cls) -> str:
        return cls.__name__.lower()

    @classmethod
    @cache
    def declared(cls) -> Mapping[str, tuple[object, Setting]]:
        """The default and the declaration of each setting."""
        return {entry.name: (entry.default, entry.metadata["setting"]) for entry in fields(cls)}

    @staticmethod
    def common() -> list[str]:
        """The settings that every kind has."""
        return [entry.name for entry in fields(Part)]

    @classmethod
    def forms(cls) -> type[Enum]:
        form = cls.declared()["form"][0]
        assert isinstance(form, Enum)
        return type(form)

    @classmethod
    def usual(cls, form: Enum, **chosen: object) -> Self:
        """A new part of this form, with the chosen settings in place of its usual ones."""
        row: Form = form.value
        return replace(cls(form=form, surface=row.surface), **{**row.usual, **chosen})  # type: ignore[arg-type]

    def finish(self, channel: str = "") -> Finish:
        return Finish(self.surface, to_hex(self.colour) if self.use_colour else "", channel)

    def build(self, support: Support, hosts: Sequence[Host]) -> Built:
        """Raises TiedUpError, with the reason, if it cannot be made."""
        raise NotImplementedError

    def has_sign(self) -> bool:
        """Whether the kind draws its own symbol in icons. If not, an icon shows its mesh."""
        return type(self).sign is not Part.sign

    def close_up(self, stance: Stance) -> Ground | None:
        """A picture of this part alone. An icon is drawn on it if all the item's other parts have a sign there."""
        return None

    def sign(self, ground: Ground, hosts: Sequence[Sign]) -> Sign | None:
        """How an icon shows it, or None if that ground has no place for it."""
        return None

    def most_hosts(self) -> int:
        """How many of the selected objects it can be fixed to. If that is not 0, it needs at least one."""
        return 0

    def follows_a_curve(self) -> bool:
        """Whether its host is a curve, and not a mesh."""
        return False

    def is_fitted(self) -> bool:
        """Whether its shape depends on what lies beneath it."""
        return True

    def passes_on(self) -> bool:
        """Whether it has no anchors. A part that is added to it is then fixed to its hosts instead."""
        return False

    def gives_way_to(self, chosen: "Part") -> bool:
        """Whether this part, when added to the chosen one, is fixed to that one's hosts instead."""
        return False

    def on_arrival(self, support: Support, hosts: Sequence[Host]) -> Self:
        """The default settings of a new part on this support and these hosts. For example, hardware on gold is gold."""
        beneath = hosts[0].surface if hosts else None
        return (
            replace(self, surface=beneath)
            if beneath and beneath.value.is_metal and self.surface is Surface.IRON
            else self
        )

    def placed(self, support: Support, hosts: Sequence[Host], others: Iterable["Part"]) -> Self:
        """A new part's settings, adjusted to where it arrives. `others` are the parts that have the same hosts."""
        return self

    def halves(self) -> list["Part"]:
        """The piece that stays when it is split, and then those that open. Empty if it cannot be split."""
        return []

    def origin(self) -> Array:
        """(4, 4): where its object stands, at rest."""
        return IDENTITY

    def transformed(self, change: Array) -> Self | None:
        """Its settings after the artist has moved, turned or scaled it from its origin. None if that is an edit."""
        return None

    def settings_in_use(self, ends: int) -> list[str]:
        """The kind's own settings that make a difference now. `ends` counts its hosts, and a pair as two."""
        return [name for name in self.declared() if name not in self.common()]
