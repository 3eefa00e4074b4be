"""Drawn signs for the furniture whose true view would not be recognised: a pet's bed, a bench and a post."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from ..parts.kinds.block import BlockForm
from ..parts.signs import drawings, tones_of
from ..surfaces.icon_tones import EMPTY, SIDE
from .icon_objects import IconObject, form_of, hangs, is_seat_cushion, points_of
from .raster import Tints
from .sprite import Sprite

_NEST = drawings("""
    wall              cushion           badge
    ...1111111111...  ................  ................
    ...1455544430...  ................  ................
    .11133333333110.  ................  ................
    .154........430.  ....22222222....  ................
    .143........430.  ....34554443....  ................
    .1554......4440.  .....444444.....  ................
    .1332......3320.  .....333333.....  ................
    .13324444443320.  ................  ................
    .13222222222220.  ................  ....55....55....
    .12222222222210.  ................  .....555554.....
    ..122222222220..  ................  ....44....44....
    ...0000000000...  ................  ................
""")
_POST = drawings("""
    wood              iron
    ....1111111.....  ................
    ....1444330.....  ................
    .....14330......  ......332.......
    .....14330......  ......2.1.......
    .....14330......  .....32111......
    .....14330......  ....1.....1.....
    .....14330......  ...4.......4....
    .....14330......  ..1.........1...
    .....14330......  .43.........43..
    .....14330......  3..1.......3..1.
    .....14330......  2..1.......2..1.
    .....14330......  .10.........10..
    ....1143300.....  ................
    ...144433330....  ................
    ...000000000....  ................
""")
_BENCH = drawings("""
    wood              cushion
    ..111111111110..  ................
    ..155544444430..  ................
    ..120000000020..  ................
    ..12........20..  ................
    .11..........10.  ...1111111111...
    .1............0.  ..445544244443..
    .1............0.  ..333332233332..
    .14444444444330.  ................
    .12200000000220.  ................
    .120........120.  ................
    .000........000.  ................
""")


def _by_size(objects: Iterable[IconObject]) -> list[IconObject]:
    return sorted(objects, key=lambda own: -own.areas.sum())


def _goes_round(wall: IconObject, cushion: IconObject) -> bool:
    """Whether it is on both sides of the cushion, and higher."""
    outer, inner = (points_of([own], own.mesh.positions.T) for own in (wall, cushion))
    return bool(outer[0].min() < inner[0].min() and (outer.max(1) > inner.max(1))[[0, 2]].all())


def nest_sign(objects: Sequence[IconObject], tints: Tints) -> Sprite | None:
    """A bolster, or walls that rise round a cushion, from the front and above. A third colour is a badge on them."""
    by_size = _by_size(objects)
    cushion = next(filter(is_seat_cushion, by_size), None)
    wall = next((own for own in by_size if own is not cushion), None)
    if not wall or not (form_of(wall) is BlockForm.BOLSTER or (cushion and _goes_round(wall, cushion))):
        return None
    taken = [tuple(own.colour(tints)) for own in (wall, cushion) if own]
    badge = next((own for own in by_size if tuple(own.colour(tints)) not in taken), None)
    return _drawn(_NEST, (wall, cushion, badge), tints)


def bench_sign(objects: Sequence[IconObject], tints: Tints) -> Sprite | None:
    """A long cushion on legs, with a back. Its true front is a stack of lines, like a shelf's."""
    by_size = _by_size(objects)
    cushion = next(filter(is_seat_cushion, by_size), None)
    frame = [own for own in by_size if form_of(own) is not BlockForm.CUSHION]
    if not (cushion and frame):
        return None
    seat, whole = (points_of(own, cushion.mesh.positions.T) for own in ([cushion], objects))
    width, depth, _ = np.ptp(seat, axis=1)
    is_midway = 0.25 < (seat[2].mean() - whole[2].min()) / np.ptp(whole[2]) < 0.65
    return _drawn(_BENCH, (frame[0], cushion), tints) if width > 3 * depth and is_midway else None


def post_sign(objects: Sequence[IconObject], tints: Tints) -> Sprite | None:
    """Shackles on a lone upright."""
    shackles = list(filter(hangs, objects))
    frame = _by_size(own for own in objects if own not in shackles)
    if not (shackles and frame):
        return None
    points = frame[0].mesh.positions.T
    upper = [own for own in frame if points_of([own], points)[2].max() > 0.3 * points[2].max()]
    if not upper or np.ptp(points_of(upper, points)[0]) > 0.25 * np.ptp(points[2]):
        return None
    return _drawn(_POST, (upper[0], shackles[0]), tints)


def _drawn(layers: Mapping[str, Sequence[str]], owners: Sequence[IconObject | None], tints: Tints) -> Sprite:
    """Each layer of a drawing in the colour of its owner, if it has one."""
    sprite = Sprite()
    for owner, drawing in zip(owners, layers.values(), strict=True):
        if owner:
            tones = np.pad(tones_of(drawing), ((0, SIDE - len(drawing)), (0, 0)), constant_values=EMPTY)
            sprite.paint(sprite.add_ramp(owner.colour(tints), owner.is_metal), tones)
    return sprite
