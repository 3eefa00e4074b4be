"""Draws the README's picture: each starter in use, with its icon and its name.

python scripts/starter_picture.py [docs/images/starters.png]"""

import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

import numpy as np
from PIL import Image

from tiedup_blender.exporting.targets.classic import Classic
from tiedup_blender.model.asset import Asset
from tiedup_blender.model.transforms import PIXEL, Array
from tiedup_blender.preview.camera import Camera, View
from tiedup_blender.preview.canvas import enlarged, filled, halved, label, paste
from tiedup_blender.preview.gallery_pictures import still_pose
from tiedup_blender.preview.icon import draw_icon
from tiedup_blender.preview.raster import drawable_points, render, tints_of
from tiedup_blender.templates.starters import STARTERS

T = TypeVar("T")
WIDTH, GAP, FOOT = 1688, 8, 96
PAGE, CARD, STRIP, SLOT, TEXT = (30, 32, 38), (208, 219, 232), (48, 51, 60), (139, 139, 139), (240, 240, 240)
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


def card(asset: Asset, width: int, height: int) -> Array:
    foot = filled(width, FOOT, STRIP)
    paste(foot, filled(88, 88, SLOT), 4, 4)
    paste(foot, enlarged(draw_icon(asset), 5), 8, 8)
    lines = [label(word, TEXT, width - 100) for word in str(asset.definition["display_name"]).split()]
    for number, line in enumerate(lines):
        paste(foot, line, 100, (FOOT - len(lines) * (len(line) + 4)) // 2 + number * (len(line) + 4) + 4)
    return np.vstack([scene(asset, width, height), foot])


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


def main(path: Path) -> None:
    assets = [Classic().define(asset) for starter in STARTERS.values() if (asset := starter.make()).mesh]
    items, furniture = ([own for own in assets if own.traits.is_worn is worn] for worn in (True, False))
    save(path, grid(items, 7, partial(card, height=210)), grid(furniture, 5, partial(card, height=270)))


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[1] / "docs/images/starters.png")
