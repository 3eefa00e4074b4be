"""The painter, judged by the texels that points on a mesh show."""

from dataclasses import replace

import numpy as np
import pytest

from tiedup_blender.model.material import Texture, from_hex
from tiedup_blender.parts.meshing import Unwrapped
from tiedup_blender.parts.shapes import FRONT, box
from tiedup_blender.surfaces.painter import paint_over, resurfaced
from tiedup_blender.surfaces.table import Finish, Surface


def block(size=(6, 6, 2), surface=Surface.IRON, stencil=None, **finish):
    solid = replace(box(size), weights={"torso": 1}, density=2, stencils={FRONT: stencil} if stencil else {})
    unwrapped = Unwrapped.of([solid])
    return replace(unwrapped.mesh, materials=(unwrapped.painted(Finish(surface, **finish)),))


def front(mesh, width, height, pixels=None):
    """(rows, columns, 3): the face toward +Y as it is seen, at two texels a pixel."""
    pixels = mesh.materials[0].texture.pixels if pixels is None else pixels
    facing = mesh.normals[:, 0, 1] > 0.9
    points = mesh.positions[mesh.triangles[facing]].reshape(-1, 3) * 16
    to_uv = np.linalg.lstsq(np.c_[points[:, [0, 2]], np.ones(len(points))], mesh.uvs[facing].reshape(-1, 2), None)[0]
    down, across = (np.indices((2 * height, 2 * width)) + 0.5) / 2
    u, v = np.moveaxis(np.dstack([width / 2 - across, height / 2 - down, np.ones_like(down)]) @ to_uv, 2, 0)
    return pixels[((1 - v) * len(pixels)).astype(int), (u * pixels.shape[1]).astype(int), :3].astype(int)


@pytest.mark.parametrize("surface", Surface)
def test_a_face_shows_several_tones_of_its_surface_and_nothing_else(surface):
    seen = {tuple(texel) for texel in front(block((8, 8, 8), surface), 8, 8).reshape(-1, 3)}
    assert len(seen) >= 3
    assert seen <= set(map(tuple, Finish(surface).tones.tolist()))


@pytest.mark.parametrize(
    "turn", [lambda uv: uv, lambda uv: 1 - uv, lambda uv: uv[..., ::-1], lambda uv: uv[..., ::-1] * (1, -1) + 3]
)
def test_the_highlight_is_on_the_upper_edge_however_the_face_lies_in_the_texture(turn):
    mesh = block()
    mesh = replace(mesh, uvs=turn(mesh.uvs))
    pixels = paint_over(np.zeros_like(mesh.materials[0].texture.pixels), mesh, Finish(Surface.IRON))
    rows = front(replace(mesh, uvs=mesh.uvs % 1), 6, 2, pixels).mean((1, 2))
    assert rows[0] > rows[1:-1].max() > rows[1:-1].min() > rows[-1]


@pytest.mark.parametrize(("width", "height"), [(8, 3), (3, 8)])
def test_stitches_run_along_both_long_edges(width, height):
    seen = front(block((width, 2, height), Surface.LEATHER), width, height)
    is_thread = (seen == Finish(Surface.LEATHER).tones[-1]).all(2)
    assert np.flatnonzero(is_thread.any(1 if width > height else 0)).tolist() == [1, 4]


@pytest.mark.parametrize("surface", Surface)
def test_the_tintable_form_is_grey_and_its_tint_gives_the_colour_back(surface):
    plain, tintable = block(surface=surface), block(surface=surface, channel="tintable_2")
    (material,), grey = tintable.materials, front(tintable, 6, 2)
    assert material.name == "tintable_2"
    assert np.ptp(grey, axis=2).max() == 0
    assert (grey * from_hex(material.tint)).mean((0, 1)) == pytest.approx(front(plain, 6, 2).mean((0, 1)), abs=20)


def test_keyholes_holes_and_paint_outlast_another_surface():
    lock = block((2, 1, 2), stencil=(" ...", ".##.", ".#..", "...."))
    (iron,), before = lock.materials, front(lock, 2, 2)
    pixels = iron.texture.pixels.copy()
    pixels[(pixels[..., :3] == before[3, 3]).all(2) & (np.indices(pixels.shape[:2])[0] % 2 == 0), :3] = (1, 2, 3)
    painted = replace(iron, texture=Texture(pixels))
    gilded = resurfaced(replace(lock, materials=(painted,)), painted, Surface.GOLD).texture.pixels
    is_dark = (front(lock, 2, 2, gilded).sum(2) < 100) & (front(lock, 2, 2, pixels).sum(2) > 6)
    assert np.argwhere(is_dark).tolist() == [[1, 1], [1, 2], [2, 1]]
    is_paint = (pixels[..., :3] == (1, 2, 3)).all(2)
    assert is_paint.any() and ((gilded[..., :3] == (1, 2, 3)).all(2) == is_paint).all()
    assert (gilded[..., 3] == 0).sum() == 1


@pytest.mark.parametrize("surface", Surface)
def test_a_colour_of_ones_own_keeps_the_ramp(surface):
    plain, blue = (front(block((8, 8, 8), surface, **own), 8, 8) for own in ({}, {"colour": "#3050A0"}))
    assert (blue[..., 2] > blue[..., 0] + 20).all()
    assert np.corrcoef(plain.sum(2).ravel(), blue.sum(2).ravel())[0, 1] > 0.9


def test_any_uvs_can_be_painted_on_a_texture_of_any_shape():
    mesh, random = block(), np.random.default_rng(1)
    for surface in Surface:
        uvs = random.normal(size=mesh.uvs.shape) * random.choice([0, 1e-3, 1, 1e6], (12, 1, 1))
        uvs[0, 0] = np.nan, np.inf
        painted = paint_over(np.zeros((5, 24, 4), np.uint8), replace(mesh, uvs=uvs), Finish(surface))
        assert painted.shape == (5, 24, 4)
        assert painted.any()
