"""What a contact sheet shows of an asset: one posed mesh for each clip, the player included."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from ..model.asset import Asset
from ..model.game.clip_names import FURNITURE_SITUATIONS, IDLE, SITUATIONS
from ..model.game.regions import REGIONS, region_for
from ..model.game.standards import CLASSIC, Standard, is_player
from ..model.mesh import Mesh, join
from ..model.rig import Clip, Rig
from ..model.transforms import IDENTITY, apply, near
from ..rigging.posing import frame_of, posed
from ..rigging.retarget import retarget_mesh, retargeted
from ..templates.reference import reference_body
from .layers import context_layer, context_name, layered

_NO_CLIP = "No clip"


@dataclass(frozen=True, eq=False)
class Shot:
    label: str
    mesh: Mesh


def shot_count(asset: Asset) -> int:
    """How many `shots` there are, without the cost of posing them."""
    return len(_pairings(asset)) if asset.traits.has_seats else len(asset.rig.clips) or 1


def shots(asset: Asset, contexts: Sequence[Asset]) -> Iterator[Shot]:
    """An item is posed by the mod's rules, over one of `contexts` or a stand-in."""
    if asset.traits.has_seats:
        return _of_furniture(asset)
    names = asset.rig.skeleton.names
    if is_player(names) or set(names) <= set(asset.rig.standard.skeleton.names):
        return _on_player(asset, contexts)
    return _each_clip(asset.mesh, _stills(asset.rig))


def _each_clip(mesh: Mesh, rig: Rig) -> Iterator[Shot]:
    for clip in rig.clips or [Clip(_NO_CLIP)]:
        yield Shot(clip.name, posed(mesh, rig.skeleton, frame_of(clip)))


def _on_player(asset: Asset, contexts: Sequence[Asset]) -> Iterator[Shot]:
    standard = asset.rig.standard
    asset = retargeted(replace(asset, rig=_stills(asset.rig), slim_mesh=None), standard)
    rig = asset.rig
    if not asset.traits.has_mesh:
        yield from _each_clip(_body(standard), rig)
        return
    if not set(asset.regions) & set(REGIONS):  # a lone GLB has no definition, and its clips should still be seen
        limbs = standard.limbs(bone for clip in rig.clips for bone in clip.tracks)
        asset = replace(asset, definition=asset.definition | {"regions": list(map(region_for, limbs))})
    mesh = join([asset.mesh, _body(standard)])
    for clip in rig.clips or [Clip(_NO_CLIP)]:
        beneath = context_layer(_context_under(clip, asset), contexts)
        beneath = replace(beneath, clip=_stills(beneath.rig).clips[0])
        yield Shot(clip.name, posed(mesh, rig.skeleton, frame_of(layered([(asset, clip)], beneath).clip(rig))))


def _context_under(clip: Clip, item: Asset) -> str:
    name = clip.parsed.context
    if name == "Crawl":  # it is in no situation's chain
        return "crawl_move"
    return context_name(
        next((key for key, situation in SITUATIONS.items() if name in situation.chain), "STAND"), [item]
    )


def _of_furniture(asset: Asset) -> Iterator[Shot]:
    frame = _stills(asset.rig)
    seats = [retargeted(replace(asset, seats=(_stills(seat),)), seat.standard).seats[0] for seat in asset.seats]
    for (own, seated), label in _pairings(asset).items():
        meshes = [posed(asset.mesh, frame.skeleton, frame_of(frame.clip(own)))]
        if seated:
            for seat in seats:
                body = posed(_body(seat.standard), seat.skeleton, frame_of(seat.clip(seated) or seat.clip(IDLE)))
                meshes.append(replace(body, positions=apply(seat.placement, body.positions)))
        yield Shot(label, join(meshes))


def _pairings(furniture: Asset) -> dict[tuple[str, str], str]:
    """A label for each distinct clip of the frame with clip of the seats, which is "" when nobody is seated."""
    own = furniture.rig.clip_names
    seated = [name for seat in furniture.seats for name in seat.clip_names]
    pairings: dict[tuple[str, str], str] = {}
    for label, (furniture_clip, seat_clip) in FURNITURE_SITUATIONS.items():
        in_seats = (seat_clip if seat_clip in seated else IDLE) if seat_clip and furniture.seats else ""
        if furniture_clip in own or seat_clip in seated or len(pairings) < 2:
            pairings.setdefault((furniture_clip if furniture_clip in own else IDLE, in_seats), label)
    used_own, used_seated = zip(*pairings, strict=True)
    pairings |= {(name, ""): name for name in own if name not in used_own}
    return pairings | {(IDLE, name): name for name in seated if name not in used_seated}


def _stills(rig: Rig) -> Rig:
    """The rig with one frame of each clip: of a loop, the one least like Idle; of any other, one near the middle."""
    idle = frame_of(rig.clip(IDLE))

    def still(clip: Clip) -> Clip:
        distances = np.zeros(len(clip.times))
        for bone, track in clip.tracks.items():
            distances += np.abs(track - idle.get(bone, IDENTITY)).sum((1, 2))
        loops = all(near(track[0], track[-1], 0.01) for track in clip.tracks.values())
        frame = distances.round(3).argmax() if loops else len(clip.times) * 2 // 5
        return Clip(clip.name, tracks={bone: track[frame, None] for bone, track in clip.tracks.items()})

    return replace(rig, clips=tuple(map(still, rig.clips)))


@cache
def _body(standard: Standard) -> Mesh:
    return retarget_mesh(reference_body(), Rig(skeleton=CLASSIC.skeleton), standard)
