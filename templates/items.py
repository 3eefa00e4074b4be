"""The starter items. Each is modelled on the right side and mirrored, in pixels."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from ..model.asset import Asset
from ..model.game.fields import ITEM_FIELDS, defaults
from ..model.game.regions import limbs_of
from ..model.game.standards import CLASSIC
from ..model.kinds import Kind
from ..model.mesh import Mesh
from ..model.rig import Clip
from ..model.transforms import PIXEL, Array, apply
from ..rigging.slim import slim_mesh
from .gaits import gait
from .keys import held, player
from .limbs import Changes, limb, sides
from .paints import (
    BRONZE,
    CANVAS,
    DYED_CLOTH,
    DYED_LEATHER,
    DYED_PADDING,
    DYED_WOOL,
    IRON,
    LOCK,
    STEEL,
    STRAP,
    TINT,
    WOOL,
    Paint,
)
from .poses import POSES
from .postures import on_limbs, postures
from .solids import Solid, band, box, built, carried_to_rest, chain, on, paired, tapered
from .struggles import struggle
from .ties import Ties

_DENSITY = 2
_UPRIGHT = (90, 0, 0)
"""Turns a band into a ring that faces forward."""
_ARMS = limbs_of(["ARMS"])
_LEGS = limbs_of(["LEGS"])


def _item(key: str, mesh: Mesh, clips: Sequence[Clip], tint: str = "", **stated: object) -> Asset:
    definition = defaults(ITEM_FIELDS) | {"display_name": key.replace("_", " ").title()} | stated
    if tint:
        definition["tint_channels"] = {TINT: tint}
    rig = player(*clips)
    return Asset(Kind.ITEM, key, definition, rig, mesh, slim_mesh(mesh, rig))


def _strap(paint: Paint, size: ArrayLike, centre: ArrayLike) -> Solid:
    """A band that just clears the skin's outer layer, and has its inside in the limb."""
    return band(paint, np.add(size, (0.75, 0.75, 0)), centre, wall=0.625)


def _postures(ties: Ties, limbs: Sequence[str]) -> list[Clip]:
    return [*postures(ties, limbs), on_limbs(gait("crawl", ties.idle, ties), limbs)]


def _chained(name: str, cuff: Sequence[Solid], bone: str, pose: Changes, eye: Array, slack: Array) -> Mesh:
    """Two cuffs, and a chain that hangs between them in a pose.

    It leaves the right cuff at `eye`, at rest. Each row of `slack` is a joint of its right half: the share of the
    eye's x that is left, and its offset in y and z."""
    skinning = CLASSIC.skeleton.skinning(pose)
    posing = np.diag([1 / PIXEL] * 3 + [1]) @ skinning[bone] @ np.diag([PIXEL] * 3 + [1])
    x, y, z = apply(posing, eye)
    half = np.vstack([(1, 0, 0), slack]) * (x, 1, 1) + (0, y, z)
    parts = {
        name: paired(on(bone, *(solid.moved(posing) for solid in cuff))),
        "Chain": chain((STEEL, IRON), np.vstack([half, half[::-1] * (-1, 1, 1)]), bone),
    }
    return carried_to_rest(built(parts, _DENSITY), skinning)


def blank() -> Asset:
    return _item("blank", Mesh(), [held({})], display_name="New Item", regions=["ARMS"])


def wrist_cuffs() -> Asset:
    pose = POSES["wrists_behind"].changes
    cuff = [
        _strap(DYED_LEATHER, (4, 4, 1.5), (6, 0, 14.5)),
        box(LOCK, (0.5, 1.5, 1.5), (8.375, 0, 14.375)),
        box(IRON, (1, 1, 1), (6.5, -2.625, 14.5)),
    ]
    slack = np.array([(0.68, -0.5, -1.2), (0.24, -0.8, -2)])
    mesh = _chained("Cuffs", cuff, "rightLowerArm", pose, np.array([6.5, -2.9, 14.5]), slack)
    clips = [held(pose), struggle(pose, _ARMS, ties=Ties(mesh, pose))]
    return _item("wrist_cuffs", mesh, clips, "#B8683A", regions=["ARMS"])


def ankle_chains() -> Asset:
    pose = sides(limb("Leg", (0, -11, 0)))
    cuff = [
        _strap(BRONZE, (4, 4, 1.5), (2, 0, 3.5)),
        box(LOCK, (0.5, 1.5, 2), (4.5, 0, 3.5)),
        box(IRON, (1, 1, 1), (2.75, -2.625, 3.5)),
    ]
    # The chain hangs behind the heels, where it stays off the floor when the wearer kneels.
    slack = np.array([(0.66, -0.1, -1.4), (0.23, -0.2, -2.2)])
    mesh = _chained("Shackles", cuff, "rightLowerLeg", pose, np.array([2.75, -2.9, 3.5]), slack)
    ties = Ties(mesh, pose)
    clips = [held(pose), on_limbs(gait("shuffle", pose, ties), _LEGS), *_postures(ties, _LEGS)]
    return _item("ankle_chains", mesh, clips, regions=["FEET"], movement_style="shuffle")


