"""Draws the manual's pictures of the kinds of part and of the surfaces.

python scripts/part_pictures.py [docs/images]"""

import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

import numpy as np
from PIL import Image

from tiedup_blender.exporting.targets.classic import Classic
from tiedup_blender.model.asset import Asset
from tiedup_blender.model.transforms import PIXEL, Array
from tiedup_blender.parts.anchors import Side
from tiedup_blender.parts.building import Entry
from tiedup_blender.parts.kinds.band import BandPlace
from tiedup_blender.parts.kinds.block import BlockForm
from tiedup_blender.parts.kinds.hardware import HardwareForm
from tiedup_blender.parts.kinds.hold import Held, HoldForm
from tiedup_blender.parts.kinds.link import LinkForm
from tiedup_blender.parts.kinds.shell import Hole, ShellPlace
from tiedup_blender.parts.kinds.strap import Route
from tiedup_blender.parts.kinds.tail import TailForm
from tiedup_blender.parts.kinds.wings import WingForm
from tiedup_blender.parts.table import PART_KINDS
from tiedup_blender.preview.camera import Camera, View
from tiedup_blender.preview.canvas import filled, halved, label, paste
from tiedup_blender.preview.gallery_pictures import still_pose
from tiedup_blender.preview.raster import drawable_points, render, tints_of
from tiedup_blender.surfaces.table import Surface
from tiedup_blender.templates.motion.poses import POSES
from tiedup_blender.templates.resting import standing
from tiedup_blender.templates.starters.entries import part
from tiedup_blender.templates.starters.furniture import Design, furniture_of
from tiedup_blender.templates.starters.items import Outfit, item_of

T = TypeVar("T")
WIDTH, GAP, CAPTION = 1688, 8, 44
PAGE, CARD, STRIP, TEXT = (30, 32, 38), (208, 219, 232), (48, 51, 60), (240, 240, 240)
BRIGHTER = (255 * np.linspace(0, 1, 256) ** 0.8).round().astype(np.uint8)
"""A curve for each channel. The game's lights leave upright faces dim beside a light page."""
ROUND_AN_ITEM = 4.5 * PIXEL
"""How much of the wearer shows."""


def scene(asset: Asset, width: int, height: int) -> Array:
    """An item close up on its wearer, from the side that shows most of it; or furniture whole, with its players."""
    mesh = still_pose(asset, [])
    own = mesh.positions[: len(asset.mesh.positions)]
    is_worn = asset.traits.is_worn
    view = View(148 if is_worn and own[:, 1].min() + own[:, 1].max() < -4 * PIXEL else 32, 14)
    if is_worn and np.ptp(mesh.positions[:, 1]) > np.ptp(mesh.positions[:, 2]):  # the wearer lies
        view, own = View(95, 22), mesh.positions
    whole = view.project(drawable_points(mesh))
    low, high = whole.min(1), whole.max(1)
    points = view.project(own)
    if is_worn and np.ptp(points[1]) < 0.65 * np.ptp(whole[1]):
        low, high = np.maximum(low, points.min(1) - ROUND_AN_ITEM), np.minimum(high, points.max(1) + ROUND_AN_ITEM)
    scale = 2 * 0.9 * float(min((width, height) / (high - low)[:2]))
    picture = filled(2 * width, 2 * height, CARD)
    camera = Camera(view, (2 * width, 2 * height), (low + high) / 2, scale)
    drawn = render(mesh, tints_of(asset), camera).colours
    paste(picture, BRIGHTER[drawn], 0, 0)
    return halved(picture)


