"""Blender's modes, selection and views, for the edits that cannot avoid them."""

import contextlib
from collections.abc import Callable, Iterable, Iterator

import bpy
from bpy.types import Area, ArmatureEditBones, Collection, LayerCollection, Object, Scene, Window

from .access import Mode, armature_of, present, view_layer, view_of, window_manager

LayerPath = tuple[LayerCollection, ...]

_CLOSEST = 2.5
"""Blocks. A selection of a few pixels means little without the body around it."""


def current_mode() -> Mode:
    active = view_layer().objects.active
    return active.mode if active else "OBJECT"


def set_mode(mode: Mode) -> None:
    active = view_layer().objects.active
    if active and active.mode != mode and not active.library:  # a linked object has only Object Mode
        _turn_off(active, "hide_viewport")
        with bpy.context.temp_override(active_object=active, object=active):
            bpy.ops.object.mode_set(mode=mode)


@contextlib.contextmanager
def object_mode() -> Iterator[None]:
    """Edit Mode's undo steps hold only the mesh or the bones, so an edit that does more must end outside it."""
    objects = view_layer().objects
    active = objects.active
    name, mode = (active.name, active.mode) if active else ("", "OBJECT")
    set_mode("OBJECT")
    try:
        yield
    finally:
        if objects.active and objects.active.name == name and mode != "EDIT":
            set_mode(mode)


def layer_paths(layer: LayerCollection | None, above: LayerPath = ()) -> Iterator[LayerPath]:
    """For each collection of a view layer, the layer collections that lead to it."""
    for child in present(layer).children:
        yield (*above, child)
        yield from layer_paths(child, (*above, child))


def layer_of(collection: Collection) -> LayerCollection | None:
    paths = layer_paths(view_layer().layer_collection)
    return next((path[-1] for path in paths if path[-1].collection == collection), None)


def reveal(obj: Object) -> None:
    homes = obj.users_collection
    for path in layer_paths(view_layer().layer_collection):
        if path[-1].collection in homes:
            for layer in path:
                _turn_off(layer.collection, "hide_viewport")
                _turn_off(layer, "hide_viewport", "exclude")
    _turn_off(obj, "hide_viewport", "hide_select")
    view_layer().update()
    if obj.hide_get():
        obj.hide_set(False)


def _turn_off(holder: object, *names: str) -> None:
    """Only those that are on, since setting any of them makes Blender evaluate the whole scene again."""
    for name in names:
        if getattr(holder, name):
            setattr(holder, name, False)


def select_only(objects: Iterable[Object]) -> None:
    """Show and select these, in Object Mode. The first becomes active."""
    set_mode("OBJECT")
    objects = list(objects)
    layer = view_layer()
    layer.update()
    for obj in list(layer.objects.selected):
        obj.select_set(False)
    for obj in objects:
        reveal(obj)
        obj.select_set(True)
    layer.objects.active = objects[0] if objects else None


@contextlib.contextmanager
def editing_bones(rig: Object) -> Iterator[ArmatureEditBones]:
    """A rig's edit bones. Afterwards the selection is as it was, in Object Mode."""
    layer = view_layer()
    layer.update()
    active, selected = layer.objects.active, list(layer.objects.selected)
    select_only([rig])
    set_mode("EDIT")
    try:
        yield armature_of(rig).edit_bones
    finally:
        set_mode("OBJECT")
        for obj in (rig, *selected):
            obj.select_set(obj in selected)
        layer.objects.active = active


@contextlib.contextmanager
def spare_scene() -> Iterator[Scene]:
    """An empty scene as the context's. Blender evaluates the whole of a scene at every change of mode or frame."""
    spare = bpy.data.scenes.new("TiedUp Temporary")
    try:
        with bpy.context.temp_override(scene=spare, view_layer=spare.view_layers[0]):
            yield spare
    finally:
        bpy.data.scenes.remove(spare)


def viewports() -> list[tuple[Window, Area]]:
    """Each 3D view's window and area. A script with no window has them too, though nothing is drawn."""
    windows = window_manager().windows
    return [(window, area) for window in windows for area in window.screen.areas if area.type == "VIEW_3D"]


def frame_selection() -> None:
    if bpy.app.background:
        return
    for window, area in viewports():
        region = next(region for region in area.regions if region.type == "WINDOW")
        with bpy.context.temp_override(window=window, area=area, region=region):
            bpy.ops.view3d.view_selected()
        view = present(view_of(area).region_3d)
        view.view_distance = max(view.view_distance, _CLOSEST)


def stop_playing() -> None:
    if bpy.context.screen and bpy.context.screen.is_animation_playing:
        bpy.ops.screen.animation_cancel(restore_frame=False)


def show_materials() -> None:
    """Switch to Material Preview, since Solid shading cannot multiply a texture by a tint."""
    for _, area in viewports():
        shading = present(view_of(area).shading)
        shading.type = "MATERIAL" if shading.type == "SOLID" else shading.type


@contextlib.contextmanager
def shown_progress() -> Iterator[Callable[[int, int], None]]:
    """The mouse pointer shows how far the work is. Call what this gives with how many are done, and of how many."""
    manager = window_manager()
    manager.progress_begin(0, 1)
    try:
        yield lambda done, total: manager.progress_update(done / max(total, 1))
    finally:
        manager.progress_end()


def redraw(only: str = "") -> None:
    """Every 3D view, or `only` the regions of one type."""
    for region in (region for _, area in viewports() for region in area.regions if only in ("", region.type)):
        region.tag_redraw()
