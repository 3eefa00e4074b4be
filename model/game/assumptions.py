"""Everything that the add-on assumes about the mod, whose source was not available. The mod's jar overrules it."""

from dataclasses import dataclass

# Classic bones of the trunk and the right side: name, parent, head (x, z) and tail (x, z) in pixels.
# They lie in y = 0 with no roll. The figure faces +Y, its right is +X, and the left side mirrors the right.
CLASSIC_REST = (
    ("body", None, (0, 12), (0, 15)),
    ("torso", "body", (0, 12), (0, 24)),
    ("head", "torso", (0, 24), (0, 32)),
    ("rightUpperArm", "torso", (5, 22), (5, 18)),
    ("rightLowerArm", "rightUpperArm", (6, 18), (6, 12)),
    ("rightUpperLeg", "body", (2, 12), (2, 6)),
    ("rightLowerLeg", "rightUpperLeg", (2, 6), (2, 0)),
)

# Biped joints of the trunk and the right side: name, parent, head, local Y and local X, in blocks, and the length
# that the bone is drawn with.
BIPED_REST = (
    ("Root", None, (0, 0, 0.764), (0, 0, 1), (1, 0, 0), 0.05),
    ("Thigh_R", "Root", (0.125, 0, 0.761), (0, 0, -1), (1, 0, 0), 0.375),
    ("Leg_R", "Thigh_R", (0.125, 0, 0.386), (0, 0, -1), (1, 0, 0), 0.375),
    ("Knee_R", "Thigh_R", (0.125, 0, 0.386), (0, 1, 0), (1, 0, 0), 0.125),
    ("Torso", "Root", (0, 0, 0.814), (0, 0, 1), (1, 0, 0), 0.3),
    ("Chest", "Torso", (0, 0, 1.114), (0, 0, 1), (1, 0, 0), 0.4),
    ("Head", "Chest", (0, 0, 1.514), (0, 0, 1), (1, 0, 0), 0.5),
    ("Shoulder_R", "Chest", (0, 0, 1.514), (0.952, 0, -0.306), (0, -1, 0), 0.394),
    ("Arm_R", "Shoulder_R", (0.375, 0, 1.394), (0, 0, -1), (1, 0, 0), 0.3),
    ("Hand_R", "Arm_R", (0.375, 0, 1.094), (0, -0.110, -0.994), (1, 0, 0), 0.274),
    ("Elbow_R", "Arm_R", (0.375, 0, 1.094), (0, -1, 0), (-1, 0, 0), 0.125),
    ("Tool_R", "Hand_R", (0.375, -0.030, 0.822), (0, 0.092, 0.996), (1, 0, 0), 0.1),
)

BIPED_JOINT_OF = {
    "body": "Root",
    "torso": "Chest",
    "head": "Head",
    "leftUpperArm": "Arm_L",
    "leftLowerArm": "Hand_L",
    "rightUpperArm": "Arm_R",
    "rightLowerArm": "Hand_R",
    "leftUpperLeg": "Thigh_L",
    "leftLowerLeg": "Leg_L",
    "rightUpperLeg": "Thigh_R",
    "rightLowerLeg": "Leg_R",
}
"""The biped joint that moves the same piece of the body as each classic bone."""

CLIP_CLASS = "com.tiedup.remake.rig.anim.types.StaticAnimation"
ARMATURE_ARGUMENT = "tiedup:biped#com.tiedup.remake.rig.armature.Armature"

CLASSIC_ONLY_FIELDS = ("animation_bones", "animation_source")

LEAST_ALPHA = 26
"""A texel with less alpha, out of 255, is a hole, and any other is solid. Minecraft's cut-out shader for entities
draws the line at 0.1. That the mod uses this shader, with its lights, is assumed."""

ACTION_DEFAULTS = {"duration_ticks": 1, "proximity_gate": 0.0}


def translation_key(kind: str, namespace: str, asset_id: str) -> str:
    return f"{kind}.{namespace}.{asset_id.replace('/', '.')}"


def context_named_by(stem: str) -> str:
    """The context that a JSON file of the mod's jar would hold, wherever in the jar it is."""
    return stem.removeprefix("context_")


def animation_bones_key(clip_name: str) -> str:
    return clip_name.lower()


@dataclass(frozen=True)
class Assumption:
    """One line of the manual's table."""

    subject: str
    choice: str
    reason: str


