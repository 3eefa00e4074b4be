"""Every difference between the Blender versions that the add-on supports.

From 4.4 an action holds one set of curves for each of its slots. A slot is named here by its handle, which survives
renaming and copying; 0 stands for the only one there is, or the likeliest.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any, cast

import bpy
import numpy as np
from bpy.types import (
    Action,
    AnimData,
    Brush,
    FCurve,
    Material,
    NlaStrip,
    Object,
    PaletteColor,
    UnifiedPaintSettings,
)

from ...model.material import to_linear, to_srgb
from ...model.transforms import Array
from .access import image_paint, pose_bones

if TYPE_CHECKING:  # Blender 4.2 has none of them
    from bpy.types import ActionChannelbag, ActionKeyframeStrip, ActionSlot

SLOTTED = bpy.app.version >= (4, 4, 0)
BLEND_RELATIVE: Any = {"PATH_SUPPORTS_BLEND_RELATIVE"} if bpy.app.version >= (4, 5, 0) else set()
"""The option without which a path property warns about `//`."""


def _slot(action: Action, handle: int, owner: Object) -> "ActionSlot | None":
    slots = [slot for slot in action.slots if slot.target_id_type in ("OBJECT", "UNSPECIFIED")]
    if len(slots) < 2:
        return slots[0] if slots else None

    def likelihood(slot: "ActionSlot") -> tuple[bool, ...]:
        return slot.handle == handle, slot.name_display == owner.name, _keys_bones(_bag(action, slot))

    return max(slots, key=likelihood)


def _bag(action: Action, slot: "ActionSlot | None") -> "ActionChannelbag | None":
    strips = action.layers[0].strips if action.layers else ()
    return cast("ActionKeyframeStrip", strips[0]).channelbag(slot) if strips and slot else None


def _keys_bones(bag: "ActionChannelbag | None") -> bool:
    return bag is not None and any(curve.data_path.startswith("pose.") for curve in bag.fcurves)


def curves(action: Action, handle: int, owner: Object) -> Any:
    """The collection of F-curves that an action has for an object; an empty tuple if there is none yet."""
    if not SLOTTED:
        return action.fcurves
    bag = _bag(action, _slot(action, handle, owner))
    return bag.fcurves if bag else ()


def all_curves(action: Action) -> list[FCurve]:
    """An action's curves in all of its slots."""
    if not SLOTTED:
        return list(action.fcurves)
    return [curve for slot in action.slots if (bag := _bag(action, slot)) for curve in bag.fcurves]


def is_silent(curve: FCurve) -> bool:
    """Whether Blender ignores a curve. From 4.4, muting its group no longer does that."""
    return curve.mute or curve.is_empty or bool(not SLOTTED and curve.group and curve.group.mute)


def new_curve(action: Action, handle: int, owner: Object, path: str, index: int, group: str) -> FCurve:
    if not SLOTTED:
        return action.fcurves.new(path, index=index, action_group=group)
    slot = _slot(action, handle, owner) or action.slots.new("OBJECT", owner.name)
    layer = action.layers[0] if action.layers else action.layers.new("Layer")
    strip = layer.strips[0] if layer.strips else layer.strips.new(type="KEYFRAME")
    bag = cast("ActionKeyframeStrip", strip).channelbag(slot, ensure=True)
    curve = bag.fcurves.new(path, index=index)
    curve.group = bag.groups.get(group) or bag.groups.new(group)
    return curve


def assign(owner: Object, action: Action | None, handle: int = 0) -> None:
    """Make an action the object's own. Without its slot it would not play."""
    data = owner.animation_data_create()
    data.action = action
    if SLOTTED and action:
        data.action_slot = _slot(action, handle, owner)


def assignments(owner: Object) -> Iterator[tuple[Action, int]]:
    """The actions that an object plays or holds in its NLA tracks, with their slots."""
    data = owner.animation_data
    users: list[AnimData | NlaStrip] = (
        [data, *(strip for track in data.nla_tracks for strip in track.strips)] if data else []
    )
    return ((user.action, user.action_slot_handle if SLOTTED else 0) for user in users if user.action)


