"""What is chosen in the panel, such as a part or a finding. No file saves it."""

# Blender declares properties as calls in annotations.
# mypy: disable-error-code="valid-type, func-returns-value"

import bpy
from bpy.app import handlers
from bpy.props import CollectionProperty, EnumProperty, IntProperty, PointerProperty
from bpy.types import Context, PropertyGroup

from ..model.game import recipes
from ..scene.data.access import scene_of, view_layer, window_manager
from ..scene.data.assets import active_asset
from ..scene.jobs.session import SESSION
from ..validation.catalogue import RULES
from .finding_rows import chosen, rows_of


def _choice() -> tuple[int, int]:
    asset = active_asset(bpy.context)
    return chosen(asset, rows_of(asset)) if asset else (0, 0)


def _choose(index: int, place: int = 0) -> None:
    asset = active_asset(bpy.context)
    if asset and index < len(rows := rows_of(asset)):
        SESSION.chosen[asset.anchor.session_uid] = rows[index].key, place


def _active_place() -> int:
    """The list of parts is Blender's list of the scene's objects, filtered."""
    objects, active = scene_of(bpy.context).objects.values(), view_layer().objects.active
    return objects.index(active) if active in objects else -1


def _select(place: int) -> None:
    """Through an operator, for the undo step."""
    bpy.ops.tiedup.select_part("EXEC_DEFAULT", True, name=scene_of(bpy.context).objects[place].name)  # type: ignore[attr-defined]


class TIEDUP_PG_finding_slot(PropertyGroup):
    """Blender's lists show only its own collections, so each row is drawn in an empty slot of one."""


class TIEDUP_PG_panel(PropertyGroup):
    slots: CollectionProperty(type=TIEDUP_PG_finding_slot, name="Findings", description="What the rules have found")
    row: IntProperty(
        name="Finding",
        description="Click a finding to read it below",
        min=0,
        options=set(),
        get=lambda _: _choice()[0],
        set=lambda _, index: _choose(index),
    )
    number: IntProperty(
        name="Number",
        description="Step through the findings of this kind",
        min=1,
        options=set(),
        get=lambda _: _choice()[1] + 1,
        set=lambda _, number: _choose(_choice()[0], number - 1),
    )
    part: IntProperty(
        name="Part",
        description="Click a part to select it, and twice to rename it",
        options=set(),
        get=lambda _: _active_place(),
        set=lambda _, place: _select(place),
    )
    starters: EnumProperty(
        name="Starters",
        description="Which starters to show",
        items=[("ITEM", "Items", "Things to wear"), ("FURNITURE", "Furniture", "Things with seats")],
        options=set(),
    )
    cell: EnumProperty(
        name="Cell",
        description="The cell of the crafting grid to fill in",
        items=[(f"cell_{index}", f"Cell {index + 1}", "Fill in this cell below") for index in range(recipes.SIDE**2)],
        options=set(),
    )

    @classmethod
    def register(cls) -> None:
        bpy.types.WindowManager.tiedup = PointerProperty(type=cls)  # type: ignore[attr-defined]
        handlers.load_post.append(_add_slots)  # opening a file empties the window manager's properties
        _add_slots()

    @classmethod
    def unregister(cls) -> None:
        handlers.load_post.remove(_add_slots)
        del bpy.types.WindowManager.tiedup  # type: ignore[attr-defined]


def panel_state(context: Context) -> TIEDUP_PG_panel:
    return context.window_manager.tiedup  # type: ignore[union-attr]


@handlers.persistent
def _add_slots(*_: object) -> None:
    """Add a slot for every possible row: each rule at each severity, for the asset and the pack, and when muted."""
    slots = window_manager().tiedup.slots  # type: ignore[attr-defined]
    for _slot in range(len(slots), sum(2 * len(rule.severities) + 1 for rule in RULES.values())):
        slots.add()
