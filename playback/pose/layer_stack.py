"""Layers that each move some limbs, and the one pose that they make together with Minecraft's own motion."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from ...model import limits
from ...model.asset import Asset
from ...model.game.standards import BIPED, CLASSIC, LIMBS
from ...model.rig import FPS, Clip, Rig
from ...model.transforms import IDENTITY, Array, blend, compose, invert
from . import vanilla
from .carrying import CLASSIC_PLAYER, carried
from .channels import played


@dataclass(frozen=True, eq=False)
class Layer:
    """What one item, context or seat plays."""

    holder: str
    """The name of that item, context or seat, as the artist sees it."""
    rig: Rig
    clip: Clip | None
    limbs: tuple[str, ...] = ()
    """The limbs that the clip is allowed to move."""
    joints: frozenset[str] | None = None
    """The mask of a biped overlay, which may take only a part of a limb."""
    passes_root_on: bool = False
    """True if the export will give the root's motion to the joints below it, since an overlay cannot move the root."""

    def on(self, rig: Rig, classic: bool = False) -> Clip:
        """The clip retargeted to a player rig, with only the tracks of `limbs`.

        `classic` reduces it as that game does."""
        if not self.clip or not self.limbs:
            return Clip(self.holder)
        source, clip = (CLASSIC_PLAYER, played(self.rig, self.clip)) if classic else (self.rig, self.clip)
        clip = carried(clip, source, rig)
        tracks, standard, skeleton = dict(clip.tracks), rig.standard, rig.as_player.skeleton
        if self.passes_root_on and standard.root in tracks:
            for bone in (bone.name for bone in skeleton if bone.parent == standard.root):
                rest = skeleton.local_rest[bone]
                tracks[bone] = invert(rest) @ tracks[standard.root] @ rest @ tracks.get(bone, IDENTITY)
        bones = standard.bones(self.limbs)
        if self.joints is not None:
            bones = [bone for bone in bones if BIPED.counterpart.get(bone, bone) in self.joints]
        return replace(clip, tracks={bone: track for bone, track in tracks.items() if bone in bones})


@dataclass(frozen=True, eq=False)
class LayerStack:
    layers: tuple[Layer, ...]
    """The context or the seat, then each item that shows. Of two that move one bone, the later wins."""
    holders: Mapping[str, str]
    """For each of LIMBS, the name of the item, seat or context that holds it, if any does."""
    hidden: tuple[Asset, ...] = ()
    """The items that the seat hides."""
    conflicts: list[str] = field(default_factory=list)
    """A sentence for each two items that cannot be worn together. They are posed all the same."""
    notes: list[str] = field(default_factory=list)
    """A sentence for each item whose pose cannot be shown."""
    classic: bool = True
    """Whether clips are reduced to what the classic player can hold."""
    state: vanilla.State | None = None
    """What moves the `free` limbs. Without it they are at rest."""
    unknown: tuple[str, ...] = ()
    """The limbs whose clip is not here to show. They are left at rest."""
    crouches: bool = False
    """Whether Minecraft's crouch shows, which it does unless a context replaces it."""

    def clip(self, rig: Rig, size: float = 1, beside: Clip | None = None) -> Clip:
        """The whole pose on a player rig, as one loop at FPS. Bones that it leaves out are at rest.

        It lasts as long as the longest layer. The others repeat, a little faster or slower so that they end with it.
        `size` shrinks the figure about its feet, but not how far the root moves. `beside` is the furniture's clip,
        which the loop leaves time for.
        """
        stage = self.stage(rig)
        clips = self.clips_on(stage)
        ticks = self._ticks([*clips, beside] if beside else clips)
        limits.FRAMES.enforce(ticks, "The preview")
        tracks = {bone: track for clip in clips for bone, track in repeated(clip, ticks).tracks.items()}
        whole = Clip("Preview", np.arange(ticks + 1) / FPS, self.with_vanilla(tracks, stage, ticks, ticks + 1))
        return _resized(carried(whole, stage, rig), rig, size)

    def first_frame(self, rig: Rig, stride: float = 0) -> Clip:
        """The first frame of what `clip` gives, which is cheaper than all of it. Free limbs are some strides on."""
        stage = self.stage(rig)
        tracks = {bone: track[:1] for clip in self.clips_on(stage) for bone, track in clip.tracks.items()}
        return carried(Clip("Preview", tracks=self.with_vanilla(tracks, stage, 0, 1, stride)), stage, rig)

    def stage(self, rig: Rig) -> Rig:
        """The rig on which the layers are combined, before the result is retargeted to `rig`."""
        return CLASSIC_PLAYER if self.classic else rig

    def clips_on(self, stage: Rig) -> list[Clip]:
        return [clip for layer in self.layers if (clip := layer.on(stage, self.classic)).tracks]

    def _ticks(self, clips: list[Clip]) -> int:
        """The length of a loop that shows these clips and Minecraft's own motion."""
        longest = round(max((clip.duration for clip in clips), default=0) * FPS)
        return self.state.loop_ticks(longest) if self.state and self._moved_by_vanilla else longest

    def with_vanilla(
        self, tracks: Mapping[str, Array], stage: Rig, ticks: int, frames: int, stride: float = 0
    ) -> dict[str, Array]:
        """The layers' tracks (frames, 4, 4) through a loop of `ticks`, with the free limbs and the crouch added."""
        result = dict(tracks)
        if self.state:
            free = CLASSIC.bones(self.free)
            moves = {
                bone: track for bone, track in vanilla.swing(self.state, ticks, frames, stride).items() if bone in free
            }
            result |= carried(Clip("", np.arange(frames), moves), CLASSIC_PLAYER, stage).tracks
        if self.crouches:
            at_rest = np.broadcast_to(IDENTITY, (frames, 4, 4))
            result |= {bone: change @ result.get(bone, at_rest) for bone, change in vanilla.crouch().items()}
        return result

    @property
    def free(self) -> list[str]:
        """The limbs that no clip moves. Owning a limb only keeps other clips off it, so Minecraft still has these."""
        taken = {*self.unknown, *(limb for layer in self.layers for limb in layer.limbs)}
        return [limb for limb in LIMBS if limb not in taken]

    @property
    def _moved_by_vanilla(self) -> bool:
        """Whether a free limb changes from frame to frame."""
        assert self.state
        moving = ("Arm", *(("Leg",) if self.state.amplitude else ()), *(("head",) if self.state.looking else ()))
        return any(limb.endswith(moving) for limb in self.free)


def repeated(clip: Clip, ticks: int) -> Clip:
    """The clip as often as fits a loop of this length, with a frame for each tick."""
    laps = np.linspace(0, max(round(ticks / FPS / clip.duration), 1) if clip.duration else 0, ticks + 1)
    times = (laps - np.maximum(np.ceil(laps) - 1, 0)) * clip.duration
    tracks = {bone: blend(clip.times, track, times) for bone, track in clip.tracks.items()}
    return Clip(clip.name, np.arange(ticks + 1) / FPS, tracks)


def _resized(clip: Clip, rig: Rig, size: float) -> Clip:
    root = rig.standard.root
    if size == 1 or root not in rig.skeleton:
        return clip
    rest = rig.skeleton[root].rest
    posed = rest @ clip.tracks.get(root, np.broadcast_to(IDENTITY, (len(clip.times), 4, 4)))
    shrink = compose((1 - size) * (posed[:, :3, 3] - rest[:3, 3]), scale=(size,) * 3)
    return replace(clip, tracks={**clip.tracks, root: invert(rest) @ shrink @ posed})
