"""How the classic game combines clips: a context or a seat beneath, and each item on the limbs that it owns."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations

from ...model.asset import Asset
from ...model.game.clip_names import (
    CONTEXTS,
    FREE_LIMBS,
    FURNITURE_SITUATIONS,
    IDLE,
    SCOPED_ITEM_CLIPS,
    SITUATIONS,
    playing,
)
from ...model.game.fields import MOVEMENT_STYLES, Json
from ...model.game.held_limbs import listed_limbs
from ...model.game.motions import clip_for, name_mapping
from ...model.game.regions import in_order, limbs_of
from ...model.game.standards import LIMBS
from ...model.names import listed
from ...model.rig import Clip, Rig
from ...templates.starters import new_context
from .carrying import CLASSIC_PLAYER
from .layer_stack import Layer, LayerStack
from .vanilla import STATES, State

STAND_IN = " (stand-in)"
"""The suffix of a context's name when one of ours stands in for the mod's own."""

_STANDING, _WALKING = ("STAND", "LOOK"), ("WALK", "SPRINT")


@dataclass(frozen=True, eq=False)
class Seat:
    rig: Rig
    definition: Json
    """Its entry in the furniture's `seats`."""

    @property
    def blocked_regions(self) -> list[str]:
        regions = self.definition.get("blocked_regions")
        return in_order(str(region).upper() for region in regions) if isinstance(regions, list) else []

    @property
    def title(self) -> str:
        return f"Seat {self.rig.seat_id}"

    def hides(self, item: Asset) -> bool:
        return bool(set(item.regions) & set(self.blocked_regions))


def seats_of(furniture: Asset) -> list[Seat]:
    """Each seat's rig with its entry, which is empty if the definition lacks it."""
    entries = furniture.seat_definitions
    return [
        Seat(rig, next((entry for entry in entries if entry.get("armature") == rig.name), {}))
        for rig in furniture.seats
    ]


def resolve(
    situation: str,
    worn: Sequence[Asset],
    contexts: Sequence[Asset] = (),
    seat: Seat | None = None,
    variant: int = 0,
    clip: str = "",
) -> LayerStack:
    """What the classic game shows in one of SITUATIONS. Where it would pick at random, `variant` numbers one.

    An item or a seat that has a clip called `clip` plays that one, whatever the situation."""
    plays = [(item, _variant(pool(situation, item, clip), variant)) for item in worn]
    if seat is None:
        return layered(plays, context_layer(context_name(situation, worn), contexts), situation)
    seated = seat.rig.clip(clip) or seat.rig.clip(_on_furniture(situation)[1] or IDLE) or seat.rig.clip(IDLE)
    return layered(plays, Layer(seat.title, seat.rig, seated), situation, seat)


def furniture_clip(situation: str, furniture: Asset, clip: str = "") -> Clip | None:
    """What a piece of furniture plays beneath a player in one of SITUATIONS, unless it has one called `clip`."""
    named = furniture.rig.clip(clip) if clip != IDLE else None  # its own Idle is for an empty seat
    return named or furniture.rig.clip(_on_furniture(situation)[0]) or furniture.rig.clip(IDLE)


def _on_furniture(situation: str) -> tuple[str, str | None]:
    return FURNITURE_SITUATIONS["Struggling" if "Struggle" in SITUATIONS[situation].chain else "Occupied"]


def layered(
    plays: Sequence[tuple[Asset, Clip | None]], beneath: Layer, situation: str = "STAND", seat: Seat | None = None
) -> LayerStack:
    """Decide which item moves each limb. Of two items with the same priority, the earlier wins."""
    blocked = seat.blocked_regions if seat else []
    hidden = tuple(item for item, _ in plays if seat and seat.hides(item))
    shown = [(item, clip) for item, clip in plays if item not in hidden]
    shown.sort(key=lambda play: -priority(play[0]))

    holders = dict.fromkeys(limbs_of(blocked), beneath.holder)
    owned = [_claim(holders, limbs_of(item.regions), item) for item, _ in shown]
    layers = []
    for (item, clip), own in zip(shown, owned, strict=True):
        moved = _movable(item, clip)
        free = FREE_LIMBS[clip.parsed.scope] if clip and not seat else ()  # a seat poses every bone
        own += _claim(holders, [limb for limb in free if limb in moved], item)
        layers.append(Layer(item.display_name, item.played_rig, clip, tuple(limb for limb in moved if limb in own)))

    # A context is switched off on an item's limbs, even those that the item leaves still. A seat is not.
    taken = {limb for layer in layers for limb in layer.limbs} if seat else holders
    driven = _driven(beneath.rig, beneath.clip)
    left = tuple(limb for limb in driven if limb not in taken)
    state = State(riding=True, looking=situation == "LOOK") if seat else STATES.get(situation, State())
    holders |= dict.fromkeys(left, beneath.holder)
    return LayerStack(
        layers=(replace(beneath, limbs=left), *layers),
        holders={limb: holders[limb] for limb in LIMBS if limb in holders},
        hidden=hidden,
        conflicts=list(conflicts([item for item, _ in plays])),
        notes=[_why_unposed(item) for item, clip in shown if not clip and limbs_of(item.regions)],
        state=state,
        unknown=tuple(limb for (_, clip), own in zip(shown, owned, strict=True) if not clip for limb in own),
        crouches=state.crouching and "body" not in driven,
    )