def collar() -> Asset:
    """The figure has no neck, so the collar suggests one: round, narrower than the shoulders, and up under the chin."""
    solids = [
        band(DYED_LEATHER, (7, 7, 2.5), (0, 0, 23.5), wall=1, corner=2),
        box(STEEL, (1, 0.5, 1), (0, 3.625, 22.75)),
        band(STEEL, (2, 2, 0.5), (0, 3.55, 21.625), _UPRIGHT),
        *paired([box(STEEL, (0.5, 0.5, 0.5), (2.125, y, 22.875), (0, 0, 45)) for y in (2.95, -2.95)]),
        box(STEEL, (2, 0.5, 1.5), (0, -3.625, 22.875)),
        box(LOCK, (1.5, 1, 1.5), (0, -3.5, 21.375)),
    ]
    mesh = built({"Collar": on("torso", *solids)}, _DENSITY)
    return _item("collar", mesh, [held({})], "#A83232", regions=["NECK"], pose_priority=5, escape_difficulty=3)


def blindfold() -> Asset:
    """It keys no pose, since a keyed head no longer follows the mouse."""
    solids = [
        band(DYED_CLOTH, (9.5, 9.5, 2), (0, 0, 28.125), wall=1),
        box(DYED_PADDING, (8, 1.5, 2), (0, 4.375, 28.625)),
        *paired([box(DYED_PADDING, (3, 1.5, 1), (2.25, 4.375, 27.125))]),
        box(DYED_CLOTH, (2, 1, 2.5), (0, -5.25, 28.125)),
        box(DYED_CLOTH, (1.5, 0.5, 4), (1.1, -5.1, 25.6), (0, -20, 0)),
        box(DYED_CLOTH, (1.5, 0.5, 3), (-1.1, -5.3, 26.1), (0, 28, 0)),
    ]
    mesh = built({"Blindfold": on("head", *solids)}, _DENSITY)
    stated = {"regions": ["EYES"], "pose_priority": 10, "escape_difficulty": 1, "lockable": False}
    return _item("blindfold", mesh, [held({})], "#4A5AA0", **stated)


def mittens() -> Asset:
    mitten = [
        tapered(DYED_WOOL, [(3, 3.75, 10.25), (4.75, 4.75, 11.625), (4.75, 4.75, 15.125)], (6, 0, 0)),
        box(DYED_WOOL, (1.5, 1.5, 2.5), (5.25, 2.625, 12.75), (20, 0, 0)),
        band(WOOL, (5, 5, 2), (6, 0, 16), wall=0.75),
        band(STRAP, (5.25, 5.25, 0.5), (6, 0, 15.5), wall=1),
        box(LOCK, (0.5, 1.5, 1.5), (8.75, 0, 15.5)),
    ]
    mesh = built({"Mittens": paired(on("rightLowerArm", *mitten))}, _DENSITY)
    pose = sides(limb("Arm", (3, -6, 0), 14))
    stated = {"regions": ["HANDS"], "blocked_regions": ["HANDS", "FINGERS"], "pose_priority": 20}
    clips = [held(pose), struggle(pose, _ARMS), on_limbs(gait("crawl"), _ARMS)]
    return _item("mittens", mesh, clips, "#4A9AA4", escape_difficulty=4, **stated)


def straitjacket() -> Asset:
    heights = (13, 17, 21)
    jacket = on("torso", box(CANVAS, (8.75, 4.75, 12.75), (0, 0, 18)))
    sleeve = [
        *on("rightUpperArm", box(CANVAS, (4.75, 4.75, 7.25), (6, 0, 20.75))),
        *on("rightLowerArm", tapered(CANVAS, [(2, 2, 9), (4.625, 4.625, 11.625), (4.625, 4.625, 19)], (6, 0, 0))),
    ]
    belts = on(
        "torso",
        band(DYED_LEATHER, (9.25, 5.25, 1.5), (0, 0, heights[0]), wall=1),
        *(box(DYED_LEATHER, (8, 0.5, 1.5), (0, -2.375, z)) for z in heights[1:]),
        *(band(STEEL, (2, 2.5, 0.5), (0, -2.625, z), _UPRIGHT) for z in heights),
    )
    straps = on("rightLowerArm", band(DYED_LEATHER, (5, 5, 1), (6, 0, 14.5), wall=1))
    mesh = built({"Jacket": [*jacket, *paired(sleeve)], "Straps": [*belts, *paired(straps)]}, _DENSITY)
    pose, regions = POSES["arms_crossed"].changes, ["ARMS", "HANDS", "TORSO"]
    limbs = limbs_of(regions)
    # It owns the body, which the mod's postures then leave alone: without its own, it would sit in the air.
    clips = [held(pose), struggle(pose, limbs), *_postures(Ties(mesh, pose), limbs)]
    stated = {"regions": regions, "blocked_regions": [*regions, "FINGERS"], "pose_priority": 50}
    return _item("straitjacket", mesh, clips, "#96603A", escape_difficulty=7, **stated)
