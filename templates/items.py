"""The starter items. Each is modelled on the right side and mirrored, in pixels."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..model.asset import Asset
from ..model.game.fields import ITEM_FIELDS, defaults
from ..model.game.standards import CLASSIC
from ..model.kinds import Kind
from ..model.mesh import Mesh
from ..model.rig import Clip
from ..model.transforms import PIXEL, Array, apply
from .cycles import gait, struggle
from .keys import held, player
from .paints import BRONZE, CANVAS, DYED_CLOTH, DYED_LEATHER, DYED_PADDING, IRON, LOCK, STEEL, STRAP, TINT
from .poses import POSES, Changes, limb, sides, turned
from .solids import Solid, band, box, built, carried_to_rest, chain, on, paired

_DENSITY = 2
_UPRIGHT = (90, 0, 0)
"""Turns a band into a ring that faces forward."""


def _item(key: str, mesh: Mesh, clips: Sequence[Clip], tint: str = "", **stated: object) -> Asset:
    definition = defaults(ITEM_FIELDS) | {"display_name": key.replace("_", " ").title()} | stated
    if tint:
        definition["tint_channels"] = {TINT: tint}
    return Asset(Kind.ITEM, key, definition, player(*clips), mesh)


def _with_struggle(pose: Changes) -> list[Clip]:
    idle = held(pose)
    return [idle, struggle(player(), idle, list(pose))]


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
        band(DYED_LEATHER, (5, 5, 2.5), (6, 0, 14.5)),
        band(STEEL, (5.5, 5.5, 0.5), (6, 0, 14.5), wall=0.375),
        box(LOCK, (1, 2, 1.5), (8.75, 0, 14.5)),
        box(IRON, (1.5, 1, 1.5), (6.5, -3, 14.5)),
    ]
    slack = np.array([(0.66, -0.4, -1.5), (0.23, -0.6, -2.4)])
    mesh = _chained("Cuffs", cuff, "rightLowerArm", pose, np.array([6.5, -3.5, 14.5]), slack)
    return _item("wrist_cuffs", mesh, _with_struggle(pose), "#B8683A", regions=["ARMS"])


def ankle_chains() -> Asset:
    pose = sides(limb("Leg", (0, -12, 0)))
    cuff = [
        band(BRONZE, (5, 5, 1.5), (2, 0, 4)),
        box(LOCK, (1, 2, 2), (4.75, 0, 4)),
        box(IRON, (1.5, 1, 2), (3, 2.75, 4)),
    ]
    slack = np.array([(0.7, 0.2, -1.7), (0.25, 0.3, -2.7)])
    mesh = _chained("Shackles", cuff, "rightLowerLeg", pose, np.array([3, 3.25, 3.8]), slack)
    shuffle = gait("shuffle")
    walk = replace(shuffle, tracks={bone: change @ shuffle.tracks[bone] for bone, change in pose.items()})
    return _item("ankle_chains", mesh, [held(pose), walk], regions=["FEET"], movement_style="shuffle")


def collar() -> Asset:
    solids = [
        band(DYED_LEATHER, (8.5, 5.5, 2), (0, 0, 22.875), wall=0.75),
        box(IRON, (1, 1, 1.5), (0, 2.875, 22.625)),
        band(STEEL, (2.5, 2.5, 0.5), (0, 3, 21.25), _UPRIGHT),
        *paired([box(STEEL, (0.5, 0.5, 0.5), (x, y, 22.875)) for x, y in ((1.75, 2.75), (3.25, 2.75), (3, -2.75))]),
        band(STEEL, (2.5, 2.5, 0.5), (0, -2.875, 22.7), _UPRIGHT),
        box(LOCK, (1.5, 1, 1.5), (0, -3, 21)),
    ]
    mesh = built({"Collar": on("torso", *solids)}, _DENSITY)
    return _item("collar", mesh, [held({})], "#A83232", regions=["NECK"], pose_priority=5, escape_difficulty=3)


def blindfold() -> Asset:
    solids = [
        band(DYED_CLOTH, (9.5, 9.5, 2), (0, 0, 28.125), wall=0.75),
        box(DYED_PADDING, (8, 1, 2), (0, 4.625, 28.625)),
        *paired([box(DYED_PADDING, (3, 1, 1), (2.25, 4.625, 27.125))]),
        box(DYED_CLOTH, (2, 1.5, 2.5), (0, -5.25, 28.125)),
        box(DYED_CLOTH, (1.5, 0.5, 4), (1.1, -5.1, 25.6), (0, -20, 0)),
        box(DYED_CLOTH, (1.5, 0.5, 3), (-1.1, -5.3, 26.1), (0, 28, 0)),
    ]
    mesh = built({"Blindfold": on("head", *solids)}, _DENSITY)
    stated = {"regions": ["EYES"], "pose_priority": 10, "escape_difficulty": 1, "lockable": False}
    return _item("blindfold", mesh, [held(turned("head", (-10, 0, 0)))], "#4A5AA0", **stated)


def mittens() -> Asset:
    mitten = [
        box(DYED_PADDING, (5.5, 5.5, 3.5), (6, 0, 13.5)),
        box(DYED_PADDING, (4.5, 4.5, 1), (6, 0, 11.375)),
        band(STRAP, (5, 5, 1.5), (6, 0, 16)),
        box(LOCK, (1, 2, 1.5), (8.625, 0, 16.125)),
        band(STEEL, (2, 2, 0.5), (6, 0, 10.25), _UPRIGHT),
    ]
    mesh = built({"Mittens": paired(on("rightLowerArm", *mitten))}, _DENSITY)
    clips = _with_struggle(sides(limb("Arm", (8, -10, 0), (0.12, 0.7, -0.7))))
    stated = {"regions": ["HANDS"], "blocked_regions": ["HANDS", "FINGERS"], "pose_priority": 20}
    return _item("mittens", mesh, clips, "#3F7F86", escape_difficulty=4, **stated)


def straitjacket() -> Asset:
    heights = (13.5, 17.5, 21.5)
    jacket = on("torso", box(CANVAS, (9, 5, 12.5), (0, 0, 17.95)))
    sleeve = [
        *on("rightUpperArm", box(CANVAS, (4.75, 4.75, 8), (6, 0, 20.375))),
        *on("rightLowerArm", box(CANVAS, (4.625, 4.625, 8), (6, 0, 15.625))),
    ]
    belts = on(
        "torso",
        band(DYED_LEATHER, (9.5, 5.5, 1.5), (0, 0, heights[0])),
        *(box(DYED_LEATHER, (8, 0.5, 1.5), (0, -2.5, z)) for z in heights[1:]),
        *(band(STEEL, (2, 2.5, 0.5), (0, -2.875, z), _UPRIGHT) for z in heights),
        box(LOCK, (2, 1, 2), (0, 2.75, heights[0])),
    )
    straps = on("rightLowerArm", band(DYED_LEATHER, (5.25, 5.25, 1.5), (6, 0, 15.5)))
    mesh = built({"Jacket": [*jacket, *paired(sleeve)], "Straps": [*belts, *paired(straps)]}, _DENSITY)
    clips = _with_struggle(POSES["arms_crossed"].changes | turned("torso", (-3, 0, 0)))
    regions = ["ARMS", "HANDS", "TORSO"]
    stated = {"regions": regions, "blocked_regions": [*regions, "FINGERS"], "pose_priority": 50}
    return _item("straitjacket", mesh, clips, "#96603A", escape_difficulty=7, **stated)
