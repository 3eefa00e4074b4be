"""The starter furniture, each as a list of public parts. Lengths are in pixels, and players face +Y.

Parts that overlap differ in thickness, so that no two of their faces lie in one plane and flicker."""

from ...parts.anchors import Side
from ...parts.building import Entry
from ...parts.kinds.block import BlockForm
from ...parts.kinds.hardware import HardwareForm as Hardware
from ...parts.kinds.hold import Held, HoldForm, Limbs
from ...parts.kinds.link import LinkForm as Link
from ...parts.settings import Half, Vector
from ...surfaces.table import Surface
from ..motion.limbs import arm, limb, sides, turned
from ..resting import kneeling, lying, sitting, standing
from .entries import part
from .furniture import Design, Opening

_BOX, _BEAM, _BOARD = BlockForm.BOX, BlockForm.BEAM, BlockForm.BOARD
_CUSHION, _BARS, _RIM = BlockForm.CUSHION, BlockForm.BARS, BlockForm.RIM
_MAIN = "Player_main"

_OAK: dict[str, object] = {"surface": Surface.WOOD}
_DARK: dict[str, object] = {"surface": Surface.WOOD, "colour": "#6B4A2B"}
_PALE: dict[str, object] = {"surface": Surface.WOOD, "colour": "#C8A468"}
_BROWN: dict[str, object] = {"surface": Surface.WOOD, "colour": "#85592F"}
_IRON: dict[str, object] = {"surface": Surface.IRON, "colour": "#5C626E"}
_BLACK: dict[str, object] = {"surface": Surface.IRON, "colour": "#474B55"}
_GREY = "#858C99"
_STEEL: dict[str, object] = {"surface": Surface.IRON, "colour": _GREY}
_LIGHT = "#A4ABB6"
_BRIGHT: dict[str, object] = {"surface": Surface.IRON, "colour": _LIGHT}
_LINEN: dict[str, object] = {"surface": Surface.CANVAS}
_FLEECE: dict[str, object] = {"surface": Surface.CANVAS, "colour": "#E6D2AC"}
_IVORY: dict[str, object] = {"surface": Surface.CANVAS, "colour": "#F4F0E4"}
_DYED: dict[str, object] = {"surface": Surface.CLOTH, "dyed": True}
_PADDED: dict[str, object] = {"surface": Surface.QUILT, "dyed": True}

_SOFT = {"mount": "minecraft:block.wool.place"}
_LOCK = {
    "lock": "tiedup:collar_key_close",
    "unlock": "tiedup:collar_key_open",
    "denied": "minecraft:block.chest.locked",
}
_CHAINED = _LOCK | {
    "mount": "minecraft:block.chain.place",
    "struggle_loop": "tiedup:chain",
    "escape": "minecraft:block.chain.break",
}
_CAGED = _CHAINED | {"mount": "minecraft:block.iron_door.close", "escape": "minecraft:block.iron_door.open"}
_WOODEN = _LOCK | {
    "mount": "minecraft:block.wooden_trapdoor.close",
    "struggle_loop": "minecraft:block.wood.hit",
    "escape": "minecraft:block.wood.break",
}


def _one(form: BlockForm, finish: dict[str, object], size: Vector, centre: Vector, **settings: object) -> Entry:
    return part(form, size=size, centre=centre, **finish, **settings)  # type: ignore[arg-type]


def _two(form: BlockForm, finish: dict[str, object], size: Vector, centre: Vector, **settings: object) -> Entry:
    """A block on the right, and its mirror image."""
    return _one(form, finish, size, centre, mirror=True, **settings)


def _split_board(size: Vector, centre: Vector, lower: dict[str, object], top: dict[str, object]) -> dict[str, Entry]:
    return {
        "Lower Board": _one(_BOARD, lower, size, centre, cut=True, half=Half.FIXED),
        "Top Board": _one(_BOARD, top, size, centre, cut=True, half=Half.OPENING, bone="top_board"),
    }


