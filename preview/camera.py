"""Where a picture is seen from, and what fits in it. Every projection is orthographic."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..model.transforms import Array, cross


@dataclass(frozen=True)
class View:
    """In degrees. With none, the viewer faces the figure."""

    yaw: float = 0
    """The viewer walks round toward the figure's right."""
    pitch: float = 0
    """The viewer looks down."""
    roll: float = 0
    """The picture turns anticlockwise."""

    @cached_property
    def axes(self) -> Array:
        """(3, 3): the picture's right, down and away. Rounded, because sines differ between machines."""
        angles = np.radians([self.yaw, self.pitch, self.roll])
        (sin_yaw, sin_pitch, sin_roll), (cos_yaw, cos_pitch, cos_roll) = np.sin(angles), np.cos(angles)
        right = np.array([-cos_yaw, sin_yaw, 0])
        away = -np.array([sin_yaw * cos_pitch, cos_yaw * cos_pitch, sin_pitch])
        down = cross(away, right)
        return np.array([right * cos_roll + down * sin_roll, down * cos_roll - right * sin_roll, away]).round(9)

    def project(self, positions: Array) -> Array:
        """(3, points) along `axes`, from (points, 3)."""
        return self.axes @ positions.T


FRONT, SIDE, BACK = View(0), View(90), View(180)


@dataclass(frozen=True, eq=False)
class Camera:
    view: View
    size: tuple[int, int]
    """Width and height, in pixels."""
    centre: Array
    """(3,) along the view's axes: what lies in the middle of the picture."""
    scale: float
    """Pixels a block."""

    def to_pixels(self, positions: Array) -> Array:
        """(3, points): right and down from the top left corner, and away."""
        middle = np.array([*self.size, 0]) / 2
        return (self.view.project(positions) - self.centre[:, None]) * self.scale + middle[:, None]
