"""The biped's rules for the pose that results: each item plays what is bound to the motion, within its mask."""

from collections.abc import Sequence

from ...model.asset import Asset
from ...model.game.clip_ids import clip_ids, find_clip
from ...model.game.clip_names import IDLE, SITUATIONS
from ...model.game.held_limbs import driven_mask
from ...model.game.motions import ONE_SHOTS, OVERLAY, Binding, bindings, clip_for
from ...model.game.regions import limbs_of
from ...model.game.standards import BIPED, LIMBS
from ...model.rig import Clip
from .layer_stack import Layer, LayerStack
from .layers import Seat, conflicts, priority


def resolve(situation: str, worn: Sequence[Asset], seat: Layer | None = None, clip: str = "") -> LayerStack:
    """What the biped shows in one of SITUATIONS. An item with a bound clip called `clip` plays that one."""
    motion = SITUATIONS[situation].motion
    plays = []
    for item in worn:
        usual = [binding for binding in bindings(item) if binding.motion == motion]
        named = [binding for binding in (*usual, *all_bound(item)) if binding.clip and binding.clip.name == clip]
        plays.append((item, next(iter(named or usual), None)))
    return layered(plays, motion, seat)


def all_bound(item: Asset) -> list[Binding]:
    """Each way in which the game plays one of the item's clips: in a motion, or once as it is put on or taken off."""
    once = [
        Binding(key, clip.name, clip, OVERLAY, driven_mask(item.game_rig, clip, item.regions))
        for key in ONE_SHOTS
        if (clip := clip_for(item, item.value(f"animations.{key}", str)))
    ]
    distinct: dict[tuple[Clip, str, tuple[str, ...]], Binding] = {}
    for binding in (*bindings(item), *once):
        if binding.clip:
            distinct.setdefault((binding.clip, binding.mode, binding.joints), binding)
    return list(distinct.values())


def layered(plays: Sequence[tuple[Asset, Binding | None]], motion: str, seat: Layer | None = None) -> LayerStack:
    """Stack the layers, with overlays above full-body clips and the seat's. Then priority decides, and then order."""
    playing = [(item, binding) for item, binding in reversed(plays) if binding and binding.clip]
    playing.sort(key=lambda play: (play[1].mode == OVERLAY, priority(play[0])))
    layers = [_layer(item, binding) for item, binding in playing]
    if seat:
        layers = [seat, *(layer for layer in layers if layer.joints is not None)]
    holders = {limb: layer.holder for layer in layers for limb in layer.limbs}
    return LayerStack(
        layers=tuple(layers),
        holders={limb: holders[limb] for limb in LIMBS if limb in holders},
        conflicts=list(conflicts([item for item, _ in plays])),
        notes=[note for item, binding in plays if (note := _why_unposed(item, binding, motion))],
        classic=False,
        unknown=tuple(limb for _, binding in plays if binding and not binding.clip for limb in binding.limbs),
    )


def seat_layer(furniture: Asset, seat: Seat) -> Layer:
    """A seat plays its one clip on the whole body."""
    clip = seat_clip(furniture, seat)
    return Layer(seat.title, seat.rig, clip, LIMBS if clip else ())


def seat_clip(furniture: Asset, seat: Seat) -> Clip | None:
    """The clip that `sit_animation` names. An export binds Idle if the artist has named none."""
    own = {clip: clip_id for clip, clip_id in clip_ids(furniture).items() if clip in seat.rig.as_player.clips}
    return find_clip(own, seat.definition.get("sit_animation") or (None if furniture.from_pack else IDLE))


def _layer(item: Asset, binding: Binding) -> Layer:
    if binding.mode != OVERLAY:
        return Layer(item.display_name, item.game_rig, binding.clip, LIMBS)
    joints = frozenset(binding.joints) - {BIPED.root}
    limbs = tuple(BIPED.limbs(joints))
    passes_root_on = "body" in limbs and not item.from_pack
    return Layer(item.display_name, item.game_rig, binding.clip, limbs, joints, passes_root_on)


def _why_unposed(item: Asset, binding: Binding | None, motion: str) -> str:
    if binding and not binding.clip:
        return f"{item.display_name} plays {binding.animation}, which is not here to show."
    if not binding and limbs_of(item.regions) and any(clip.moved for clip in item.played_rig.clips):
        return f"{item.display_name} binds no clip to {motion}, so the limbs come free."
    return ""
