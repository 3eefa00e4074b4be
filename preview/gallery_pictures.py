"""The pictures of one asset for a pack's page: a large one, a turntable, and each clip that moves."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

import numpy as np

from ..formats import png
from ..model.asset import Asset
from ..model.mesh import Mesh
from ..model.transforms import Array
from ..playback.pose.posed_meshes import NOT_PLAYED, shots
from ..rigging.sampling import areas_of
from .camera import Camera, View
from .raster import closed_faces, drawable_points, render, tints_of

LARGE, SMALL = 640, 256
_MARGIN = 0.05
_PITCH, _FROM_THE_FRONT, _FROM_THE_SIDE, _FROM_BEHIND = 15, 35, 70, 145
_TURNTABLE_FRAMES, _TURNTABLE_SECONDS = 24, 4.0
_FRAMES_A_SECOND, _FEWEST_FRAMES, _MOST_FRAMES = 10, 10, 16
_MOST_CLIPS = 12
_AROUND_AN_ITEM, _LEAST_REACH = 0.06, 0.38
"""In blocks, for a thumbnail."""
_MOST_ON_THE_COVER = 5
_OCCUPIED = 1
"""The number of the shot of furniture that has its players in it."""


Drawing = Callable[[Asset, Sequence[Asset]], bytes]
"""Gives a PNG file of an asset, from that and the pack's contexts."""


def portrait(asset: Asset, contexts: Sequence[Asset]) -> bytes:
    mesh = still_pose(asset, contexts)
    return _smooth(mesh, asset, _view(asset, mesh), LARGE)


def cover(portraits: Sequence[bytes]) -> bytes:
    """A few of the portraits side by side, chosen from all through the list, on a transparent ground."""
    chosen = np.linspace(0, len(portraits) - 1, min(len(portraits), _MOST_ON_THE_COVER)).round().astype(int)
    strips = []
    for pixels in (png.decode(portraits[index]) for index in chosen):
        columns, gap = np.flatnonzero(pixels[..., 3].any(0)), round(_MARGIN * len(pixels))
        strips.append(np.pad(pixels[:, columns[0] : columns[-1] + 1] if len(columns) else pixels, [(0,), (gap,), (0,)]))
    return png.encode(np.hstack(strips))


def close_up(asset: Asset, contexts: Sequence[Asset]) -> bytes:
    """An item as it is worn, but without its wearer, who would hide most of it."""
    mesh = still_pose(asset, contexts)
    view, own = _view(asset, mesh), slice(len(asset.mesh.triangles))
    if asset.traits.is_worn and asset.mesh:
        columns = {name: getattr(mesh, name)[own] for name in ("triangles", "normals", "uvs", "material_indices")}
        mesh, view = replace(mesh, **columns), replace(view, pitch=2 * _PITCH)
    return _smooth(mesh, asset, view, SMALL)


def thumbnail(asset: Asset, side: int) -> Array:
    """(side, side, 4) bytes: furniture with its players, or an item with as much of its wearer as lies near it."""
    mesh = still_pose(asset, [])
    view = _view(asset, mesh)
    seen = view.project(mesh.positions[: len(asset.mesh.positions) if asset.traits.is_worn else None])
    low, high = seen.min(1), seen.max(1)
    reach = max((high - low)[:2].max() / 2 + _AROUND_AN_ITEM * asset.traits.is_worn, _LEAST_REACH)
    camera = Camera(view, (2 * side, 2 * side), (low + high) / 2, side * (1 - _MARGIN) / reach)
    return _halved(render(mesh, tints_of(asset), camera).colours)


def _smooth(mesh: Mesh, asset: Asset, view: View, side: int) -> bytes:
    (pixels,) = _drawn([mesh], asset, [view], 2 * side)
    return png.encode(_halved(pixels))


def _halved(pixels: Array) -> Array:
    """A picture is drawn at twice its size and halved, for smooth edges."""
    rows = pixels[::2].astype(np.uint16) + pixels[1::2]
    sums = (rows[:, ::2] + rows[:, 1::2]).reshape(-1, 4)
    means = (sums >> 2).astype(np.uint8)
    edge = np.flatnonzero(sums[:, 3] % (4 * 255))  # where the clear samples must not darken the colour
    means[edge, :3] = sums[edge, :3] // (sums[edge, 3:] // 255)
    return means.reshape(len(rows), -1, 4)


