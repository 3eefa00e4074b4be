"""Lengths that a definition has in blocks, as properties in pixels. These save nothing of their own."""

from collections.abc import Iterable

from bpy import props

from ...model.game.fields import Field
from ...model.transforms import PIXEL


def pixels_of(field: Field) -> str | None:
    """The name of the property that shows a field in pixels; None if the field is no length."""
    return f"{field.attribute}_pixels" if field.is_length else None


def declare(fields: Iterable[Field]) -> dict[str, object]:
    return {name: _in_pixels(field) for field in fields if (name := pixels_of(field))}


def _in_pixels(field: Field) -> object:
    assert field.low is not None
    assert field.high is not None
    return props.FloatProperty(
        name=field.label,
        description=f"{field.help}. Here it is in pixels, 16 to a block",
        subtype="PIXEL",
        default=field.default / PIXEL,
        min=field.low / PIXEL,
        max=field.high / PIXEL,
        step=100,
        precision=1,
        options=set(),
        get=lambda self: getattr(self, field.attribute) / PIXEL,
        set=lambda self, pixels: setattr(self, field.attribute, pixels * PIXEL),
    )
