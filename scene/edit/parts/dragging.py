"""Changes one number of a part's settings, as its handle does."""

from bpy.types import Object

from ....model.errors import TiedUpError
from ....parts.handles import draggable, snapped, value_of, with_value
from ...data.part_settings import part_of
from ...data.saved import object_settings
from ...read.parts.state import Outcome


def handle_named(obj: Object, name: str, axis: int) -> tuple[str, int | None]:
    """The handle of a setting, or with no name the first handle.

    The axis matters only for a setting of three numbers."""
    found = draggable(part_of(obj), Outcome.of(obj).ends)
    for own, own_axis in found:
        if name in ("", own) and own_axis in (None, axis):
            return own, own_axis
    raise TiedUpError(f"{obj.name} has no handle {name!r}. It has {', '.join(dict(found)) or 'none'}.")


def drag_to(obj: Object, name: str, axis: int | None, value: float) -> None:
    """Snap the value and rebuild the part. If it cannot be built so, it keeps its settings and the reason is raised."""
    part = part_of(obj)
    if (value := snapped(part.declared()[name][1], value)) != (old := value_of(part, name, axis)):
        set_value(obj, name, axis, value)
        if problem := object_settings(obj).part.problem:
            set_value(obj, name, axis, old)
            raise TiedUpError(problem)


def set_value(obj: Object, name: str, axis: int | None, value: float) -> None:
    setattr(object_settings(obj).part, name, getattr(with_value(part_of(obj), name, axis, value), name))
