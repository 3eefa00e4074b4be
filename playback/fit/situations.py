"""Every situation that an item's wearer can be in, as matrices that are cheap enough for each export to judge."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import accumulate

import numpy as np

from ...model.asset import Asset
from ...model.game.clip_names import SITUATIONS
from ...model.game.motion_table import MOTIONS
from ...model.game.motions import Binding, bindings
from ...model.game.standards import CLASSIC
from ...model.rig import Clip, Rig
from ...model.transforms import IDENTITY, Array, invert, near
from ...rigging.rest_pose import RestPose, rest_pose_of
from ..pose import biped, layers
from ..pose.carrying import CLASSIC_PLAYER, carried
from ..pose.layer_stack import Layer, LayerStack
from ..pose.vanilla import STATES, State

_LEAST_SAMPLES = 17
"""The fewest samples of a loop. Sixteen reach both ends of a stride and of each turn of the head."""
_BIPED_SITUATIONS = {"IDLE": "STAND", "WALK": "WALK", "RUN": "SPRINT", "SIT": "RIDE", "MOUNT": "RIDE"}
"""Where the biped's free limbs are taken to move as Minecraft's do, since any pack may supply that motion."""


@dataclass(frozen=True, eq=False)
class Wearing:
    """An item on the player through one loop of one situation. Matrices are (samples, 4, 4)."""

    situation: str
    """One of SITUATIONS or, on the biped, a motion."""
    label: str
    """For a message, as in "kneeling"."""
    clip: Clip | None
    """The item's own clip that plays. Every frame of it is among the samples."""
    times: Array
    """(samples,): the moment of `clip` that each shows, in seconds."""
    skinning: Mapping[str, Array]
    """For each bone of the item's rig: carries its mesh at rest to its place on the standard figure, in blocks."""
    held: tuple[str, ...]
    """The limbs that the item's clip moves."""
    on_floor: bool
    """Whether the floor is in the way: not on a mount, in a motion such as swimming, or for where the player looks."""
    _rig: Rig
    _without_item: LayerStack

    @cached_property
    def figure(self) -> Mapping[str, Array]:
        """For each classic bone: carries its box of the standard figure to its place."""
        return _figure(self._rig, self.skinning, len(self.times))

    @property
    def bare(self) -> Mapping[str, Array]:
        """What `figure` would be if the player wore nothing."""
        return _bare_figure(self._without_item, len(self.times))


@dataclass(frozen=True, eq=False)
class _Case:
    situation: str
    label: str
    clip: Clip | None
    worn: LayerStack
    bare: LayerStack
    on_floor: bool

    @cached_property
    def times(self) -> Array:
        own = self.clip.times if self.clip else np.zeros(1)
        return own[_spread(len(own), max(len(own), _LEAST_SAMPLES))]


def wearings(item: Asset, contexts: Sequence[Asset] = ()) -> list[Wearing]:
    """Each situation with each variant that may play in it, on the item's generation. Standing comes first."""
    cases = list(_classic_cases(item, contexts) if item.generation.standard is CLASSIC else _biped_cases(item))
    stage = cases[0].worn.stage(item.rig)
    counts = [len(case.times) for case in cases]
    tracks = _joined([_sampled(case.worn, stage, len(case.times)) for case in cases], counts)
    skinning = _skinning(item.rig, carried(Clip("", np.arange(sum(counts)), tracks), stage, item.rig))
    return [
        Wearing(
            situation=case.situation,
            label=case.label,
            clip=case.clip,
            times=case.times,
            skinning={bone: track[end - len(case.times) : end] for bone, track in skinning.items()},
            held=case.worn.layers[-1].limbs if case.clip else (),
            on_floor=case.on_floor,
            _rig=item.rig,
            _without_item=case.bare,
        )
        for case, end in zip(cases, accumulate(counts), strict=True)
    ]


def _classic_cases(item: Asset, contexts: Sequence[Asset]) -> Iterator[_Case]:
    for key, situation in SITUATIONS.items():
        beneath = layers.context_layer(layers.context_name(key, [item]), contexts)
        bare = _over_context(beneath.rig, key)
        for clip in layers.pool(key, item) or (None,):
            worn = layers.layered([(item, clip)], beneath, key)
            yield _Case(key, situation.label.lower(), clip, worn, bare, key not in ("RIDE", "LOOK"))


