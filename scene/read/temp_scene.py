"""A temporary scene of copies. Evaluating it leaves the artist's scene untouched, and skips all other objects."""

from types import TracebackType
from typing import Self, TypeVar

import bpy
from bpy.types import ID, Action, BooleanModifier, Collection, Depsgraph, Object, Scene

from ..data import compat
from ..data.access import armature_of, present
from ..data.attachment import driver_sources, drivers_of, instanced_children, relink

T = TypeVar("T")


class TempScene:
    def __init__(self, like: Scene, *, at_rest: bool) -> None:
        self._like, self._at_rest = like, at_rest
        self._scene: Scene | None = None
        self._temporary: list[object] = []
        self._diverted: set[Object] = set()
        self._data: dict[ID, ID] = {}
        self.copies: dict[Object, Object] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: type[BaseException] | BaseException | TracebackType | None) -> None:
        if self._scene:
            bpy.data.scenes.remove(self._scene)
        if self._temporary:
            bpy.data.batch_remove(self._temporary)

    @property
    def scene(self) -> Scene:
        if self._scene is None:
            self._scene = bpy.data.scenes.new("TiedUp Temporary")
            for name in ("fps", "fps_base", "use_simplify", "simplify_subdivision"):
                setattr(self._scene.render, name, getattr(self._like.render, name))
        return self._scene

    @property
    def graph(self) -> Depsgraph:
        return present(self.scene.view_layers[0].depsgraph)

    @property
    def originals(self) -> list[Object]:
        return [original for original, copy in self.copies.items() if original != copy]

    def keep(self, block: T) -> T:
        """Remove this datablock with the temporary scene."""
        self._temporary.append(block)
        return block

    def add(self, obj: Object) -> Object:
        self.scene.collection.objects.link(self.keep(obj))
        return obj

    def copy_of(self, original: Object) -> Object:
        """A visible copy of an object, which refers to copies of the objects that it refers to."""
        if original in self.copies:
            return self.copies[original]
        original.update_from_editmode()
        copy = self.add(original.copy())
        self.copies[original] = self.copies[copy] = copy
        copy.hide_viewport = False
        data = copy.data
        is_driven = any(map(drivers_of, (data, getattr(data, "shape_keys", None))))
        if data and (copy.type == "ARMATURE" or is_driven or getattr(data, "is_editmode", False)):
            copy.data = self._data[data] = self.keep(data.copy())
            self._redirect_drivers(copy.data, getattr(copy.data, "shape_keys", None))
        if copy.type == "ARMATURE":
            armature_of(copy).pose_position = "REST" if self._at_rest else "POSE"
        elif copy.type == "META":  # metaballs merge by name, into the one without a number
            copy.name = f"TiedUp {original.name}"
        relink(copy, self.copy_of)
        self._redirect_drivers(copy)
        for child in instanced_children(original):
            self.copy_of(child)
        for modifier in copy.modifiers:
            if isinstance(modifier, BooleanModifier) and modifier.collection:
                modifier.collection = self._copy_collection(modifier.collection)
        return copy

    def _redirect_drivers(self, *blocks: ID | None) -> None:
        for source in (target for block in blocks for target in driver_sources(block)):
            if isinstance(source.id, Object):
                source.id = self.copy_of(source.id)
            elif source.id in self._data:
                source.id = self._data[source.id]

    def _copy_collection(self, original: Collection) -> Collection:
        copy = self.keep(bpy.data.collections.new(original.name))
        for obj in list(original.all_objects):
            copy.objects.link(self.copy_of(obj))
        return copy

    def play_alone(self, original: Object, action: Action | None, slot: int) -> None:
        """Have an object's copy play one action, and nothing else."""
        copy = self.copy_of(original)
        data = copy.animation_data_create()
        data.use_tweak_mode = data.use_nla = False
        data.action_influence, data.action_blend_type, data.action_extrapolation = 1, "REPLACE", "HOLD"
        compat.assign(copy, action, slot)
        self._diverted.add(original)
        copy.update_tag()

    def play_own(self, original: Object) -> None:
        """Have the copy play its object's action again."""
        if original in self._diverted:
            is_playing = original.animation_data and original.animation_data.action
            self.play_alone(original, *(next(compat.assignments(original)) if is_playing else (None, 0)))

    def evaluate(self, frame: int) -> Depsgraph:
        """The temporary scene's own graph is never the active one, so it writes nothing back to shared data."""
        self.scene.frame_set(frame)
        return self.graph
