"""What an import supplies for a model that comes without a definition."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..model.asset import Asset
from ..model.game.clip_names import FURNITURE_CLIPS, ClipName, intended, renumbered
from ..model.game.fields import Json, defaults
from ..model.kinds import KINDS, Kind
from ..model.mesh import Mesh
from ..model.names import listed
from ..model.rig import Clip
from ..model.transforms import axis_angle, compose
from ..templates.starters.seats import new_seat


def first_definition(kind: Kind, file_name: str) -> Json:
    """The defaults, with `Old Stool` as the name of `old_stool`."""
    words = ("".join(filter(str.isprintable, word)) for word in file_name.replace("_", " ").split())
    name = " ".join(word[0].upper() + word[1:] for word in words if word)
    return defaults(KINDS[kind].fields) | {"display_name": name or "Unnamed"}


def as_furniture_clips(clips: Sequence[Clip], notes: list[str]) -> list[Clip]:
    """Give each clip the name of the game's furniture clip that its own name resembles, if there is one."""
    names = renumbered([intended(clip.name, FURNITURE_CLIPS) or clip.name for clip in clips])
    if unplayed := [name for name in names if ClipName.parse(name).base not in FURNITURE_CLIPS]:
        notes.append(
            f"The game plays only {listed(FURNITURE_CLIPS)}. Rename any of {listed(unplayed)} that it should play."
        )
    return [replace(clip, name=name) for clip, name in zip(clips, names, strict=True)]


def _quarter_turns(mesh: Mesh) -> int:
    """How many quarter turns put a seat's back to the backrest, which is a wide top over one edge of the model."""
    if not mesh:
        return 0
    low, high = mesh.bounds
    top = mesh.positions[mesh.used & (mesh.positions[:, 2] > low[2] + 0.75 * (high[2] - low[2]))]
    if not len(top):
        return 0
    start, end = ((ends - low)[:2] / np.maximum(high - low, 1e-6)[:2] for ends in (top.min(0), top.max(0)))
    wide = end - start > 0.5
    behind = (
        end[1] < 0.4 and wide[0],
        start[0] > 0.6 and wide[1],
        start[1] > 0.6 and wide[0],
        end[0] < 0.4 and wide[1],
    )
    return next((turns for turns, is_there in enumerate(behind) if is_there), 0)


def with_main_seat(furniture: Asset, notes: list[str]) -> Asset:
    seat = new_seat("main")
    if turns := _quarter_turns(furniture.mesh):
        turn = compose(rotation=axis_angle((0, 0, 1), turns * np.pi / 2)).round(6) + 0.0
        seat = replace(seat, placement=turn @ seat.placement)
        notes.append("The seat was turned to face away from what looks like a backrest.")
    definition = furniture.definition | {"seats": [{"id": seat.seat_id, "armature": seat.name}]}
    return replace(furniture, definition=definition, seats=(seat,))