def moving_pictures(asset: Asset, contexts: Sequence[Asset]) -> Iterator[tuple[str, Drawing]]:
    """The label of each, and how to draw it."""
    if asset.traits.has_mesh:
        yield "Turntable", _turntable
    moving = ((number, shot) for number, shot in enumerate(shots(asset, contexts)) if shot.seconds)
    for number, shot in islice(moving, _MOST_CLIPS):
        if not shot.label.endswith(NOT_PLAYED):
            yield shot.label, partial(_clip, number)


def _turntable(asset: Asset, contexts: Sequence[Asset]) -> bytes:
    mesh = still_pose(asset, contexts)
    first = _view(asset, mesh).yaw
    views = [View(first + 360 * step / _TURNTABLE_FRAMES, _PITCH) for step in range(_TURNTABLE_FRAMES)]
    return png.animated(_drawn([mesh] * len(views), asset, views, SMALL), _TURNTABLE_SECONDS)


def _clip(number: int, asset: Asset, contexts: Sequence[Asset]) -> bytes:
    shot, view = next(islice(shots(asset, contexts), number, None)), _view(asset, still_pose(asset, contexts))
    count = int(np.clip(round(shot.seconds * _FRAMES_A_SECOND), _FEWEST_FRAMES, _MOST_FRAMES))
    meshes = [shot.pose(step / count) for step in range(count)]
    return png.animated(_drawn(meshes, asset, [view] * count, SMALL), shot.seconds)


def still_pose(asset: Asset, contexts: Sequence[Asset]) -> Mesh:
    """The pose for a still picture.

    For an action that is its middle, since it starts with the players just standing."""
    found = list(shots(asset, contexts))
    idle = next((shot for shot in found if shot.label.lower().startswith("idle")), found[0])
    shot = found[_OCCUPIED] if asset.traits.has_seats and len(found) > _OCCUPIED else idle
    return shot.pose(None if asset.traits.has_roles else 0)


def _view(asset: Asset, shown: Mesh) -> View:
    """The view for an asset: from behind if the item is worn on the back.

    The item's triangles come first in the mesh. They count by area, since small hardware has most of them."""
    if asset.traits.has_roles and asset.seats:  # or one player would hide the other
        return View(_FROM_THE_SIDE, _PITCH)
    worn = shown.positions[shown.triangles[: len(asset.mesh.triangles) * asset.traits.is_worn]]
    areas = areas_of(worn)
    is_behind = areas @ worn[..., 1].mean(1) < -0.1 * areas.sum()
    return View(_FROM_BEHIND if is_behind else _FROM_THE_FRONT, _PITCH)


def _drawn(meshes: Sequence[Mesh], asset: Asset, views: Sequence[View], side: int) -> list[Array]:
    """All at one scale and about one middle, so that the frames do not jump."""
    points = np.concatenate(list(map(drawable_points, dict.fromkeys(meshes))))
    points = points if len(points) else np.zeros((1, 3))
    middle = (points.min(0) + points.max(0)) / 2
    reaches = np.max([np.abs(view.project(points - middle)[:2]).max(1) for view in dict.fromkeys(views)], 0)
    scale = side * (0.5 - _MARGIN) / (reaches.max() or 1)
    # Most of the square stays clear, so only its middle is drawn.
    left, top = np.nan_to_num(side / 2 - reaches * scale - 1).clip(0, side // 2 - 1).astype(int).tolist()
    frames = np.zeros((len(meshes), side, side, 4), np.uint8)
    closed = closed_faces([meshes[0], meshes[len(meshes) // 3]])
    for frame, mesh, view in zip(frames, meshes, views, strict=True):
        camera = Camera(view, (side - 2 * left, side - 2 * top), view.axes @ middle, scale)
        frame[top : side - top, left : side - left] = render(mesh, tints_of(asset), camera, closed).colours
    return list(frames)
