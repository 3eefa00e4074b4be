"""The icon of an item that is made of parts: their signs, on the closest ground that has a place for them all."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from ..model.game.standards import Standard
from ..model.mesh import Mesh
from ..model.transforms import PIXEL
from ..parts.dummies import dummies, dummy_colour
from ..parts.signs import COLUMNS, MIDDLE, ROWS, Ground, Sign, Stance
from ..surfaces.icon_tones import EMPTY, SIDE, lit, neighbours, outlined, shaded
from ..surfaces.ramps import Tone
from ..surfaces.table import Surface
from .coverage import nearest
from .icon_objects import IconObject, is_mostly_parts, objects_of
from .raster import Tints
from .sprite import Sprite

_TRIM = 3
"""A mesh that is no taller, at the height of a band, is left out of that band's close-up."""
_FOREARM = 6
"""A longer mesh on a folded arm is that arm's sleeve, which the ground has drawn already."""
_SAME_COLOUR, _LIKE_COLOUR = 24, 70
_QUIET = np.array([Tone.DEEP, Tone.DARK, Tone.SHADE, Tone.BASE, Tone.BASE, Tone.BASE, EMPTY])
"""Maps a dummy's tones to fewer, so that the item stands out from it."""


def composed(mesh: Mesh, tints: Tints, standard: Standard, stance: Stance) -> Sprite | None:
    """None if the item is better shown by a view of its mesh."""
    if not any(piece.part for piece in mesh.pieces):
        return None
    objects = objects_of(mesh)
    if not is_mostly_parts(objects):
        return None
    close_ups = [ground for own in objects.values() if own.part and (ground := own.part.close_up(stance))]
    grounds = [*close_ups, *dummies(stance)]
    unsigned = {name for name, own in objects.items() if not (own.part and own.part.has_sign())}
    if all(name in unsigned or own.piece.hosts for name, own in objects.items()):
        return None
    for ground in grounds:
        if signs := _signs(objects, unsigned, ground, standard):
            return _painted(ground, [(objects[name], sign) for name, sign in signs.items()], tints)
    return None


def _shape(own: IconObject, ground: Ground, standard: Standard) -> Sign | None:
    """Its mesh from the front, bent to fit the ground. None if that has no place for it."""
    mesh = own.mesh
    vertices, triangles = np.unique(mesh.triangles[own.triangles], return_inverse=True)
    points = np.nan_to_num(mesh.positions[vertices] / PIXEL).round(3)
    bone = np.bincount(mesh.joints[vertices].ravel(), mesh.weights[vertices].ravel()).round(3).argmax()
    limb = standard.limb_of.get(mesh.bones[bone] if mesh.bones else "", "body").replace("left", "right")
    if ground.ends and ground.level(limb, points[:, 2].mean()).any() and np.ptp(points[:, 2]) <= _TRIM:
        return Sign(np.full((SIDE, SIDE), EMPTY), ends=ground.ends)
    if ground.is_folded and limb == "rightArm" and np.ptp(points[:, 2]) > _FOREARM:
        return Sign(np.full((SIDE, SIDE), EMPTY))
    if (places := ground.placing(limb, points)) is None:
        return None
    fine = np.array([*(places[::-1] + 0.5) * 3, points[:, 1]])
    rows, columns = np.divmod(nearest(fine, triangles.reshape(-1, 3), (3 * SIDE, 3 * SIDE)).pixels, 3 * SIDE)
    cover = np.bincount(rows // 3 * SIDE + columns // 3, minlength=SIDE * SIDE).reshape(SIDE, SIDE)
    cells = cover >= np.clip(cover.max(), 1, 4)
    if limb == "body":
        cells &= ~ground.limbs["rightArm"]
    elif limb != "head":  # the gap between a pair stays open
        cells &= np.abs(COLUMNS - MIDDLE) >= np.abs(COLUMNS - MIDDLE)[ground.limbs[limb]].min()
    if not cells.any():
        return Sign(np.full((SIDE, SIDE), EMPTY), ends=[tuple(places.mean(1))])
    if ground.is_garment:  # trimmings keep to the garment's shape, and those on its back are hidden
        cells &= ground.tones != EMPTY
        if points[:, 1].max() < 0 or not (cells & (ground.tones > Tone.DARK)).any():
            return Sign(np.full((SIDE, SIDE), EMPTY), ends=[tuple(places.mean(1))])
    elif ground.is_bare:  # there is room to draw it plump
        cells |= neighbours(cells & neighbours(cells)[[0, 2]].all(0)).any(0)
        return Sign.around(np.where(cells, lit(cells), EMPTY), is_outlined=False)
    return Sign.around(shaded(cells)) if (cells & neighbours(cells).all(0)).any() else Sign.flat(cells)


def _signs(
    objects: Mapping[str, IconObject], unsigned: Collection[str], ground: Ground, standard: Standard
) -> dict[str, Sign] | None:
    """None if the ground has no place for one of them."""
    signs: dict[str, Sign] = {}
    for name, own in objects.items():
        hosts = [signs[host] for host in own.piece.hosts if host in signs]
        sign = own.part.sign(ground, hosts) if own.part and name not in unsigned else _shape(own, ground, standard)
        if not sign:
            return None
        signs[name] = sign
    return signs


def _painted(ground: Ground, layers: Sequence[tuple[IconObject, Sign]], tints: Tints) -> Sprite:
    colours, sprite = np.array([own.colour(tints) for own, _ in layers]), Sprite()
    if not ground.is_alone:
        sprite.paint(sprite.add_ramp(dummy_colour(colours)), _QUIET[ground.tones])
    needs_outline, layer_of = np.zeros((SIDE, SIDE), bool), np.full((SIDE, SIDE), EMPTY)
    for number, (own, sign) in enumerate(layers):
        surface, distances = Surface.__members__.get(own.material.surface), np.abs(colours - colours[number]).sum(1)
        ink = sprite.add_ramp(colours[(distances < _SAME_COLOUR).argmax()], own.is_metal)
        tones, cells = sign.tones, sign.tones != EMPTY
        if surface is Surface.ROPE:  # its twist
            tones = np.where((tones > Tone.SHADE) & ((ROWS + COLUMNS) % 3 == 0), Tone.SHADE, tones)
        is_on_its_like = cells & (layer_of != EMPTY) & (distances[layer_of] < _LIKE_COLOUR)
        if ground.is_bare:  # like straps join where they meet
            tones = np.where(is_on_its_like, np.maximum(tones, sprite.tones), tones)
        elif not sign.is_outlined:
            tones = np.where(is_on_its_like & ~needs_outline, Tone.DARK, tones)
            if not ground.is_garment:  # its shadow
                sprite.tones[neighbours(cells)[0] & (sprite.tones > Tone.SHADE) & ~needs_outline] = Tone.SHADE
        sprite.paint(ink, tones)
        needs_outline[cells], layer_of[cells] = not sign.is_outlined, number
    if ground.is_garment:
        sprite.tones[needs_outline] = outlined(sprite.tones, sprite.tones != EMPTY)[needs_outline]
    else:
        sprite.surround(needs_outline)
    return sprite
