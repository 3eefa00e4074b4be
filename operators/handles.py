"""The operator that a part's handles start."""

import numpy as np
from bpy.props import FloatProperty, FloatVectorProperty, IntProperty, StringProperty
from bpy.types import Context, Event
from bpy_extras.view3d_utils import location_3d_to_region_2d
from mathutils import Vector

from ..model.errors import TiedUpError
from ..model.kinds import MODELS
from ..model.transforms import Array
from ..parts.handles import value_of
from ..parts.settings import Setting
from ..parts.table import PART_KINDS
from ..scene.data import unrecorded
from ..scene.data.access import Status, present
from ..scene.data.assets import SceneAsset
from ..scene.data.part_settings import part_of
from ..scene.edit import sharing
from ..scene.edit.parts import dragging
from ..scene.read.parts.handles import chosen_part, why_fixed
from .base import AssetAction

_LEAST_TRAVEL = 4
"""Screen pixels for each pixel of a setting, so that a handle that points at the artist does not leap."""


def _label(setting: Setting, axis: int | None) -> str:
    return setting.label if axis is None else f"{setting.label} {'XYZ'[axis]}"


class TIEDUP_OT_drag_handle(AssetAction):
    """Change one length of the selected part, snapped as its handle in the viewport snaps it"""

    bl_idname = "tiedup.drag_handle"
    bl_label = "Drag Handle"
    bl_options = {"UNDO", "BLOCKING", "INTERNAL"}
    kinds = MODELS

    setting: StringProperty(name="Setting", description="Such as width. Empty: the first", options={"SKIP_SAVE"})
    axis: IntProperty(name="Axis", description="Of a centre or a size", min=0, max=2, options={"SKIP_SAVE"})
    distance: FloatProperty(name="Distance", description="What to add to it, in pixels", options={"SKIP_SAVE"})
    place: FloatVectorProperty(name="Place", description="Where the handle is", options={"SKIP_SAVE", "HIDDEN"})
    move: FloatVectorProperty(
        name="Move", description="How far the handle goes as the setting grows by 1", options={"SKIP_SAVE", "HIDDEN"}
    )

    @classmethod
    def description(cls, context: Context, properties: "TIEDUP_OT_drag_handle") -> str:  # type: ignore[override]
        for kind in PART_KINDS.values():
            if properties.setting in kind.declared():
                default, setting = kind.declared()[properties.setting]
                return f"{_label(setting, properties.axis if isinstance(default, tuple) else None)}. {setting.help}"
        return cls.__doc__ or ""

    @classmethod
    def why_disabled(cls, context: Context, asset: SceneAsset) -> str:
        obj = chosen_part() if context.mode == "OBJECT" else None
        return super().why_disabled(context, asset) or (why_fixed(asset, obj) if obj else "Select a ready-made part")

    def run(self, context: Context, asset: SceneAsset) -> str:
        handle = dragging.handle_named(obj := present(chosen_part()), self.setting, self.axis)
        if self.distance:
            obj = sharing.own_object(asset, obj)
            dragging.drag_to(obj, *handle, value_of(part_of(obj), *handle) + self.distance)
        return ""

    def invoke(self, context: Context, event: Event) -> Status:
        region, view = context.region, context.region_data
        if not (region and view and any(self.move)):
            return self.execute(context)
        start, end = (
            location_3d_to_region_2d(region, view, Vector(self.place) + Vector(self.move) * share) for share in (0, 1)
        )
        if start is None or end is None:
            return {"CANCELLED"}
        travel = np.array(end - start) if (end - start).length > 0.01 else np.array([0.0, 1])
        self._per_screen_pixel: Array = travel / np.linalg.norm(travel) / max(np.linalg.norm(travel), _LEAST_TRAVEL)
        self._part = sharing.own_object(self.asset(context), present(chosen_part()))
        self._pressed_at = np.array([event.mouse_x, event.mouse_y])
        self._handle = dragging.handle_named(self._part, self.setting, self.axis)
        self._first = self._value()
        self._say(context)
        present(context.window_manager).modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Context, event: Event) -> Status:
        is_released = event.type == "LEFTMOUSE" and event.value == "RELEASE"
        if event.type in ("ESC", "RIGHTMOUSE") or (is_released and self._value() == self._first):
            self.cancel(context)
            return {"CANCELLED"}
        if is_released:
            present(context.area).header_text_set(None)
            return {"FINISHED"}
        if event.type == "MOUSEMOVE":
            distance = float((np.array([event.mouse_x, event.mouse_y]) - self._pressed_at) @ self._per_screen_pixel)
            try:
                if abs(distance) >= self._setting().step / 2 or self._value() != self._first:
                    dragging.drag_to(self._part, *self._handle, self._first + distance)
                self._say(context)
            except TiedUpError as error:
                self._say(context, str(error))
        return {"RUNNING_MODAL"}

    def cancel(self, context: Context) -> None:
        unrecorded.note_change()  # the part may have been rebuilt on the way
        if self._value() != self._first:
            dragging.set_value(self._part, *self._handle, self._first)
        if context.area:
            context.area.header_text_set(None)

    def _value(self) -> float:
        return value_of(part_of(self._part), *self._handle)

    def _setting(self) -> Setting:
        return part_of(self._part).declared()[self._handle[0]][1]

    def _say(self, context: Context, problem: str = "") -> None:
        label = _label(self._setting(), self._handle[1])
        present(context.area).header_text_set(f"{label}: {self._value():g}    {problem or 'Esc cancels'}")
