"""The player as the game draws it: both layers of the skin, with mitred elbows and knees."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from ...formats.png import pixels_of
from ...model.game.standards import CLASSIC, Standard
from ...model.material import Material, Texture
from ...model.mesh import Mesh, flat_normals
from ...model.rig import Clip
from ...model.transforms import IDENTITY, PIXEL, Array, invert
from ...parts.meshing import as_piece
from ...rigging.body import OUTER_LAYER
from ...rigging.rest_pose import segments
from ...templates.reference import OUTER_UV_OFFSETS, SKIN_SIZE, SkinBox, box_mesh, figure_name, skin, skin_boxes
from .armour import FACE_TOP, Armour, Plate, plates_of
from .channels import bend_of, turn_and_scale
from .vanilla import PIVOTS

STEEPEST_MITRE = 10.0
"""The limit on tan(bend / 2), which grows without end as a limb folds flat. It is reached at 169 degrees."""

_MATERIAL_NAME = "Player"


@dataclass(frozen=True, eq=False)
class PlayerModel:
    mesh: Mesh
    """At rest, on the classic bones."""
    slides: Mapping[str, Array]
    """For each bone of an arm or a leg, (vertices, 2): what `slides_of` gives for its vertices, and 0 for others."""

    def posed(self, skinning: Mapping[str, Array]) -> Mesh:
        """The figure moved by each classic bone's matrix (4, 4)."""
        positions = self.mesh.positions.copy()
        for bone, slope in mitres(skinning).items():
            positions[:, 2] += self.slides[bone] @ slope
        moved = replace(self.mesh, positions=positions).skinned(skinning, normals=False)
        return replace(moved, normals=flat_normals(moved.positions, moved.triangles))


def player_boxes(slim: bool = False) -> dict[str, SkinBox]:
    """The game's own boxes by limb. They are the reference body's, except that the legs overlap a little."""
    return {
        limb: replace(box, origin=(PIVOTS[limb][0] - box.size[0] / 2, *box.origin[1:])) if "Leg" in limb else box
        for limb, box in skin_boxes(slim).items()
    }


@lru_cache(maxsize=8)
def figure(slim: bool = False, own_skin: Texture | None = None, armour: frozenset[Armour] = frozenset()) -> PlayerModel:
    texture = own_skin or skin(slim, dressed=True)
    material = Material(_MATERIAL_NAME, texture)
    meshes, slides = [], []
    for limb, box in player_boxes(slim).items():
        uv, inflation, half = OUTER_UV_OFFSETS[limb], OUTER_LAYER[limb], box.size[2] // 2
        rows = () if limb == "body" else range(1 - half, half)  # a loop for each row of texels, to follow the mitre
        inner, outer = box_mesh(box, material, rows), box_mesh(replace(box, uv=uv), material, rows, inflation)
        # With no clear faces the figure needs no alpha in any view, and with no hidden ones it is quicker to draw.
        painted = _painted(outer, pixels_of(texture))
        is_hidden = painted.all()
        if own_skin:  # which may have a hole anywhere
            painted, is_hidden = np.ones_like(painted), np.False_
        meshes += [_with_faces(inner, np.full(len(painted), not is_hidden)), _with_faces(outer, painted)]
        centre = np.add(box.origin, np.divide(box.size, 2)) * PIXEL
        for layer, length in ((inner, half), (outer, half + inflation)):
            slides.append(slides_of(layer.positions - centre, length * PIXEL))
    for plate in plates_of(armour):
        box = player_boxes()[plate.limb]  # armour has no slim form
        meshes.append(_plate_mesh(plate, box))
        centre = np.add(box.origin, np.divide(box.size, 2)) * PIXEL
        slides.append(slides_of(meshes[-1].positions - centre, (box.size[2] / 2 + plate.gap) * PIXEL))
    mesh = as_piece(figure_name(slim), meshes)
    bones = (bone for pair in segments(CLASSIC) for bone in pair)
    return PlayerModel(mesh, {bone: np.concatenate(slides) * mesh.weights_on([bone]).sum(1)[:, None] for bone in bones})


def _plate_mesh(plate: Plate, box: SkinBox) -> Mesh:
    half = box.size[2] // 2
    cuts = range(1 - half, half)
    flush = box_mesh(box, plate.material, cuts)
    _, forward, row = (flush.positions[flush.triangles].mean(1) / PIXEL - box.origin).round(3).T
    is_face = (plate.limb == "head") & (forward == box.size[1]) & (row < FACE_TOP)
    return _with_faces(
        box_mesh(box, plate.material, cuts, plate.gap), (plate.low <= row) & (row <= plate.high) & ~is_face
    )


def _painted(quads: Mesh, pixels: Array) -> Array:
    """(triangles,) True for each quad that the skin paints from corner to corner."""
    corners = quads.uvs.reshape(-1, 6, 2) * (SKIN_SIZE, -SKIN_SIZE) + (0, SKIN_SIZE)
    across, down = (corners + np.sign(corners.mean(1, keepdims=True) - corners) / 2).astype(int).transpose(2, 0, 1)
    return pixels[down, across, 3].all(1).repeat(2)


def _with_faces(mesh: Mesh, kept: Array) -> Mesh:
    return replace(
        mesh,
        triangles=mesh.triangles[kept],
        normals=mesh.normals[kept],
        uvs=mesh.uvs[kept],
        material_indices=mesh.material_indices[kept],
    )


def slides_of(points: ArrayLike, half_length: float) -> Array:
    """(points, 2): how far up each point of a limb slides, for a mitre that rises by 1 along X and along Y.

    The points are measured from the limb's centre. The slide fades from the joint to nothing at either end."""
    points = np.asarray(points, float)
    height = points[:, 2:]
    return points[:, :2] * (1 - np.abs(height) / half_length) * np.where(height > -1e-9, 1, -1)


def mitres(skinning: Mapping[str, Array]) -> dict[str, Array]:
    """For each bone of an arm or a leg, (..., 2): how steeply the mitre at its joint rises along X and along Y."""
    pairs = segments(CLASSIC)
    bends = np.array(np.broadcast_arrays(*(invert(skinning[upper]) @ skinning[lower] for upper, lower in pairs)))
    bend, direction, twist = bend_of(turn_and_scale(bends)[0])
    steepness = np.minimum(np.tan(bend / 2), STEEPEST_MITRE)[..., None]
    # A lower half that twists, as the biped's may, meets the mitre with another of its sides.
    above, below = (steepness * np.stack([-np.sin(way), np.cos(way)], -1) for way in (direction, direction - twist))
    return {bone: slopes[i] for i, pair in enumerate(pairs) for bone, slopes in zip(pair, (above, below), strict=True)}


def figure_skinning(standard: Standard, clip: Clip) -> dict[str, Array]:
    """For each classic bone, (frames, 4, 4): what moves its part of the figure in a clip of a standard skeleton."""
    skinning = standard.skeleton.skinning(clip.tracks)
    shape = (len(clip.times), *IDENTITY.shape)
    return {piece: np.broadcast_to(skinning[own], shape) for piece, own in standard.counterpart.items()}
