"""The contact sheet: a card for each asset, with its icon, its tints and a picture of each clip."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from ..formats.png import pixels_of
from ..model.asset import Asset, Kind
from ..model.errors import TiedUpError
from ..model.limits import Limit
from ..model.material import from_hex, to_bytes
from ..model.names import counted
from ..model.transforms import Array
from .canvas import filled, label, paste
from .icon import draw_icon
from .raster import tints_of
from .shots import shot_count, shots
from .stage import Stage

ASSETS = Limit(500, "assets", "a contact sheet")
_MOST_SHOTS = 600
_ZOOMS = {120: 80, 300: 48, _MOST_SHOTS: 32}
"""Pixels a block, by how many poses the sheet holds at most."""
_ASPECT = 1.3

_PAGE, _CARD, _SLOT = (24, 26, 32), (43, 47, 57), (139, 139, 139)
_TITLE, _TEXT, _QUIET = (255, 255, 255), (214, 219, 228), (146, 155, 172)
# In pixels.
_GAP, _HEADER, _CAPTION, _ICON, _SWATCH, _NARROWEST = 12, 84, 30, 64, 22, 400
_MOST_SWATCHES = 4


@dataclass(frozen=True, eq=False)
class _Card:
    asset: Asset
    tiles: list[Array]
    """The captioned pictures, all of one height."""
    left_out: int = 0
    """How many poses there was no room for."""

    @property
    def width(self) -> int:
        return max(sum(tile.shape[1] + _GAP for tile in self.tiles) + _GAP, _NARROWEST)

    @property
    def height(self) -> int:
        return _HEADER + self.tiles[0].shape[0]


def contact_sheet(assets: Sequence[Asset]) -> Array:
    """(height, width, 4) bytes, opaque. Of a broken asset it shows what there is. Raises LimitError past ASSETS."""
    ASSETS.enforce(len(assets), "The pack")
    if not assets:
        sheet = filled(_NARROWEST, _HEADER, _PAGE)
        paste(sheet, label("There are no assets to show.", _TEXT, _NARROWEST), 3 * _GAP, 3 * _GAP)
        return sheet
    counts = np.array([shot_count(asset) for asset in assets])
    most = next(each for each in range(_MOST_SHOTS, 0, -1) if counts.clip(max=each).sum() <= _MOST_SHOTS)
    zoom = next(zoom for fitting, zoom in _ZOOMS.items() if counts.clip(max=most).sum() <= fitting)
    contexts = [asset for asset in assets if asset.kind is Kind.CONTEXT]
    with np.errstate(all="ignore"):  # a broken file may hold any number
        cards = [
            _Card(asset, _tiles(asset, contexts, most, zoom), max(count - most, 0))
            for asset, count in zip(assets, counts, strict=True)
        ]
        return _page(_tidiest_rows(cards))


def _tiles(asset: Asset, contexts: Sequence[Asset], most: int, zoom: int) -> list[Array]:
    taken = list(islice(shots(asset, contexts), most))
    stage = Stage.holding([shot.mesh for shot in taken], zoom)
    tiles = []
    for shot in taken:
        picture = stage.picture(shot.mesh, tints_of(asset))
        caption = filled(picture.shape[1], _CAPTION, _CARD)
        paste(caption, label(shot.label, _TEXT, picture.shape[1]), 0, 7)
        tiles.append(np.vstack([picture, caption]))
    return tiles


def _tidiest_rows(cards: list[_Card]) -> list[list[_Card]]:
    """The layout, among those of a landscape shape, that leaves the least of the page empty."""
    height = cards[0].height
    ideal = np.sqrt(sum(card.width for card in cards) * height * _ASPECT)
    layouts = [_rows(cards, int(ideal * percent / 100)) for percent in range(90, 150, 2)]
    return min(layouts, key=lambda rows: len(rows) * max(map(_row_width, rows)))


def _rows(cards: list[_Card], width: int) -> list[list[_Card]]:
    """Each card goes in the first row with room for it. One that is wider than the page is cut in several."""
    rows: list[list[_Card]] = []
    for card in (piece for whole in cards for piece in _cut(whole, width)):
        start = next((i for i in reversed(range(len(rows))) if any(c.asset is card.asset for c in rows[i])), -1) + 1
        row = next((row for row in rows[start:] if _row_width([*row, card]) <= width), None)
        if row is None:
            rows.append([card])
        else:
            row.append(card)
    return rows


def _cut(card: _Card, width: int) -> Iterator[_Card]:
    tiles: list[Array] = []
    for tile in card.tiles:
        if tiles and _row_width([replace(card, tiles=[*tiles, tile])]) > width:
            yield replace(card, tiles=tiles)
            tiles = []
        tiles.append(tile)
    yield replace(card, tiles=tiles)


def _row_width(row: list[_Card]) -> int:
    return sum(card.width + _GAP for card in row) + _GAP


def _page(rows: list[list[_Card]]) -> Array:
    width, pitch = max(map(_row_width, rows)), rows[0][0].height + _GAP
    page = filled(width, len(rows) * pitch + _GAP, _PAGE)
    for number, row in enumerate(rows):
        left, top = _GAP, _GAP + number * pitch
        for card, spare in zip(row, _shared_out(width - _row_width(row), len(row)), strict=True):
            _draw_card(page[top : top + card.height, left : left + card.width + spare], card)
            left += card.width + spare + _GAP
    return page


def _shared_out(amount: int, among: int) -> list[int]:
    return [(amount + index) // among for index in range(among)]


def _draw_card(place: Array, card: _Card) -> None:
    place[:] = (*_CARD, 255)
    _draw_header(place, card)
    left = _GAP
    spare = place.shape[1] - _GAP - sum(tile.shape[1] + _GAP for tile in card.tiles)
    for tile, extra in zip(card.tiles, _shared_out(spare, len(card.tiles)), strict=True):
        stage = np.pad(tile[:-_CAPTION], ((0, 0), (extra // 2, extra - extra // 2), (0, 0)), "edge")
        place[_HEADER:-_CAPTION, left : left + stage.shape[1]] = stage
        place[-_CAPTION:, left : left + tile.shape[1]] = tile[-_CAPTION:]
        left += stage.shape[1] + _GAP


def _draw_header(place: Array, card: _Card) -> None:
    asset, left, right = card.asset, _GAP, place.shape[1] - _GAP
    if (icon := _icon(asset)) is not None:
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
    asset = card.asset
    size = counted(len(asset.mesh.triangles), "triangle") if asset.mesh else "no mesh"
    facts = {
        Kind.ITEM: [" ".join(asset.regions) or "No region", size],
        Kind.FURNITURE: [counted(len(asset.seats), "seat"), size],
        Kind.CONTEXT: ["Context"],
    }[asset.kind]
    return ", ".join([f"{card.left_out:,} more not shown", *facts] if card.left_out else facts)


def _icon(asset: Asset) -> Array | None:
    """The asset's own sprite, or the one that an export would draw, at the size of the slot."""
    pixels = None
    with suppress(TiedUpError):  # the checks report a damaged picture
        if asset.icon:
            pixels = pixels_of(asset.icon)
        elif asset.mesh and asset.kind is not Kind.CONTEXT:
            pixels = draw_icon(asset)
    if pixels is None:
        return None
    side = min(pixels.shape[:2])  # an animated sprite is a column of square frames
    picked = np.arange(_ICON) * side // _ICON
    return pixels[np.ix_(picked, picked)]
