"""Finds the parts that are out of date."""

from collections.abc import Iterator
from contextlib import suppress

from bpy.types import Object

from ....model import fixes
from ....model.errors import TiedUpError
from ....model.problems import Objects, Problem, Remark, Severity
from ....model.rule_ids import RuleId
from ...data.assets import SceneAsset
from ...data.records import first_change, record_of
from ...data.saved import object_settings
from .state import Outcome, as_transformed, is_edited, parts_of, shape_of
from .surroundings import Surroundings

_GONE = "what it was fixed to is gone"
_CHANGES = {"settings": "its settings have changed", "pose": "Idle has changed"}


def change_since(around: Surroundings, obj: Object) -> str:
    """What has changed since a part was built, as the end of a sentence. Empty if nothing has that matters to it."""
    if not around.has_hosts(obj):
        return _GONE
    if as_transformed(obj):
        return "it has been moved, turned or scaled"
    if not (name := first_change(record_of(obj).inputs, around.inputs(obj))):
        return ""
    with suppress(TiedUpError):
        if name != "settings" and shape_of(around.build(obj)).matches(Outcome.of(obj).shape):
            return ""
    return _CHANGES.get(name, "what it lies on or is fixed to has changed")


def stale_parts(asset: SceneAsset) -> Iterator[Remark]:
    around = Surroundings(asset)
    for obj in parts_of(asset):
        if not (change := change_since(around, obj)):
            continue
        fix: fixes.Fix | None = None
        if change == _GONE:
            hint = "Delete it, or press Keep as Mesh."
        elif is_edited(obj) and not as_transformed(obj):
            hint, fix = "You have edited it. Press Rebuild to lose that, or Keep as Mesh.", fixes.RebuildPart(obj.name)
        else:
            hint, fix = object_settings(obj).part.problem or "Press Update Parts.", fixes.UpdateParts()
        message = f"{obj.name} is out of date: {change} since it was built."
        severity = Severity.NOTE if change == _CHANGES["pose"] else None
        yield Remark(RuleId.FIT_STALE, Problem(message, hint, Objects((obj.name,)), fix, severity=severity))
