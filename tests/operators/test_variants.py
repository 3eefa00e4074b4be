"""A family of items or furniture from one asset."""

import bpy
import numpy as np
import pytest

from support import layout, parts, scenes
from support.gltf import gap
from tiedup_blender.checking.check import check_path
from tiedup_blender.scene.data.assets import active_asset, assets_of

pytestmark = pytest.mark.usefixtures("scene")
ops = bpy.ops.tiedup


def settings():
    return active_asset(bpy.context).settings


def add(name, **arguments):
    ops.add_variant(name=name, **arguments)
    return settings().variants[-1]


def blue(name):
    row = add(name)
    ops.toggle_variant_tint(channel="tintable_1")
    row.tints[0].colour = (0, 0, 1)
    return row


def models(pack):
    return sorted(path.rpartition("/")[2] for path in pack.files if path.endswith(".glb"))


def errors():
    return [found for found in scenes.findings() if found.severity == "error"]


def test_a_row_has_its_own_name_difficulty_recipe_and_icon_and_shares_the_rest():
    ops.new_item(name="Cuffs")
    settings().recipe.enabled, settings().recipe.cell_0 = True, "leather"
    row = blue("Blue Cuffs")
    row.use_difficulty, row.difficulty, row.recipe.enabled, row.recipe.cell_0 = True, 9, True, "blue_dye"
    ops.add_row(rows="variant_translations")
    row.translations[0].text = "Menottes bleues"
    settings().item.pose_priority = 33
    pack = scenes.export()
    plain, other = pack.definition("cuffs"), pack.definition("blue_cuffs")
    assert {key: value for key, value in other.items() if value != plain[key]} == {
        "display_name": "Blue Cuffs",
        "translation_key": "item.mypack.blue_cuffs",
        "icon": "mypack:item/blue_cuffs_icon",
        "escape_difficulty": 9,
        "tint_channels": {"tintable_1": "#0000FF"},
    }
    assert models(pack) == ["cuffs.glb", "cuffs_slim.glb"]
    assert pack.json("assets/*/lang/fr_fr.json") == {"item.mypack.blue_cuffs": "Menottes bleues"}
    assert "mypack:blue_cuffs" in str(pack.json("data/*/recipes/blue_cuffs.json")["result"])
    assert len({data for path, data in pack.files.items() if path.endswith("_icon.png")}) == 2
    assert [found.rule for found in check_path(pack.folder)] == ["pack.lang"]  # only the row has a French name


def test_a_metal_replaces_the_metals_and_rows_that_look_alike_share_a_glb():
    ops.new_item(name="Cuffs")
    add("Gold", surface="GOLD")
    add("Hard Gold", surface="GOLD").other_fields = '{"lockable": false}'
    pack = scenes.export()
    assert models(pack) == ["cuffs.glb", "cuffs_slim.glb", "gold.glb", "gold_slim.glb"]
    assert pack.definition("hard_gold")["slim_model"] == pack.definition("gold")["slim_model"]
    plain, gold = pack.glb("cuffs"), pack.glb("gold")
    assert (plain.material_names[0], gold.material_names[:2]) == ("iron", ["gold", "tintable_1"])
    assert np.array_equal(plain.image(1), gold.image(1))
    assert gap(plain.vertices(), gold.vertices()) == 0
    for name in ("Chain", "Fastenings"):
        bpy.data.objects[name].tiedup.part.surface = "GOLD"
    built = scenes.export("built").glb("cuffs")
    assert parts.texels_shown(gold).mean(0) == pytest.approx(parts.texels_shown(built).mean(0), abs=8)


def test_paint_that_was_added_to_a_surface_is_on_every_variant():
    parts.new_item(name="Belt")
    ops.add_band(on="WAIST")
    image = parts.image_of(bpy.context.object)
    image.pixels[: 4 * image.size[0]] = (1, 0, 1, 1) * image.size[0]
    add("Wooden", surface="WOOD")
    pack = scenes.export()
    assert (pack.glb("wooden").image()[-1] == (255, 0, 255, 255)).all()
    assert not np.array_equal(pack.glb("wooden").image(), pack.glb("belt").image())


def test_a_mesh_with_no_surface_is_painted_whole():
    parts.new_item()
    parts.attach(parts.box("Belt", (0, 0, 13), (9, 5, 2)))
    add("Iron Belt", surface="IRON")
    assert scenes.export().glb("iron_belt").material_names == ["iron"]


def test_a_gold_cross_keeps_its_wood():
    ops.new_furniture(starter="cross")
    add("Gilded", surface="GOLD")
    assert {name.partition("_")[0] for name in scenes.export().glb("gilded").material_names} == {
        "wood",
        "gold",
        "tintable",
    }


def test_a_variant_in_a_surface_that_the_asset_has_looks_different_all_the_same():
    parts.new_item()
    ops.add_band(on="WRISTS", surface="LEATHER")
    ops.add_hardware(surface="IRON")
    add("Iron", surface="IRON")
    assert scenes.export().glb("iron").material_names == ["iron", "iron_2"]


