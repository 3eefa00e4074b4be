"""Icons that are composed from the signs of parts."""

import hashlib
import itertools
import random
from dataclasses import replace

import numpy as np
import pytest

from support import assets
from tiedup_blender.model.errors import TiedUpError
from tiedup_blender.model.material import Material, Texture
from tiedup_blender.model.mesh import join
from tiedup_blender.parts.building import assembled
from tiedup_blender.parts.dummies import dummies
from tiedup_blender.parts.figure import Figure
from tiedup_blender.parts.kinds.band import BandPlace
from tiedup_blender.parts.kinds.hardware import HardwareForm
from tiedup_blender.parts.kinds.link import LinkForm
from tiedup_blender.parts.kinds.shell import Hole, ShellPlace
from tiedup_blender.parts.kinds.strap import Route
from tiedup_blender.parts.kinds.tail import TailForm
from tiedup_blender.parts.kinds.wings import WingForm
from tiedup_blender.parts.signs import Stance
from tiedup_blender.parts.support import Support
from tiedup_blender.preview.icon import draw_icon
from tiedup_blender.templates.motion.keys import held, player
from tiedup_blender.templates.motion.limbs import turned
from tiedup_blender.templates.starters.entries import part

MAIN = [*BandPlace, *ShellPlace, *(route for route in Route if route is not Route.CURVE), *TailForm, *WingForm]
GREEN = "#00C000"


def mesh_of(*entries):
    return assembled({str(number): entry for number, entry in enumerate(entries)}, Support(Figure({})))


def icon_of(mesh, **definition):
    return draw_icon(assets.item(definition, mesh=mesh, rig=assets.player()))


def greens(icon):
    return np.count_nonzero(icon[..., 1] > 1.3 * icon[..., [0, 2]].max(2) + 8)


def test_each_place_route_and_shell_has_an_icon_of_its_own_in_its_colour():
    icons = [icon_of(mesh_of(part(form, colour=GREEN))) for form in MAIN]
    assert len({icon.tobytes() for icon in icons}) == len(MAIN)
    assert [form for form, icon in zip(MAIN, icons, strict=True) if greens(icon) < 6] == []


@pytest.mark.parametrize("place", [BandPlace.NECK, BandPlace.WRISTS, BandPlace.ANKLES])
def test_each_link_and_piece_of_hardware_shows(place):
    forms = [*LinkForm, *HardwareForm]
    icons = [icon_of(mesh_of(part(place), part(form, "0", colour=GREEN))) for form in forms]
    assert [form for form, icon in zip(forms, icons, strict=True) if greens(icon) < 2] == []


def test_the_whole_dummy_has_a_place_for_every_part_in_every_stance():
    for form, stance, shift in itertools.product(MAIN, Stance, (-12, -3, 0, 3, 12)):
        own = part(form).part
        own = replace(own, shift=shift) if hasattr(own, "shift") else own
        assert own.sign(dummies(stance)[-1], []), (form, stance, shift)


def test_a_tint_and_holes_change_it():
    hood = mesh_of(part(ShellPlace.HEAD, dyed=True))
    icon = icon_of(hood, tint_channels={"tintable_1": GREEN})
    assert greens(icon) == np.count_nonzero(icon[..., 3])
    holed = mesh_of(part(ShellPlace.HEAD, dyed=True, holes=frozenset({Hole.EYES})))
    darker = icon_of(holed, tint_channels={"tintable_1": GREEN})[..., 1] < 0.6 * icon[..., 1]
    assert 4 <= np.count_nonzero(darker) <= 16


def test_a_small_modelled_mesh_joins_the_signs_and_a_large_one_gets_a_flat_view():
    paint, vest = Material("paint", Texture.plain((0, 192, 0, 255))), mesh_of(part(ShellPlace.TORSO))
    badge, crate = (join([vest, assets.box((0, 3, 18), "body", (side,) * 3, paint)]) for side in (3, 20))
    assert ((icon_of(badge)[..., 3] == icon_of(vest)[..., 3]).all(), greens(icon_of(badge)) >= 4) == (True, True)
    assert (icon_of(crate) == icon_of(replace(crate, pieces=()))).all()


@pytest.mark.parametrize(("degrees", "lies"), [(15, False), (55, True), (90, True)])
def test_a_wearer_who_lies_is_shown_lying(degrees, lies):
    mesh = mesh_of(part(BandPlace.WRISTS), part(BandPlace.KNEES))
    rig = player(held(turned("body", (-degrees, 0, 0))))
    rows, columns = np.nonzero(draw_icon(assets.item(mesh=mesh, rig=rig))[..., 3])
    assert (np.ptp(columns) > np.ptp(rows)) == lies


@pytest.mark.parametrize("form", [BandPlace.ANKLES, BandPlace.FINGERS, Route.CROWN, Route.SHOULDERS, ShellPlace.BODY])
def test_what_can_be_named_alone_is_drawn_with_no_dummy(form):
    icon = icon_of(mesh_of(part(form, colour=GREEN)))
    assert greens(icon) >= np.count_nonzero(icon[..., 3]) - 2, "all but the highlights"


def test_the_shape_is_the_same_on_every_machine():
    mesh = mesh_of(part(BandPlace.ANKLES, colour=GREEN), part(LinkForm.CHAIN, "0", colour="#808080"))
    assert hashlib.sha256(icon_of(mesh)[..., 3].tobytes()).hexdigest()[:16] == "2e699f44b7b3f7c1"


@pytest.mark.thorough
def test_any_combination_is_pixel_art():
    rng, drawn = random.Random(1), 0
    for _ in range(80):
        entries = [part(form) for form in (rng.choice(list(BandPlace)), *rng.sample(MAIN, rng.randint(0, 2)))]
        for _ in range(rng.randint(0, 3)):
            form = rng.choice([*LinkForm, *HardwareForm])
            names = [str(n) for n, own in enumerate(entries) if own.part.form not in (*WingForm, HardwareForm.STUDS)]
            entries.append(
                part(form, *rng.sample(names, min(rng.randint(1, 2), len(names)) if form in LinkForm else 1))
            )
        try:
            mesh = mesh_of(*entries)
        except TiedUpError:
            continue
        icon, drawn = icon_of(mesh), drawn + 1
        assert np.count_nonzero(icon[..., 3]) >= 40
        assert len(np.unique(icon[icon[..., 3] > 0], axis=0)) <= 14
    assert drawn > 30
