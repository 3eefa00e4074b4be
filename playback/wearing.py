"""Every situation that an item's wearer can be in, as matrices that are cheap enough for each export to judge."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..model.asset import Asset
from ..model.game.clip_names import SITUATIONS
from ..model.game.motions import Binding, bindings
from ..model.game.standards import CLASSIC
from ..model.rig import Clip, Rig
from ..model.transforms import IDENTITY, Array, invert
from ..rigging.rest_pose import rest_pose_of
from . import biped, layers
from .carrying import carried
from .outcome import Outcome
from .vanilla import STATES, State

_LEAST_SAMPLES = 17
"""Of a loop. Sixteen steps reach both ends of a stride and of each turn of the head."""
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
    figure: Mapping[str, Array]
    """For each classic bone: carries its box of the standard figure to its place."""
    bare: Mapping[str, Array]
    """As `figure`, if the item moved nothing."""
    held: tuple[str, ...]
    """The limbs that the item's clip moves."""
    on_floor: bool
    """False on a mount, and in a motion such as swimming."""


@dataclass(frozen=True, eq=False)
class _Case:
    situation: str
    label: str
    clip: Clip | None
    worn: Outcome
    bare: Outcome
    on_floor: bool


def wearings(item: Asset, contexts: Sequence[Asset] = ()) -> list[Wearing]:
    """Each situation with each variant that may play in it, on the item's generation. Standing comes first."""
    cases = list(_classic_cases(item, contexts) if item.generation.standard is CLASSIC else _biped_cases(item))
    stage = cases[0].worn.stage(item.rig)
    worn, bare, times = zip(*(_sampled(case, stage) for case in cases), strict=True)
    counts = [len(moments) for moments in times] * 2
    tracks = _joined([*worn, *bare], counts)
    whole = carried(Clip("", np.arange(sum(counts)), tracks), stage, item.rig)
    skinning, figure = matrices(item.rig, whole)
    ends = np.cumsum([0, *counts])

    def cut(matrices: Mapping[str, Array], index: int) -> dict[str, Array]:
        return {bone: track[ends[index] : ends[index + 1]] for bone, track in matrices.items()}

    return [
        Wearing(
            situation=case.situation,
            label=case.label,
            clip=case.clip,
            times=times[index],
            skinning=cut(skinning, index),
            figure=cut(figure, index),
            bare=cut(figure, index + len(cases)),
            held=case.worn.layers[-1].limbs if case.clip else (),
            on_floor=case.on_floor,
        )
        for index, case in enumerate(cases)
    ]


def _classic_cases(item: Asset, contexts: Sequence[Asset]) -> Iterator[_Case]:
    for key, situation in SITUATIONS.items():
        beneath = layers.context_layer(layers.context_name(key, [item]), contexts)
        bare = layers.layered([], beneath, key)
        for clip in layers.pool(key, item) or (None,):
            worn = layers.layered([(item, clip)], beneath, key)
            yield _Case(key, situation.label.lower(), clip, worn, bare, key != "RIDE")


def _biped_cases(item: Asset) -> Iterator[_Case]:
    """Motions that play the same clip on the same joints, over the same free limbs, are one case."""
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
            bare = Outcome((), {}, classic=False, state=state)
            label = SITUATIONS[situation].label.lower() if motion in _BIPED_SITUATIONS else f"in {motion}"
            on_floor = motion in ("IDLE", "WALK", "RUN", "SNEAK", "KNEEL")
            yield _Case(motion, label, binding.clip if binding else None, worn, bare, on_floor)


def _sampled(case: _Case, stage: Rig) -> tuple[dict[str, Array], dict[str, Array], Array]:
    """The changes with the item and without, and the moments of its clip. Each layer runs once through its frames."""
    own_times = case.clip.times if case.clip else np.zeros(1)
    count = max(len(own_times), _LEAST_SAMPLES)

    def frames(times: Array) -> Array:
        return np.rint(np.arange(count) * ((len(times) - 1) / (count - 1))).astype(int)

    def changes(outcome: Outcome) -> dict[str, Array]:
        tracks: dict[str, Array] = {}
        for clip in outcome.clips_on(stage):
            picked = frames(clip.times)
            tracks |= {bone: track[picked] for bone, track in clip.tracks.items()}
        return outcome.with_vanilla(tracks, stage, outcome.state.loop_ticks(0) if outcome.state else 0, count)

    return changes(case.worn), changes(case.bare), own_times[frames(own_times)]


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
    skeleton, standard = rig.as_player.skeleton, rig.standard
    rest_pose = rest_pose_of(skeleton, standard)
    to_figure, shape = invert(rest_pose.figure), (len(clip.times), 4, 4)
    moved = {bone: np.broadcast_to(to_figure @ move, shape) for bone, move in skeleton.skinning(clip.tracks).items()}
    unmoved = np.broadcast_to(to_figure, shape)
    skinning = {bone: moved[kept] if kept else unmoved for bone, kept in rig.skeleton.folded_onto(moved).items()}
    figure = {piece: moved.get(own, unmoved) @ rest_pose.pieces[own] for piece, own in standard.counterpart.items()}
    return skinning, figure
