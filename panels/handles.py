"""The selected part's handles in the viewport."""

from dataclasses import dataclass, field
from typing import Any

import bpy
import numpy as np
from bpy.app import timers
from bpy.types import Context, Gizmo, Object
from mathutils import Matrix, Vector

from ..model.transforms import PIXEL
from ..parts.handles import Grip, Handle, value_of
from ..scene.data import modes
from ..scene.data.access import present
from ..scene.data.assets import active_asset
from ..scene.data.part_settings import part_of
from ..scene.data.records import record_of
from ..scene.jobs.live import is_busy
from ..scene.read.parts.handles import chosen_part, grips_of, handles_for
from . import captions

_MOST = 12
_PLACE, _SIZE = (0.2, 0.85, 1), (1, 0.35, 0.9)
_AXES = ((1, 0.2, 0.32), (0.55, 0.86, 0), (0.16, 0.56, 1))


@dataclass
class _Found:
    """Finding handles makes a temporary scene, which nothing may do while Blender draws. So a timer does it."""

    state: tuple[object, ...] = ()
    handles: list[Handle] = field(default_factory=list)


_found = _Found()


def _state_of(obj: Object) -> tuple[object, ...]:
    """Changes whenever the part is rebuilt, moved or given other materials."""
    record, data = record_of(obj), present(obj.data)
    return obj.session_uid, data.session_uid, record.own, record.inputs, obj.matrix_basis.copy(), len(obj.modifiers)


def _find() -> float | None:
    if is_busy():
        return 0.1
    asset, obj = active_asset(bpy.context), chosen_part()
    if obj and bpy.context.mode == "OBJECT":
        _found.state, _found.handles = _state_of(obj), handles_for(asset, obj) if asset else []
        modes.redraw()
    return None


def stop() -> None:
    if timers.is_registered(_find):
        timers.unregister(_find)
    _found.state = ()


class TIEDUP_GGT_handles(bpy.types.GizmoGroup):
    bl_label = "TiedUp Handles"
    bl_space_type = "VIEW_3D"
    bl_region_type = "WINDOW"
    bl_options = {"3D", "PERSISTENT"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        if context.mode != "OBJECT":  # in which the artist may edit the mesh
            _found.state = ()
        return context.mode == "OBJECT" and chosen_part() is not None

    def setup(self, context: Context) -> None:
        self._arguments: list[Any] = []
        self._shown: list[tuple[Handle, Grip, float]] = []
        for _ in range(_MOST):
            gizmo = self.gizmos.new("GIZMO_GT_arrow_3d")
            gizmo.color_highlight, gizmo.alpha, gizmo.alpha_highlight = (1, 1, 1), 0.9, 1
            gizmo.line_width, gizmo.use_draw_modal, gizmo.hide = 2, True, True
            self._arguments.append(gizmo.target_set_operator("tiedup.drag_handle"))

    def draw_prepare(self, context: Context) -> None:
        asset, obj = active_asset(context), chosen_part()
        rig = asset and asset.rig
        if not (obj and rig):
            self._shown = []
        elif any(gizmo.is_modal for gizmo in self.gizmos):
            for gizmo, (handle, grip, first) in zip(self.gizmos, self._shown, strict=False):
                _place(gizmo, rig, grip, value_of(part_of(obj), handle.name, handle.axis) - first)
        elif _found.state == _state_of(obj):
            self._lay_out(context, obj, rig)
        else:
            self._shown = []
            if not timers.is_registered(_find):
                timers.register(_find)
        for number, gizmo in enumerate(self.gizmos):
            gizmo.hide = number >= len(self._shown)

    def _lay_out(self, context: Context, obj: Object, rig: Object) -> None:
        toward_viewer = np.array(present(context.region_data).view_rotation @ Vector((0, 0, 1)))
        pairs, part = zip(_found.handles, grips_of(_found.handles, rig, toward_viewer), strict=True), part_of(obj)
        self._shown = [(handle, grip, value_of(part, handle.name, handle.axis)) for handle, grip in pairs]
        gizmo: Any
        captions.of_handles.clear()
        for gizmo, arguments, (handle, grip, _) in zip(self.gizmos, self._arguments, self._shown, strict=False):
            is_place = handle.setting.low < 0
            gizmo.draw_style, gizmo.length = ("NORMAL", 0.7) if is_place else ("BOX", 0.35)
            gizmo.select_bias = 0 if is_place else 1  # a knob may lie on an arrow's stem
            gizmo.color = _AXES[handle.axis] if handle.axis is not None else _PLACE if is_place else _SIZE
            _place(gizmo, rig, grip, 0)
            if handle.axis is None:  # the colours of the axes speak for themselves
                tip = gizmo.matrix_world @ Vector((0, 0, gizmo.length))
                captions.of_handles.append((handle.setting.label, tip))
            arguments.setting, arguments.axis = handle.name, handle.axis or 0
            arguments.place = gizmo.matrix_basis.translation
            arguments.move = rig.matrix_world.to_3x3() @ Vector(grip.move.tolist()) * PIXEL


def _place(gizmo: Gizmo, rig: Object, grip: Grip, change: float) -> None:
    """`change` is how far its setting has been dragged."""
    place = rig.matrix_world @ Vector(((grip.place + change * grip.move) * PIXEL).tolist())
    turn = (rig.matrix_world.to_3x3() @ Vector(grip.pointing.tolist())).to_track_quat("Z", "Y")
    gizmo.matrix_basis = Matrix.LocRotScale(place, turn, None)
