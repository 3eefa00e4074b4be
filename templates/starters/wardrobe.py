"""The starter items. Each is nothing but public parts, so an artist can change any piece of it.

Straps of items that can be worn together have different thicknesses, so that they do not flicker where they cross."""

from typing import Any

from ...parts.anchors import Side
from ...parts.kinds.band import BandPlace as Band
from ...parts.kinds.block import BlockForm as Block
from ...parts.kinds.block import Carrier
from ...parts.kinds.hardware import HardwareForm as Hardware
from ...parts.kinds.link import LinkForm as Link
from ...parts.kinds.shell import Hole
from ...parts.kinds.shell import ShellPlace as Shell
from ...parts.kinds.strap import Route
from ...parts.kinds.tail import TailForm
from ...parts.kinds.wings import WingForm
from ...surfaces.table import Surface
from ..motion.limbs import arm, limb, sides, turned
from ..motion.poses import POSES, behind, prone
from .entries import part
from .items import Outfit

_LEATHER, _GOLD, _IRON, _ROPE = Surface.LEATHER, Surface.GOLD, Surface.IRON, Surface.ROPE
_BLACK, _TAN, _CREAM, _STEEL = "#3A3436", "#B98450", "#ECE6D8", "#7C8490"
_FOREARM: dict[str, Any] = {"surface": Surface.CANVAS, "colour": _CREAM}
_GLOVE: dict[str, Any] = {"surface": Surface.CANVAS, "mirror": True, "follows": Carrier.rightLowerArm}
_CREASE: dict[str, Any] = _GLOVE | {"colour": "#D2C2A0", "size": (4.8125, 0.5, 2)}
_IVORY = "#FBEFD2"
_LACE: dict[str, Any] = {**_FOREARM, "size": (3, 0.375, 0.625), "follows": Carrier.rightUpperLeg}
_CORD = "#7A4E2C"
_FOLDED = turned("rightLowerArm", (0, 90, 0))
_STRAIGHT_LEGS = sides(limb("Leg"))