def test_a_variants_own_tint_wins_over_that_of_its_surface():
    ops.new_item(starter="collar")
    add("Rope", surface="ROPE")
    natural = scenes.export("a").definition("rope")["tint_channels"]
    ops.toggle_variant_tint(channel="tintable_1")
    bpy.context.collection.tiedup.variants[0].tints[0].colour = (0, 0, 1)
    assert scenes.export("b").definition("rope")["tint_channels"] == {"tintable_1": "#0000FF"} != natural


def test_renaming_and_removing_rows_leaves_nothing_stale():
    ops.new_item(name="Cuffs")
    scenes.save()
    alone = scenes.export().files
    add("Gold", surface="GOLD")
    add("Other Gold", surface="GOLD")
    scenes.export()
    settings().variants[0].name = "Brass"
    assert scenes.export().files == scenes.export("fresh").files
    settings().variant_index = 0
    ops.remove_variant()
    assert scenes.export().files == scenes.export("fresher").files
    ops.remove_variant()
    assert scenes.export().files == alone


def test_variants_stay_while_another_asset_is_exported_or_one_of_them_has_an_error():
    ops.new_item(name="Cuffs")
    row = add("Gold", surface="GOLD")
    before = scenes.export().files
    row.other_fields = '{"regions": ["NOSE"]}'
    assert [(found.message.split(":")[0], found.fix) for found in errors()] == [("Gold", None)]
    with pytest.raises(RuntimeError, match="Not exported: Cuffs"):
        scenes.export()
    ops.new_item(starter="collar")
    after = scenes.export().files
    assert all(after[path] == data for path, data in before.items() if "/lang/" not in path)


def test_the_assets_findings_are_listed_once():
    ops.new_item(starter="collar")
    bpy.context.collection.tiedup.item.pose_priority = 0
    before = scenes.findings()
    add("Other")
    assert scenes.findings() == before != []


@pytest.mark.parametrize("taken", ["cuffs", "gold", "collar"])
def test_two_with_one_id_are_an_error(taken):
    ops.new_item(starter="collar")
    ops.new_item(name="Cuffs")
    add("Gold")
    assert add(taken).asset_id == f"{taken}_2"
    assert errors() == []
    settings().variants[-1].asset_id = taken
    assert [found.rule for found in errors()] == ["pack.duplicate-id"]


def test_a_duplicate_has_variants_of_its_own():
    ops.new_item(name="Cuffs")
    ops.add_variant(surface="GOLD")
    ops.duplicate_asset()
    assert active_asset(bpy.context).ids == ["cuffs_copy", "gold_cuffs_copy"]
    assert len(models(scenes.export(everything=True))) == 8


@pytest.mark.parametrize("target", ["classic", "biped"])
@pytest.mark.parametrize("start", [ops.new_item, lambda: ops.new_furniture(starter="cross")])
def test_importing_gives_the_variants_back(scene, start, target):
    scene.tiedup.target = target
    start()
    row = blue("Blue")
    row.use_difficulty, row.difficulty, row.other_fields = True, 7, '{"lockable": false}'
    row = add("Plain")
    row.icon_mode, row.icon = "MODEL", "minecraft:item/chain"
    row.recipe.enabled, row.recipe.cell_0 = True, "string"
    pack = scenes.export()
    ops.remove_asset()
    ops.import_file(filepath=str(pack.folder))
    first, second = settings().variants
    assert len(assets_of(scene)) == 1
    assert (first.name, first.difficulty, first.tints[0].colour[:], first.other_fields) == (
        "Blue",
        7,
        (0, 0, 1),
        '{"lockable": false}',
    )
    assert (second.icon_mode, second.other_fields) == ("MODEL", "")
    again = scenes.export("again")
    assert again.files.keys() == pack.files.keys()
    assert all(again.definition(name) == pack.definition(name) for name in ("blue", "plain"))
    ops.import_file(filepath=str(pack.folder))
    assert active_asset(bpy.context).variant_ids == ["blue_2", "plain_2"]
    scenes.export("twice", everything=True)


def test_every_setting_of_a_row_is_in_the_panel():
    ops.new_item()
    row = blue("Blue")
    row.use_difficulty, row.icon_mode, row.recipe.enabled = True, "MODEL", True
    drawn = layout.draw_panel("variants").properties | layout.draw_panel("variant_inventory").properties
    assert {"for_leather", "for_iron", "colour", "difficulty", "asset_id", "icon", "count", "other_fields"} <= drawn


@pytest.mark.parametrize("surface", ["SAME", "WOOD"])
def test_a_surface_can_have_a_colour_of_the_variants_own(surface):
    parts.new_item(name="Vest")
    ops.add_shell(on="TORSO", surface="LEATHER")
    for name in ("Blue", "Also Blue"):
        row = add(name)
        row.for_leather, row.colour_for_leather, row.use_colour_for_leather = surface, (0.2, 0.4, 0.6), True
    add("Plain").colour_for_leather = (1, 0, 0)
    assert "use_colour_for_leather" in layout.draw_all().properties
    pack = scenes.export()
    assert models(pack) == ["blue.glb", "vest.glb"]
    tones = np.unique(pack.glb("blue").image().reshape(-1, 4), axis=0).tolist()
    assert len(tones) >= 4 and [51, 102, 153, 255] in tones
    ops.make_tintable()
    assert scenes.export().definition("blue")["tint_channels"] == {"tintable_1": "#4489CD"}
