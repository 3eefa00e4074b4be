"""Strokes that paint exactly the texels under the pointer, and their undo.

In the 3D view Blender's brush is a circle on the screen, which takes the texels whose middles lie in it: none or
several, by the zoom. Blender's undo does not hold pixels that a script has set, so the strokes are remembered here.
Each image saves how many it has had, and after an undo its pixels are brought in line with that number."""

from dataclasses import dataclass, field

import bpy
import numpy as np
from bpy.types import Image, Object
from mathutils import Vector

from ....model.material import to_linear
from ....model.transforms import Array, apply
from ....rigging.repaint import barycentric
from ...data.access import bvh_tree, mesh_of
from ...data.links import is_linked
from ...read.materials import images
from ...read.materials.nodes import Way, analyse
from ...read.meshes.geometry import ScenePiece

_COUNT = "tiedup_strokes"

Texel = tuple[int, int]
"""A row from the top, and a column."""
Change = dict[Texel, tuple[Array, Array]]
"""For each texel, its four values before and after."""


@dataclass
class _History:
    first: int
    """The image's count before the first of these."""
    changes: list[Change] = field(default_factory=list)
    shown: int = 0
    """How many of them the pixels have."""


_histories: dict[int, _History] = {}
"""By an image's session_uid."""


class Stroke:
    """On a mesh as it is shown, in an sRGB colour. With no colour it cuts holes."""

    def __init__(self, obj: Object, colour: Array | None) -> None:
        shown = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
        materials = [slot.material for slot in obj.material_slots]
        piece = ScenePiece(obj, mesh_of(shown), np.array(shown.matrix_world), materials, [])
        points, triangles = apply(piece.matrix, piece.positions), piece.corner_vertices[piece.loops]
        self._tree = bvh_tree(points, triangles)
        self._corners, self._slots, self._colour = points[triangles], piece.slots, colour
        self._canvases: dict[int, tuple[Image, Array]] = {}
        for slot, base in enumerate(map(analyse, piece.materials)):
            image, uvs = base.images[0] if base.way is Way.IMAGE else None, piece.uvs(base.uv_map)
            if images.is_readable(image) and not is_linked(image) and uvs is not None:
                self._canvases[slot] = image, np.nan_to_num(uvs[piece.loops], posinf=0, neginf=0)
        self._changes: dict[Image, Change] = {}

    def paint(self, rays: list[tuple[Vector, Vector]]) -> None:
        """Paint where each ray, from a point in a direction, first meets the mesh."""
        met: dict[Image, set[Texel]] = {}
        for image, texel in filter(None, (self._texel_at(*ray) for ray in rays)):
            if texel not in self._changes.get(image, ()):
                met.setdefault(image, set()).add(texel)
        for image, texels in met.items():
            values = images.float_pixels(image)
            change = {texel: (values[texel].copy(), self._over(values[texel], image)) for texel in texels}
            self._changes.setdefault(image, {}).update(change)
            _show(image, [change], is_done=True)

    def finish(self) -> None:
        """Make it a step of undo, unless it met nothing."""
        for image, change in self._changes.items():
            history = _histories.setdefault(image.session_uid, _History(image.get(_COUNT, 0)))
            history.changes[history.shown :] = [change]
            history.shown += 1
            image[_COUNT] = history.first + history.shown
        if self._changes:
            with bpy.context.temp_override(active_object=None):  # Texture Paint's own steps would not hold the count
                bpy.ops.ed.undo_push(message="Paint Texels")

    def cancel(self) -> None:
        for image, change in self._changes.items():
            _show(image, [change], is_done=False)

    def _texel_at(self, origin: Vector, direction: Vector) -> tuple[Image, Texel] | None:
        point, _, triangle, _ = self._tree.ray_cast(origin, direction)
        if triangle is None or self._slots[triangle] not in self._canvases:
            return None
        image, uvs = self._canvases[self._slots[triangle]]
        shares = barycentric(self._corners[[triangle]], np.array([point]))[0].clip(1e-4)  # just inside its edge
        size = np.array(image.size)
        column, row = (np.floor(shares / shares.sum() @ uvs[triangle] * size) % size).astype(int).tolist()
        return image, (image.size[1] - 1 - row, column)

    def _over(self, texel: Array, image: Image) -> Array:
        if self._colour is None:
            return texel * (1, 1, 1, 0)
        return np.append(to_linear(self._colour) if images.is_linear(image) else self._colour, 1)


def follow_undo() -> None:
    """After an undo or a redo: take back or repeat strokes, until each image shows as many as it says."""
    for image in bpy.data.images:
        if history := _histories.get(image.session_uid):
            shown = history.shown if image.has_data else 0  # an image that was deleted comes back as it was packed
            history.shown = min(max(image.get(_COUNT, 0) - history.first, 0), len(history.changes))
            _show(image, history.changes[history.shown : shown][::-1], is_done=False)
            _show(image, history.changes[shown : history.shown], is_done=True)


def _show(image: Image, changes: list[Change], is_done: bool) -> None:
    if changes and images.is_readable(image):
        values = images.float_pixels(image)
        for change in changes:
            for (row, column), states in change.items():
                values[row : row + 1, column : column + 1] = states[is_done]  # the image may be smaller by now
        images.set_pixels(image, values)
        image.update_tag()
