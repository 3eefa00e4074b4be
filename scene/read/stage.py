"""A temporary scene of copies. Evaluating there leaves the artist's scene as it is, and costs nothing for the rest."""

from types import TracebackType
from typing import Any, Self, TypeVar

import bpy
from bpy.types import Depsgraph, Object, Scene

from ..binding import relink

T = TypeVar("T")


class Stage:
    def __init__(self, like: Scene, *, at_rest: bool) -> None:
        self._like, self._at_rest = like, at_rest
        self._scene: Scene | None = None
        self._temporary: list[Any] = []
        self.doubles: dict[Object, Object] = {}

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
            self._scene = bpy.data.scenes.new("TiedUp Stage")
            for name in ("fps", "fps_base", "use_simplify", "simplify_subdivision"):
                setattr(self._scene.render, name, getattr(self._like.render, name))
        return self._scene

    def keep(self, block: T) -> T:
        """Remove this datablock with the stage."""
        self._temporary.append(block)
        return block

    def add(self, obj: Object) -> Object:
        self.scene.collection.objects.link(self.keep(obj))
        return obj

    def double(self, original: Object) -> Object:
        """A visible copy of an object, which refers to copies of the objects that it refers to."""
        if original in self.doubles:
            return self.doubles[original]
        original.update_from_editmode()
        copy: Any = self.add(original.copy())
        self.doubles[original] = self.doubles[copy] = copy
        copy.hide_viewport = False
        if copy.type == "ARMATURE" or (copy.data and original.mode == "EDIT"):
            copy.data = self.keep(copy.data.copy())
        if copy.type == "ARMATURE":
            copy.data.pose_position = "REST" if self._at_rest else "POSE"
        relink(copy, self.double)
        return copy

    def evaluate(self, frame: int) -> Depsgraph:
        """The stage's own graph is never the active one, so it writes nothing back to shared data."""
        self.scene.frame_set(frame)
        return self.scene.view_layers[0].depsgraph
