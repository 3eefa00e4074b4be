"""The poses that rules judge: all the clips of a player rig end to end, and every situation of an item's wearer.

Each is worked out once, however many rules ask for it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...model.asset import Asset
from ...model.game.standards import CLASSIC
from ...model.names import listed
from ...model.problems import ClipKeys, Moment
from ...model.remembered import once_for_each
from ...model.rig import Clip, Rig
from ...model.transforms import IDENTITY, PIXEL, Array
from ...playback.fit.situations import Wearing, matrices, wearings
from ...playback.pose.carrying import CLASSIC_PLAYER
from ...playback.pose.channels import Channels, channels, reduced
from ...playback.pose.clip_fixes import on_classic_joints
from ...rigging.rest_pose import rest_pose_of
from ..model.rigs import BROKEN_RIG

CANNOT_POSE = (*BROKEN_RIG, "rig.hierarchy", "rig.rest-pose", "mesh.not-finite")
"""While one of these fires, there is no pose to judge."""

_NO_OFFSET = 0.1


situations = once_for_each(wearings)


def moment_of(item: Asset, wearing: Wearing, sample: int) -> Moment | None:
    """Where Select goes for a sample. None if no clip plays there, or a borrowed one, which has no action to show."""
    clip = wearing.clip
    return Moment(item.rig.source, clip.source, clip.frame_at(wearing.times[sample])) if clip and clip.source else None


def when(wearing: Wearing, sample: int) -> str:
    """The start of a sentence, such as "When walking, in Walk at frame 5"."""
    clip = wearing.clip
    return f"When {wearing.label}" + (
        f", in {clip.name} at frame {clip.frame_at(wearing.times[sample])}" if clip else ""
    )


def is_whole_player(rig: Rig) -> bool:
    return all(bone in rig.skeleton for bone in rig.standard.counterpart.values())


@dataclass(frozen=True, eq=False)
class Fault:
    """Where one kind of fault is at its worst on a rig, and where else it is."""

    rig: Rig
    moment: Moment
    frame: int
    """The index of that moment in `Frames.joined`."""
    piece: str
    """The classic name of the worst bone."""
    amount: float
    bones: tuple[str, ...]
    """Every bone that has the fault in some clip, the worst first."""
    clips: tuple[Clip, ...]
    """Every clip that has it, the worst first."""
    among_seats: bool

    @property
    def bone(self) -> str:
        return self.rig.standard.counterpart[self.piece]

    @property
    def keys(self) -> ClipKeys:
        return ClipKeys(self.rig.source, self.moment.clip, self.bones)

    @property
    def sources(self) -> tuple[str, ...]:
        return tuple(clip.source for clip in self.clips)

    @property
    def where(self) -> str:
        return f"In {f'{self.rig.name}|' * self.among_seats}{self.clips[0].name} at frame {self.moment.frame}"

    @property
    def elsewhere(self) -> str:
        """A sentence, after a space, on the other bones and clips; empty if there are none."""
        bones, clips = listed(self.bones[1:]), listed(clip.name for clip in self.clips[1:])
        others = ", and ".join(filter(None, [bones and f"for {bones}", clips and f"in {clips}"]))
        return others and f" The same goes {others}."


@dataclass(frozen=True, eq=False)
class Frames:
    rig: Rig
    """The player's rig, reduced to its standard bones."""
    clips: tuple[Clip, ...]
    among_seats: bool
    is_classic: bool
    """Whether it is the classic game that plays them."""

    @cached_property
    def owners(self) -> Array:
        """(frames,) the number of each frame's clip."""
        return np.repeat(np.arange(len(self.clips)), [len(clip.times) for clip in self.clips])

    @cached_property
    def joined(self) -> Clip:
        """One long clip. A bone is at rest during the clips that do not drive it."""
        bones = [bone for bone in self.rig.skeleton.names if any(bone in clip.tracks for clip in self.clips)]
        at_rest = [np.broadcast_to(IDENTITY, (len(clip.times), 4, 4)) for clip in self.clips]
        tracks = {
            bone: np.concatenate([clip.tracks.get(bone, rest) for clip, rest in zip(self.clips, at_rest, strict=True)])
            for bone in bones
        }
        return Clip("", np.arange(len(self.owners)), tracks)

    @cached_property
    def figure(self) -> dict[str, Array]:
        """For each classic bone, (frames, 4, 4): where the game puts its box. A seat's is in its furniture's space."""
        rig, clip = self.rig, self.joined
        place = rig.placement @ rest_pose_of(rig.skeleton, rig.standard).figure if self.among_seats else IDENTITY
        if self.is_classic:
            rig, clip = rig if rig.standard is CLASSIC else CLASSIC_PLAYER, reduced(rig, clip)
        return {bone: place @ moves for bone, moves in matrices(rig, clip)[1].items()}

    @cached_property
    def channels(self) -> dict[str, Channels]:
        """What each classic bone does in every frame."""
        return channels(self.rig, self.joined)

    @cached_property
    def offsets(self) -> dict[str, Array]:
        """(frames, 3) in pixels, by classic bone.

        The biped's pivots are not quite classic's. A bone that turns about either one has no offset."""
        if self.rig.standard is CLASSIC:
            return {bone: track[:, :3, 3] / PIXEL for bone, track in self.joined.tracks.items()}
        tracks, offsets = on_classic_joints(self.rig, self.joined).clips[0].tracks, {}
        for bone, joint in self.rig.standard.counterpart.items():
            if joint in tracks and bone in self.channels:
                own, classic = tracks[joint][:, :3, 3] / PIXEL, self.channels[bone].offset
                offsets[bone] = own * (np.linalg.norm(classic, axis=1, keepdims=True) > _NO_OFFSET)
        return offsets

    def during(self, chosen: Iterable[bool]) -> Array:
        """Expand one boolean for each clip to one for each frame."""
        return np.array(list(chosen), bool)[self.owners]

    def worst(self, amounts: Mapping[str, Array], limit: float) -> Fault | None:
        """The fault, if an amount (frames,) of some classic bone is ever over the limit."""
        over = {bone: amount for bone, amount in amounts.items() if (amount > limit).any()}
        if not over:
            return None
        table = np.array(list(over.values())).round(3)  # rounded, so that the first of equal frames is named
        rows = np.argsort(-table.max(1), kind="stable")
        pieces, frame = [list(over)[row] for row in rows], int(table[rows[0]].argmax())
        bones = tuple(self.rig.standard.counterpart[piece] for piece in pieces)
        is_over = np.any([amount > limit for amount in over.values()], 0)
        numbers = dict.fromkeys([self.owners[frame], *np.unique(self.owners[is_over])])
        clips = tuple(self.clips[number] for number in numbers)
        time = clips[0].times[frame - np.searchsorted(self.owners, self.owners[frame])]
        moment = Moment(self.rig.source, clips[0].source, clips[0].frame_at(time))
        return Fault(self.rig, moment, frame, pieces[0], float(table[rows[0], frame]), bones, clips, self.among_seats)


def player_frames(asset: Asset) -> list[Frames]:
    """The frames of each player rig that has clips: every seat, or the asset's own rig."""
    most = 1 if asset.traits.has_one_clip else None
    is_classic = asset.generation.standard is CLASSIC
    whole = (rig for rig in asset.player_rigs if rig.clips and is_whole_player(rig))
    return [_frames_of(rig, most, asset.traits.has_seats, is_classic) for rig in whole]


@once_for_each
def _frames_of(rig: Rig, most: int | None, among_seats: bool, is_classic: bool) -> Frames:
    return Frames(rig.as_player, rig.as_player.clips[:most], among_seats, is_classic)
