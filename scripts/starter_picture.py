"""Draws the README's picture: players in several starters at once, some furniture, and every starter's icon.

python scripts/starter_picture.py [docs/images/starters.png]"""

import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from tiedup_blender.exporting.targets.classic import Classic
from tiedup_blender.model.asset import Asset
from tiedup_blender.model.game.standards import CLASSIC
from tiedup_blender.model.mesh import Mesh, join
from tiedup_blender.model.rig import Rig
from tiedup_blender.model.transforms import Array
from tiedup_blender.playback.pose.figure import figure, figure_skinning
from tiedup_blender.playback.pose.layers import resolve
from tiedup_blender.playback.pose.posed_meshes import shots
from tiedup_blender.preview.camera import Camera, View
from tiedup_blender.preview.canvas import Colour, enlarged, filled, halved, label, paste
from tiedup_blender.preview.gallery_pictures import still_pose
from tiedup_blender.preview.icon import draw_icon
from tiedup_blender.preview.raster import Tints, drawable_points, render, tints_of
from tiedup_blender.rigging.posing import frame_of, posed
from tiedup_blender.rigging.retarget import retarget_mesh
from tiedup_blender.surfaces.patterns import noise
from tiedup_blender.templates.starters import STARTERS

WIDTH = 1660
"""Twice what GitHub shows, so everything flat is drawn in even numbers of pixels."""
PITCH, TEXEL, EDGE, GAP = 14, 12, 60, 28
COLUMNS, SLOT, ICON_TEXEL = 11, 144, 8
CLOUDS = np.array([(2, 4, 15), (35, 3, 11), (66, 3, 11), (98, 6, 13)])
"""Left, top and width, in texels."""
SUN = (0.22, 0.36)
"""How far a shadow falls to the right and away, for each block of height."""
WHITE, PANEL, HOLLOW, SHADE, INK = (255, 255, 255), (208, 208, 212), (160, 163, 172), (84, 86, 96), (40, 42, 50)


class Subject(NamedTuple):
    name: str
    mesh: Mesh
    tints: Tints
    yaw: float


@cache
def starter(key: str) -> Asset:
    return Classic().define(STARTERS[key].make())


def wearing(yaw: float, *keys: str) -> Subject:
    items = [starter(key) for key in keys]
    outcome = resolve("STAND", items)
    if outcome.conflicts:
        raise SystemExit(outcome.conflicts[0])
    clip = outcome.first_frame(Rig(skeleton=CLASSIC.skeleton), 0)
    meshes = [figure().posed({bone: track[0] for bone, track in figure_skinning(CLASSIC, clip).items()})]
    tints: dict[str, object] = {}
    for number, item in enumerate(items):  # two items may have a tint channel of one name
        mesh = posed(retarget_mesh(item.mesh, item.rig, CLASSIC), CLASSIC.skeleton, frame_of(clip))
        meshes.append(
            replace(mesh, materials=tuple(replace(own, name=f"{own.name}{number}") for own in mesh.materials))
        )
        tints |= {f"{name}{number}": colour for name, colour in tints_of(item).items()}
    return Subject(", ".join(item.display_name for item in items), join(meshes), tints, yaw)


def furniture(yaw: float, key: str, occupied: bool = True) -> Subject:
    asset = starter(key)
    mesh = still_pose(asset, []) if occupied else next(shots(asset, [])).pose(0)
    return Subject(asset.display_name, mesh, tints_of(asset), yaw)


