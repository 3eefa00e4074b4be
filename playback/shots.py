"""What a contact sheet shows of an asset: one posed mesh for each clip that the game plays, the player included."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..model.asset import Asset
from ..model.game.clip_names import FURNITURE_SITUATIONS, IDLE, situation_of
from ..model.game.regions import REGIONS, region_for
from ..model.game.standards import CLASSIC, LIMBS, Standard, is_player
from ..model.mesh import Mesh, join
from ..model.rig import Clip, Rig
from ..model.transforms import IDENTITY, apply, near
from ..rigging.posing import frame_of, posed
from ..rigging.retarget import retarget_mesh, retarget_seat
from . import biped
from .figure import figure, figure_skinning
from .layers import context_layer, context_name, layered, playable, seats_of
from .outcome import Layer, Outcome

_NO_CLIP, _NOTHING_BOUND = "No clip", "Nothing bound"


@dataclass(frozen=True, eq=False)
class Shot:
    label: str
    mesh: Mesh


def shot_count(asset: Asset) -> int:
    """How many `shots` there are, without the cost of posing them."""
    if asset.traits.has_seats:
        return len(_pairings(asset.rig, _seat_rigs(asset)))
    return len(biped.all_bound(asset) if _plays_bindings(asset) else asset.borrowed_clips or asset.rig.clips) or 1


def shots(asset: Asset, contexts: Sequence[Asset]) -> Iterator[Shot]:
    """An item is posed by the rules of its generation: on classic, over one of `contexts` or a stand-in."""
    if asset.traits.has_seats:
        yield from _of_furniture(asset)
    elif _is_on_player(asset):
        standard = asset.rig.standard
        worn = retarget_mesh(asset.mesh, asset.rig, standard) if asset.traits.has_mesh else Mesh()
        for label, outcome in _bound(asset) if _plays_bindings(asset) else _each_clip(asset, contexts):
            yield Shot(label, _player(outcome, standard, worn))
    else:
        for clip in asset.rig.clips or [Clip(_NO_CLIP)]:
            yield Shot(clip.name, posed(asset.mesh, asset.rig.skeleton, frame_of(_still(clip, asset.rig))))


def _is_on_player(asset: Asset) -> bool:
    names = asset.rig.skeleton.names
    return is_player(names) or set(names) <= set(asset.rig.standard.skeleton.names)


def _plays_bindings(asset: Asset) -> bool:
    """A lone GLB has no definition that could bind its clips, and they should still be seen."""
    is_biped = asset.generation.standard is not CLASSIC
    return is_biped and asset.traits.is_worn and _is_on_player(asset) and _has_regions(asset)


def _has_regions(item: Asset) -> bool:
    return bool(set(item.regions) & set(REGIONS))


def _player(outcome: Outcome, standard: Standard, worn: Mesh) -> Mesh:
    """The figure in the outcome's first frame, after what it wears on the standard skeleton."""
    clip = outcome.first_frame(Rig(skeleton=standard.skeleton))
    body = figure().posed({bone: track[0] for bone, track in figure_skinning(standard, clip).items()})
    return join([posed(worn, standard.skeleton, frame_of(clip)), body]) if worn else body


def _bound(item: Asset) -> Iterator[tuple[str, Outcome]]:
    bound = [(binding, binding.clip) for binding in biped.all_bound(item) if binding.clip]
    uses = Counter(clip for _, clip in bound)
    for binding, clip in bound:
        label = f"{clip.name}, {binding.motion}" if uses[clip] > 1 else clip.name
        yield label, biped.layered([(item, replace(binding, clip=_still(clip, item.played_rig)))], binding.motion)
    if not bound:
        yield _NOTHING_BOUND, biped.layered([], "")


def _each_clip(asset: Asset, contexts: Sequence[Asset]) -> Iterator[tuple[str, Outcome]]:
    rig = asset.played_rig
    remark = " (not played)" if rig.clips and not playable(asset) else ""
    if asset.traits.is_worn and not _has_regions(asset):
        limbs = rig.standard.limbs(bone for clip in rig.clips for bone in clip.tracks)
        asset = replace(asset, definition=asset.definition | {"regions": list(map(region_for, limbs))})
    for clip in (_still(clip, rig) for clip in rig.clips or [Clip(_NO_CLIP)]):
        if asset.generation.standard is not CLASSIC or not asset.traits.is_worn:
            yield clip.name, _alone(asset, Layer(asset.display_name, rig, clip))
            continue
        situation = situation_of(clip.name)
        beneath = context_layer(context_name(situation, [asset]), contexts)
        beneath = replace(beneath, clip=beneath.clip and _still(beneath.clip, beneath.rig))
        yield clip.name + remark, layered([(asset, clip)], beneath, situation)


def _alone(asset: Asset, layer: Layer) -> Outcome:
    """A player whom nothing poses but this context or seat."""
    if asset.generation.standard is CLASSIC:
        return layered([], layer, "RIDE" if asset.traits.has_seats else "STAND")
    return biped.layered([], "", replace(layer, limbs=LIMBS))


def _of_furniture(asset: Asset) -> Iterator[Shot]:
    frame, seats = asset.rig, _seat_rigs(asset)
    placements = [retarget_seat(replace(seat, clips=()), seat.standard).placement for seat in seats]
    for (own, seated), label in _pairings(frame, seats).items():
        clip = frame.clip(own)
        meshes = [posed(asset.mesh, frame.skeleton, frame_of(clip and _still(clip, frame)))]
        if seated:
            for seat, placement in zip(seats, placements, strict=True):
                clip = seat.clip(seated) or seat.clip(IDLE)
                outcome = _alone(asset, Layer(seat.name, seat, clip and _still(clip, seat)))
                body = _player(outcome, seat.standard, Mesh())
                meshes.append(replace(body, positions=apply(placement, body.positions)))
        yield Shot(label, join(meshes))


def _seat_rigs(furniture: Asset) -> list[Rig]:
    """With the clips that play. A biped seat has only the one that is bound, here called Idle."""
    if furniture.generation.standard is CLASSIC or not furniture.seat_definitions:
        return [seat.as_player for seat in furniture.seats]
    bound = [(seat.rig.as_player, biped.seat_clip(furniture, seat)) for seat in seats_of(furniture)]
    return [replace(rig, clips=(replace(clip, name=IDLE),) if clip else ()) for rig, clip in bound]


def _pairings(frame: Rig, seats: Sequence[Rig]) -> dict[tuple[str, str], str]:
    """A label for each distinct clip of the frame with clip of the seats, which is "" when nobody is seated."""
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


def _still(clip: Clip, rig: Rig) -> Clip:
    """One frame of a clip: of a loop, the one least like Idle; of any other, one near the middle."""
    idle = frame_of(rig.clip(IDLE))
    distances = np.zeros(len(clip.times))
    for bone, track in clip.tracks.items():
        distances += np.abs(track - idle.get(bone, IDENTITY)).sum((1, 2))
    loops = all(near(track[0], track[-1], 0.01) for track in clip.tracks.values())
    frame = distances.round(3).argmax() if loops else len(clip.times) * 2 // 5
    return Clip(clip.name, tracks={bone: track[frame, None] for bone, track in clip.tracks.items()})
