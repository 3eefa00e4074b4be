"""Rules about armatures and their bones."""

from collections.abc import Iterator

import numpy as np

from ...model import fixes, transforms
from ...model.asset import Asset
from ...model.game.standards import FURNITURE_ARMATURE, PLAYER_ARMATURE, SEAT_PREFIX
from ...model.kinds import EVERY_KIND
from ...model.lengths import pixels
from ...model.names import listed, near_miss
from ...model.problems import Bones, Problem
from ...model.rig import Rig
from ...model.skeleton import Skeleton
from ..framework import ERROR, NOTE, WARNING, rule

BROKEN_RIG = ("rig.missing", "rig.bone-misspelt", "rig.bone-missing")
"""Rules about weights and keys keep quiet while one of these fires, since they would only repeat it."""

_FAR_DEGREES = 25
_FAR_BLOCKS = 0.25
_FAR_RATIO = 1.25


def misspelt_bones(rig: Rig) -> dict[str, str]:
    """For each misspelt bone, the missing standard name that it was meant to have."""
    standard = rig.standard.skeleton
    absent = [name for name in standard.names if name not in rig.skeleton]
    meant: dict[str, str] = {}
    if absent:
        for likeness in (1.0, 0.85, 0.75):
            for bone in rig.skeleton.names:
                if bone not in standard and bone not in meant and (name := near_miss(bone, absent, likeness)):
                    meant[bone] = name
                    absent.remove(name)
    return meant


@rule("rig.missing", ERROR, "There is no armature", kinds=EVERY_KIND)
def armature_is_required(asset: Asset) -> Iterator[Problem]:
    if not any(bone.deform for bone in asset.rig.skeleton):
        yield Problem(
            "There is no armature with deforming bones, so the game has nothing to hang the model on.",
            hint="Start from Blank Item or Blank Furniture, and move your meshes into its collection.",
        )


@rule(
    "rig.name",
    WARNING,
    "The root is not `PlayerArmature`, or the furniture's starts with `Player_`",
    kinds=EVERY_KIND,
    buttons="F",
    unless=("rig.missing",),
)
def root_has_its_name(asset: Asset) -> Iterator[Problem]:
    rig = asset.rig
    if asset.traits.has_seats:
        wrong, name, effect = rig.name.startswith(SEAT_PREFIX), FURNITURE_ARMATURE, "takes it for a seat"
    else:
        wrong, name, effect = rig.name != PLAYER_ARMATURE, PLAYER_ARMATURE, "draws the model in the wrong place"
        wrong = wrong and not (asset.from_pack and asset.generation.lenient)
    if wrong:
        outcome = f"so the game {effect}" if asset.from_pack else f"and goes out as {name}"
        yield Problem(
            f"The armature is called {rig.name}, {outcome}.", f"Name it {name}.", fix=fixes.RenameRig(rig.source, name)
        )


@rule("rig.bone-misspelt", ERROR, "A bone's name is a near miss of a standard one", kinds=EVERY_KIND, buttons="SF")
def bones_are_spelt_right(asset: Asset) -> Iterator[Problem]:
    for rig in asset.player_rigs:
        for bone, name in misspelt_bones(rig).items():
            yield Problem(
                f"{rig.name} has a bone called {bone!r}. The game knows only {name!r}, so nothing would follow it.",
                hint=f"Rename it to {name}; case matters.",
                select=Bones(rig.source, (bone,)),
                fix=fixes.RenameBone(rig.source, bone, name),
            )


@rule("rig.bone-missing", ERROR, "A standard bone is absent", kinds=EVERY_KIND, buttons="SF", unless=("rig.missing",))
def no_bone_is_missing(asset: Asset) -> Iterator[Problem]:
    if asset.from_pack and asset.generation.lenient:
        return
    for rig in asset.player_rigs:
        present = {*rig.skeleton.names, *misspelt_bones(rig).values()}
        if absent := tuple(name for name in rig.standard.skeleton.names if name not in present):
            yield Problem(
                f"{rig.name} lacks {listed(absent)}, so the game cannot pose the player with it.",
                hint=f"The rig needs all {len(rig.standard.skeleton)} standard bones, even those that it does not use.",
                select=Bones(rig.source, ()),
                fix=fixes.RestoreBones(rig.source, absent),
            )


