"""Paint, and the strokes of its brushes. `support/first_strokes.py` makes them with the mouse."""

from pathlib import Path

import bpy
import numpy as np
import pytest
from mathutils import Vector
from PIL import Image

from support import layout, parts, scenes
from tiedup_blender.scene.data import compat
from tiedup_blender.scene.edit.materials.strokes import Stroke
from tiedup_blender.surfaces.table import Finish, Surface

pytestmark = pytest.mark.usefixtures("scene")
ops = bpy.ops.tiedup
RED = np.array([200, 10, 30])


def hood(**arguments):
    parts.new_item()
    ops.add_shell(on="HEAD", **arguments)
    return bpy.context.object


def settings():
    return bpy.context.tool_settings.image_paint


def palette():
    return [np.rint(compat.srgb_of(entry) * 255).tolist() for entry in settings().palette.colors]


def stroke(colour, *places):
    """From the front, at each x and z in pixels."""
    made = Stroke(bpy.context.object, None if colour is None else colour / 255)
    made.paint([(Vector((x, 40, z)) / 16, Vector((0, -1, 0))) for x, z in places])
    made.finish()


def count(colour):
    """Of the texels that go out with this colour and alpha; or with this alpha."""
    return int((scenes.export().glb().image()[..., -len(colour) :] == colour).all(2).sum())


def painted_elsewhere(obj, scale):
    """Keep a part's picture in a file, and have another program fill that with blue."""
    image, file = parts.image_of(obj), str(Path("own.png").absolute())
    image.save(filepath=file)
    image.unpack(method="REMOVE")
    image.filepath = file
    Image.new("RGBA", [side * scale for side in image.size], (0, 0, 200, 255)).save(file)


def test_a_dab_keeps_what_another_program_has_painted():
    painted_elsewhere(hood(), 1)
    before = count([0, 0, 200, 255])
    ops.paint()
    stroke(RED, (0.5, 28.5))
    assert before > count([0, 0, 200, 255]) > 0.9 * before


def test_a_part_whose_picture_another_program_has_enlarged_can_be_rebuilt():
    painted_elsewhere(hood(), 2)
    assert ops.rebuild_part() == {"FINISHED"}


def widen(obj):
    obj.tiedup.part.thickness += 0.5


