"""What the panel shows of an asset's settings: its name, sizes, icon, recipe, sounds and last export."""

import io
import re

import bpy
import numpy as np
import pytest
from PIL import Image

from support import layout, parts, scenes
from tiedup_blender.model.game import ingredients
from tiedup_blender.scene.data.assets import active_asset
from tiedup_blender.scene.jobs.session import SESSION

pytestmark = pytest.mark.usefixtures("scene")
ops = bpy.ops.tiedup


def asset():
    return active_asset(bpy.context)


def export_line():
    return next(text for text in layout.draw_panel("overview").texts if "xport" in text)


@pytest.mark.parametrize("new", [ops.new_item, ops.new_furniture])
def test_a_collection_takes_its_assets_name(new):
    new()
    asset().stated.display_name = " Old Oak "
    assert asset().collection.name == "Old Oak"
    asset().stated.display_name = ""
    assert (asset().collection.name, asset().id) == ("Old Oak", "old_oak")


def test_a_contexts_collection_takes_its_id_and_an_items_does_not():
    ops.new_context()
    asset().settings.asset_id = "sit_idle"
    assert asset().collection.name == "sit_idle"
    ops.new_item()
    asset().settings.asset_id = "irons"
    assert asset().collection.name == "Wrist Cuffs"


def test_a_renamed_asset_keeps_its_last_export_until_it_is_exported_again():
    ops.new_item()
    scenes.export()
    asset().stated.display_name = "Irons"
    asset().stated.display_name = "Shackles"
    ops.duplicate_asset()
    assert scenes.export().definition("wrist_cuffs")
    assert scenes.export().definition("wrist_cuffs")
    definitions = [path for path in scenes.export(everything=True).files if "tiedup_items" in path]
    assert {path.rpartition("/")[2] for path in definitions} == {"shackles.json", "shackles_copy.json"}


def test_the_last_exports_message_belongs_to_its_asset(tmp_path):
    ops.new_item()
    scenes.export()
    ops.new_item(starter="blank")
    assert export_line().startswith("Not exported")
    with pytest.raises(RuntimeError, match="Not exported"):
        scenes.export()
    assert export_line().startswith("An error stopped the export")
    ops.activate_asset(index=0)
    assert re.fullmatch(r"Exported at \d\d:\d\d to “pack”", export_line())
    assert layout.draw_panel("overview").buttons[-1].arguments == {"filepath": str(tmp_path / "pack")}


def test_the_hitbox_is_edited_in_pixels_and_written_in_blocks():
    ops.new_furniture()
    asset().stated.hitbox_width_pixels, asset().stated.hitbox_height = 14, 1.5
    assert asset().stated.hitbox_height_pixels == 24
    assert scenes.export().definition()["hitbox"] == {"width": 0.875, "height": 1.5}


def test_the_selected_meshs_size_is_shown_in_pixels():
    ops.new_item(starter="blank")
    bpy.ops.mesh.primitive_cube_add(size=1 / 16, scale=(9, 5, 2.5))
    assert "Cube: 9 × 5 × 2.5 px" in layout.draw_panel("model").texts


def test_a_meshs_size_does_not_change_with_the_pose():
    _, rig = parts.new_item("wrists_in_front")
    parts.attach(parts.on_bone(rig, "rightLowerArm", "Sleeve", (5, 5, 5)))
    for pose in ("wrists_in_front", "arms_crossed"):
        ops.apply_pose(pose=pose)
        assert "Sleeve: 5 × 5 × 5 px" in layout.draw_panel("model").texts


@pytest.mark.parametrize("new", [ops.new_item, ops.new_furniture])
def test_the_icon_that_validate_shows_is_the_one_that_is_exported(new):
    new()
    ops.validate()
    shown = SESSION.icon(asset())
    assert "template_icon" in [function for function, _ in layout.draw_panel("inventory").calls]
    (file,) = (data for path, data in scenes.export().files.items() if "/textures/item/" in path)
    assert np.array_equal(shown, Image.open(io.BytesIO(file)).convert("RGBA"))


def test_a_tint_is_the_colour_that_solid_shading_draws():
    ops.new_item()
    scenes.enter(asset().meshes[0], "OBJECT")
    ops.make_tintable()
    material = bpy.context.object.active_material
    material.tiedup.tint = (1, 0.5, 0)
    assert material.diffuse_color[:] == pytest.approx((1, 0.214, 0, 1), abs=1e-3)


def test_a_recipe_is_listed_in_words():
    ops.new_item()
    recipe = asset().settings.recipe
    recipe.enabled, recipe.cell_0, recipe.cell_1, recipe.cell_2 = True, "iron_ingot", "lether", "iron_ingot"
    assert {"2 × Iron Ingot", "1 × lether, which Minecraft lacks"} <= set(layout.draw_panel("inventory").texts)


@pytest.mark.parametrize(
    ("cell", "words", "is_unknown"),
    [
        ("minecraft:iron_ingot | #planks", "Iron Ingot or any Planks", False),
        ("#forge:ingots/iron", "any Ingots: Iron (forge)", False),
        ('{"item": "string"}', "An ingredient in JSON", False),
        ("string|planks", "String or Planks", True),
        ("#string", "any String", True),
    ],
)
def test_a_cell_in_words(cell, words, is_unknown):
    assert (ingredients.in_words(cell), ingredients.is_unknown(cell)) == (words, is_unknown)


def test_a_cells_suggestions_keep_the_alternatives_that_are_typed():
    assert {"chain", "#wool"} <= set(ingredients.suggestions("ch"))
    assert "string|chain" in ingredients.suggestions("string|ch")