@rule("rig.hierarchy", ERROR, "A standard bone has the wrong parent", kinds=EVERY_KIND, buttons="SF", unless=BROKEN_RIG)
def bones_have_their_parents(asset: Asset) -> Iterator[Problem]:
    for rig in asset.player_rigs:
        own = rig.as_player.skeleton  # control bones in between do no harm
        for bone in own:
            parent = rig.standard.skeleton.nearest_among(bone.name, own.names)
            if bone.parent != parent:
                yield Problem(
                    f"{bone.name} of {rig.name} hangs from {bone.parent or 'nothing'}, but in the game from "
                    f"{parent or 'nothing'}, so poses would come apart.",
                    hint=f"In Edit Mode, make {parent} its parent." if parent else "In Edit Mode, clear its parent.",
                    select=Bones(rig.source, (bone.name,)),
                    fix=fixes.RestoreBones(rig.source, (bone.name,)),
                )


@rule("rig.extra-bone", NOTE, "A deforming bone that the mod ignores", kinds=EVERY_KIND, buttons="S", unless=BROKEN_RIG)
def extra_bones_do_nothing(asset: Asset) -> Iterator[Problem]:
    for rig in asset.player_rigs:
        if extra := tuple(bone.name for bone in rig.skeleton if bone.deform and bone.name not in rig.standard.skeleton):
            yield Problem(
                f"The mod ignores {listed(extra)} of {rig.name}.",
                hint="If it is a control bone, turn off Deform in its properties.",
                select=Bones(rig.source, extra),
            )


@rule(
    "rig.rest-pose",
    WARNING,
    "The rig's size, stance or facing is far from the target's",
    kinds=EVERY_KIND,
    buttons="S",
    unless=BROKEN_RIG,
)
def rest_pose_is_the_players(asset: Asset) -> Iterator[Problem]:
    for rig in asset.player_rigs:
        learnt = (
            skeleton for skeleton in asset.generation.rests if set(skeleton.names) == set(rig.standard.skeleton.names)
        )
        difference = _rest_difference(rig, rig.standard.skeleton)
        if difference and all(_rest_difference(rig, skeleton) for skeleton in learnt):
            yield Problem(
                f"At rest, {rig.name} {difference}, so the model may not sit on the player.",
                hint="The player stands on the origin, 32 px tall, facing +Y, arms down. If the mod's own rig is "
                "like yours, let Match the Mod see its jar.",
                select=Bones(rig.source, rig.as_player.skeleton.names),
            )


def _rest_difference(rig: Rig, standard: Skeleton) -> str:
    own = rig.as_player.skeleton
    heads = np.array([bone.head for bone in own])
    if len(own) < len(standard) or not np.isfinite(heads).all():
        return ""
    expected = np.array([standard[name].head for name in own.names])
    if transforms.near(heads, expected):
        return ""
    matrix, size = transforms.fit(expected, heads)
    turn = np.degrees(np.arccos(np.clip((np.trace(matrix[:3, :3]) - 1) / 2, -1, 1)))
    bone_of = rig.standard.counterpart
    for upper in (bone for bone in bone_of if "Upper" in bone):
        joints = bone_of[upper], bone_of[upper.replace("Upper", "Lower")]
        a, b = (transforms.unit(skeleton[joints[1]].head - skeleton[joints[0]].head) for skeleton in (own, standard))
        if turn < _FAR_DEGREES and a @ b < np.cos(np.radians(_FAR_DEGREES)):
            return f"holds {joints[0]} out, where the player's hangs down"
    if not 1 / _FAR_RATIO < size < _FAR_RATIO:
        return f"is {size:.2g} times the player's size"
    if turn >= _FAR_DEGREES:
        return f"is turned {turn:.0f}° from the way the player faces"
    away = np.linalg.norm(heads.mean(0) - expected.mean(0))
    return f"stands {pixels(float(away))} px from where the player does" if away > _FAR_BLOCKS else ""


rule(
    "rig.object-keyed",
    WARNING,
    "The armature object has keys of its own; they are dropped",
    kinds=EVERY_KIND,
    buttons="F",
)
