"""Icons: they are pixel art, fill the frame, keep their colours, and are never blank."""

import hashlib
from dataclasses import replace

import numpy as np
import pytest

from support import assets
from tiedup_blender.model.material import Material, Texture
from tiedup_blender.model.mesh import join
from tiedup_blender.model.transforms import compose
from tiedup_blender.preview.icon import draw_icon
from tiedup_blender.templates.starters import STARTERS

RED, BLUE = (Material("paint", Texture.plain(colour)) for colour in ((220, 0, 0, 255), (0, 0, 220, 255)))


def icon_of(*meshes, **definition):
    return draw_icon(assets.item(definition, mesh=join(meshes), rig=assets.player()))


def span(icon):
    return max(np.ptp(each) + 1 for each in np.nonzero(icon[..., 3]))


def count(icon, channel):
    """The pixels that are plainly red, green or blue; or, for the fourth channel, solid."""
    others = np.delete(icon[..., :3], channel, 2).max(2) if channel < 3 else 0
    return np.count_nonzero(icon[..., channel] > 1.5 * others)


@pytest.mark.parametrize("name", [name for name in STARTERS if name not in ("blank", "blank_furniture", "stand_walk")])
def test_a_starter_fills_the_frame_with_hard_edges_and_contrast(name):
    icon = draw_icon(STARTERS[name].make())
    assert (icon.shape, icon.dtype) == ((16, 16, 4), np.uint8)
    assert set(icon[..., 3].ravel()) == {0, 255}
    assert span(icon) >= 12
    assert len(np.unique(icon[icon[..., 3] > 0], axis=0)) <= 14
    assert count(icon, 3) >= 48
    assert np.ptp(icon[icon[..., 3] > 0, :3].max(1)) >= 100
    colours = icon[icon[..., 3] > 0, :3]
    stands_out = (np.ptp(colours, axis=1) > 30) | (colours.min(1) > 165) | (colours.max(1) < 100)
    assert stands_out.mean() > 0.3, "mid grey is lost on the inventory's grey"


@pytest.mark.parametrize("offset", [(6, 0, 0), (200, 0, 0), (0, 0, 30), (0, 30, 0), (20, 20, 20)])
def test_two_far_pieces_are_both_drawn_large(offset):
    icon = icon_of(assets.box(offset, "body", (2, 2, 2), RED), assets.box(-np.array(offset), "body", (2, 2, 2), BLUE))
    assert min(count(icon, 0), count(icon, 2)) >= 20
    assert count(icon, 0) + count(icon, 2) == count(icon, 3), "the two colours must not be mixed"


@pytest.mark.parametrize("size", [(8, 8, 0), (8, 0, 8), (0, 8, 8), (1e-4, 1e-4, 1e-4), (900, 900, 900)])
def test_a_flat_tiny_or_huge_mesh_fills_the_frame(size):
    icon = icon_of(assets.box((0, 0, 12), "body", size))
    assert span(icon) >= 14
    assert count(icon, 3) >= 90


def test_a_hair_a_point_and_a_clear_texture_are_not_blank():
    assert span(icon_of(assets.box((0, 0, 12), "body", (0, 0, 20)))) >= 14
    assert count(icon_of(assets.box((0, 0, 12), "body", (0, 0, 0))), 3) > 0
    assert span(icon_of(assets.box((0, 0, 12), "body", material=Material("air", Texture.plain((0, 0, 0, 0)))))) >= 14


def test_the_default_tint_colours_it():
    white = Material("tintable_1", Texture.plain((255, 255, 255, 255)))
    icon = icon_of(assets.box((0, 0, 12), "body", material=white), tint_channels={"tintable_1": "#00C000"})
    assert (count(icon, 0), count(icon, 1), count(icon, 2)) == (0, count(icon, 3), 0)


@pytest.mark.parametrize("side", [1, -1])
def test_the_face_that_is_turned_away_from_the_wearer_is_shown(side):
    inner, outer = (assets.box((0, side * y, 18), "body", (8, 1, 8), paint) for y, paint in ((3, BLUE), (4, RED)))
    icon = icon_of(inner, outer)
    assert count(icon, 0) > 3 * count(icon, 2)


def test_an_item_is_drawn_in_its_idle_pose():
    item = assets.item()
    held = item.mesh.skinned(item.rig.skeleton.skinning(item.rig.clip("Idle").at(0)))
    assert (draw_icon(item) == icon_of(held)).all()
    assert (draw_icon(item) != icon_of(item.mesh)).any()


def test_a_loose_vertex_and_rounding_noise_change_nothing():
    mesh = assets.item().mesh
    stray = replace(mesh, positions=np.vstack([mesh.positions, (9, 9, 9)]))
    assert (icon_of(stray) == icon_of(mesh)).all()
    assert (icon_of(mesh.transformed(compose((1e-13, 0, 0), (1, 1e-14, 0, 0)))) == icon_of(mesh)).all()


def test_the_bytes_are_the_same_on_every_machine():
    assert hashlib.sha256(draw_icon(assets.item())).hexdigest()[:16] == "096e43363761e234"


def painted(*boxes):
    """The icon of red boxes, each given as its centre and its size."""
    return icon_of(*(assets.box(centre, "body", size, RED) for centre, size in boxes))


@pytest.mark.parametrize("bars", [4, 5, 6, 7])
def test_thin_bars_and_their_gaps_are_all_kept_and_symmetric(bars):
    rails = [((0, 0, z), (31, 1, 2)) for z in (0, 30)]
    solid = painted(*rails, *(((x, 0, 15), (1, 1, 30)) for x in np.linspace(-15, 15, bars)))[..., 3] > 0
    assert np.count_nonzero(np.diff(solid[8], prepend=False) & solid[8]) == bars
    used = solid[:, solid.any(0)]
    assert (used == used[:, ::-1]).all()


def test_the_outline_is_closed_and_darkest_below_and_to_the_right():
    red = painted(((0, 0, 12), (8, 2, 8)))[..., 0].astype(int)
    red = red[red.any(1)][:, red.any(0)]
    assert max(red[-1].max(), red[:, -1].max()) < red[0, 1:-1].min()
    assert max(red[0].max(), red[:, 0].max()) < red[1:-1, 1:-1].min()


def test_a_noisy_texture_is_drawn_in_one_ramp():
    grain = np.random.default_rng(1).uniform(0.85, 1.15, (16, 16, 1)) * (150, 100, 50)
    wood = Material("wood", Texture(np.dstack([grain, np.full((16, 16), 255)]).astype(np.uint8)))
    icon = icon_of(assets.box((0, 0, 12), "body", (8, 2, 8), wood))
    assert len(np.unique(icon[icon[..., 3] > 0], axis=0)) <= 6
