"""What a contact sheet shows of an asset: one posed mesh for each clip that the game plays, the player included."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial

import numpy as np

from ...model.asset import Asset
from ...model.game.clip_names import FURNITURE_SITUATIONS, IDLE, situation_of
from ...model.game.motions import Binding
from ...model.game.regions import REGIONS, region_for
from ...model.game.standards import BIPED, CLASSIC, LIMBS, Standard, is_player
from ...model.mesh import Mesh, join
from ...model.rig import Clip, Rig
from ...model.transforms import IDENTITY, Array, near
from ...rigging.posing import frame_of, posed
from ...rigging.retarget import retarget_mesh, retarget_seat
from . import actions, biped
from .figure import figure, figure_skinning
from .layer_stack import Layer, LayerStack
from .layers import context_layer, context_name, layered, playable, seats_of
from .skins import is_slim

NOT_PLAYED = " (not played)"
_NO_CLIP, _NOTHING_BOUND = "No clip", "Nothing bound"


@dataclass(frozen=True, eq=False)
class Shot:
    label: str
    pose: Callable[[float | None], Mesh]
    """The mesh at a share of the way through the clip or, with None, in its most telling frame."""
    seconds: float = 0
    """The length of the clip that it is a frame of; 0 if nothing moves."""

    @cached_property
    def mesh(self) -> Mesh:
        return self.pose(None)


_Played = tuple[str, Callable[[float | None], LayerStack], Clip | None]
"""A label, what plays at a share of the way through a clip, and that clip."""


def shot_count(asset: Asset) -> int:
    """How many `shots` there are, without the cost of posing them."""
    if asset.traits.has_seats:
        return len(_pairings(asset.rig, _seat_rigs(asset)))
    if asset.traits.has_roles:
        return 1
    return len(biped.all_bound(asset) if _plays_bindings(asset) else asset.borrowed_clips or asset.rig.clips) or 1


def shots(asset: Asset, contexts: Sequence[Asset]) -> Iterator[Shot]:
    """An item is posed by the rules of its generation: on classic, over one of `contexts` or a stand-in.

    Nothing is posed until a shot's mesh is asked for."""
    if asset.traits.has_seats:
        yield from _of_furniture(asset)
    elif asset.traits.has_roles:
        yield _of_action(asset)
    elif _is_on_player(asset):
        standard = asset.rig.standard
        worn = retarget_mesh(asset.mesh, asset.rig, standard) if asset.traits.has_mesh else Mesh()

        def on_player(outcome: Callable[[float | None], LayerStack], share: float | None) -> Mesh:
            return _player(asset, outcome(share), standard, worn, share)

        for label, outcome, clip in _bound(asset) if _plays_bindings(asset) else _each_clip(asset, contexts):
            yield Shot(label, partial(on_player, outcome), _seconds(clip))
    else:
        for clip in asset.rig.clips or [Clip(_NO_CLIP)]:
            yield Shot(clip.name, partial(_own_mesh, asset, clip), _seconds(clip))


def _own_mesh(asset: Asset, clip: Clip | None, share: float | None) -> Mesh:
    return posed(asset.mesh, asset.rig.skeleton, frame_of(clip and _still(clip, asset.rig, share)))


def _seconds(*clips: Clip | None) -> float:
    moving = (clip for clip in clips if clip and not all(near(track, track[0]) for track in clip.tracks.values()))
    return max((clip.duration for clip in moving), default=0)


def _is_on_player(asset: Asset) -> bool:
    names = asset.rig.skeleton.names
    return is_player(names) or set(names) <= set(asset.rig.standard.skeleton.names)


def _plays_bindings(asset: Asset) -> bool:
    """Whether the item is posed through its biped bindings. A lone GLB has none, so its clips are shown directly."""
    is_biped = asset.generation.standard is not CLASSIC
    return is_biped and asset.traits.is_worn and _is_on_player(asset) and _has_regions(asset)


def _has_regions(item: Asset) -> bool:
    return bool(set(item.regions) & set(REGIONS))


def _player(asset: Asset, outcome: LayerStack, standard: Standard, worn: Mesh, share: float | None = None) -> Mesh:
    """One mesh of the worn item and the figure, posed in the outcome's first frame.

    Free arms are a `share` of the way through their swing, which starts against our gaits' first step."""
    clip = outcome.first_frame(_bare_rig(standard), 0 if share is None else share + 0.5)
    dressed = figure(is_slim(asset.skin), asset.skin) if asset.skin else figure()
    body = dressed.posed({bone: track[0] for bone, track in figure_skinning(standard, clip).items()})
    return join([posed(worn, standard.skeleton, frame_of(clip)), body]) if worn else body


@cache
def _bare_rig(standard: Standard) -> Rig:
    return Rig(skeleton=standard.skeleton)


def _bound(item: Asset) -> Iterator[_Played]:
    def outcome(binding: Binding, clip: Clip, share: float | None) -> LayerStack:
        return biped.layered([(item, replace(binding, clip=_still(clip, item.played_rig, share)))], binding.motion)

    bound = [(binding, binding.clip) for binding in biped.all_bound(item) if binding.clip]
    uses = Counter(clip for _, clip in bound)
    for binding, clip in bound:
        yield f"{clip.name}, {binding.motion}" if uses[clip] > 1 else clip.name, partial(outcome, binding, clip), clip
    if not bound:
        yield _NOTHING_BOUND, lambda _share: biped.layered([], ""), None


