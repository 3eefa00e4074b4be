"""What an artist asks to see of one player, and what either generation of the mod would then play."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...model.asset import Asset
from ...model.errors import TiedUpError
from ...model.game.clip_names import IDLE, SITUATIONS, ClipName
from ...model.game.standards import CLASSIC, Standard
from ...model.names import listed
from ...model.rig import Clip
from . import biped, layers
from .layer_stack import LayerStack
from .layers import Seat


@dataclass(frozen=True, eq=False)
class Cast:
    """The items, the seat and the contexts that pose one player."""

    standard: Standard
    """The skeleton of the generation whose rules apply."""
    worn: Sequence[Asset]
    contexts: Sequence[Asset] = ()
    furniture: Asset | None = None
    seat: Seat | None = None


@dataclass(frozen=True, eq=False)
class View:
    outcome: LayerStack
    furniture_clip: Clip | None
    clips: list[str]
    """The names that can be asked for, less their variants' numbers on classic."""
    variants: list[int]
    """The numbers that can be asked for, where the game picks among them. A clip with no number counts as 0."""
    playing: list[str]
    """The names of the clips that move something, those of contexts aside."""


def view(cast: Cast, situation: str, clip: str = "", variant: int = 0) -> View:
    """Work out what the game shows.

    `clip` replaces the situation's own clip; if nothing has it, TiedUpError is raised."""
    classic = cast.standard is CLASSIC
    names = _playable(cast)
    choices = list(dict.fromkeys(ClipName.parse(name).base if classic else name for name in names))
    if clip and clip not in (*names, *choices):
        raise TiedUpError(f"Nothing in this preview plays a clip {clip}. It has {listed(choices) or 'none'}.")
    if classic:
        outcome = layers.resolve(situation, cast.worn, cast.contexts, cast.seat, variant, clip)
        pools = (layers.pool(situation, item, clip) for item in cast.worn if item not in outcome.hidden)
        variants = sorted({found.parsed.variant or 0 for pool in pools if len(pool) > 1 for found in pool})
    else:
        outcome, variants = _on_the_biped(cast, situation, clip), []
    if variant and variant not in variants:
        numbers = listed(str(number) for number in variants if number) or "none"
        raise TiedUpError(f"No clip that plays here has a variant {variant}. There are {numbers}.")
    frame = layers.furniture_clip(situation, cast.furniture, clip) if cast.furniture else None
    own = outcome.layers[1:] if classic and not cast.seat else outcome.layers
    plays = [*(layer.clip for layer in own if layer.limbs), frame]
    return View(outcome, frame, choices, variants, list(dict.fromkeys(found.name for found in plays if found)))


def _playable(cast: Cast) -> list[str]:
    """The name of every clip that the game can play on this player, or on the furniture beneath."""
    worn = [item for item in cast.worn if not (cast.seat and cast.seat.hides(item))]
    if cast.standard is CLASSIC:
        clips = [clip for item in worn for clip in layers.playable(item)]
        clips += cast.seat.rig.clips if cast.seat else ()
    else:
        clips = [binding.clip for item in worn for binding in biped.all_bound(item) if binding.clip]
    if cast.furniture:
        clips += (clip for clip in cast.furniture.rig.clips if clip.name != IDLE)  # that is for an empty seat
    return [clip.name for clip in clips]


def _on_the_biped(cast: Cast, situation: str, clip: str) -> LayerStack:
    hidden = tuple(item for item in cast.worn if cast.seat and cast.seat.hides(item))
    seat = biped.seat_layer(cast.furniture, cast.seat) if cast.furniture and cast.seat else None
    outcome = biped.resolve(situation, [item for item in cast.worn if item not in hidden], seat, clip)
    notes = list(outcome.notes)
    if "Struggle" in SITUATIONS[situation].chain and not clip:
        notes.append(f"The biped has no known motion for struggling, so this is {SITUATIONS[situation].motion}.")
    return replace(outcome, hidden=hidden, notes=notes)