@pytest.mark.parametrize("is_saved", [False, True])
@pytest.mark.parametrize("edit", [widen, lambda _: ops.rebuild_part(keep_paint=False), lambda _: ops.remove_asset()])
def test_undoing_what_replaced_a_picture_brings_back_the_paint_of_blenders_own_brushes(edit, is_saved):
    image = parts.image_of(hood())
    bpy.ops.ed.undo_push()
    image.pixels = [0, 0, 1, 1] * (len(image.pixels) // 4)
    bpy.ops.ed.undo_push()
    before = count([0, 0, 255, 255])
    if is_saved:
        scenes.save()
    edit(bpy.data.objects["Hood"])
    bpy.ops.ed.undo_push()
    bpy.ops.ed.undo()
    bpy.ops.wm.open_mainfile(filepath=str(scenes.save()))
    assert count([0, 0, 255, 255]) == before > 0


def test_paint_that_a_rebuild_cannot_carry_over_stays_in_the_file(capfd):
    image = parts.image_of(hood())
    image.scale(256, 256)
    image.pixels = [0, 0, 1, 1] * 256**2
    ops.rebuild_part()
    for _ in range(2):
        bpy.ops.wm.open_mainfile(filepath=str(scenes.save()))
    assert "It is kept in Backup of" in capfd.readouterr().out
    assert [image.pixels[:4] for image in bpy.data.images if image.size[0] == 256] == [(0, 0, 1, 1)]


def test_it_opens_with_a_hard_brush_of_one_texel_and_the_ramp_and_changes_no_brush_of_the_artists():
    obj = hood(surface="LEATHER")
    obj.tiedup.part.colour, obj.tiedup.part.use_colour = (0.2, 0.4, 0.6), True
    own, image = bpy.data.brushes.new("Own", mode="TEXTURE_PAINT"), parts.image_of(obj)
    own.size = 33
    scenes.enter(obj, "TEXTURE_PAINT")
    compat.choose_brush(own)
    ops.paint()
    brush = settings().brush
    assert (bpy.context.mode, brush.size, brush.strength, brush.blend) == ("PAINT_TEXTURE", 1, 1, "MIX")
    assert palette() == Finish(Surface.LEATHER, "#336699").tones.tolist()
    assert np.rint(compat.srgb_of(compat.colour_holder(brush)) * 255).tolist() in palette()
    assert {"Pencil", "Eraser", "Done"} <= layout.draw_all().labels
    counts = len(bpy.data.brushes), len(bpy.data.palettes)
    ops.paint(tip="ERASER")
    assert (bpy.context.mode, settings().brush.blend) == ("PAINT_TEXTURE", "ERASE_ALPHA")
    ops.paint()
    assert (len(bpy.data.brushes) - 1, len(bpy.data.palettes)) == counts
    assert (own.size, own.blend, parts.image_of(obj)) == (33, "MIX", image)


@pytest.mark.parametrize("steps", [("make_tintable", "paint"), ("paint", "make_tintable")])
def test_a_tintable_surface_has_its_greys_as_the_palette(steps):
    hood()
    for step in steps:
        getattr(ops, step)()
    assert len(palette()) >= 4 and np.ptp(palette(), axis=1).max() == 0
    assert np.rint(compat.srgb_of(compat.colour_holder(settings().brush)) * 255).tolist() == palette()[-1]


def test_strokes_go_out_texel_by_texel_and_outlast_a_rebuild():
    obj = hood()
    ops.paint()
    stroke(RED, (0.2, 28.2), (0.3, 28.3), (2, 28.2), (30, 28))
    stroke(None, (-2, 30))
    assert (count((*RED, 255)), count((0,))) == (2, 1)
    obj.tiedup.part.surface = "IRON"
    assert (count((*RED, 255)), count((0,))) == (2, 1)
    stroke(RED, (-2, 30))
    assert (count((*RED, 255)), count((0,))) == (3, 0)


def test_undo_takes_back_one_stroke_and_redo_repeats_it():
    def reds():
        pixels = np.rint(np.reshape(parts.image_of(bpy.data.objects["Hood"]).pixels[:], (-1, 4)) * 255)
        return int((pixels[:, :3] == RED).all(1).sum())

    hood()
    bpy.ops.ed.undo_push()
    ops.paint("EXEC_DEFAULT", True)
    stroke(RED, (0.5, 28.5))
    stroke(RED, (2, 28.5), (-2, 28.5))
    seen = []
    for step in (bpy.ops.ed.undo, bpy.ops.ed.undo, bpy.ops.ed.redo, bpy.ops.ed.redo):
        step()
        seen.append(reds())
    assert seen == [1, 0, 1, 3]
    ops.fill_surface("EXEC_DEFAULT", True, surface="GOLD")
    bpy.ops.ed.undo()
    assert reds() == 3


@pytest.mark.parametrize("colour", [None, (0.5, 0.1, 0, 1)])
def test_a_mesh_with_no_picture_is_unwrapped_first(colour):
    parts.new_item()
    parts.attach(parts.box("Belt", (0, 0, 13), (9, 5, 2), colour and scenes.make_material(colour=colour)))
    ops.paint()
    stroke(RED, (0.2, 13.5))
    assert count((*RED, 255)) == 1


def test_a_picture_of_ones_own_stays_but_is_copied_if_another_asset_shows_it_or_it_can_hold_no_holes():
    image = bpy.data.images.new("Own", 16, 16, alpha=False)
    material = scenes.make_material(image=image)
    parts.new_item(name="First")
    first = parts.attach(parts.box("Belt", (0, 0, 13), (9, 5, 2), material))
    ops.paint()
    assert parts.image_of(first) == image
    parts.new_item(name="Second")
    second = parts.attach(parts.box("Other Belt", (0, 0, 13), (9, 5, 2), material))
    ops.paint()
    stroke(RED, (0.2, 13.5))
    assert parts.image_of(first) == image and not image.is_dirty
    ops.paint(tip="ERASER")
    stroke(None, (-3, 13.5))
    name = second.name
    bpy.ops.wm.open_mainfile(filepath=str(scenes.save()))
    assert parts.image_of(bpy.data.objects[name]).pixels[:][3::4].count(0) == 1
