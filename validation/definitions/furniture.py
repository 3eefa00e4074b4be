"""Rules about furniture and its seats."""

from collections.abc import Iterator

from ...model import fixes
from ...model.asset import Asset
from ...model.game.clip_names import IDLE
from ...model.game.fields import DIFFICULTY_CAP, DIFFICULTY_RANGE, MOST_SEATS, SEAT_FIELDS, defaults, is_seat_id
from ...model.game.locations import slug
from ...model.game.standards import SEAT_PREFIX
from ...model.kinds import WITH_SEATS
from ...model.lengths import pixels
from ...model.names import unused
from ...model.problems import Objects, Problem
from ...model.rig import Rig
from ...rigging.body import fitted_hitbox
from ..animation.clip_rules import found_by_name, lacks_idle
from ..framework import ERROR, WARNING, rule
from ..model.meshes import BROKEN_MESH


def _seat_rigs(asset: Asset) -> list[Rig | None]:
    """The rig of each entry in `seats`. Two entries with one armature take such rigs in turn."""
    free = list(asset.seats)
    rigs: list[Rig | None] = []
    for entry in asset.seat_definitions:
        rigs.append(next((rig for rig in free if entry.get("armature") in (rig.name, SEAT_PREFIX + rig.name)), None))
        free = [rig for rig in free if rig is not rigs[-1]]
    return rigs


@rule("seat.count", ERROR, f"There are not 1 to {MOST_SEATS} seats", kinds=WITH_SEATS, needs_model=False)
def seats_are_one_to_eight(asset: Asset) -> Iterator[Problem]:
    seats = asset.definition.get("seats") or []
    if isinstance(seats, list) and not 1 <= len(seats) <= MOST_SEATS:
        yield Problem(
            f"The furniture has {len(seats)} seats, and the game rejects any but 1 to {MOST_SEATS}.",
            hint="Remove some." if seats else "Press Add Seat.",
        )


@rule(
    "seat.prefix",
    WARNING,
    "A player skeleton in the furniture lacks `Player_` in its name",
    kinds=WITH_SEATS,
    buttons="SF",
)
def seats_have_their_prefix(asset: Asset) -> Iterator[Problem]:
    for seat in asset.seats:
        if not seat.name.startswith(SEAT_PREFIX):
            outcome = (
                "so the game sees no seat there" if asset.from_pack else f"and goes out as {SEAT_PREFIX}{seat.name}"
            )
            yield Problem(
                f"{seat.name} has the player's bones but not the prefix {SEAT_PREFIX}, {outcome}.",
                hint=f"Name it {SEAT_PREFIX} and the seat's id.",
                select=Objects((seat.source,)),
                fix=fixes.RenameSeat(
                    seat.source, unused(slug(seat.name), [other.seat_id for other in asset.seats if other is not seat])
                ),
            )


@rule(
    "seat.id",
    ERROR,
    "A seat's id is not letters, digits and underscores, is used twice, or has no `Player_<id>`",
    kinds=WITH_SEATS,
    buttons="SF",
    unless=("rig.missing",),
    needs_model=False,
)
def seat_ids_match_armatures(asset: Asset) -> Iterator[Problem]:
    ids = [str(entry.get("id")) for entry in asset.seat_definitions]
    for index, (entry, rig) in enumerate(zip(asset.seat_definitions, _seat_rigs(asset), strict=True)):
        seat_id, armature = entry.get("id"), entry.get("armature")
        if not isinstance(seat_id, str) or not isinstance(armature, str):
            continue
        if not is_seat_id(seat_id):
            fault = "is not just letters, digits and underscores, so the game rejects the furniture"
        elif seat_id in ids[:index]:
            fault = "is used twice, so the game cannot tell those seats apart"
        elif armature != SEAT_PREFIX + seat_id or (asset.has_model and not rig and found_by_name(asset)):
            fault = f"has no armature called {SEAT_PREFIX}{seat_id}, so the game cannot place the player"
        else:
            continue
        ids[index] = unused(slug(seat_id), ids)
        yield Problem(
            f"The seat id {seat_id!r} {fault}.",
            hint=f"Give each seat an id of its own, and name its armature {SEAT_PREFIX} and that id.",
            select=Objects((rig.source,)) if rig else None,
            fix=fixes.RenameSeat(rig.source, ids[index]) if rig else None,
        )


@rule("seat.no-idle", ERROR, "A seat has no `Idle`", kinds=WITH_SEATS, buttons="F")
def seats_have_an_idle(asset: Asset) -> Iterator[Problem]:
    for seat in asset.seats:
        if lacks_idle(seat) and found_by_name(asset):
            yield Problem(
                f"{seat.name} has no Idle clip, so a player on it has no pose.",
                hint="Pose the seat and press Save Pose as Idle.",
                fix=fixes.AddRestClip(seat.source, IDLE),
            )


@rule(
    "seat.difficulty",
    (ERROR, WARNING),
    f"A lockable seat has no difficulty from 1 to 10,000; a warning over the cap of {DIFFICULTY_CAP}",
    kinds=WITH_SEATS,
    buttons="F",
    needs_model=False,
)
def locks_have_a_difficulty(asset: Asset) -> Iterator[Problem]:
    low, high = DIFFICULTY_RANGE
    for entry, rig in zip(asset.seat_definitions, _seat_rigs(asset), strict=True):
        difficulty = entry.get("locked_difficulty")
        if entry.get("lockable", asset.definition.get("lockable")) is not True:
            continue
        if not isinstance(difficulty, int | float | None):
            continue
        if difficulty is None or not low <= difficulty <= high:
            value, severity = defaults(SEAT_FIELDS)["locked_difficulty"], ERROR
            fault = f"is lockable but has no difficulty from {low} to {high:,}, so the game rejects it"
        elif difficulty > DIFFICULTY_CAP:
            value, severity = DIFFICULTY_CAP, WARNING
            fault = f"has a difficulty of {difficulty:g}, which the game caps at {DIFFICULTY_CAP}"
        else:
            continue
        yield Problem(
            f"The seat {entry.get('id')} {fault}.",
            hint=f"Set its Difficulty to {DIFFICULTY_CAP} or less.",
            fix=fixes.SetField("locked_difficulty", value, rig.source) if rig else None,
            severity=severity,
        )


@rule(
    "furniture.hitbox",
    WARNING,
    "The hitbox is far from the mesh's size",
    kinds=WITH_SEATS,
    buttons="F",
    unless=(*BROKEN_MESH, "mesh.off-body", "definition.field"),
)
def hitbox_fits_the_mesh(asset: Asset) -> Iterator[Problem]:
    fitted = fitted_hitbox(asset.mesh)
    stated = {side: asset.value(f"hitbox.{side}", (int, float)) or 1.0 for side in fitted}
    if any(abs(stated[side] - size) > 0.5 and not 0.5 <= stated[side] / size <= 2 for side, size in fitted.items()):
        yield Problem(
            f"The hitbox is {pixels(stated['width'])} px wide and {pixels(stated['height'])} px high, but the model "
            f"is {pixels(fitted['width'])} and {pixels(fitted['height'])}, so players will bump into air or walk "
            "through it.",
            hint="Press Fit to Mesh, under Gameplay.",
            fix=fixes.SetField("hitbox", fitted),
        )