def priority(item: Asset) -> float:
    return item.value("pose_priority", (int, float)) or 0


def context_name(situation: str, worn: Sequence[Asset]) -> str:
    """The context beneath the items. The most constraining movement style replaces standing and walking."""
    styles = [style for style in MOVEMENT_STYLES if any(item.value("movement_style", str) == style for item in worn)]
    if not styles or situation not in (*_STANDING, *_WALKING):
        return SITUATIONS[situation].context
    resting, moving = (name for name in CONTEXTS if name.startswith(styles[-1]))
    return moving if situation in _WALKING else resting


def context_layer(name: str, contexts: Sequence[Asset]) -> Layer:
    """The first clip of the given context of that name, or of a stand-in for the mod's own."""
    if not name:
        return Layer("No context", CLASSIC_PLAYER, None)
    context = next((asset for asset in contexts if asset.id == name and asset.rig.clips), None)
    rig = (context or _stand_in(name)).rig
    return Layer(f"Context {name}" + ("" if context else STAND_IN), rig, rig.clips[0])


_stand_in = cache(new_context)


def playable(item: Asset) -> tuple[Clip, ...]:
    """The clips that the game reads for an item. There are none if its `animation_source` was not found."""
    source = item.value("animation_source", str)
    is_elsewhere = source and source != item.value("model", str) and not item.borrowed_clips
    return () if is_elsewhere else item.played_rig.clips


def pool(situation: str, item: Asset, clip: str = "") -> list[Clip]:
    """The clips that the game picks from at random in a situation. If some are called `clip`, those instead."""
    clips = playable(item)
    if named := [found for found in clips if clip and clip in (found.name, found.parsed.base)]:
        return named
    by_name = {found.name: found for found in clips}
    if clips and (mapping := {name.lower(): reference for name, reference in name_mapping(item).items()}):
        mapped = {name: found for name in SCOPED_ITEM_CLIPS if (found := clip_for(item, mapping.get(name.lower())))}
        by_name = {name: found for name, found in by_name.items() if found.parsed.base not in mapped} | mapped
    return [by_name[name] for name in playing(situation, by_name)]


def _variant(clips: Sequence[Clip], number: int) -> Clip | None:
    """The clip with that number, or else the first."""
    return min(clips, key=lambda clip: ((clip.parsed.variant or 0) != number, clip.parsed.variant or 0), default=None)


def _claim(holders: dict[str, str], limbs: Sequence[str], item: Asset) -> list[str]:
    """Give an item those of the limbs that nothing holds yet."""
    won = [limb for limb in limbs if limb not in holders]
    holders.update(dict.fromkeys(won, item.display_name))
    return won


def _driven(rig: Rig, clip: Clip | None) -> list[str]:
    return rig.standard.limbs(clip.tracks) if clip and not rig.forces_no_pose(clip) else []


def _movable(item: Asset, clip: Clip | None) -> list[str]:
    """The limbs that a clip drives, less those that its list in `animation_bones` leaves out."""
    allowed = listed_limbs(item, clip) if clip else ()
    return [limb for limb in _driven(item.rig, clip) if limb in allowed]


def _why_unposed(item: Asset) -> str:
    if not playable(item) and (source := item.value("animation_source", str)):
        return f"{item.display_name} takes its clips from {source}, which is not here to show."
    return f"{item.display_name} has no clip for this situation, and no Idle to fall back on."


def conflicts(worn: Sequence[Asset]) -> Iterator[str]:
    def blocks(item: Asset, other: Asset) -> list[str]:
        return in_order(set(item.region_list(item.definition.get("blocked_regions"))) & set(other.regions))

    for a, b in combinations(worn, 2):
        together = f"{a.display_name} and {b.display_name} cannot be worn together"
        if shared := in_order(set(a.regions) & set(b.regions)):
            yield f"{together}: both take {listed(shared)}."
        elif blocks(a, b) or blocks(b, a):
            blocker, other = (a, b) if blocks(a, b) else (b, a)
            yield f"{together}: {blocker.display_name} blocks {listed(blocks(blocker, other))}."
