"""A scene's icons: composed from its parts, touched up, and brought back by an import."""

import bpy
import numpy as np
import pytest

from support import scenes
from tiedup_blender.formats import png
from tiedup_blender.model.material import Texture
from tiedup_blender.preview.icon import draw_icon
from tiedup_blender.templates.starters import STARTERS

ops = bpy.ops.tiedup
pytestmark = pytest.mark.usefixtures("scene")


def icons(folder="pack"):
    files = scenes.export(folder).files
    found = {path.rpartition("/")[2]: data for path, data in files.items() if path.endswith("_icon.png")}
    return {name: png.pixels_of(Texture(png=data)).tobytes() for name, data in found.items()}


def test_a_scene_of_parts_has_its_starters_icon_and_a_variant_its_own():
    ops.new_item(starter="collar")
    ops.add_variant(name="Rope", surface="ROPE")
    made = icons()
    assert made["collar_icon.png"] == draw_icon(STARTERS["collar"].make()).tobytes()
    assert made["rope_icon.png"] != made["collar_icon.png"]
    assert made["rope_icon.png"][3::4] == made["collar_icon.png"][3::4]


def test_touching_up_changes_no_pixel_until_the_artist_paints():
    ops.new_item(starter="collar")
    ops.add_variant(name="Rope", surface="ROPE")
    settings, drawn = bpy.context.collection.tiedup, icons()
    ops.touch_up_icon(variant=True)
    assert (settings.icon_mode, settings.variants[0].icon_mode) == ("DRAWN", "IMAGE")
    ops.touch_up_icon()
    assert icons() == drawn
    image = settings.icon_image
    image.pixels[:4] = (1, 0, 0, 1)
    ops.touch_up_icon()
    assert np.frombuffer(icons()["collar_icon.png"], np.uint8).reshape(16, 16, 4)[-1, 0].tolist() == [255, 0, 0, 255]
    settings.icon_mode = "DRAWN"
    ops.touch_up_icon()
    assert icons() == drawn
    assert image.users, "the earlier image must still be saved"


def test_there_is_nothing_to_touch_up_without_a_mesh():
    ops.new_item(starter="blank")
    with pytest.raises(RuntimeError, match="no mesh"):
        ops.touch_up_icon()


@pytest.mark.parametrize(
    ("new", "starter", "mode"),
    [(ops.new_item, "collar", "IMAGE"), (ops.new_furniture, "chair", "IMAGE"), (ops.new_furniture, "blank", "DRAWN")],
)
def test_an_import_keeps_the_icon_and_draws_it_only_if_it_comes_out_the_same(new, starter, mode):
    new(starter=starter)
    if starter == "blank":
        ops.add_block(kind="BOARD")  # what is low is drawn from its mesh alone
    before = icons()
    ops.remove_asset()
    ops.import_file(filepath="pack")
    assert bpy.context.collection.tiedup.icon_mode == mode
    assert icons("again") == before