def _hasp(centre: Vector, height: float) -> dict[str, Entry]:
    """A strap from the top board down over the lower one, with a padlock at its end."""
    return {
        "Hasp": _one(_BOX, _IRON, (2, 0.5, height), centre, bone="top_board"),
        "Padlock": part(Hardware.PADLOCK, "Hasp", side=Side.FRONT, shift=1.5 - height / 2, bone="top_board"),
    }


def _door_fittings(edge: float, front: float, heights: Vector) -> dict[str, Entry]:
    """Two hinges at the door's right edge, and between their heights a hasp that reaches over the left post."""
    low, middle, high = heights
    return {
        "Lower Hinge": _one(_BOX, _BRIGHT, (3, 2, 3), (edge, front, low)),
        "Upper Hinge": _one(_BOX, _BRIGHT, (3, 2, 3), (edge, front, high)),
        "Hasp": _one(_BOX, _STEEL, (6, 1, 3), (0.5 - edge, front + 0.625, middle), bone="door"),
        "Padlock": part(Hardware.PADLOCK, "Hasp", side=Side.FRONT, bone="door"),
    }


def _clasps(name: str, held: Held, shift: float = 0) -> dict[str, Entry]:
    """The bones of their lids are `name`, with `_right` and `_left`."""
    lids = {
        f"{side.value.label} {name.title()} Lid": part(
            HoldForm.CLASP,
            _MAIN,
            on=held,
            half=Half.OPENING,
            limbs=side,
            shift=shift,
            colour=_LIGHT,
            bone=f"{name}_{side.name.lower()}",
        )
        for side in (Limbs.RIGHT, Limbs.LEFT)
    }
    fixed = part(HoldForm.CLASP, _MAIN, on=held, half=Half.FIXED, shift=shift, colour=_LIGHT)
    return {f"{name.title()} Clasps": fixed, **lids}


_LEAN = 78
_BOWED = (
    turned("body", (-_LEAN, 0, 0))
    | turned("head", (_LEAN - 7, 0, 0))
    | sides(arm((1, 0, 0.09), (0.4, 1, 0), 5, _LEAN) | limb("Leg", (-4, -5, 0), 0, _LEAN))
)
"""The figure has no neck. With the trunk nearly level, the face is as far in front of the shoulders as it can be."""
_CURLED = turned("body") | sides(limb("Leg", (126, 0, -8), 84) | limb("Arm", (26, 0, 12), 48))
"""Sitting with the knees drawn up, and the hands on them."""
_AT_EASE = sitting(recline=6) | sides(
    limb("Leg", (90, 0, -8), 50, -6) | limb("Arm", (2, -3, 0), 34, -6),
    limb("Leg", (90, 0, -3), 84, -6) | limb("Arm", (14, 0, 14), 50, -6),
)
_ASLEEP = lying(7) | sides(
    limb("Leg", (7, 0, -5)) | limb("Arm", (0, -5, 0), 7), limb("Leg", (7, 0, -3)) | limb("Arm", (0, -9, 0), 7)
)
"""On the back. The head is deeper than the chest, so the blanket is above the pillow."""
_ARMS_OUT, _LEGS_OUT = 138, 33

