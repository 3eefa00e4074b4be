"""The starter items. Their straps, chains and fastenings are ready-made parts; the rest is modelled in pixels."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

from ...model.asset import Asset
from ...model.designs import Design, PartKind
from ...model.game.fields import ITEM_FIELDS, defaults
from ...model.game.regions import limbs_of
from ...model.kinds import Kind
from ...model.mesh import Mesh, join
from ...model.rig import Clip
from ...rigging.slim import slim_mesh
from ..motion.gaits import gait
from ..motion.keys import held, player
from ..motion.limbs import Changes, limb, sides
from ..motion.poses import POSES
from ..motion.postures import on_limbs, postures
from ..motion.struggles import struggle
from ..motion.ties import Ties
from ..paints import CANVAS, DYED_CLOTH, DYED_PADDING, DYED_WOOL, TINT, WOOL, of_surface
from ..parts import part_mesh
from ..parts.catalogue import usual_design
from ..solids import Solid, band, box, built, on, paired, tapered
from ..surfaces import DENSITY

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


def _design(kind: PartKind, form: str, surface: str = "", **settings: Any) -> Design:
    return replace(usual_design(kind, form, surface), **settings)


def _with_parts(
    own: Mapping[str, Sequence[Solid]],
    designs: Mapping[str, Design],
    dyed: Collection[str] = (),
    pose: Changes | None = None,
) -> Mesh:
    """Shapes that no ready-made part has, and then parts, each after those that it is fixed to."""
    parts: dict[str, Mesh] = {}
    for name, design in designs.items():
        hosts = [parts[host] for host in design.hosts]
        parts[name] = part_mesh(name, design, pose or {}, hosts, TINT if name in dyed else "")
    return join([*([built(own, DENSITY)] if own else []), *parts.values()])


def _postures(ties: Ties, limbs: Sequence[str]) -> list[Clip]:
    return [*postures(ties, limbs), on_limbs(gait("crawl", ties.idle, ties), limbs)]


def blank() -> Asset:
    return _item("blank", Mesh(), [held({})], display_name="New Item", regions=["ARMS"])


def wrist_cuffs() -> Asset:
    pose = POSES["wrists_behind"].changes
    designs = {
        "Cuffs": _design("BAND", "WRISTS", "LEATHER", thickness=0.25),
        "Chain": _design("LINK", "CHAIN", hosts=("Cuffs",)),
        "Fastenings": _design("HARDWARE", "BUCKLE", "GOLD", hosts=("Cuffs",)),
    }
    mesh = _with_parts({}, designs, ["Cuffs"], pose)
    clips = [held(pose), struggle(pose, _ARMS, ties=Ties(mesh, pose))]
    return _item("wrist_cuffs", mesh, clips, "#B8683A", regions=["ARMS"])


def ankle_chains() -> Asset:
    pose = POSES["ankles_apart"].changes
    designs = {
        "Shackles": _design("BAND", "ANKLES", thickness=0.25),
        "Chain": _design("LINK", "CHAIN", side="FRONT", slack=1.5, hosts=("Shackles",)),
        "Padlocks": _design("HARDWARE", "PADLOCK", shift=0.5, hosts=("Shackles",)),
    }
    mesh = _with_parts({}, designs, pose=pose)
    ties = Ties(mesh, pose)
    clips = [held(pose), on_limbs(gait("shuffle", pose, ties), _LEGS), *_postures(ties, _LEGS)]
    return _item("ankle_chains", mesh, clips, regions=["FEET"], movement_style="shuffle")


def collar() -> Asset:
    designs = {
        "Collar": _design("BAND", "NECK"),
        "Ring": _design("HARDWARE", "RING", hosts=("Collar",)),
        "Padlock": _design("HARDWARE", "PADLOCK", side="BACK", hosts=("Collar",)),
    }
    mesh = _with_parts({}, designs, ["Collar"])
    return _item("collar", mesh, [held({})], "#A83232", regions=["NECK"], pose_priority=5, escape_difficulty=3)


def blindfold() -> Asset:
    """It keys no pose, since a keyed head no longer follows the mouse."""
    solids = [
        box(DYED_PADDING, (8, 1.5, 2), (0, 4.375, 28.625)),
        *paired([box(DYED_PADDING, (3, 1.5, 1), (2.25, 4.375, 27.125))]),
        box(DYED_CLOTH, (2, 1, 2.5), (0, -5.25, 28.125)),
        box(DYED_CLOTH, (1.5, 0.5, 4), (1.1, -5.1, 25.6), (0, -20, 0)),
        box(DYED_CLOTH, (1.5, 0.5, 3), (-1.1, -5.3, 26.1), (0, 28, 0)),
    ]
    strap = _design("BAND", "EYES", width=2, thickness=0.25, shift=-0.125)
    mesh = _with_parts({"Blindfold": on("head", *solids)}, {"Strap": strap}, ["Strap"])
    stated = {"regions": ["EYES"], "pose_priority": 10, "escape_difficulty": 1, "lockable": False}
    return _item("blindfold", mesh, [held({})], "#4A5AA0", **stated)


def mittens() -> Asset:
    mitten = [
        tapered(DYED_WOOL, [(3, 3.75, 10.25), (4.75, 4.75, 11.625), (4.75, 4.75, 15.125)], (6, 0, 0)),
        box(DYED_WOOL, (1.5, 1.5, 2.5), (5.25, 2.625, 12.75), (20, 0, 0)),
        band(WOOL, (5, 5, 2), (6, 0, 16), wall=0.75),
    ]
    designs = {
        "Straps": _design("BAND", "WRISTS", "LEATHER", width=0.75, shift=1),
        "Padlocks": _design("HARDWARE", "PADLOCK", hosts=("Straps",)),
    }
    mesh = _with_parts({"Mittens": paired(on("rightLowerArm", *mitten))}, designs)
    pose = sides(limb("Arm", (3, -6, 0), 14))
    stated = {"regions": ["HANDS"], "blocked_regions": ["HANDS", "FINGERS"], "pose_priority": 20}
    clips = [held(pose), struggle(pose, _ARMS), on_limbs(gait("crawl"), _ARMS)]
    return _item("mittens", mesh, clips, "#4A9AA4", escape_difficulty=4, **stated)


def straitjacket() -> Asset:
    heights = (17, 21)
    jacket = on("torso", box(CANVAS, (8.75, 4.75, 12.75), (0, 0, 18)))
    sleeve = [
        *on("rightUpperArm", box(CANVAS, (4.75, 4.75, 7.25), (6, 0, 20.75))),
        *on("rightLowerArm", tapered(CANVAS, [(2, 2, 9), (4.625, 4.625, 11.625), (4.625, 4.625, 19)], (6, 0, 0))),
    ]
    straps = on(
        "torso",
        *(box(of_surface("LEATHER", TINT), (8, 0.5, 1.5), (0, -2.375, z)) for z in heights),
        *(band(of_surface("IRON"), (2, 2.5, 0.5), (0, -2.625, z), _UPRIGHT) for z in heights),
    )
    designs = {
        "Waist Strap": _design("BAND", "WAIST", width=1.5, shift=-0.5),
        "Waist Buckle": _design("HARDWARE", "BUCKLE", side="BACK", hosts=("Waist Strap",)),
        "Wrist Straps": _design("BAND", "WRISTS", "LEATHER", width=1, thickness=0.25),
    }
    own = {"Jacket": [*jacket, *paired(sleeve)], "Straps": straps}
    mesh = _with_parts(own, designs, ["Waist Strap", "Wrist Straps"])
    pose, regions = POSES["arms_crossed"].changes, ["ARMS", "HANDS", "TORSO"]
    limbs = limbs_of(regions)
    # It owns the body, which the mod's postures then leave alone: without its own, it would sit in the air.
    clips = [held(pose), struggle(pose, limbs), *_postures(Ties(mesh, pose), limbs)]
    stated = {"regions": regions, "blocked_regions": [*regions, "FINGERS"], "pose_priority": 50}
    return _item("straitjacket", mesh, clips, "#96603A", escape_difficulty=7, **stated)
