"""Rules about how an item plays."""

from collections.abc import Iterator
from difflib import get_close_matches

from ...model import fixes
from ...model.asset import Asset
from ...model.game.assumptions import animation_bones_key
from ...model.game.clip_names import TEMPLATE_REGIONS, TEMPLATES
from ...model.game.motions import name_mapping
from ...model.game.regions import REGIONS, in_order, limbs_of
from ...model.kinds import WORN
from ...model.names import listed, near_miss
from ...model.problems import Problem
from ...rigging.body import suggest_regions
from ..framework import ERROR, NOTE, WARNING, rule

_BLOCKED_BEYOND = 2
"""How many regions an item may block that it neither covers nor borders."""

_HIGHEST_PRIORITY, _FASTEST = 100, 2
_SPEED = "movement_modifier.speed_multiplier"


@rule("item.regions", ERROR, "The item has no region, or an unknown one", kinds=WORN, buttons="F", needs_model=False)
def regions_are_known(item: Asset) -> Iterator[Problem]:
    if item.definition.get("regions") in (None, []):
        yield Problem(
            "The item has no region, so it cannot be put on.",
            hint="Choose at least one, or press Suggest Regions.",
            fix=fixes.SetField("regions", suggest_regions(item.mesh, item.rig) or ["TORSO"]),
        )
    for path in ("regions", "blocked_regions"):
        names = item.region_list(item.definition.get(path))
        if unknown := [name for name in names if name not in REGIONS]:
            meant = in_order(filter(None, (near_miss(name, REGIONS, 0.7) for name in names)))
            yield Problem(
                f"{path} has {listed(map(repr, unknown))}, which the mod does not know.",
                hint=f"The regions are {', '.join(REGIONS)}.",
                fix=fixes.SetField(path, meant),
            )


@rule(
    "item.priority",
    WARNING,
    "The pose priority is under 1, or far over 100",
    kinds=WORN,
    buttons="F",
    needs_model=False,
)
def priority_is_positive(item: Asset) -> Iterator[Problem]:
    priority = item.value("pose_priority", (int, float))
    if priority is not None and priority < 1:
        yield Problem(
            f"The pose priority is {priority}, so every other item overrides this one's pose.",
            hint="Use 1 to 10 for something light, 20 to 40 for cuffs, and more for heavier items.",
            fix=fixes.SetField("pose_priority", 1),
        )
    elif priority is not None and 2 * _HIGHEST_PRIORITY < priority < 2**31:  # a larger one is refused
        yield Problem(
            f"The pose priority is {priority}, so this item overrides the pose of every other.",
            hint=f"The mod's own scale ends at {_HIGHEST_PRIORITY}.",
            fix=fixes.SetField("pose_priority", _HIGHEST_PRIORITY),
        )


@rule(
    "item.blocked",
    WARNING,
    "The item blocks far more than it covers",
    kinds=WORN,
    buttons="F",
    unless=("item.regions",),
    needs_model=False,
)
def blocks_what_it_covers(item: Asset) -> Iterator[Problem]:
    covered = {near for region in item.regions for near in (region, *REGIONS[region].neighbours)}
    blocked = item.region_list(item.definition.get("blocked_regions"))
    beyond = in_order(set(blocked) - covered)
    if item.regions and len(beyond) > _BLOCKED_BEYOND:
        yield Problem(
            f"The item is worn on {listed(item.regions)} but also blocks {listed(beyond)}, where players could "
            "then wear nothing.",
            hint="Block only what it covers.",
            fix=fixes.SetField("blocked_regions", in_order(set(blocked) & covered) or None),
        )


@rule(
    "item.movement",
    WARNING,
    "A movement modifier without a style, a speed over twice the usual, or a style without the legs",
    kinds=WORN,
    buttons="F",
    unless=("item.regions",),
    needs_model=False,
)
def movement_has_a_style_and_legs(item: Asset) -> Iterator[Problem]:
    style = item.definition.get("movement_style")
    if item.value("movement_modifier", dict) and not style:
        yield Problem(
            "There is a movement modifier but no movement style, so the game ignores it.",
            hint="Choose a style, or unset the modifier.",
            fix=fixes.SetField("movement_modifier", None),
        )
    elif (speed := item.value(_SPEED, (int, float)) or 0) > _FASTEST:
        yield Problem(
            f"The speed is {speed}, so the wearer moves {speed} times as fast as with no item.",
            hint="It is a share of the usual speed: 0.4 is 40%.",
            fix=fixes.SetField(_SPEED, None),
        )
    if isinstance(style, str) and item.regions and "rightLeg" not in limbs_of(item.regions):
        yield Problem(
            f"The movement style is {style}, but the item is not on the legs, so nothing shows why the wearer is slow.",
            hint="Add LEGS or FEET, or choose no style.",
            fix=fixes.SetField("regions", in_order([*item.regions, "LEGS"])),
        )


@rule(
    "item.animations",
    (WARNING, NOTE),
    "`animations` or `animation_bones` names a clip that is not there, or `animation_source` is a near miss of a "
    "template or poses other limbs; a note if "
    "`animation_bones` leaves a posed clip no limb",
    kinds=WORN,
    targets=("classic",),
    unless=("rig.missing", "definition.field", "definition.location"),
)
def animation_fields_name_what_is_there(item: Asset) -> Iterator[Problem]:
    if source := item.value("animation_source", str):
        meant = get_close_matches(source, TEMPLATES, n=1, cutoff=0.95)
        if meant and meant != [source]:
            yield Problem(f"The mod has no template {source}, so the item has no pose.", f"Did you mean {meant[0]}?")
        posed = item.rig.standard.limbs(bone for clip in item.borrowed_clips for bone in clip.moved)
        posed, own = posed or limbs_of(TEMPLATE_REGIONS.get(source, ())), limbs_of(item.regions)
        if posed and own and set(posed).isdisjoint(own):
            yield Problem(
                f"{source} poses {listed(posed)}, but the item holds {listed(own)}, so nothing of it is seen.",
                "Choose clips for the item's own limbs, or change its regions.",
            )
        return
    clips = item.game_rig.clips
    names = {name for clip in clips for name in (clip.name, clip.parsed.base)}
    for key, name in name_mapping(item).items():
        if isinstance(name, str) and name.rpartition("|")[2] not in names:
            yield Problem(
                f"animations maps {key} to {name}, which is no clip.", f"The clips are {listed(sorted(names))}."
            )
    allowed = item.value("animation_bones", dict) or {}
    keys = {animation_bones_key(name) for name in (*names, *name_mapping(item))}
    if clips and (stray := [key for key in allowed if animation_bones_key(key) not in keys]):
        message = f"animation_bones lists {listed(stray)}, which is no clip, so that entry does nothing."
        yield Problem(message, f"The clips are {listed(sorted(names))}.")
    for base in dict.fromkeys(clip.parsed.base for clip in clips if clip.moved):
        if allowed.get(animation_bones_key(base)) == []:
            message = f"animation_bones gives {base} no limb, so its pose is never seen."
            yield Problem(message, "List the limbs that it should move.", severity=NOTE)