OUTFITS = {
    "wrist_cuffs": Outfit(
        "Wrist Cuffs",
        "Dyeable cuffs and a chain, with the arms behind the back",
        {
            "Cuffs": part(Band.WRISTS, surface=_LEATHER, width=2, thickness=0.3125, dyed=True),
            "Chain": part(Link.CHAIN, "Cuffs", side=Side.BACK, link_size=2.5, slack=6.5),
            "Fastenings": part(Hardware.BUCKLE, "Cuffs"),
        },
        regions=["ARMS"],
        priority=30,
        difficulty=5,
        tint="#B8683A",
        pose=sides(arm((-0.1, -0.78, -0.62), (-0.4, -0.4, -0.82), 30)),
    ),
    "collar": Outfit(
        "Collar",
        "A dyeable collar that forces no pose",
        {
            "Collar": part(Band.NECK, thickness=0.375, dyed=True),
            "Ring": part(Hardware.RING, "Collar", surface=_GOLD),
            "Padlock": part(Hardware.PADLOCK, "Collar", side=Side.BACK),
        },
        regions=["NECK"],
        priority=5,
        difficulty=3,
        tint="#A83232",
    ),
    "blindfold": Outfit(
        "Blindfold",
        "A padded, dyeable blindfold that leaves the head free",
        {
            "Strap": part(Band.EYES, width=2, thickness=0.3125, shift=-0.125, dyed=True),
            "Eye Pad": part(Hardware.PAD, "Strap", surface=Surface.CANVAS, dyed=True),
            "Knot": part(Hardware.KNOT, "Strap", dyed=True),
        },
        regions=["EYES"],
        priority=10,
        difficulty=1,
        tint="#4A5AA0",
        lockable=False,
    ),
    "ankle_chains": Outfit(
        "Ankle Chains",
        "Lined shackles and a short chain, which make the wearer shuffle",
        {
            "Lining": part(Band.ANKLES, surface=Surface.CLOTH, width=2.5, thickness=0.125, dyed=True),
            "Shackles": part(Band.ANKLES, thickness=0.25, colour=_STEEL),
            "Chain": part(Link.CHAIN, "Shackles", side=Side.FRONT, link_size=1.75, slack=3),
            "Padlocks": part(Hardware.PADLOCK, "Shackles", side=Side.BACK, shift=0.5),
        },
        regions=["FEET"],
        priority=30,
        difficulty=5,
        tint="#8A5A3A",
        pose=POSES["ankles_apart"].changes,
        movement_style="shuffle",
    ),
    "mittens": Outfit(
        "Mittens",
        "Knitted, dyeable mittens with locking straps",
        {
            "Mittens": part(Shell.HANDS, surface=Surface.KNIT, dyed=True),
            "Ribbing": part(Band.WRISTS, surface=Surface.KNIT, width=2, thickness=0.125, shift=1.5),
            "Straps": part(Band.WRISTS, surface=_LEATHER, width=0.75, thickness=0.15, shift=1),
            "Padlocks": part(Hardware.PADLOCK, "Straps"),
        },
        regions=["HANDS"],
        also_blocks=["FINGERS"],
        priority=20,
        difficulty=4,
        tint="#4A9AA4",
        pose=sides(limb("Arm", (3, -13, 0), 14)),
    ),
    "straitjacket": Outfit(
        "Straitjacket",
        "A canvas jacket with dyeable straps, and the arms crossed",
        {
            "Sleeves": part(Shell.ARMS, surface=Surface.CANVAS, colour=_CREAM),
            "Jacket": part(Shell.TORSO, surface=Surface.CANVAS, colour=_CREAM),
            # The figure's own forearms are too short to fold, so these lengthen them. Their x runs down the chest.
            "Upper Forearm": part(
                Block.BOX, **_FOREARM, centre=(6, 0, 10.5), size=(4.625, 4.625, 6.5), follows=Carrier.rightLowerArm
            ),
            "Lower Forearm": part(
                Block.BOX, **_FOREARM, centre=(-8.5, 0, 14), size=(5, 5, 13), follows=Carrier.leftLowerArm
            ),
            "Upper Arm Strap": part(
                Block.BOX, centre=(6, 0, 12.25), size=(5.25, 5.25, 2), follows=Carrier.rightLowerArm, dyed=True
            ),
            "Lower Arm Strap": part(
                Block.BOX, centre=(-8.5, 0, 12.25), size=(5.5, 5.5, 2), follows=Carrier.leftLowerArm, dyed=True
            ),
            "Arm Buckle": part(Hardware.BUCKLE, "Upper Arm Strap", side=Side.FRONT, scale=0.85, colour=_STEEL),
            "Upper Strap": part(Band.CHEST, width=1.5, thickness=0.25, shift=1, dyed=True),
            "Upper Buckle": part(Hardware.BUCKLE, "Upper Strap", side=Side.BACK, colour=_STEEL),
            "Lower Strap": part(Band.CHEST, width=1.5, thickness=0.25, shift=-2.5, dyed=True),
            "Lower Buckle": part(Hardware.BUCKLE, "Lower Strap", side=Side.BACK, colour=_STEEL),
            "Waist Strap": part(Band.WAIST, width=1.5, thickness=0.25, shift=-0.5, dyed=True),
            "Waist Buckle": part(Hardware.BUCKLE, "Waist Strap", side=Side.BACK, colour=_STEEL),
        },
        regions=["ARMS", "HANDS", "TORSO"],
        also_blocks=["FINGERS", "WAIST"],
        priority=50,
        difficulty=7,
        tint="#96603A",
        pose=sides(limb("Arm", (56, 0, 0)) | _FOLDED, limb("Arm", (28, 0, 0)) | _FOLDED),
    ),
    "hood": Outfit(
        "Hood",
        "A dyeable sack with eye holes, tied at the neck",
        {
            "Hood": part(Shell.HEAD, surface=Surface.CLOTH, holes=frozenset({Hole.EYES}), gathered=True, dyed=True),
            "Cord": part(Band.MOUTH, surface=_ROPE, coils=1, thickness=0.125, shift=-0.8125, colour=_CORD),
            "Knot": part(Hardware.KNOT, "Cord", surface=_ROPE, colour=_CORD, scale=0.6),
        },
        regions=["HEAD"],
        also_blocks=["EYES", "EARS", "MOUTH"],
        priority=10,
        difficulty=3,
        tint="#C8AC7C",
    ),
    "head_harness": Outfit(
        "Head Harness",
        "Dyeable straps over the crown and under the chin, with studs",
        {
            "Chin Strap": part(Route.CHIN, width=1.5, thickness=0.19, shift=-0.5, extend=4, dyed=True),
            "Crown Strap": part(Route.CROWN, width=1.5, thickness=0.19, shift=2.5, extend=-4.5, dyed=True),
            "Brow Strap": part(Route.BROW, width=1.5, thickness=0.19, shift=-4.25, extend=-4.5, dyed=True),
            "Brow Band": part(Band.EYES, surface=_LEATHER, width=1.5, thickness=0.19, shift=1.875, dyed=True),
            "Studs": part(Hardware.STUDS, "Brow Band", surface=_GOLD),
            "Buckles": part(
                Hardware.BUCKLE, "Chin Strap", surface=_GOLD, side=Side.OUTSIDE, shift=-0.5, mirror=True, scale=0.7
            ),
        },
        regions=["HEAD"],
        priority=10,
        difficulty=4,
        tint="#9A3A34",
    ),
    "earmuffs": Outfit(
        "Earmuffs",
        "Dyeable pads on a headband",
        {
            "Pads": part(
                Block.CUSHION,
                surface=Surface.FUR,
                centre=(5, 0, 27.5),
                size=(3, 5, 5),
                follows=Carrier.head,
                mirror=True,
                colour=_CREAM,
            ),
            "Caps": part(
                Block.CUSHION,
                surface=Surface.KNIT,
                centre=(6.5, 0, 27.5),
                size=(2, 3.5, 3.5),
                follows=Carrier.head,
                mirror=True,
                dyed=True,
            ),
            "Headband": part(Route.CROWN, surface=Surface.KNIT, width=2, thickness=0.6, extend=-4.6, dyed=True),
        },
        regions=["EARS"],
        priority=5,
        difficulty=1,
        tint="#C0443C",
        lockable=False,
    ),
    "gag": Outfit(
        "Gag",
        "A dyeable ball on a buckled strap",
        {
            "Strap": part(Band.MOUTH, surface=_LEATHER, width=1, thickness=0.125, shift=-0.125, colour=_BLACK),
            "Ball": part(Hardware.BALL, "Strap", dyed=True),
            "Buckle": part(Hardware.BUCKLE, "Strap", side=Side.BACK),
        },
        regions=["MOUTH"],
        priority=10,
        difficulty=2,
        tint="#C83C34",
    ),
    "muzzle": Outfit(
        "Muzzle",
        "A slotted iron cup on a dyeable strap",
        {
            "Strap": part(Band.MOUTH, surface=_LEATHER, width=1.5, thickness=0.14, shift=-0.25, dyed=True),
            "Cup": part(Hardware.CUP, "Strap", surface=_IRON),
            "Padlock": part(Hardware.PADLOCK, "Strap", side=Side.BACK),
        },
        regions=["MOUTH"],
        priority=10,
        difficulty=4,
        tint="#A83A34",
    ),
    "harness": Outfit(
        "Harness",
        "Dyeable straps that cross on the chest and the back, with a ring",
        {
            "Front Straps": part(Route.CROSS_FRONT, thickness=0.15, shift=3, dyed=True),
            "Back Straps": part(Route.CROSS_BACK, thickness=0.15, shift=3, dyed=True),
            "Lower Strap": part(Band.WAIST, width=1.5, thickness=0.125, shift=3.375, dyed=True),
            "Ring": part(Hardware.RING, "Front Straps", surface=_GOLD),
            "Buckle": part(Hardware.BUCKLE, "Lower Strap", surface=_GOLD, side=Side.BACK),
        },
        regions=["TORSO"],
        priority=10,
        difficulty=4,
        tint="#96562E",
    ),
    "armbinder": Outfit(
        "Armbinder",
        "One dyeable sleeve round both arms, behind the back",
        {
            "Sleeve": part(Shell.ARMS, surface=_LEATHER, together=True, extend=1, dyed=True),
            "Front Straps": part(Route.CROSS_FRONT, colour=_BLACK, width=1, thickness=0.33, shift=4.5),
            "Back Straps": part(Route.CROSS_BACK, colour=_BLACK, width=1, thickness=0.33, shift=4.5),
            "Chest Strap": part(Band.CHEST, width=1, thickness=0.13, shift=-1.5, colour=_BLACK),
            "Wrist Strap": part(Band.WRISTS, surface=_LEATHER, width=1, thickness=0.25, shift=-1.25, colour=_BLACK),
            "Wrist Buckle": part(Hardware.BUCKLE, "Wrist Strap", surface=_GOLD, side=Side.BACK),
            "Elbow Straps": part(Band.UPPER_ARMS, width=1, thickness=0.125, shift=-1.5, colour=_BLACK),
            "Elbow Buckles": part(Hardware.BUCKLE, "Elbow Straps", surface=_GOLD, side=Side.BACK),
        },
        regions=["ARMS", "HANDS"],
        also_blocks=["FINGERS", "WINGS"],
        priority=50,
        difficulty=7,
        tint="#A8423C",
        pose=behind(30, 26),
    ),
    "finger_cuffs": Outfit(
        "Finger Cuffs",
        "Dyeable rings locked round the thumbs of cloth gloves",
        {
            "Gloves": part(Block.BOX, **_GLOVE, colour=_IVORY, centre=(6, 0, 13.125), size=(4.75, 4.75, 3)),
            "Hems": part(Block.BOX, **_GLOVE, colour="#A8875C", centre=(6, 0, 14.3125), size=(4.625, 4.625, 3)),
            "Upper Creases": part(Block.BOX, **_CREASE, centre=(6, 1.1875, 12.5938)),
            "Middle Creases": part(Block.BOX, **_CREASE, centre=(6, 0, 12.5938)),
            "Lower Creases": part(Block.BOX, **_CREASE, centre=(6, -1.1875, 12.5938)),
            "Thumbs": part(Block.BOX, **_GLOVE, colour=_IVORY, centre=(4.5625, 3.875, 13.125), size=(1.75, 3.5, 1.75)),
            "Bands": part(Band.FINGERS, surface=_IRON, width=1, thickness=0.375, dyed=True),
            "Bar": part(Link.BAR, "Bands", colour=_STEEL, side=Side.INSIDE, width=1),
            "Padlock": part(Hardware.PADLOCK, "Bar", surface=_GOLD),
        },
        regions=["FINGERS", "HANDS"],
        priority=20,
        difficulty=3,
        tint="#9AA3B2",
        pose=sides(limb("Arm", (31, 0, 9), 48)),
    ),
    "belt": Outfit(
        "Belt",
        "A wide, dyeable belt with a buckle and rings",
        {
            "Belt": part(Band.WAIST, width=2, thickness=0.5, shift=1.5, dyed=True),
            "Buckle": part(Hardware.BUCKLE, "Belt", surface=_GOLD),
            "Rings": part(Hardware.RING, "Belt", surface=_GOLD, side=Side.BACK, along=2.5, mirror=True, scale=0.7),
        },
        regions=["WAIST"],
        priority=10,
        difficulty=3,
        tint="#96562E",
    ),
    "leg_binder": Outfit(
        "Leg Binder",
        "One dyeable sleeve round both legs, which makes the wearer hop",
        {
            "Binder": part(Shell.LEGS, surface=_LEATHER, together=True, dyed=True),
            "Upper Lace": part(Block.BOX, **_LACE, centre=(0, 2.75, 8.5)),
            "Middle Lace": part(Block.BOX, **_LACE, centre=(0, 2.75, 6.625)),
            "Lower Lace": part(Block.BOX, **_LACE, centre=(0, 2.75, 4.75)),
            "Thigh Strap": part(Band.THIGHS, width=1, thickness=0.15, shift=0.5, together=True, colour=_BLACK),
            "Thigh Buckle": part(Hardware.BUCKLE, "Thigh Strap", surface=_GOLD, side=Side.FRONT),
            "Ankle Strap": part(
                Band.ANKLES, surface=_LEATHER, width=1, thickness=0.25, shift=-1.875, together=True, colour=_BLACK
            ),
            "Ankle Buckle": part(Hardware.BUCKLE, "Ankle Strap", surface=_GOLD, side=Side.FRONT),
        },
        regions=["LEGS"],
        also_blocks=["FEET"],
        priority=60,
        difficulty=7,
        tint="#A8423C",
        pose=_STRAIGHT_LEGS,
        movement_style="hop",
    ),
    "boots": Outfit(
        "Boots",
        "Heavy, dyeable boots with iron toes, which make the wearer waddle",
        {
            "Boots": part(Shell.FEET, extend=2.25, dyed=True),
            "Soles": part(
                Block.BOX, centre=(2, 1, 0), size=(5, 7.5, 1), mirror=True, colour=_BLACK, follows=Carrier.rightLowerLeg
            ),
            "Toe Caps": part(
                Block.BOX,
                surface=_IRON,
                colour=_STEEL,
                centre=(2, 3.25, 1),
                size=(4.5, 2, 1.5),
                mirror=True,
                follows=Carrier.rightLowerLeg,
            ),
            "Tops": part(Band.ANKLES, surface=_LEATHER, width=1.5, thickness=0.25, shift=1.625, colour=_TAN),
            "Straps": part(Band.ANKLES, surface=_LEATHER, width=1, thickness=0.125, shift=-0.5, colour=_BLACK),
            "Buckles": part(Hardware.BUCKLE, "Straps", surface=_GOLD),
        },
        regions=["FEET"],
        priority=20,
        difficulty=4,
        tint="#8A5432",
        pose=sides(limb("Leg", (0, -7, 0))),
        movement_style="waddle",
    ),
    "hogtie": Outfit(
        "Hogtie",
        "Dyeable rope from the wrists to the ankles, which makes the wearer crawl",
        {
            "Chest Ropes": part(Band.CHEST, surface=_ROPE, coils=2, thickness=0.125, shift=1, dyed=True),
            "Wrist Ropes": part(Band.WRISTS, surface=_ROPE, coils=2, thickness=0.125, dyed=True),
            "Ankle Ropes": part(
                Band.ANKLES, surface=_ROPE, coils=2, thickness=0.125, shift=-1.75, together=True, dyed=True
            ),
            "Cinch": part(Link.ROPE, "Wrist Ropes", side=Side.INSIDE, width=2, slack=0, dyed=True),
            "Knot": part(
                Block.BOX,
                surface=_ROPE,
                centre=(2.125, -2, 14.25),
                size=(3, 3.5, 2),
                rotation=(0, -18, 0),
                follows=Carrier.rightLowerArm,
                dyed=True,
            ),
            "Rope": part(Link.ROPE, "Cinch", "Ankle Ropes", side=Side.BACK, width=1, slack=0, dyed=True),
        },
        regions=["ARMS", "HANDS", "TORSO", "LEGS", "FEET"],
        also_blocks=["FINGERS", "WAIST"],
        priority=90,
        difficulty=9,
        tint="#DCB670",
        pose=prone(76) | behind(36, 18),
        movement_style="crawl",
    ),
    "sleep_sack": Outfit(
        "Sleep Sack",
        "A padded, dyeable sack from the neck down, with straps",
        {
            "Sack": part(Shell.BODY, surface=Surface.PADDED, dyed=True),
            "Chest Strap": part(Band.CHEST, width=1.5, thickness=0.125, shift=0.75, colour=_TAN),
            "Chest Buckle": part(Hardware.BUCKLE, "Chest Strap", side=Side.FRONT),
            "Ankle Strap": part(Band.ANKLES, surface=_LEATHER, thickness=0.125, shift=-0.75, colour=_TAN),
            "Ankle Buckle": part(Hardware.BUCKLE, "Ankle Strap", side=Side.FRONT),
        },
        regions=["ARMS", "HANDS", "TORSO", "LEGS", "FEET"],
        also_blocks=["FINGERS", "WAIST", "TAIL", "WINGS"],
        priority=95,
        difficulty=10,
        tint="#6C9CDC",
        pose=sides(limb("Arm", (0, 11, 0))) | _STRAIGHT_LEGS,
        movement_style="hop",
    ),
    "tail": Outfit(
        "Tail",
        "A costume's bushy, dyeable tail",
        {"Tail": part(TailForm.BUSHY, dyed=True), "Tip": part(Hardware.TUFT, "Tail", colour="#FFEFD0")},
        regions=["TAIL"],
        priority=5,
        difficulty=1,
        tint="#F09440",
        lockable=False,
    ),
    "wings": Outfit(
        "Wings",
        "A costume's feathered, dyeable wings",
        {"Wings": part(WingForm.FEATHERED, dyed=True)},
        regions=["WINGS"],
        priority=5,
        difficulty=1,
        tint="#F8FAFF",
        lockable=False,
    ),
}