DESIGNS = {
    "chair": Design(
        "Chair",
        "One seat with no lock, and dyeable cushions",
        {
            "Back Legs": _two(_BEAM, _DARK, (2, 2, 22), (5, -4.5, 11)),
            "Front Legs": _two(_BEAM, _DARK, (2, 2, 8.5), (5.25, 3.5, 4.25)),
            "Armrests": _two(_BEAM, _OAK, (2.25, 9, 2), (5.5, 0.5, 9.375)),
            "Apron": _one(_RIM, _OAK, (11, 9, 2), (0, -0.5, 4), thickness=1),
            "Seat": _one(_BOARD, _OAK, (13, 11, 1), (0, -0.5, 5.5)),
            "Top Rail": _one(_BEAM, _OAK, (14, 3, 2), (0, -4.5, 20)),
            "Slats": _one(_BARS, _OAK, (6, 1, 13), (0, -4.5, 12.5), spacing=2.5),
            "Cushion": _one(_CUSHION, _PADDED, (9, 8, 2.5), (0, 0.75, 7.25)),
            "Back Cushion": _one(_CUSHION, _PADDED, (8.5, 2.5, 11), (0, -2.375, 13.25)),
        },
        sitting(),
        {"main": (0, 1, 4)},
        _SOFT,
        tint="#B8453A",
    ),
    "bench": Design(
        "Bench",
        "Two seats with no lock, on a dyeable cushion",
        {
            "Back Legs": _two(_BEAM, _DARK, (2, 2, 20), (18.5, -4, 10)),
            "Front Legs": _two(_BEAM, _DARK, (2, 2, 9), (18.5, 3.5, 4.5)),
            "Armrests": _two(_BEAM, _OAK, (3, 9, 2), (18.75, 0.75, 9.375)),
            "Apron": _one(_RIM, _DARK, (38, 8.5, 2), (0, -0.25, 4), thickness=1),
            "Seat": _one(_BOARD, _OAK, (40, 10.5, 1), (0, -0.25, 5.5)),
            "Top Rail": _one(_BEAM, _OAK, (41, 3, 2), (0, -4, 18)),
            "Lower Rail": _one(_BEAM, _OAK, (35, 1.5, 2), (0, -4, 9)),
            "Middle Rail": _one(_BEAM, _OAK, (35, 1.5, 3), (0, -4, 13.5)),
            "Cushions": _two(_CUSHION, _PADDED, (16.5, 8, 2.5), (8.75, 0.75, 7.25)),
        },
        sitting(recline=6),
        {"left": (-8.75, 1, 4), "right": (8.75, 1, 4)},
        _SOFT,
        tint="#4F8A5B",
        own_poses={"right": _AT_EASE},
    ),
    "bed": Design(
        "Bed",
        "One player who lies on a dyeable blanket",
        {
            "Head Posts": _two(_BEAM, _DARK, (3, 3, 19), (10, -19, 9.5)),
            "Foot Posts": _two(_BEAM, _DARK, (3, 3, 12), (10, 19, 6)),
            "Rails": _one(_RIM, _OAK, (22, 40, 3), (0, 0, 4.5), thickness=2),
            "Headboard": _one(_BOARD, _OAK, (17, 1, 10), (0, -19, 11)),
            "Head Rail": _one(_BEAM, _DARK, (25, 4, 2), (0, -19, 17)),
            "Footboard": _one(_BOARD, _OAK, (17, 1, 4), (0, 19, 8)),
            "Foot Rail": _one(_BEAM, _DARK, (25, 4, 1), (0, 19, 10.5)),
            "Mattress": _one(_CUSHION, _LINEN, (19, 36, 4), (0, 0, 6.5)),
            "Blanket": _one(_BOX, _DYED, (20, 21, 5), (0, 7.25, 7.5)),
            "Fold": _one(_BOX, _LINEN, (20.5, 4.5, 5.5), (0, -5.25, 8.25)),
            "Pillow": _one(_CUSHION, _LINEN, (15, 10, 3), (0, -12.5, 8.5), rotation=(-7, 0, 0)),
        },
        _ASLEEP,
        {"main": (0, 4, 9.25)},
        _SOFT,
        tint="#B03A34",
    ),
    "pet_bed": Design(
        "Pet Bed",
        "A cushion between dyeable bolsters",
        {
            "Back": _one(_BOX, _DYED, (26, 4, 9), (0, -9, 4.5)),
            "Sides": _two(_BOX, _DYED, (4, 16, 7), (12, 1, 3.5)),
            "Corners": _two(_BOX, _DYED, (6, 3, 6), (10, 10.5, 3)),
            "Sill": _one(_BOX, _DYED, (14, 2, 3.5), (0, 10.5, 1.75)),
            "Cushion": _one(_CUSHION, _FLEECE, (20, 17, 4), (0, 1.25, 2.5)),
            "Bone": _one(_BOX, _IVORY, (4, 1, 1), (0, 11.875, 1.75)),
            "Bone Ends": _two(_BOX, _IVORY, (1.5, 1, 2.5), (2.75, 11.875, 1.75)),
        },
        _CURLED,
        {"main": (0, -3, 4)},
        _SOFT,
        tint="#C8553C",
    ),
    "cage": Design(
        "Cage",
        "Iron bars round one standing player, with a hinged door",
        {
            "Floor": _one(_BOARD, _DARK, (26, 22, 2), (0, 0, 1)),
            "Posts": _two(_BARS, _IRON, (2, 20, 33), (11, 0, 19.5), spacing=18),
            "Side Bars": _two(_BARS, _IRON, (1, 10, 33), (11, 0, 19.5), spacing=4.5),
            "Back Bars": _one(_BARS, _IRON, (14, 1, 33), (0, -9, 19.5), spacing=4.5),
            "Sill": _one(_RIM, _IRON, (25, 21, 1), (0, 0, 2.5), thickness=3),
            "Side Rails": _two(_BEAM, _IRON, (1.5, 16, 2), (11, 0, 19)),
            "Back Rail": _one(_BEAM, _IRON, (20, 1.5, 2), (0, -9, 19)),
            "Lintel": _one(_RIM, _IRON, (25, 21, 1), (0, 0, 36.5), thickness=3),
            "Roof": _one(_BOARD, _DARK, (27, 23, 2), (0, 0, 38)),
            "Cap": _one(_BOARD, _OAK, (21, 17, 1), (0, 0, 39.5)),
            "Door": _one(_RIM, _IRON, (19.5, 1.5, 32.5), (0, 9.25, 19.5), thickness=1.5, bone="door"),
            "Door Bars": _two(_BEAM, _IRON, (1, 1, 30), (4.5, 9.25, 19.5), bone="door"),
            "Middle Bar": _one(_BEAM, _IRON, (1, 1, 30), (0, 9.25, 19.5), bone="door"),
            "Door Rail": _one(_BEAM, _IRON, (17, 1.25, 2), (0, 9.25, 19), bone="door"),
            **_door_fittings(9.875, 9.625, (9, 19, 30)),
        },
        standing(),
        {"main": (0, 0, 2)},
        _CAGED,
        difficulty=150,
        openings={"door": Opening(1, swing=95)},
        stated={"break_resistance": 200},
    ),
    "hanging_cage": Design(
        "Hanging Cage",
        "A cage on a chain, for one kneeling player",
        {
            "Foot": _one(_BEAM, _DARK, (24, 6, 3), (0, -20, 2)),
            "Runners": _two(_BEAM, _DARK, (3, 33, 2), (9, -8.5, 1)),
            "Post": _one(_BEAM, _OAK, (4, 4, 58), (0, -20, 32)),
            "Arm": _one(_BEAM, _DARK, (3, 28, 3), (0, -10, 57.5)),
            "Brace": _one(_BEAM, _DARK, (2, 2, 10), (0, -15.5, 53.5), rotation=(-45, 0, 0)),
            "Collar": _one(_BOX, _IRON, (4, 2, 4), (0, 0, 57.5)),
            "Floor": _one(_BOARD, _DARK, (18, 16, 1), (0, 0, 8.125)),
            "Side Bars": _two(_BARS, _IRON, (1, 19, 33), (10, 0, 24.5), spacing=6),
            "Back Bars": _one(_BARS, _IRON, (11, 1, 33), (0, -9, 24.5), spacing=5),
            "Tray": _one(_BOX, _IRON, (23, 21, 2), (0, 0, 7.5)),
            "Roof": _one(_BOARD, _IRON, (23, 21, 2), (0, 0, 42)),
            "Dome": _one(_BOARD, _STEEL, (17, 15, 2), (0, 0, 44)),
            "Cap": _one(_BOARD, _IRON, (9, 7, 2), (0, 0, 46)),
            "Chain": part(Link.CHAIN, "Collar", "Cap", slack=0, link_size=4, colour=_GREY),
            "Door": _one(_RIM, _IRON, (18.5, 1.5, 32), (0, 9, 24.75), thickness=1, bone="door"),
            "Door Bars": _two(_BEAM, _IRON, (1, 1, 31), (4.5, 9, 24.75), bone="door"),
            "Lower Bar": _one(_BEAM, _IRON, (1, 1, 11), (0, 9, 15), bone="door"),
            "Door Rail": _one(_BEAM, _IRON, (17, 1.25, 2), (0, 9, 21), bone="door"),
            **_door_fittings(9.125, 9.125, (13, 21, 36)),
        },
        kneeling(),
        {"main": (0, -1, 8.625)},
        _CAGED,
        difficulty=200,
        openings={"door": Opening(1, swing=95)},
        stated={"break_resistance": 200},
    ),
    "post": Design(
        "Post",
        "One lockable seat, with the wrists chained to a ring overhead",
        {
            "Plinth": _one(_BOARD, _DARK, (22, 24, 1), (0, -1, 0.5)),
            "Floor": _one(_BOARD, _OAK, (20, 22, 1), (0, -1, 1.5)),
            "Post": _one(_BEAM, _OAK, (6, 5, 46), (0, -7.5, 25)),
            "Shoe": _one(_BOX, _DARK, (8, 7, 3), (0, -7.5, 3.5)),
            "Cap": _one(_BOX, _DARK, (8, 7, 2), (0, -7.5, 49)),
            "Band": _one(_BOX, _IRON, (6.5, 5.5, 2), (0, -7.5, 45.5)),
            "Staple": _one(_BOX, _IRON, (2, 6, 1.5), (0, -2, 45.5)),
            "Ring": _one(_RIM, _BRIGHT, (7, 1, 6), (0, 0, 43), thickness=1),
            **{
                f"{side.value.label} Shackle": part(
                    HoldForm.CHAIN,
                    _MAIN,
                    limbs=side,
                    slack=0,
                    rise=8,
                    width=2.5,
                    wall=0.75,
                    colour=_LIGHT,
                    bone=f"chain_{name}",
                )
                for name, side in (("right", Limbs.RIGHT), ("left", Limbs.LEFT))
            },
        },
        sides(limb("Leg", (0, -4, 0)) | limb("Arm", (-1.5, -132, 0))) | turned("body"),
        {"main": (0, 0, 2)},
        _CHAINED,
        difficulty=120,
        blocks=["ARMS", "HANDS"],
        openings={
            f"chain_{side}": Opening(sign, swing=25, hangs_from=(3.5 * sign, 0, 40))
            for side, sign in (("right", 1), ("left", -1))
        },
    ),
    "cross": Design(
        "Cross",
        "An X-frame with one lockable seat, and hinged clasps",
        {
            "Plinth": _one(_BOARD, _DARK, (32, 18, 2), (0, -2, 1)),
            "Sill": _one(_BEAM, _DARK, (28, 4, 2), (0, -3, 3)),
            "Beam": _one(_BEAM, _OAK, (5, 3, 42.5), (2.4, -2.75, 18.7), rotation=(0, 37, 0)),
            "Other Beam": _one(_BEAM, _OAK, (5, 2.75, 42.5), (-2.4, -2.75, 18.7), rotation=(0, -37, 0)),
            "Prop": _one(_BEAM, _DARK, (3, 2, 15), (0, -6.5, 8.5), rotation=(-20, 0, 0)),
            "Pad": _one(_CUSHION, _PADDED, (7, 2, 7), (0, -1.5, 17)),
            **_clasps("wrist", Held.WRISTS),
            **_clasps("ankle", Held.ANKLES, 0.75),
        },
        # The arms are swung a little. In the plane of the chest they would flicker where the two overlap.
        sides(limb("Arm", (-1.5, -_ARMS_OUT, 0)) | limb("Leg", (0, -_LEGS_OUT, 0))),
        {"main": (0, 2.25, 2)},
        _CHAINED,
        tint="#A8503A",
        difficulty=150,
        blocks=["ARMS", "HANDS", "LEGS", "FEET"],
        openings={
            f"{name}_{side}": Opening(sign * outer, swing=100, tilt=sign * tilt)
            for name, tilt, outer in (("wrist", -_ARMS_OUT, -1), ("ankle", -_LEGS_OUT, 1))
            for side, sign in (("right", 1), ("left", -1))
        },
        stands_open=False,  # four open lids look like scrap
        stated={"placement": {"snap_to_wall": True}, "break_resistance": 150},
    ),
    "stocks": Design(
        "Stocks",
        "One lockable seat, with the ankles under a sliding board",
        {
            "Feet": _two(_BEAM, _DARK, (5, 5, 2), (12.5, 6, 1)),
            "Posts": _two(_BEAM, _DARK, (3, 3, 15), (12.5, 5.5, 9.5)),
            "Caps": _two(_BOX, _OAK, (4, 4, 1), (12.5, 5.5, 17.5)),
            "Seat": _one(_BOARD, _DARK, (16, 6, 2), (0, -4.25, 2)),
            "Seat Ends": _two(_BEAM, _OAK, (3, 8, 3), (9, -4.5, 5.5)),
            "Seat Legs": _two(_BARS, _DARK, (2, 7, 4), (9, -4.5, 2), spacing=5),
            "Seat Back": _one(_BOARD, _DARK, (16, 1, 3.5), (0, -7, 4.75)),
            "Cushion": _one(_CUSHION, _PADDED, (16, 5.5, 2), (0, -3.75, 3.75)),
            **_split_board((22, 2, 11.25), (0, 5.5, 5.875), _OAK, _PALE),
            **_hasp((0, 6.75, 7.5), 6),
        },
        sitting(knees=0, spread=17),
        {"main": (0, -3.5, 4.25)},
        _WOODEN,
        tint="#5F7F4A",
        difficulty=100,
        blocks=["LEGS", "FEET"],
        openings={"top_board": Opening(lift=4)},
    ),
    "double_pillory": Design(
        "Double Pillory",
        "Two lockable seats under a sliding board",
        {
            "Plinth": _one(_BOARD, _DARK, (74, 32, 1), (0, -9, 0.5)),
            "Floor": _one(_BOARD, _OAK, (72, 30, 1), (0, -9, 1.5)),
            "Posts": _two(_BEAM, _DARK, (4, 4, 34), (32.5, 0, 19)),
            "Shoes": _two(_BEAM, _DARK, (5, 10, 2), (32.5, 0, 3)),
            "Caps": _two(_BOX, _OAK, (6, 6, 1), (32.5, 0, 36.5)),
            "Lower Rail": _one(_BEAM, _DARK, (61, 3, 2), (0, 0, 10.5)),
            **_split_board((61, 2, 17), (0, 0, 20), _BROWN, _PALE),
            "Top Rail": _one(_BEAM, _DARK, (61, 3, 2), (0, 0, 29.5), bone="top_board"),
            "Catch": _one(_BOX, _BLACK, (3.5, 0.5, 4), (0, 1, 15)),
            **_hasp((0, 1.375, 18.5), 9),
        },
        _BOWED,
        {"left": (-15, -12.75, 2), "right": (15, -12.75, 2)},
        _WOODEN,
        difficulty=120,
        blocks=["HEAD", "ARMS", "HANDS"],
        openings={"top_board": Opening(lift=4)},
    ),
}
