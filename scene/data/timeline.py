"""A scene's frame and loop, which playing a clip changes, noted so that it can be put back."""

from dataclasses import dataclass

from bpy.types import Scene


@dataclass(frozen=True)
class Timeline:
    frame: int
    loops: bool
    first: int
    last: int

    @classmethod
    def of(cls, scene: Scene) -> "Timeline":
        loop = scene.use_preview_range, scene.frame_preview_start, scene.frame_preview_end
        return cls(scene.frame_current, *loop)

    def restore(self, scene: Scene) -> None:
        scene.use_preview_range = True  # while it is off, setting one end resets the other
        scene.frame_preview_start, scene.frame_preview_end = self.first, self.last
        scene.use_preview_range = self.loops
        scene.frame_set(self.frame)