def _biped_cases(item: Asset) -> Iterator[_Case]:
    """The biped's cases to judge. Motions with the same clip, joints and free limbs count as one."""
    bound: dict[str, Binding | None] = dict.fromkeys(_BIPED_SITUATIONS)
    bound |= {binding.motion: binding for binding in bindings(item)}
    plays = [(motion, _BIPED_SITUATIONS.get(motion, "STAND"), binding) for motion, binding in bound.items()]
    seen = set()
    for motion, situation, binding in [*plays, ("IDLE", "LOOK", bound["IDLE"])]:
        key = (situation, binding and (binding.clip, binding.mode, binding.joints))
        if key not in seen:
            seen.add(key)
            state = STATES.get(situation, State())
            worn = replace(biped.layered([(item, binding)], motion), state=state)
            bare = LayerStack((), {}, classic=False, state=state)
            label = SITUATIONS[situation].label if motion in _BIPED_SITUATIONS else _when(motion)
            on_floor = motion in ("IDLE", "WALK", "RUN", "SNEAK", "KNEEL") and situation != "LOOK"
            yield _Case(motion, label[0].lower() + label[1:], binding.clip if binding else None, worn, bare, on_floor)


def _when(motion: str) -> str:
    return MOTIONS[motion].when if motion in MOTIONS else f"In {motion}"


@lru_cache(maxsize=32)
def _over_context(context: Rig, situation: str) -> LayerStack:
    """The pose of a player who wears nothing. It is the same for every item, so it is cached."""
    return layers.layered([], Layer("", context, context.clips[0] if context.clips else None), situation)


@lru_cache(maxsize=64)
def _bare_figure(outcome: LayerStack, count: int) -> dict[str, Array]:
    return matrices(CLASSIC_PLAYER, Clip("", np.arange(count), _sampled(outcome, CLASSIC_PLAYER, count)))[1]


def _sampled(outcome: LayerStack, stage: Rig, count: int) -> dict[str, Array]:
    """The changes (count, 4, 4) of one loop, in which each layer runs once through its frames."""
    tracks: dict[str, Array] = {}
    for clip in outcome.clips_on(stage):
        picked = _spread(len(clip.times), count)
        tracks |= {bone: track[picked] for bone, track in clip.tracks.items()}
    return outcome.with_vanilla(tracks, stage, outcome.state.loop_ticks(0) if outcome.state else 0, count)


@lru_cache(maxsize=32)
def _spread(frames: int, count: int) -> Array | slice:
    """The nearest frame to each of `count` even steps."""
    return np.s_[:] if frames == count else np.rint(np.linspace(0, frames - 1, count)).astype(int)


def _joined(poses: Sequence[Mapping[str, Array]], counts: Sequence[int]) -> dict[str, Array]:
    """The tracks of many poses end to end, so that the skeleton is posed once for all."""
    bones = dict.fromkeys(bone for pose in poses for bone in pose)
    tracks = {bone: np.tile(IDENTITY, (sum(counts), 1, 1)) for bone in bones}
    start = 0
    for pose, count in zip(poses, counts, strict=True):
        for bone, track in pose.items():
            tracks[bone][start : start + count] = track
        start += count
    return tracks


def matrices(rig: Rig, clip: Clip) -> tuple[dict[str, Array], dict[str, Array]]:
    """`Wearing.skinning` and `Wearing.figure` for a clip on the rig's standard bones."""
    skinning = _skinning(rig, clip)
    return skinning, _figure(rig, skinning, len(clip.times))


def _skinning(rig: Rig, clip: Clip) -> dict[str, Array]:
    skeleton, shape = rig.as_player.skeleton, (len(clip.times), 4, 4)
    to_figure = invert(_rest_pose(rig).figure)
    moved = skeleton.skinning(clip.tracks)
    if not near(to_figure, IDENTITY, 0):
        moved = {bone: to_figure @ move for bone, move in moved.items()}
    folded = rig.skeleton.folded_onto(moved)
    return {bone: np.broadcast_to(moved[kept] if kept else to_figure, shape) for bone, kept in folded.items()}


def _figure(rig: Rig, skinning: Mapping[str, Array], count: int) -> dict[str, Array]:
    pieces, unmoved = _rest_pose(rig).pieces, np.broadcast_to(IDENTITY, (count, 4, 4))
    return {
        piece: skinning[own] @ pieces[own] if own in skinning else unmoved
        for piece, own in rig.standard.counterpart.items()
    }


def _rest_pose(rig: Rig) -> RestPose:
    return rest_pose_of(rig.as_player.skeleton, rig.standard)