def patches(height: int, colour: Colour, texel_height: int, step: int = 6) -> Array:
    """A strip across the page, in three close tones."""
    rows, columns = np.indices((height, WIDTH))
    rows, columns = rows // texel_height, columns // TEXEL
    tones = (noise(rows, (columns + rows) // 3) + noise(rows // 2, columns // 2, 1)) // 67 - 1
    strip = filled(WIDTH, height, colour)
    strip[..., :3] = np.add(colour, step * tones[..., None])
    return strip


def sky(height: int) -> Array:
    picture = np.vstack(
        [filled(WIDTH, 1, np.add((128, 184, 246), np.multiply((8, 5, 1), 9 * row // height))) for row in range(height)]
    )
    for left, top, width in CLOUDS * TEXEL:
        picture[top : top + 2 * TEXEL, left : left + width, :3] = (238, 246, 255)
        picture[top - TEXEL : top, left + 2 * TEXEL : left + width - 4 * TEXEL, :3] = (238, 246, 255)
    return picture


def wall(height: int) -> Array:
    picture = patches(height, (226, 220, 208), TEXEL, 2)
    rows, columns = np.indices((height, WIDTH))[:, ::-1] // (TEXEL // 2)
    picture[(rows % 12 == 0) | ((columns + rows // 12 * 12) % 24 == 0), :3] = (211, 204, 192)
    return picture


def brighter(picture: Array) -> Array:
    """The game's lights leave upright faces dim beside a light page. This keeps each colour's hue and saturation."""
    light = picture[..., :3].max(2, keepdims=True) / np.float32(255)
    picture[..., :3] = picture[..., :3] * (1 + 0.52 * (1 - light**2) ** 1.2).clip(1, 1 / np.maximum(light, 0.01))
    return picture


def stage(
    subjects: Sequence[Subject], behind: Callable[[int], Array], ground: Colour, edge: Colour, largest: float
) -> Array:
    """Subjects side by side at one scale, at most `largest` pixels a block, with their shadows and their names."""
    views = [View(subject.yaw, PITCH) for subject in subjects]
    seen = [view.project(drawable_points(subject.mesh)) for subject, view in zip(subjects, views, strict=True)]
    widths = np.array([max(np.ptp(points[0]), 1.3) for points in seen])
    scale = min(largest, (WIDTH - GAP * (len(subjects) + 1)) / widths.sum())
    gap = (WIDTH - scale * widths.sum()) / (len(subjects) + 1)
    middles = np.cumsum(scale * widths + gap) - scale * widths / 2
    above, below = (2 * round(scale * max((way * points[1]).max() for points in seen) / 2) + GAP for way in (-1, 1))
    height, horizon = above + below, above - 2 * round(0.2 * scale)
    picture = enlarged(np.vstack([behind(horizon), patches(height - horizon, ground, TEXEL // 3)]), 2)
    front, drawn = patches(EDGE, edge, TEXEL), []
    for subject, view, points, middle in zip(subjects, views, seen, middles, strict=True):
        centre = (points[0].min() + points[0].max()) / 2 + (WIDTH / 2 - middle) / scale, (height / 2 - above) / scale, 0
        camera = Camera(view, (2 * WIDTH, 2 * height), np.array(centre), 2 * scale)
        fall = np.array([SUN[0], 0, SUN[1]]) @ View(subject.yaw).axes - (0, 0, 1)
        flat = replace(subject.mesh, positions=subject.mesh.positions + subject.mesh.positions[:, 2:] * fall)
        shadow = render(flat, {}, camera).colours[..., 3] > 0
        shadow[: 2 * horizon] = False
        picture[shadow, :3] = picture[shadow, :3] * (0.72, 0.74, 0.8)
        drawn.append(brighter(render(subject.mesh, subject.tints, camera).colours))
        write(front, subject.name, WHITE, middle, 22)
    for colours in drawn:
        paste(picture, colours, 0, 0)
    return np.vstack([halved(picture), front])


def write(ground: Array, text: str, colour: Colour, middle: float, top: int) -> None:
    line = label(text, colour, WIDTH)
    paste(ground, line, 2 * round(middle / 2 - line.shape[1] / 4), top)


def bevelled(width: int, height: int, colour: Colour, top_left: Colour, bottom_right: Colour) -> Array:
    panel = filled(width, height, colour)
    panel[:4, :-4, :3] = panel[:-4, :4, :3] = top_left
    panel[-4:, 4:, :3] = panel[4:, -4:, :3] = bottom_right
    return panel


def inventory(assets: Sequence[Asset]) -> Array:
    """The items' icons, and from a new row the furniture's."""
    items, pieces = ([own for own in assets if own.traits.is_worn is worn] for worn in (True, False))
    rows = [group[first : first + COLUMNS] for group in (items, pieces) for first in range(0, len(group), COLUMNS)]
    across, down, inset = SLOT + 4, SLOT + 40, (SLOT - 16 * ICON_TEXEL) // 2
    panel = bevelled(WIDTH, len(rows) * down + 28, PANEL, WHITE, SHADE)
    for row, column in np.ndindex(len(rows), COLUMNS):
        left, top = (WIDTH - COLUMNS * across + 4) // 2 + column * across, 24 + row * down
        paste(panel, bevelled(SLOT, SLOT, HOLLOW, SHADE, WHITE), left, top)
        for asset in rows[row][column : column + 1]:
            paste(panel, enlarged(draw_icon(asset), ICON_TEXEL), left + inset, top + inset)
            write(panel, asset.display_name, INK, left + SLOT / 2, top + SLOT + 8)
    return panel


def main(path: Path) -> None:
    players = [
        wearing(10, "wings", "harness", "boots"),
        wearing(24, "straitjacket", "earmuffs", "ankle_chains"),
        wearing(-58, "tail", "collar", "belt"),
        wearing(-24, "hood", "mittens", "leg_binder"),
    ]
    pieces = [
        furniture(20, "cage"),
        furniture(30, "bed", False),
        furniture(-30, "chair", False),
        furniture(-22, "cross"),
    ]
    page = np.vstack(
        [
            stage(players, sky, (226, 208, 160), (120, 92, 66), 250),
            stage(pieces, wall, (178, 180, 188), (84, 86, 96), 200),
            inventory([starter(key) for key, own in STARTERS.items() if own.make().mesh]),
        ]
    )
    Image.fromarray(page[..., :3]).save(path, optimize=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[1] / "docs/images/starters.png")