def grid(subjects: Sequence[T], columns: int, draw: Callable[[T, int], Array]) -> Array:
    """Rows of cards, each with a gap above it. `draw` makes one of the given width."""
    width = (WIDTH - GAP) // columns - GAP
    cards = [draw(subject, width) for subject in subjects]
    step = len(cards[0]) + GAP
    page = filled(WIDTH, -(-len(cards) // columns) * step, PAGE)
    for number, drawn in enumerate(cards):
        row, column = divmod(number, columns)
        paste(page, drawn, GAP + column * (width + GAP), GAP + row * step)
    return page


def save(path: Path, *grids: Array) -> None:
    page = np.vstack([*grids, filled(WIDTH, GAP, PAGE)])
    # A palette makes the file a third of the size.
    Image.fromarray(page[..., :3]).quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=2).save(path, optimize=True)


def worn(*entries: Entry, region: str = "NECK", pose: str = "") -> Asset:
    """The parts are called by their numbers, so the first is the host "0"."""
    changes = POSES[pose].changes if pose else {}
    return Classic().define(item_of("example", Outfit("", "", _numbered(entries), [region], 1, 1, "", pose=changes)))


def framed(*entries: Entry, has_player: bool = False) -> Asset:
    design = Design("", "", _numbered(entries), standing(), {"main": (0, 0, 0)} if has_player else {}, {})
    return Classic().define(furniture_of("example", design))


def cube(surface: Surface) -> Asset:
    return framed(part(BlockForm.BOX, centre=(0, 0, 6), size=(12, 12, 12), surface=surface))


def _numbered(entries: tuple[Entry, ...]) -> dict[str, Entry]:
    return {str(number): entry for number, entry in enumerate(entries)}


def kinds() -> dict[str, Asset]:
    """An example of each, by its key in PART_KINDS."""
    belt, dark = part(BandPlace.WAIST, width=2.5), "#3A3436"
    return {
        "BAND": worn(belt, part(BandPlace.UPPER_ARMS, surface=Surface.ROPE)),
        "SHELL": worn(part(ShellPlace.HEAD, surface=Surface.CLOTH, colour="#4A5AA0", holes=frozenset({Hole.EYES}))),
        "LINK": worn(
            part(BandPlace.ANKLES, surface=Surface.LEATHER),
            part(LinkForm.CHAIN, "0", side=Side.FRONT, slack=1.5, surface=Surface.GOLD),
            region="FEET",
            pose="ankles_apart",
        ),
        "HARDWARE": worn(
            part(BandPlace.WAIST, colour=dark),
            part(HardwareForm.BUCKLE, "0", side=Side.FRONT, along=2, surface=Surface.GOLD),
            part(HardwareForm.PADLOCK, "0", side=Side.FRONT, along=-2, surface=Surface.GOLD),
        ),
        "STRAP": worn(part(Route.CROSS_FRONT)),
        "BLOCK": framed(
            part(BlockForm.BOARD, centre=(0, 0, 1), size=(20, 16, 2)),
            part(BlockForm.BEAM, centre=(8, -6, 10), size=(3, 3, 16), mirror=True),
            part(BlockForm.BARS, centre=(0, -6, 9), size=(9, 1, 14), colour="#5C626E"),
            part(BlockForm.CUSHION, centre=(0, 2, 3.5), size=(12, 10, 3)),
        ),
        "TAIL": worn(part(TailForm.BUSHY)),
        "WINGS": worn(part(WingForm.FEATHERED, colour="#8A6A4A")),
        "HOLD": framed(
            part(BlockForm.BEAM, centre=(18, 0, 12), size=(3, 3, 24), mirror=True),
            part(HoldForm.CHAIN, "Player_main", on=Held.WRISTS, surface=Surface.GOLD),
            has_player=True,
        ),
    }


def captioned(picture: Array, name: str) -> Array:
    width = picture.shape[1]
    foot, line = filled(width, CAPTION, STRIP), label(name, TEXT, width - 2 * GAP, 3)
    paste(foot, line, (width - line.shape[1]) // 2, (CAPTION - len(line)) // 2 + 3)
    return np.vstack([picture, foot])


def sheet(examples: Mapping[str, Asset], columns: int, height: int) -> Array:
    return grid(list(examples), columns, lambda name, width: captioned(scene(examples[name], width, height), name))


def main(folder: Path) -> None:
    examples = kinds()
    layers = worn(
        part(ShellPlace.TORSO, surface=Surface.QUILT),
        part(BandPlace.WAIST, colour="#3A3436"),
        part(HardwareForm.BUCKLE, "1", side=Side.FRONT, surface=Surface.GOLD),
    )
    parts = {kind.__name__: examples[key] for key, kind in PART_KINDS.items()} | {"Parts in layers": layers}
    save(folder / "parts.png", sheet(parts, 5, 300))
    surfaces = {surface.value.label: cube(surface) for surface in Surface}
    save(folder / "surfaces.png", sheet(surfaces, 6, 220))


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[1] / "docs/images")
