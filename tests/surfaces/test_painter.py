"""The painter, judged by the texels that points on a mesh show."""

import colorsys
import zlib
from dataclasses import replace

import numpy as np
import pytest

from tiedup_blender.model.material import Texture, from_hex, to_linear
from tiedup_blender.parts.meshing import Unwrapped
from tiedup_blender.parts.shapes import FRONT, box
from tiedup_blender.surfaces.painter import paint_over, resurfaced
from tiedup_blender.surfaces.ramps import Tone
from tiedup_blender.surfaces.table import Finish, Surface


def block(size=(6, 6, 2), surface=Surface.IRON, stencil=None, density=2, **finish):
    solid = replace(box(size), weights={"torso": 1}, density=density, stencils={FRONT: stencil} if stencil else {})
    unwrapped = Unwrapped.of([solid])
    return replace(unwrapped.mesh, materials=(unwrapped.painted(Finish(surface, **finish)),))


def front(mesh, width, height, pixels=None, density=2):
    """(rows, columns, 3): the face toward +Y as it is seen."""
    pixels = mesh.materials[0].texture.pixels if pixels is None else pixels
    facing = mesh.normals[:, 0, 1] > 0.9
    points = mesh.positions[mesh.triangles[facing]].reshape(-1, 3) * 16
    to_uv = np.linalg.lstsq(np.c_[points[:, [0, 2]], np.ones(len(points))], mesh.uvs[facing].reshape(-1, 2), None)[0]
    down, across = (np.indices((density * height, density * width)) + 0.5) / density
    u, v = np.moveaxis(np.dstack([width / 2 - across, height / 2 - down, np.ones_like(down)]) @ to_uv, 2, 0)
    return pixels[((1 - v) * len(pixels)).astype(int), (u * pixels.shape[1]).astype(int), :3].astype(int)


def lightness(colours):
    """CIE L*."""
    y = to_linear(colours / 255) @ (0.2126, 0.7152, 0.0722)
    return np.where(y > 0.008856, 116 * np.cbrt(y) - 16, 903.3 * y)


def light_on(surface, size, density=1):
    """(rows, columns): the lightness of a block's front."""
    return lightness(front(block(size, surface, density=density), size[0], size[2], density=density))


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
    seen = light_on(Surface.LEATHER, (width, 2, height), 2)
    lengthwise = (seen if width > height else seen.T)[:, 2:-2]
    dashes = np.count_nonzero(np.diff(lengthwise), axis=1)
    assert sorted(np.argsort(dashes)[-2:]) == [1, 4]


@pytest.mark.parametrize("surface", [Surface.LEATHER, Surface.CLOTH, Surface.CANVAS, Surface.IRON, Surface.FUR])
@pytest.mark.parametrize("size", [(8, 8, 8), (8, 4, 12), (20, 1, 20)])
def test_a_form_is_light_above_and_in_the_middle_and_dark_at_the_sides_and_below(surface, size):
    seen = light_on(surface, size)
    assert seen[:3].mean() > seen[-3:].mean() + 1
    assert seen[:, 2:-2].mean() > seen[:, [0, -1]].mean() + 1
    assert np.ptp(np.percentile(seen, (5, 95))) < 32


@pytest.mark.parametrize("size", [(32, 2, 4), (4, 2, 32)])
def test_grain_runs_along_a_beam(size):
    seen = light_on(Surface.WOOD, size)
    across, along = (np.abs(np.diff(seen if size[0] > size[2] else seen.T, axis=axis)).mean() for axis in (0, 1))
    assert across > 2 * along


def test_only_the_end_of_a_beam_has_rings():
    def ring(depth):
        seen = light_on(Surface.WOOD, (6, depth, 6))
        return seen[1:-1, [1, -2]].mean() - seen[2:-2, 2:-2].mean(), seen[1].mean() - seen[0].mean()

    assert min(ring(24)) > 4 > min(ring(6))


def test_a_cuff_is_dark_at_its_ends_so_that_two_do_not_merge():
    columns = light_on(Surface.IRON, (5, 5, 2), 2).mean(0)
    assert columns[[0, -1]].max() < columns[1:-1].min() - 8


@pytest.mark.parametrize("surface", Surface)
def test_tones_are_close(surface):
    steps = np.diff(lightness(Finish(surface).tones[Tone.DARK :]))
    assert steps.min() > 3.5 and steps.max() < 9


@pytest.mark.parametrize("colour", ["#000000", "#05030A", "#FFFFFF", "#FFFDF8", "#FF0000", "#0000FF", "#FFFF00"])
def test_any_colour_has_six_tones_that_can_be_told_apart_and_stay_near_it(colour):
    for surface in Surface:
        tones = Finish(surface, colour).tones
        assert np.diff(tones @ (0.299, 0.587, 0.114)).min() > 5
        assert np.abs(tones[Tone.BASE] - from_hex(colour) * 255).max() < 32


@pytest.mark.parametrize("colour", ["", "#A03030", "#30A050", "#3070B0", "#803090"])
def test_highlights_turn_toward_yellow_and_the_main_tone_is_the_colour(colour):
    tones = Finish(Surface.LEATHER, colour).tones
    hues = np.array([colorsys.rgb_to_hsv(*tone / 255)[0] * 360 for tone in tones])
    dark, base, shine = np.abs((hues[[Tone.DARK, Tone.BASE, Tone.SHINE]] - 60 + 180) % 360 - 180)
    assert dark - 1 > base > shine + 1
    assert tones[Tone.BASE] == pytest.approx(from_hex(colour or Surface.LEATHER.value.colour) * 255, abs=1)


def test_a_tintable_surface_in_a_colour_of_ones_own_gives_that_colour_back():
    for surface in Surface:
        finish = Finish(surface, "#3050A0", "tintable_1")
        assert finish.tones[Tone.BASE] * from_hex(finish.tint) == pytest.approx((0x30, 0x50, 0xA0), abs=2)


def test_the_bytes_are_the_same_on_every_machine():
    blocks = (block(size, surface, colour="#3050A0") for surface in Surface for size in ((8, 4, 12), (2, 9, 1.5)))
    assert zlib.crc32(b"".join(mesh.materials[0].texture.pixels.tobytes() for mesh in blocks)) == 3598845279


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
    gilded = resurfaced(replace(lock, materials=(painted,)), painted, Finish(Surface.GOLD)).texture.pixels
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
