"""What a contact sheet shows of an asset: one posed mesh for each clip that the game plays, the player included."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from ...model.asset import Asset
from ...model.game.clip_names import FURNITURE_SITUATIONS, IDLE, situation_of
from ...model.game.regions import REGIONS, region_for
from ...model.game.standards import BIPED, CLASSIC, LIMBS, Standard, is_player
from ...model.mesh import Mesh, join
from ...model.rig import Clip, Rig
from ...model.transforms import IDENTITY, near
from ...rigging.posing import frame_of, posed
from ...rigging.retarget import retarget_mesh, retarget_seat
from . import actions, biped
from .figure import figure, figure_skinning
from .layer_stack import Layer, Outcome
from .layers import context_layer, context_name, layered, playable, seats_of
from .skins import is_slim

NOT_PLAYED = " (not played)"
_NO_CLIP, _NOTHING_BOUND = "No clip", "Nothing bound"


@dataclass(frozen=True, eq=False)
class Shot:
    label: str
    pose: Callable[[], Mesh]
    seconds: float = 0
    """The length of the clip that it is a frame of; 0 if nothing moves."""

    @cached_property
    def mesh(self) -> Mesh:
        return self.pose()


def shot_count(asset: Asset) -> int:
    """How many `shots` there are, without the cost of posing them."""
    if asset.traits.has_seats:
        return len(_pairings(asset.rig, _seat_rigs(asset)))
    if asset.traits.has_roles:
        return 1
    return len(biped.all_bound(asset) if _plays_bindings(asset) else asset.borrowed_clips or asset.rig.clips) or 1


def shots(asset: Asset, contexts: Sequence[Asset], share: float | None = None) -> Iterator[Shot]:
    """An item is posed by the rules of its generation: on classic, over one of `contexts` or a stand-in.

    Each clip is shown that `share` of its way through, or else in its most telling frame."""
    if asset.traits.has_seats:
        yield from _of_furniture(asset, share)
    elif asset.traits.has_roles:
        yield _of_action(asset, share)
    elif _is_on_player(asset):
        standard = asset.rig.standard
        worn = retarget_mesh(asset.mesh, asset.rig, standard) if asset.traits.has_mesh else Mesh()
        found = _bound(asset, share) if _plays_bindings(asset) else _each_clip(asset, contexts, share)
        for label, outcome, clip in found:
            yield Shot(label, partial(_player, asset, outcome, standard, worn, share), _seconds(clip))
    else:
        for clip in asset.rig.clips or [Clip(_NO_CLIP)]:
            pose = frame_of(_still(clip, asset.rig, share))
            yield Shot(clip.name, partial(posed, asset.mesh, asset.rig.skeleton, pose), _seconds(clip))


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


def _player(asset: Asset, outcome: Outcome, standard: Standard, worn: Mesh, share: float | None = None) -> Mesh:
    """One mesh of the worn item and the figure, posed in the outcome's first frame.

    Free arms are a `share` of the way through their swing, which starts against our gaits' first step."""
    clip = outcome.first_frame(Rig(skeleton=standard.skeleton), 0 if share is None else share + 0.5)
    dressed = figure(is_slim(asset.skin), asset.skin) if asset.skin else figure()
    body = dressed.posed({bone: track[0] for bone, track in figure_skinning(standard, clip).items()})
    return join([posed(worn, standard.skeleton, frame_of(clip)), body]) if worn else body


def _bound(item: Asset, share: float | None) -> Iterator[tuple[str, Outcome, Clip | None]]:
    bound = [(binding, binding.clip) for binding in biped.all_bound(item) if binding.clip]
    uses = Counter(clip for _, clip in bound)
    for binding, clip in bound:
        label = f"{clip.name}, {binding.motion}" if uses[clip] > 1 else clip.name
        still = replace(binding, clip=_still(clip, item.played_rig, share))
        yield label, biped.layered([(item, still)], binding.motion), clip
    if not bound:
        yield _NOTHING_BOUND, biped.layered([], ""), None


def _each_clip(
    asset: Asset, contexts: Sequence[Asset], share: float | None
) -> Iterator[tuple[str, Outcome, Clip | None]]:
    rig = asset.played_rig
    remark = NOT_PLAYED if rig.clips and not playable(asset) else ""
    if asset.traits.is_worn and not _has_regions(asset):
        limbs = rig.standard.limbs(bone for clip in rig.clips for bone in clip.tracks)
        asset = replace(asset, definition=asset.definition | {"regions": list(map(region_for, limbs))})
    for whole in rig.clips or [Clip(_NO_CLIP)]:
        clip = _still(whole, rig, share)
        if asset.generation.standard is not CLASSIC or not asset.traits.is_worn:
            yield clip.name, _alone(asset, Layer(asset.display_name, rig, clip)), whole
            continue
        situation = situation_of(clip.name)
        beneath = context_layer(context_name(situation, [asset]), contexts)
        beneath = replace(beneath, clip=beneath.clip and _still(beneath.clip, beneath.rig, share))
        yield clip.name + remark, layered([(asset, clip)], beneath, situation), whole


def _alone(asset: Asset, layer: Layer) -> Outcome:
    """A player whom nothing poses but this context or seat."""
    if asset.generation.standard is CLASSIC:
        return layered(
            [], layer, "RIDE" if asset.traits.has_seats else situation_of(layer.clip.name if layer.clip else IDLE)
        )
    return biped.layered([], "", replace(layer, limbs=LIMBS))


def _of_action(action: Asset, share: float | None) -> Shot:
    """All its players at one moment: the middle, unless another is asked for."""
    roles = actions.roles(action)
    seconds = _seconds(*(role.clip for role, _ in roles))
    time = seconds * (0.5 if share is None else share)

    def pose() -> Mesh:
        return join(
            [_player(action, actions.at_time(role, time), BIPED, Mesh()).transformed(place) for role, place in roles]
        )

    return Shot(" and ".join(role.holder for role, _ in roles) if action.seats else "Action", pose, seconds)


def _of_furniture(asset: Asset, share: float | None) -> Iterator[Shot]:
    frame, seats = asset.rig, _seat_rigs(asset)

    def pose(own: Clip | None, seated: Sequence[Clip | None]) -> Mesh:
        meshes = [posed(asset.mesh, frame.skeleton, frame_of(own and _still(own, frame, share)))]
        for seat, clip in zip(seats, seated, strict=False):
            body = _player(
                asset, _alone(asset, Layer(seat.name, seat, clip and _still(clip, seat, share))), seat.standard, Mesh()
            )
            placement = retarget_seat(replace(seat, clips=()), seat.standard).placement
            meshes.append(body.transformed(placement))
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
