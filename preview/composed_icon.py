"""The icon of an item that is made of parts: their signs, on the closest ground that has a place for them all."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..model.game.standards import Standard
from ..model.material import Material
from ..model.mesh import Mesh, Piece, face_vectors
from ..model.transforms import PIXEL, Array
from ..parts.building import in_building_order
from ..parts.dummies import dummies, dummy_colour
from ..parts.part import Part
from ..parts.signs import COLUMNS, MIDDLE, ROWS, Ground, Sign, Stance
from ..parts.support import Layer
from ..surfaces.icon_tones import EMPTY, SIDE, neighbours, outlined, shaded
from ..surfaces.ramps import LUMA, Tone
from ..surfaces.table import Surface
from .coverage import Spots, nearest
from .raster import Tints, main_colour, unlit
from .sprite import Sprite

_MOST_MODELLED = 0.6
"""If more than this share of an item's area is modelled by hand, its parts' signs would not depict it."""
_TRIM = 2
"""A mesh that is no taller, at the height of a band, is left out of that band's close-up."""
_SAME_COLOUR, _LIKE_COLOUR = 24, 70
_QUIET = np.array([Tone.DEEP, Tone.DARK, Tone.SHADE, Tone.BASE, Tone.BASE, Tone.BASE, EMPTY])
"""Maps a dummy's tones to fewer, so that the item stands out from it."""
_SAMPLES = (np.arange(15) + 0.5) / 15
_OFF_CENTRE = np.array([(0.43, 0.31, 0.26), (0.19, 0.52, 0.29), (0.28, 0.17, 0.55)] * 5).T


@dataclass(frozen=True, eq=False)
class _Object:
    mesh: Mesh
    piece: Piece
    triangles: Array
    """The numbers of this object's triangles in the mesh."""
    areas: Array

    @property
    def part(self) -> Part | None:
        return self.piece.part if isinstance(self.piece.part, Part) else None

    @property
    def material(self) -> Material:
        return self.mesh.materials[self.mesh.material_indices[self.triangles[self.areas.argmax()]]]

    def colour(self, tints: Tints) -> Array:
        """A modelled mesh may use little of its texture, so its faces are sampled."""
        if self.material.surface:
            return main_colour(self.material, tints)
        picks = self.triangles[np.searchsorted(self.areas.cumsum()[:-1], _SAMPLES * self.areas.sum())]
        found = unlit(self.mesh, tints)(Spots.within(picks, _OFF_CENTRE, len(self.mesh.triangles)))[:, :3]
        return found[np.argsort((found @ LUMA).round(3), kind="stable")[len(found) // 2]]

    def shape(self, ground: Ground, standard: Standard) -> Sign | None:
        """Its mesh from the front, bent to fit the ground. None if that has no place for it."""
        mesh = self.mesh
        vertices, triangles = np.unique(mesh.triangles[self.triangles], return_inverse=True)
        points = np.nan_to_num(mesh.positions[vertices] / PIXEL).round(3)
        bone = np.bincount(mesh.joints[vertices].ravel(), mesh.weights[vertices].ravel()).round(3).argmax()
        limb = standard.limb_of.get(mesh.bones[bone] if mesh.bones else "", "body").replace("left", "right")
        if ground.ends and ground.level(limb, points[:, 2].mean()).any() and np.ptp(points[:, 2]) <= _TRIM:
            return Sign(np.full((SIDE, SIDE), EMPTY), ends=ground.ends)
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
        return Sign.around(shaded(cells)) if (cells & neighbours(cells).all(0)).any() else Sign.flat(cells)


def composed(mesh: Mesh, tints: Tints, standard: Standard, stance: Stance) -> Sprite | None:
    """None if the item is better shown by a view of its mesh."""
    if not any(piece.part for piece in mesh.pieces):
        return None
    objects = _objects(mesh)
    modelled = sum(own.areas.sum() for own in objects.values() if not own.part)
    if modelled > _MOST_MODELLED * sum(own.areas.sum() for own in objects.values()):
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


def _objects(mesh: Mesh) -> dict[str, _Object]:
    """Those with faces, each after what it lies on. An object's instances count as one with it."""
    areas = np.nan_to_num(np.linalg.norm(face_vectors(mesh.positions / PIXEL, mesh.triangles), axis=1)).round(2)
    pieces = {piece.name: piece for piece in mesh.pieces}
    numbers = {name: number for number, name in enumerate(pieces)}
    runs = np.searchsorted([piece.start for piece in mesh.pieces], mesh.triangles[:, 0], "right") - 1
    owners = np.array([numbers[piece.name] for piece in mesh.pieces])[runs]
    rows = np.split(np.argsort(owners, kind="stable"), np.bincount(owners, minlength=len(pieces)).cumsum())
    found = {name: _Object(mesh, pieces[name], rows[n], areas[rows[n]]) for name, n in numbers.items() if len(rows[n])}
    ranks = {name: (own.part.layer if own.part else Layer.SHELL, own.piece.order) for name, own in found.items()}
    return {name: found[name] for name in in_building_order(ranks, lambda name: pieces[name].hosts)}


def _signs(
    objects: Mapping[str, _Object], unsigned: Collection[str], ground: Ground, standard: Standard
) -> dict[str, Sign] | None:
    """None if the ground has no place for one of them."""
    signs: dict[str, Sign] = {}
    for name, own in objects.items():
        hosts = [signs[host] for host in own.piece.hosts if host in signs]
        sign = own.part.sign(ground, hosts) if own.part and name not in unsigned else own.shape(ground, standard)
        if not sign:
            return None
        signs[name] = sign
    return signs


def _painted(ground: Ground, layers: Sequence[tuple[_Object, Sign]], tints: Tints) -> Sprite:
    colours, sprite = np.array([own.colour(tints) for own, _ in layers]), Sprite()
    if not ground.is_alone:
        sprite.paint(sprite.add_ramp(dummy_colour(colours)), _QUIET[ground.tones])
    needs_outline, layer_of = np.zeros((SIDE, SIDE), bool), np.full((SIDE, SIDE), EMPTY)
    for number, (own, sign) in enumerate(layers):
        surface, distances = Surface.__members__.get(own.material.surface), np.abs(colours - colours[number]).sum(1)
        ink = sprite.add_ramp(colours[(distances < _SAME_COLOUR).argmax()], bool(surface and surface.value.is_metal))
        tones, cells = sign.tones, sign.tones != EMPTY
        if surface is Surface.ROPE:  # its twist
            tones = np.where((tones > Tone.SHADE) & ((ROWS + COLUMNS) % 3 == 0), Tone.SHADE, tones)
        if not sign.is_outlined:
            is_on_its_like = cells & (layer_of != EMPTY) & (distances[layer_of] < _LIKE_COLOUR) & ~needs_outline
            tones = np.where(is_on_its_like, Tone.DARK, tones)
            sprite.tones[neighbours(cells)[0] & (sprite.tones > Tone.SHADE) & ~needs_outline] = Tone.SHADE  # its shadow
        sprite.paint(ink, tones)
        needs_outline[cells], layer_of[cells] = not sign.is_outlined, number
    if ground.is_garment:
        sprite.tones[needs_outline] = outlined(sprite.tones, sprite.tones != EMPTY)[needs_outline]
    else:
        sprite.surround(needs_outline)
    return sprite
