"""An armature with its sampled clips."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from .game.clip_names import IDLE, ClipName
from .game.standards import SEAT_PREFIX, Standard, standard_of
from .skeleton import Skeleton, parents_first
from .transforms import IDENTITY, Array, blend, near

FPS = 20
"""Minecraft's ticks a second, at which starters are keyed."""


@dataclass(frozen=True, eq=False)
class Clip:
    name: str
    """Without the armature's prefix, and otherwise as the source spells it."""
    times: Array = field(default_factory=lambda: np.zeros(1))
    """(frames,) in seconds, rising from 0."""
    tracks: Mapping[str, Array] = field(default_factory=dict)
    """For each driven bone and no other, (frames, 4, 4): its change from rest, in its own space."""
    fps: float = FPS
    source: str = ""
    """The action or the GLB's animation that it came from."""
    prefixed: bool = True
    """False if the source's name lacks the `Armature|` that the game looks for."""
    first_frame: int = 0
    """The frame of the source at which it starts."""

    def frame_at(self, time: float) -> int:
        """The frame of the source that a moment of the clip falls on."""
        return self.first_frame + round(time * self.fps)

    @cached_property
    def parsed(self) -> ClipName:
        return ClipName.parse(self.name)

    @property
    def duration(self) -> float:
        return float(self.times[-1])

    @cached_property
    def moved(self) -> tuple[str, ...]:
        """The driven bones that leave their rest."""
        return tuple(bone for bone, track in self.tracks.items() if not near(track, IDENTITY))

    def at(self, time: float) -> dict[str, Array]:
        """Each driven bone's change (4, 4) at one moment."""
        if not self.tracks:
            return {}
        after = int(np.searchsorted(self.times, time, "right"))
        span = slice(max(after - 1, 0), after + 1)
        changes = blend(self.times[span], np.array([track[span] for track in self.tracks.values()]), time)
        return dict(zip(self.tracks, changes, strict=True))


@dataclass(frozen=True, eq=False)
class Rig:
    name: str = ""
    """As the source has it, less Blender's `.001`."""
    skeleton: Skeleton = field(default_factory=Skeleton)
    clips: tuple[Clip, ...] = ()
    placement: Array = field(default_factory=lambda: IDENTITY)
    """(4, 4): where a seat stands in the space of the furniture's armature."""
    source: str = ""
    """The object that it came from."""

    @property
    def clip_names(self) -> list[str]:
        return [clip.name for clip in self.clips]

    @cached_property
    def sheared_bones(self) -> list[str]:
        """Those that a clip slants, which no location, rotation and scale can do."""
        tracks = [(bone, track[:, :3, :3]) for clip in self.clips for bone, track in clip.tracks.items()]
        if not tracks:
            return []
        linear = np.concatenate([track for _, track in tracks])
        slant = np.abs(np.einsum("fij,fij->fj", linear, linear[..., [1, 2, 0]])).max(1) > 1e-3
        owners = np.repeat([bone for bone, _ in tracks], [len(track) for _, track in tracks])
        return list(dict.fromkeys(owners[slant].tolist()))

    def clip(self, name: str) -> Clip | None:
        return next((clip for clip in self.clips if clip.name == name), None)

    @property
    def seat_id(self) -> str:
        return self.name.removeprefix(SEAT_PREFIX)

    @cached_property
    def standard(self) -> Standard:
        """The player skeleton that this one is meant to be. Meaningless for the furniture's own armature."""
        return standard_of(self.skeleton.names)

    @cached_property
    def as_player(self) -> "Rig":
        """The rig as the game sees a player's: its standard bones alone, in a fixed order."""
        return self.only([name for name in self.standard.skeleton.names if name in self.skeleton])

    @cached_property
    def as_furniture(self) -> "Rig":
        """The rig less its control bones."""
        return self.only([bone.name for bone in self.skeleton if bone.deform])

    def forces_no_pose(self, clip: Clip) -> bool:
        """Whether this is the Idle of an item like a collar: no keys, or only the root at rest."""
        return clip.parsed.base == IDLE and set(clip.tracks) <= {self.standard.root} and not clip.moved

    def only(self, names: Sequence[str]) -> "Rig":
        """The rig with just these bones. They move as before, so a bone takes over a dropped parent's motion."""
        old = self.skeleton
        new = parents_first(replace(old[name], parent=old.nearest_among(name, names)) for name in names)
        adopted = [bone.name for bone in new if bone.parent != old[bone.name].parent]

        def reduced(clip: Clip) -> Clip:
            tracks = dict(clip.tracks)
            if adopted and any(bone not in new for bone in tracks):
                changes = new.changes(old.posed(tracks))
                for bone in adopted:
                    if bone in tracks or not near(changes[bone], IDENTITY):
                        tracks[bone] = np.broadcast_to(changes[bone], (len(clip.times), 4, 4))
            return replace(clip, tracks={bone: tracks[bone] for bone in new.names if bone in tracks})

        return replace(self, skeleton=new, clips=tuple(map(reduced, self.clips)))
