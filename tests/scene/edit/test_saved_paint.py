"""Saving the file saves the paint, and writes no picture file."""

from pathlib import Path

import bpy
import numpy as np
import pytest
from PIL import Image

from support import parts, scenes

pytestmark = pytest.mark.usefixtures("scene")
ops = bpy.ops.tiedup
GREEN, BLUE = (0, 255, 0), (0, 0, 255)


def belt(image=None):
    parts.new_item()
    return parts.attach(parts.box("Belt", (0, 0, 13), (9, 5, 2), image and scenes.make_material(image=image)))


def belt_with_a_picture(name="skin.png"):
    scenes.save("a.blend")
    Image.new("RGB", (16, 16), "red").save(name)
    return belt(bpy.data.images.load(f"//{name}"))


def exported_colours():
    return {tuple(texel[:3]) for texel in parts.texels_shown(scenes.export().glb()).tolist()}


def reopen(path):
    bpy.ops.wm.open_mainfile(filepath=str(Path(path).absolute()))


def save_copy(name):
    Path(name).parent.mkdir(exist_ok=True)
    bpy.ops.wm.save_as_mainfile(filepath=str(Path(name).absolute()), copy=True)
    return name


@pytest.mark.parametrize("save", [lambda: scenes.save("a.blend"), lambda: save_copy("elsewhere/b.blend")])
@pytest.mark.parametrize(
    "make",
    [
        belt,
        lambda: belt(scenes.make_image(pack=False)),
        lambda: belt(bpy.data.images.new("float", 8, 8, float_buffer=True)),
        belt_with_a_picture,
        lambda: belt_with_a_picture("skin.jpg"),
    ],
)
def test_the_saved_file_exports_the_paint(make, save):
    parts.paint(make(), (0.1, 0.5, 0.9))
    pictures = {path: path.read_bytes() for path in Path().glob("skin.*")}
    before, path = exported_colours(), save()
    assert exported_colours() == before
    reopen(path)
    assert exported_colours() == before
    reopen(scenes.save("c.blend"))
    assert exported_colours() == before
    assert {path: path.read_bytes() for path in Path().glob("skin.*")} == pictures


def test_a_painted_icon_is_saved_and_an_image_that_no_asset_uses_is_left_alone():
    belt()
    icon, other = scenes.make_image(name="icon", pack=False), scenes.make_image(name="other", pack=False)
    bpy.context.collection.tiedup.icon_image, other.use_fake_user = icon, True
    painted = icon.pixels[:]
    reopen(scenes.save())
    assert bpy.data.images["icon"].pixels[:] == painted
    assert not bpy.data.images["other"].packed_file


@pytest.mark.parametrize("is_reopened", [False, True])
def test_the_artist_can_still_save_the_paint_to_their_picture(is_reopened):
    parts.paint(belt_with_a_picture(), (0, 1, 0))
    path = scenes.save("a.blend")
    if is_reopened:
        reopen(path)
    image = bpy.data.images["skin.png"]
    assert (image.filepath, image.is_dirty, image.packed_file) == ("//skin.png", True, None)
    image.save()
    assert Image.open("skin.png").getpixel((0, 0))[:3] == GREEN
    reopen(path)
    assert [(image.name, image.is_dirty) for image in bpy.data.images if "skin.png" in image.name] == [
        ("skin.png", False)
    ]


def test_a_picture_that_was_changed_later_is_shown_and_the_paint_is_kept_as_a_backup():
    parts.paint(belt_with_a_picture(), (0, 1, 0))
    path = scenes.save("a.blend")
    Image.new("RGB", (16, 16), BLUE).save("skin.png")
    reopen(path)
    reopen(scenes.save("a.blend"))
    assert exported_colours() == {BLUE}
    assert bpy.data.images["Backup of skin.png"].pixels[:3] == (0, 1, 0)


def test_the_paint_outlives_its_picture_file():
    parts.paint(belt_with_a_picture(), (0, 1, 0))
    path = scenes.save("a.blend")
    Path("skin.png").unlink()
    reopen(path)
    assert exported_colours() == {GREEN}


def test_a_save_that_fails_leaves_the_image_as_it_was():
    parts.paint(belt_with_a_picture(), (0, 1, 0))
    with pytest.raises(RuntimeError):
        scenes.save("no such folder/a.blend")
    assert not bpy.data.images["skin.png"].packed_file
    assert exported_colours() == {GREEN}


@pytest.mark.parametrize("make", [belt, lambda: belt(scenes.make_image(pack=False)), belt_with_a_picture])
def test_an_undo_past_a_save_loses_no_paint(make):
    obj = make()
    bpy.ops.ed.undo_push()
    parts.paint(obj, (0, 1, 0))
    bpy.ops.ed.undo_push()
    scenes.save("a.blend")
    obj.location.z += 0.01
    bpy.ops.ed.undo_push()
    bpy.ops.ed.undo()
    assert exported_colours() == {GREEN}
    reopen(scenes.save("a.blend"))
    assert exported_colours() == {GREEN}


def test_a_picture_of_sixteen_bits_keeps_its_shade():
    scenes.save("a.blend")
    Image.fromarray(np.full((8, 8), 30000, np.uint16)).save("deep.png")
    parts.paint(belt(bpy.data.images.load("//deep.png")), (0.2, 0.2, 0.2))
    before, path = exported_colours(), scenes.save("a.blend")
    assert exported_colours() == before
    reopen(path)
    assert exported_colours() == before


def test_paint_that_pixel_unwrap_has_resampled_stays_whole_in_the_backup():
    parts.paint(belt(scenes.make_image(pack=False)))
    painted = bpy.data.images["stripes"].pixels[:]
    ops.pixel_unwrap()
    reopen(scenes.save())
    assert bpy.data.images["stripes"].pixels[:] == painted