def _each_clip(asset: Asset, contexts: Sequence[Asset]) -> Iterator[_Played]:
    rig = asset.played_rig
    remark = NOT_PLAYED if rig.clips and not playable(asset) else ""
    if asset.traits.is_worn and not _has_regions(asset):
        limbs = rig.standard.limbs(bone for clip in rig.clips for bone in clip.tracks)
        asset = replace(asset, definition=asset.definition | {"regions": list(map(region_for, limbs))})
    is_layered = asset.generation.standard is CLASSIC and asset.traits.is_worn

    def outcome(whole: Clip, share: float | None) -> LayerStack:
        clip = _still(whole, rig, share)
        if not is_layered:
            return _alone(asset, Layer(asset.display_name, rig, clip))
        situation = situation_of(clip.name)
        beneath = context_layer(context_name(situation, [asset]), contexts)
        beneath = replace(beneath, clip=beneath.clip and _still(beneath.clip, beneath.rig, share))
        return layered([(asset, clip)], beneath, situation)

    for whole in rig.clips or [Clip(_NO_CLIP)]:
        yield whole.name + remark * is_layered, partial(outcome, whole), whole


def _alone(asset: Asset, layer: Layer) -> LayerStack:
    """A player whom nothing poses but this context or seat."""
    if asset.generation.standard is CLASSIC:
        return layered(
            [], layer, "RIDE" if asset.traits.has_seats else situation_of(layer.clip.name if layer.clip else IDLE)
        )
    return biped.layered([], "", replace(layer, limbs=LIMBS))


def _of_action(action: Asset) -> Shot:
    """All its players at one moment: the middle, unless another is asked for."""
    roles = actions.roles(action)
    seconds = _seconds(*(role.clip for role, _ in roles))

    def pose(share: float | None) -> Mesh:
        time = seconds * (0.5 if share is None else share)
        return join(
            [_player(action, actions.at_time(role, time), BIPED, Mesh()).transformed(place) for role, place in roles]
        )

    return Shot(" and ".join(role.holder for role, _ in roles) if action.seats else "Action", pose, seconds)


def _of_furniture(asset: Asset) -> Iterator[Shot]:
    frame, seats = asset.rig, _seat_rigs(asset)

    @cache
    def placement(seat: Rig) -> Array:
        return retarget_seat(replace(seat, clips=()), seat.standard).placement

    def pose(own: Clip | None, seated: Sequence[Clip | None], share: float | None) -> Mesh:
        meshes = [_own_mesh(asset, own, share)]
        for seat, clip in zip(seats, seated, strict=False):
            body = _player(
                asset, _alone(asset, Layer(seat.name, seat, clip and _still(clip, seat, share))), seat.standard, Mesh()
            )
            meshes.append(body.transformed(placement(seat)))
        return join(meshes)

    for (own, in_seats), label in _pairings(frame, seats).items():
        seated = [seat.clip(in_seats) or seat.clip(IDLE) for seat in seats if in_seats]
        yield Shot(label, partial(pose, frame.clip(own), seated), _seconds(frame.clip(own), *seated))


def _seat_rigs(furniture: Asset) -> list[Rig]:
    """The seats' rigs with the clips that play. A biped seat plays only its bound clip, which is called Idle here."""
    if furniture.generation.standard is CLASSIC or not furniture.seat_definitions:
        return [seat.as_player for seat in furniture.seats]
    bound = [(seat.rig.as_player, biped.seat_clip(furniture, seat)) for seat in seats_of(furniture)]
    return [replace(rig, clips=(replace(clip, name=IDLE),) if clip else ()) for rig, clip in bound]


def _pairings(frame: Rig, seats: Sequence[Rig]) -> dict[tuple[str, str], str]:
    """A label for each pair of a frame's clip and a seat's clip. The seat's is "" when nobody is seated."""
    own = frame.clip_names
    seated = [name for seat in seats for name in seat.clip_names]
    pairings: dict[tuple[str, str], str] = {}
    for label, (furniture_clip, seat_clip) in FURNITURE_SITUATIONS.items():
        in_seats = (seat_clip if seat_clip in seated else IDLE) if seat_clip and seats else ""
        if furniture_clip in own or seat_clip in seated or len(pairings) < 2:
            pairings.setdefault((furniture_clip if furniture_clip in own else IDLE, in_seats), label)
    used_own, used_seated = zip(*pairings, strict=True)
    pairings |= {(name, ""): name for name in own if name not in used_own}
    return pairings | {(IDLE, name): name for name in seated if name not in used_seated}


def _still(clip: Clip, rig: Rig, share: float | None) -> Clip:
    """One frame of a clip: of a loop, the one least like Idle; of any other, one near the middle."""
    if share is not None:
        return Clip(clip.name, tracks={bone: change[None] for bone, change in clip.at(share * clip.duration).items()})
    idle = frame_of(rig.clip(IDLE))
    distances = np.zeros(len(clip.times))
    for bone, track in clip.tracks.items():
        distances += np.abs(track - idle.get(bone, IDENTITY)).sum((1, 2))
    loops = all(near(track[0], track[-1], 0.01) for track in clip.tracks.values())
    frame = distances.round(3).argmax() if loops else len(clip.times) * 2 // 5
    return Clip(clip.name, tracks={bone: track[frame, None] for bone, track in clip.tracks.items()})
