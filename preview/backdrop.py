"""One pose from the front, the side and the back, standing on a floor."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..model.mesh import Mesh
from ..model.transforms import Array
from .camera import BACK, FRONT, SIDE, Camera, View
from .canvas import filled, halved
from .raster import Picture, Tints, drawable_points, render

_WALL, _FLOOR = (226, 230, 236), (198, 204, 214)
# In blocks, at the scale that a player is drawn. The widest is for the three views together.
_TALLEST, _WIDEST, _NARROWEST, _MARGIN = 2.15, 7.0, 0.5, 0.12
_STEP = 0.15
"""A change of depth past which two faces get a line between them, in blocks."""


@dataclass(frozen=True)
class Backdrop:
    """The framing that all poses of one asset share."""

    zoom: int
    """Pixels a block, for an asset that fits."""
    scale: float
    """Pixels a block, for this one."""
    floor: float
    """The height, in blocks, at which the floor is drawn."""

    @classmethod
    def holding(cls, meshes: Sequence[Mesh], zoom: int) -> "Backdrop":
        points = [drawn for mesh in meshes if len(drawn := drawable_points(mesh))] or [np.zeros((1, 3))]
        floor = min(0, *(shape[:, 2].min() for shape in points))
        tallest = max(shape[:, 2].max() for shape in points) - floor
        widest = max(np.ptp(shape, axis=0) @ (2, 1, 0) for shape in points)
        return cls(zoom, zoom / round(max(1, tallest / _TALLEST, widest / _WIDEST), 3), round(floor, 3))

    def picture(self, mesh: Mesh, tints: Tints) -> Array:
        """(height, width, 4) bytes, opaque. The height depends on `zoom` alone."""
        return np.hstack([self._view(mesh, tints, view) for view in (FRONT, SIDE, BACK)])

    def _view(self, mesh: Mesh, tints: Tints, view: View) -> Array:
        """Drawn twice as large and then halved, which smooths the edges."""
        points = view.project(drawable_points(mesh))
        low, high = (points.min(1), points.max(1)) if points.size else np.zeros((2, 3))
        margin = round(_MARGIN * self.zoom)
        width = int(max((high - low)[0].round(3) * self.scale, _NARROWEST * self.zoom)) + 2 * margin
        height = round(_TALLEST * self.zoom) + 2 * margin
        centre = (low + high) / 2
        centre[1] = -self.floor - (height / 2 - margin) / self.scale
        drawn = render(mesh, tints, Camera(view, (2 * width, 2 * height), centre, 2 * self.scale))
        ground = filled(2 * width, 2 * height, _WALL)
        ground[-2 * margin :] = (*_FLOOR, 255)
        np.copyto(ground.view(np.uint32), drawn.colours.view(np.uint32), where=drawn.colours[..., 3:] > 0)
        ground[_outline(drawn, _STEP * 2 * self.scale), :3] //= 2
        return halved(ground)


def _outline(picture: Picture, step: float) -> Array:
    """(height, width) True just outside each shape. Seen straight on, an arm would merge with the trunk behind it."""
    depths = picture.depths
    beyond = depths + step
    edge = np.zeros(depths.shape, bool)
    edge[1:] |= depths[1:] > beyond[:-1]
    edge[:-1] |= depths[:-1] > beyond[1:]
    edge[:, 1:] |= depths[:, 1:] > beyond[:, :-1]
    edge[:, :-1] |= depths[:, :-1] > beyond[:, 1:]
    return edge
