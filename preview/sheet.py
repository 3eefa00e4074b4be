"""The contact sheet: a card for each asset, with its icon, its tints and a picture of each clip."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import islice

import numpy as np

from ..formats import png
from ..model import limits
from ..model.asset import Asset
from ..model.errors import TiedUpError
from ..model.kinds import Kind
from ..model.material import from_hex, to_bytes
from ..model.names import counted
from ..model.transforms import Array
from ..playback.pose.posed_meshes import shot_count, shots
from .backdrop import Backdrop
from .canvas import filled, label, paste
from .drawings import Progress, draw_all
from .icon import draw_icon
from .raster import tints_of

_MOST_SHOTS = 600
_ZOOMS = {120: 80, 300: 48, _MOST_SHOTS: 32}
"""Pixels a block, by how many poses the sheet holds at most."""
_LANDSCAPE = 1.4

_PAGE, _CARD, _SLOT = (24, 26, 32), (43, 47, 57), (139, 139, 139)
_TITLE, _TEXT, _QUIET = (255, 255, 255), (214, 219, 228), (146, 155, 172)
# In pixels.
_GAP, _HEADER, _CAPTION, _ICON, _SWATCH, _NARROWEST = 12, 84, 30, 64, 22, 400
_MOST_SWATCHES = 4


@dataclass(frozen=True, eq=False)
class _Card:
    asset: Asset
    tiles: list[tuple[str, Array]]
    """Captions, and pictures that are all of one height."""
    left_out: int
    """How many poses there was no room for."""
    lines: int = 1

    @property
    def columns(self) -> int:
        return -(-len(self.tiles) // self.lines)

    @cached_property
    def cell(self) -> tuple[int, int]:
        """The width and height that a tile needs, with its caption and the gap beside it."""
        return max(picture.shape[1] for _, picture in self.tiles) + _GAP, self.tiles[0][1].shape[0] + _CAPTION

    @property
    def width(self) -> int:
        return max(self.columns * self.cell[0] + _GAP, _NARROWEST)

    @property
    def height(self) -> int:
        return _HEADER + self.lines * self.cell[1]

    def within(self, width: int) -> "_Card":
        """The card with its tiles on as few lines as a page of this width allows."""
        return replace(self, lines=-(-len(self.tiles) // max((width - 3 * _GAP) // self.cell[0], 1)))


def contact_sheet(assets: Sequence[Asset], progress: Progress | None = None) -> Array:
    """(height, width, 4) bytes, opaque. Of a broken asset it shows what there is. Raises LimitError for too many."""
    limits.SHEET_ASSETS.enforce(len(assets), "The pack")
    if not assets:
        sheet = filled(_NARROWEST, _HEADER, _PAGE)
        paste(sheet, label("There are no assets to show.", _TEXT, _NARROWEST), 3 * _GAP, 3 * _GAP)
        return sheet
    assets = [asset for kind in Kind for asset in assets if asset.kind is kind]
    counts = np.array([shot_count(asset) for asset in assets])
    most = next(count for count in range(_MOST_SHOTS, 0, -1) if counts.clip(max=count).sum() <= _MOST_SHOTS)
    zoom = next(zoom for fitting, zoom in _ZOOMS.items() if counts.clip(max=most).sum() <= fitting)
    contexts = [asset for asset in assets if asset.kind is Kind.CONTEXT]
    tiles = draw_all([partial(_tiles, asset, contexts, most, zoom) for asset in assets], progress)
    cards = [_Card(asset, own, max(count - most, 0)) for asset, own, count in zip(assets, tiles, counts, strict=True)]
    with np.errstate(all="ignore"):  # a broken file may hold any number
        return _page(_tidiest_rows(cards))


def _tiles(asset: Asset, contexts: Sequence[Asset], most: int, zoom: int) -> list[tuple[str, Array]]:
    taken = list(islice(shots(asset, contexts), most))
    backdrop = Backdrop.holding([shot.mesh for shot in taken], zoom)
    return [(shot.label, backdrop.picture(shot.mesh, tints_of(asset))) for shot in taken]


def _tidiest_rows(cards: list[_Card]) -> list[list[_Card]]:
    """The layout that fits the smallest landscape page."""

    def area(rows: list[list[_Card]]) -> float:
        width, height = _page_size(rows)
        return max(width, height * _LANDSCAPE) * height

    square = np.sqrt(sum(card.width * card.height for card in cards))
    layouts = [_rows(cards, int(square * percent / 100)) for percent in range(105, 150, 3)]
    return min(layouts, key=area)


def _rows(cards: list[_Card], width: int) -> list[list[_Card]]:
    """Each card goes in the first row of its own height that has room for it."""
    rows: list[list[_Card]] = []
    for card in (unplaced.within(width) for unplaced in cards):
        fitting = (row for row in rows if row[0].lines == card.lines and _row_width([*row, card]) <= width)
        if row := next(fitting, None):
            row.append(card)
        else:
            rows.append([card])
    return rows


def _row_width(row: list[_Card]) -> int:
    return sum(card.width + _GAP for card in row) + _GAP


def _page_size(rows: list[list[_Card]]) -> tuple[int, int]:
    return max(map(_row_width, rows)), sum(row[0].height + _GAP for row in rows) + _GAP


def _page(rows: list[list[_Card]]) -> Array:
    page = filled(*_page_size(rows), _PAGE)
    top = _GAP
    for row in rows:
        left, spare = _GAP, page.shape[1] - _row_width(row)
        for index, card in enumerate(row):
            width = card.width + (spare + index) // len(row)
            page[top : top + card.height, left : left + width] = _drawn(card, width)
            left += width + _GAP
        top += row[0].height + _GAP
    return page


def _drawn(card: _Card, width: int) -> Array:
    place = filled(width, card.height, _CARD)
    _draw_header(place, card)
    inner = (width - _GAP) // card.columns - _GAP
    for index, (caption, picture) in enumerate(card.tiles):
        line, column = divmod(index, card.columns)
        left, top = _GAP + column * (inner + _GAP), _HEADER + line * card.cell[1]
        bottom, spare = top + len(picture), inner - picture.shape[1]
        sides = (spare // 2, spare - spare // 2)
        place[top:bottom, left : left + inner] = np.pad(picture, ((0, 0), sides, (0, 0)), "edge")
        paste(place, label(caption, _TEXT, inner), left, bottom + 6)
    return place


def _draw_header(place: Array, card: _Card) -> None:
    asset, left, right = card.asset, _GAP, place.shape[1] - _GAP
    if (icon := slot_icon(asset)) is not None:
        paste(place, filled(_ICON + 4, _ICON + 4, _SLOT), left, 8)
        paste(place, icon, left + 2, 10)
        left += _ICON + 4 + _GAP
    paste(place, label(_summary(card), _QUIET, right - left), left, 52)
    colours = [colour for text in tints_of(asset).values() if (colour := from_hex(text)) is not None]
    for colour in reversed(colours[:_MOST_SWATCHES]):
        paste(place, filled(_SWATCH, _SWATCH, _QUIET), right - _SWATCH, 16)
        paste(place, filled(_SWATCH - 4, _SWATCH - 4, to_bytes(colour)), right - _SWATCH + 2, 18)
        right -= _SWATCH + 6
    paste(place, label(asset.display_name, _TITLE, right - left, 3), left, 16)


def _summary(card: _Card) -> str:
    asset, traits = card.asset, card.asset.traits
    facts = [f"{card.left_out:,} more not shown"] if card.left_out else []
    if traits.is_worn:
        facts.append(" ".join(asset.regions) or "No region")
    if traits.has_seats:
        facts.append(counted(len(asset.seats), "seat"))
    if traits.has_mesh:
        facts.append(counted(len(asset.mesh.triangles), "triangle") if asset.mesh else "no mesh")
    else:
        facts.append(asset.kind.title())
    return ", ".join(facts)


def slot_icon(asset: Asset) -> Array | None:
    """The asset's own sprite, or the one that an export would draw, at the size of the slot."""
    pixels = None
    with suppress(TiedUpError):  # the checks report a damaged picture
        if asset.icon:
            pixels = png.pixels_of(asset.icon)
        elif asset.mesh and asset.traits.has_mesh:
            pixels = draw_icon(asset)
    if pixels is None:
        return None
    side = min(pixels.shape[:2])  # an animated sprite is a column of square frames
    picked = np.arange(_ICON) * side // _ICON
    return pixels[np.ix_(picked, picked)]
