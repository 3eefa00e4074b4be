"""The starter items. Each is nothing but public parts, so an artist can change any piece of it.

Straps of items that can be worn together have different thicknesses, so that they do not flicker where they cross."""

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
from ..motion.limbs import arm, limb, sides
from ..motion.poses import POSES
from .entries import part
from .items import Outfit

_LEATHER, _GOLD, _IRON, _ROPE = Surface.LEATHER, Surface.GOLD, Surface.IRON, Surface.ROPE
_BLACK, _TAN, _CREAM = "#3A3436", "#A8703E", "#ECE6D8"
_STRAIGHT_LEGS = sides(limb("Leg"))

OUTFITS = {
    "wrist_cuffs": Outfit(
        "Wrist Cuffs",
        "Dyeable cuffs and a chain, with the arms behind the back",
        {
            "Cuffs": part(Band.WRISTS, surface=_LEATHER, width=2, thickness=0.3125, dyed=True),
            "Chain": part(Link.CHAIN, "Cuffs"),
            "Fastenings": part(Hardware.BUCKLE, "Cuffs", surface=_GOLD),
        },
        regions=["ARMS"],
        priority=30,
        difficulty=5,
        tint="#B8683A",
        pose=POSES["wrists_behind"].changes,
    ),
    "collar": Outfit(
        "Collar",
        "A dyeable collar that forces no pose",
        {
            "Collar": part(Band.NECK, dyed=True),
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
            "Eye Pad": part(Hardware.PAD, "Strap", dyed=True),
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
            "Shackles": part(Band.ANKLES, thickness=0.25),
            "Chain": part(Link.CHAIN, "Shackles", side=Side.FRONT, slack=1.5),
            "Padlocks": part(Hardware.PADLOCK, "Shackles", shift=0.5),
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
        pose=sides(limb("Arm", (3, -6, 0), 14)),
    ),
    "straitjacket": Outfit(
        "Straitjacket",
        "A canvas jacket with dyeable straps, and the arms crossed",
        {
            "Jacket": part(Shell.TORSO, surface=Surface.CANVAS),
            "Sleeves": part(Shell.ARMS, surface=Surface.CANVAS, extend=1),
            "Upper Strap": part(Block.BOX, centre=(0, -2.5, 21), size=(8, 0.5, 1.5), dyed=True),
            "Upper Buckle": part(Hardware.BUCKLE, "Upper Strap", side=Side.BACK),
            "Lower Strap": part(Block.BOX, centre=(0, -2.5, 17), size=(8, 0.5, 1.5), dyed=True),
            "Lower Buckle": part(Hardware.BUCKLE, "Lower Strap", side=Side.BACK),
            "Waist Strap": part(Band.WAIST, width=1.5, thickness=0.25, shift=-0.5, dyed=True),
            "Waist Buckle": part(Hardware.BUCKLE, "Waist Strap", side=Side.BACK),
            "Wrist Straps": part(Band.WRISTS, surface=_LEATHER, width=1, thickness=0.15, dyed=True),
        },
        regions=["ARMS", "HANDS", "TORSO"],
        also_blocks=["FINGERS", "WAIST"],
        priority=50,
        difficulty=7,
        tint="#96603A",
        pose=POSES["arms_crossed"].changes,
    ),
    "hood": Outfit(
        "Hood",
        "A dyeable hood with eye holes, tied at the neck",
        {
            "Hood": part(Shell.HEAD, surface=Surface.CLOTH, holes=frozenset({Hole.EYES}), dyed=True),
            "Cord": part(Band.MOUTH, surface=_ROPE, coils=1, thickness=0.125, shift=-1),
            "Knot": part(Hardware.KNOT, "Cord", surface=_ROPE),
        },
        regions=["HEAD"],
        also_blocks=["EYES", "EARS", "MOUTH"],
        priority=10,
        difficulty=3,
        tint="#6A5A4A",
    ),
    "head_harness": Outfit(
        "Head Harness",
        "Dyeable straps over the crown and under the chin",
        {
            "Crown Strap": part(Route.CROWN, thickness=0.19, shift=-1, dyed=True),
            "Chin Strap": part(Route.CHIN, thickness=0.19, dyed=True),
            "Brow Strap": part(Route.BROW, thickness=0.19, dyed=True),
            "Brow Band": part(Band.EYES, surface=_LEATHER, width=1, thickness=0.19, shift=1.75, dyed=True),
            "Nose Band": part(Band.MOUTH, surface=_LEATHER, width=1, thickness=0.19, shift=0.9, dyed=True),
            "Rings": part(Hardware.RING, "Nose Band", surface=_GOLD, side=Side.OUTSIDE, mirror=True),
            "Buckle": part(Hardware.BUCKLE, "Brow Band", surface=_GOLD, side=Side.BACK),
        },
        regions=["HEAD"],
        priority=10,
        difficulty=4,
        tint="#8A4A2A",
    ),
    "earmuffs": Outfit(
        "Earmuffs",
        "Dyeable pads on a headband",
        {
            "Pads": part(
                Block.CUSHION,
                surface=Surface.FUR,
                centre=(5.5, 0, 27.5),
                size=(2.5, 5, 5),
                follows=Carrier.head,
                mirror=True,
                colour=_CREAM,
            ),
            "Caps": part(
                Block.CUSHION,
                surface=Surface.KNIT,
                centre=(7, 0, 27.5),
                size=(1.5, 3.5, 3.5),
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
            "Strap": part(Band.MOUTH, surface=_LEATHER, width=1, thickness=0.25, shift=-0.25, colour=_BLACK),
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
        "A dyeable, slotted cup on straps",
        {
            "Brow Strap": part(Route.BROW, thickness=0.13, shift=-4, colour=_BLACK),
            "Strap": part(Band.MOUTH, surface=_LEATHER, width=1.5, thickness=0.14, shift=-0.25, colour=_BLACK),
            "Cup": part(Hardware.CUP, "Strap", dyed=True),
            "Padlock": part(Hardware.PADLOCK, "Strap", side=Side.BACK),
        },
        regions=["MOUTH"],
        priority=10,
        difficulty=4,
        tint="#9A6238",
    ),
    "harness": Outfit(
        "Harness",
        "Dyeable straps over the shoulders and round the chest, with a ring",
        {
            "Shoulder Straps": part(Route.SHOULDERS, thickness=0.15, dyed=True),
            "Chest Strap": part(Band.CHEST, width=1.5, thickness=0.15, shift=0.5, dyed=True),
            "Lower Strap": part(Band.WAIST, width=1.5, thickness=0.15, shift=0.375, dyed=True),
            "Ring": part(Hardware.RING, "Chest Strap", surface=_GOLD),
            "Back Ring": part(Hardware.RING, "Chest Strap", surface=_GOLD, side=Side.BACK),
            "Buckle": part(Hardware.BUCKLE, "Lower Strap", surface=_GOLD, side=Side.BACK),
        },
        regions=["TORSO"],
        priority=10,
        difficulty=4,
        tint="#7A4428",
    ),
    "armbinder": Outfit(
        "Armbinder",
        "One dyeable sleeve round both arms, behind the back",
        {
            "Sleeve": part(Shell.ARMS, surface=_LEATHER, together=True, extend=1, dyed=True),
            "Shoulder Straps": part(Route.CROSS_FRONT, colour=_BLACK, thickness=0.22, shift=3),
            "Chest Strap": part(Band.CHEST, width=1.5, thickness=0.13, shift=-3, colour=_BLACK),
            "Wrist Strap": part(Band.WRISTS, surface=_LEATHER, width=1, thickness=0.25, shift=-0.5, colour=_BLACK),
            "Elbow Strap": part(Band.WRISTS, surface=_LEATHER, width=1, thickness=0.25, shift=2.5, colour=_BLACK),
            "Ring": part(Hardware.RING, "Wrist Strap", surface=_GOLD, side=Side.BACK),
            "Buckle": part(Hardware.BUCKLE, "Elbow Strap", surface=_GOLD, side=Side.BACK),
        },
        regions=["ARMS", "HANDS"],
        also_blocks=["FINGERS", "WINGS"],
        priority=50,
        difficulty=7,
        tint="#8E3434",
        pose=sides(arm((-0.46, -0.62, -0.64), (-0.42, -0.3, -0.86))),
    ),
    "finger_cuffs": Outfit(
        "Finger Cuffs",
        "Narrow, dyeable bands and a short chain, with the hands in front",
        {
            "Bands": part(Band.FINGERS, thickness=0.22, dyed=True),
            "Chain": part(Link.CHAIN, "Bands", surface=_IRON, side=Side.INSIDE, link_size=1.75, slack=1),
            "Padlock": part(Hardware.PADLOCK, "Chain"),
        },
        regions=["FINGERS", "HANDS"],
        priority=20,
        difficulty=3,
        tint="#E0B040",
        pose=sides(arm((-0.1, 0.35, -0.93), (-0.22, 0.85, -0.48))),
    ),
    "belt": Outfit(
        "Belt",
        "A wide, dyeable belt with a buckle and rings",
        {
            "Belt": part(Band.WAIST, width=2.5, thickness=0.44, shift=-0.25, dyed=True),
            "Buckle": part(Hardware.BUCKLE, "Belt", surface=_GOLD),
            "Rings": part(Hardware.RING, "Belt", side=Side.FRONT, along=3, mirror=True),
            "Padlock": part(Hardware.PADLOCK, "Belt", side=Side.BACK, along=2.75),
        },
        regions=["WAIST"],
        priority=10,
        difficulty=3,
        tint="#80482A",
    ),
    "leg_binder": Outfit(
        "Leg Binder",
        "One dyeable sleeve round both legs, which makes the wearer hop",
        {
            "Binder": part(Shell.LEGS, surface=_LEATHER, together=True, dyed=True),
            "Thigh Strap": part(Band.THIGHS, width=1.5, thickness=0.25, colour=_BLACK),
            "Thigh Buckle": part(Hardware.BUCKLE, "Thigh Strap", surface=_GOLD, side=Side.FRONT),
            "Knee Strap": part(Band.KNEES, width=1.5, thickness=0.25, shift=-0.5, colour=_BLACK),
            "Knee Buckle": part(Hardware.BUCKLE, "Knee Strap", surface=_GOLD, side=Side.FRONT),
            "Ankle Strap": part(Band.ANKLES, surface=_LEATHER, thickness=0.25, shift=-1.25, colour=_BLACK),
            "Ankle Buckle": part(Hardware.BUCKLE, "Ankle Strap", surface=_GOLD, side=Side.FRONT),
        },
        regions=["LEGS"],
        also_blocks=["FEET"],
        priority=60,
        difficulty=7,
        tint="#8E3434",
        pose=_STRAIGHT_LEGS,
        movement_style="hop",
    ),
    "boots": Outfit(
        "Boots",
        "Heavy, dyeable boots with locking straps, which make the wearer waddle",
        {
            "Boots": part(Shell.FEET, extend=2.25, dyed=True),
            "Soles": part(
                Block.BOX, centre=(2, 0.5, 0), size=(5, 7, 1), mirror=True, colour=_BLACK, follows=Carrier.rightLowerLeg
            ),
            "Straps": part(Band.ANKLES, surface=_LEATHER, width=1, thickness=0.25, shift=1, colour=_BLACK),
            "Padlocks": part(Hardware.PADLOCK, "Straps"),
        },
        regions=["FEET"],
        priority=20,
        difficulty=4,
        tint="#8A5432",
        pose=sides(limb("Leg", (0, -7, 0))),
        movement_style="waddle",
    ),
    "tail": Outfit(
        "Tail",
        "A costume's bushy, dyeable tail",
        {"Tail": part(TailForm.BUSHY, dyed=True), "Tip": part(Hardware.TUFT, "Tail", colour=_CREAM)},
        regions=["TAIL"],
        priority=5,
        difficulty=1,
        tint="#E0843A",
        lockable=False,
    ),
    "wings": Outfit(
        "Wings",
        "A costume's feathered, dyeable wings",
        {"Wings": part(WingForm.FEATHERED, dyed=True)},
        regions=["WINGS"],
        priority=5,
        difficulty=1,
        tint="#F4F4FA",
        lockable=False,
    ),
}