ASSUMPTIONS = {
    "classic-rest": Assumption(
        "Classic rest pose and facing",
        "Arms down, facing +Y, joints on vanilla's pivots",
        "Minecraft's models and the biped both face that way",
    ),
    "biped-rest": Assumption(
        "Biped rest pose and facing", "Epic Fight's: arms down, facing +Y", "The mod's rig is a fork of it"
    ),
    "biped-limbs": Assumption(
        "Biped forearm and shin",
        "`Hand_*` and `Leg_*`",
        "Epic Fight weights them so, and the mod's tutorial puts cuffs on `Hand_*`",
    ),
    "constructor": Assumption(
        "Clip constructor",
        f"Class `{CLIP_CLASS}`, armature `{ARMATURE_ARGUMENT}`",
        "The class name is documented; its package and the armature argument are guesses",
    ),
    "clip-format": Assumption("Clip format", "`attributes`", "Epic Fight reads it"),
    "sounds": Assumption("The mod's sounds", "The eight that its docs list", "A later build may register others"),
    "templates": Assumption(
        "Template GLBs", "The three that the artist's guide lists", "A later build may ship others"
    ),
    "motions": Assumption(
        "The biped's motions",
        "Epic Fight's, and each that can hold a pose is bound",
        "Epic Fight frees the limbs in a motion with no overlay; a name that the mod lacks costs one line of its log",
    ),
    "translation-key": Assumption(
        "`translation_key` on classic items",
        "Written, with its lang entry",
        "The guide lists it for furniture only; `display_name` is still there to fall back on",
    ),
    "animation-bones": Assumption("`animation_bones` keys", "Lower case", "Every example in the guide has them so"),
    "classic-fields": Assumption(
        "Classic-only fields on biped",
        "`animation_bones` and `animation_source` go into the bindings and are dropped; the rest are kept",
        "It is not known whether they are read or refused",
    ),
    "biped-limbs-held": Assumption(
        "Limbs that an item holds on biped",
        "Those that classic would give it, by its regions and `animation_bones`",
        "The biped goes by the mask alone, and one scene should look the same in both",
    ),
    "contexts": Assumption(
        "Contexts on biped",
        "They replace nothing; the clip is written for an item to bind",
        "The biped's documented pack layout has no `tiedup_contexts`",
    ),
    "synced-actions": Assumption(
        "Synced actions",
        "`duration_ticks` 1 and `proximity_gate` 0; one with a shipped action's id replaces it",
        "The mod's own actions that only play clips have those values, and packs load on top of the mod",
    ),
    "textures": Assumption(
        "Materials", "One embedded PNG each, and nothing else", "It is the one form that the mod's docs show working"
    ),
    "light-and-alpha": Assumption(
        "Preview: light and alpha",
        "Minecraft's two lights for entities, by the stored normal; a hole where alpha is under 0.1, and solid "
        "elsewhere",
        "Armour is drawn so, and which shader the mod uses is not known",
    ),
    "equal-priorities": Assumption(
        "Preview: equal priorities",
        "The item that comes first in the scene poses the limb",
        "The guide names no winner",
    ),
    "still-limbs": Assumption(
        "Preview: a limb that its item leaves still",
        "The context does not move it, but Minecraft's own motion does",
        "The guide switches the context off on the bones that an item owns, and a channel with no keys keeps the "
        "value beneath it",
    ),
    "seat-and-full": Assumption(
        "Preview: `Full` clips on a seat",
        "They move only the item's own limbs",
        "The guide has a seat pose the whole player, so no limb counts as free",
    ),
    "seat-unkeyed": Assumption(
        "Preview: an arm or leg that a seat does not key",
        "It takes Minecraft's riding pose",
        "A seated player is riding, and a channel with no keys keeps the value beneath it",
    ),
    "full-bones": Assumption(
        "Preview: `animation_bones` on `Full` clips",
        "A clip's list limits the free limbs too",
        "The guide describes the list for owned limbs only",
    ),
    "movement-styles": Assumption(
        "Preview: movement styles",
        "The most constraining one replaces the standing and walking contexts, and no others",
        "Each style has just those two contexts",
    ),
    "same-region": Assumption(
        "Preview: two items on one region",
        "They are reported as not wearable together, and posed by priority all the same",
        "The guide gives a region one slot, yet also settles such clashes by priority",
    ),
    "torso-key": Assumption(
        "Preview: a key on `torso`",
        "It turns the whole figure, after `body`",
        "The guide calls it an alias of `body`, and no part of the classic player bows at the hips",
    ),
    "lower-bones": Assumption(
        "Preview: forearms and shins",
        "They keep the bend's angle and direction, and lose twist, offset and scale",
        "The library holds no more; how the mod splits a rotation is not known",
    ),
    "moved-bones": Assumption(
        "Preview: offsets of `body`, the head and upper bones",
        "They play",
        "The library can move them, though the mod may not convert a translation",
    ),
    "mod-contexts": Assumption(
        "Preview: the mod's own contexts",
        "The jar's JSON files named after them, or else stand-ins; one that keys `body` replaces Minecraft's crouch",
        "Where the mod keeps them, and in which format, is not documented",
    ),
    "crawl-and-ride": Assumption(
        "Preview: crawling, crouching and riding",
        "They try `Crawl`, `Sneak` and `SitIdle`, then `Idle`; no context plays under the last two",
        "The guide gives no chain for them",
    ),
    "crawling-limbs": Assumption(
        "Preview: limbs that no clip moves, in a crawl",
        "They swing as in a walk at a fifth of the speed",
        "Minecraft's own crawl is its swimming pose, and it is not known whether the mod uses that",
    ),
    "furniture-size": Assumption(
        "Preview: a seated player's size",
        "As large as the furniture was modelled for, with 15/16 as an option",
        "Minecraft shrinks players, and it is not known whether the mod shrinks furniture",
    ),
    "armour": Assumption(
        "Preview: armour",
        "Plain boxes, 1 px off the body and half that for leggings, which bend with the limbs",
        "Those are Minecraft's sizes, and it is not known whether the mod hides or bends armour",
    ),
    "biped-layers": Assumption(
        "Preview: several items on the biped",
        "Overlays go over a full-body clip or a seat; the higher `pose_priority` wins a joint",
        "Epic Fight layers them so, and the mod's order is not known",
    ),
}
