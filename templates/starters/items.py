"""Makes an item of an outfit: a list of public parts, with a pose and settings. The clips that it needs follow."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ...model.asset import Asset
from ...model.game.fields import ITEM_FIELDS, defaults
from ...model.game.regions import in_order, limbs_of
from ...model.kinds import Kind
from ...model.material import TINT_PREFIX
from ...model.mesh import Mesh
from ...model.rig import Clip
from ...parts.building import Entry, assembled
from ...parts.figure import Figure
from ...parts.support import Support
from ...rigging.slim import slim_mesh
from ..motion.gaits import gait
from ..motion.keys import held, player
from ..motion.limbs import Changes
from ..motion.postures import POSTURE_LIMBS, on_limbs, postures
from ..motion.struggles import struggle
from ..motion.ties import Ties

TINT = f"{TINT_PREFIX}1"


@dataclass(frozen=True, eq=False)
class Outfit:
    label: str
    description: str
    parts: Mapping[str, Entry]
    """By the names of their objects, in the order in which they lie on each other."""
    regions: Sequence[str]
    priority: int
    difficulty: int
    tint: str
    """The default colour of its dyeable parts."""
    also_blocks: Sequence[str] = ()
    pose: Changes = field(default_factory=dict)
    movement_style: str = ""
    lockable: bool = True


def item_of(key: str, outfit: Outfit) -> Asset:
    mesh = assembled(outfit.parts, Support(Figure(outfit.pose)))
    definition = defaults(ITEM_FIELDS) | {
        "display_name": outfit.label,
        "regions": in_order(outfit.regions),
        "blocked_regions": in_order([*outfit.regions, *outfit.also_blocks]),
        "pose_priority": outfit.priority,
        "escape_difficulty": outfit.difficulty,
        "lockable": outfit.lockable,
        "tint_channels": {TINT: outfit.tint},
    }
    if not outfit.also_blocks:
        del definition["blocked_regions"]
    if outfit.movement_style:
        definition["movement_style"] = outfit.movement_style
    rig = player(*_clips(outfit, Ties(mesh, outfit.pose)))
    return Asset(Kind.ITEM, key, definition, rig, mesh, slim_mesh(mesh, rig))


def _clips(outfit: Outfit, ties: Ties) -> list[Clip]:
    """No clip keys the head, which would then no longer follow the mouse."""
    pose, owned = outfit.pose, [limb for limb in limbs_of(outfit.regions) if limb != "head"]
    clips = [held(pose), *([struggle(pose, owned, ties=ties)] if pose else [])]
    if outfit.movement_style == "crawl":  # Idle and Crawl serve for standing and walking
        return [*clips, *postures(ties, owned), on_limbs(gait("crawl", pose, ties), owned)]
    if "rightLeg" in owned:  # Minecraft would swing legs that no clip drives, whatever ties them
        clips.append(on_limbs(gait(outfit.movement_style or "walk", pose, ties), owned))
    if set(owned) & set(POSTURE_LIMBS):  # the mod's postures leave an item's own limbs alone
        clips += [*postures(ties, owned), on_limbs(gait("crawl", pose, ties), owned)]
    elif owned and not ties.joins("rightArm"):  # the arms are free to crawl on
        clips.append(on_limbs(gait("crawl", {}, ties), owned))
    return clips


def blank() -> Asset:
    definition = defaults(ITEM_FIELDS) | {"display_name": "New Item", "regions": ["ARMS"]}
    return Asset(Kind.ITEM, "blank", definition, player(held({})), Mesh())