def own_slot(action: Action, owner: Object) -> int:
    """The slot that bears an object's name, or the name of the slot that it last played; 0 if there is none."""
    if not SLOTTED:
        return 0
    names = ["OB" + owner.name]
    if owner.animation_data and len(action.slots) > 1:  # in an older file, every action's one slot has the same name
        names.append(owner.animation_data.last_slot_identifier)
    return next((slot.handle for name in names for slot in action.slots if slot.identifier == name), 0)


def companion_curves(action: Action) -> Iterator[FCurve]:
    """The curves that an action has for objects beside its rigs, such as IK targets."""
    if SLOTTED and len(action.slots) > 1:
        for slot in action.slots:
            if slot.target_id_type == "OBJECT" and (bag := _bag(action, slot)) and not _keys_bones(bag):
                yield from bag.fcurves


def slot_handle(action: Action, owner: Object) -> int:
    slot = _slot(action, 0, owner) if SLOTTED else None
    return slot.handle if slot else 0


def select_bone(rig: Object, name: str, selected: bool) -> None:
    """Select and show a bone, or deselect it. 5.0 moved both settings from the armature to the pose."""
    bone: Any = pose_bones(rig)[name]
    holder = bone if bpy.app.version >= (5, 0, 0) else bone.bone
    holder.select = selected
    if selected:
        holder.hide = False


def object_inputs(modifier: Any) -> Iterator[tuple[Object, Callable[[Object], None]]]:
    """The objects given to a Geometry Nodes modifier, each with the way to give another. 5.2 made them properties."""
    if modifier.node_group:
        for item in modifier.node_group.interface.items_tree:
            if getattr(item, "socket_type", "") == "NodeSocketObject" and item.in_out == "INPUT":
                if hasattr(modifier, "properties"):
                    holder = getattr(modifier.properties.inputs, item.identifier)
                    obj, give = holder.value, partial(setattr, holder, "value")
                else:
                    obj, give = modifier.get(item.identifier), partial(modifier.__setitem__, item.identifier)
                if obj:
                    yield obj, give


def uses_nodes(material: Material) -> bool:
    """Whether a material uses nodes. From 5.0 every material does, and reading `use_nodes` warns."""
    return material.node_tree is not None and (bpy.app.version >= (5, 0, 0) or material.use_nodes)


def give_nodes(material: Material) -> None:
    if not uses_nodes(material):
        material.use_nodes = True


def choose_brush(brush: Brush) -> None:
    """In Texture Paint, or Blender crashes. From 4.3 only a brush that is an asset can be chosen."""
    settings: Any = image_paint()
    if bpy.app.version < (4, 3, 0):
        settings.brush = brush
        return
    if not brush.asset_data:
        brush.asset_mark()
    bpy.ops.brush.asset_activate(asset_library_type="LOCAL", relative_asset_identifier=f"Brush/{brush.name}")


def make_hard(brush: Brush) -> None:
    setattr(brush, "curve_preset" if bpy.app.version < (5, 0, 0) else "curve_distance_falloff_preset", "CONSTANT")


def _unified_paint() -> UnifiedPaintSettings:
    """What the scene shares between brushes. 5.0 gave each mode its own."""
    owner: Any = bpy.context.tool_settings if bpy.app.version < (5, 0, 0) else image_paint()
    return owner.unified_paint_settings


def _unified_switches(brush: Brush) -> UnifiedPaintSettings:
    """Where it is set whether a brush takes the shared size and colour. In 5.3 that is each brush."""
    return cast(UnifiedPaintSettings, brush) if hasattr(brush, "use_unified_size") else _unified_paint()


def use_own_size_and_colour(brush: Brush) -> None:
    switches = _unified_switches(brush)
    switches.use_unified_size = switches.use_unified_color = False


def colour_holder(brush: Brush) -> Brush | UnifiedPaintSettings:
    """The brush, or the settings that brushes share: whichever has the `color` that it paints with."""
    return _unified_paint() if _unified_switches(brush).use_unified_color else brush


def srgb_of(holder: Brush | UnifiedPaintSettings | PaletteColor) -> Array:
    """The colour of a brush or a palette's entry. From 5.0 Blender keeps it linear."""
    return np.array(holder.color) if bpy.app.version < (5, 0, 0) else to_srgb(holder.color[:])


def set_srgb(holder: Brush | UnifiedPaintSettings | PaletteColor, colour: Array) -> None:
    holder.color = (colour if bpy.app.version < (5, 0, 0) else to_linear(colour)).tolist()
