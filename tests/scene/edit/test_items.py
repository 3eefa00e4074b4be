"""A new item, its settings, and the Export button."""

import json
from pathlib import Path

import bpy
import numpy as np
import pytest

from support import scenes
from support.gltf import gap
from support.paths import SHARED
from tiedup_blender.checking.check import check_path
from tiedup_blender.model.game.fields import FURNITURE_FIELDS, ITEM_FIELDS, SEAT_FIELDS, lookup
from tiedup_blender.model.kinds import Kind
from tiedup_blender.scene.data.assets import active_asset, assets_of
from tiedup_blender.scene.data.fields import editable, switch_of
from tiedup_blender.templates.starters import STARTERS

pytestmark = pytest.mark.usefixtures("scene")
ops = bpy.ops.tiedup
SAMPLES = SHARED / "samples" / "definitions"
WITH_A_MESH = [name for name, each in STARTERS.items() if each.kind is not Kind.CONTEXT and "blank" not in name]


def active():
    return active_asset(bpy.context)


def new(starter, **arguments):
    (ops.new_item if STARTERS[starter].kind is Kind.ITEM else ops.new_furniture)(starter=starter, **arguments)
    return active()


def test_one_click_gives_an_item_that_exports_at_once(scene):
    ops.new_item()
    pack = scenes.export()
    assert set(pack.files) == {
        "pack.mcmeta",
        "assets/mypack/tiedup_items/wrist_cuffs.json",
        "assets/mypack/models/gltf/wrist_cuffs.glb",
        "assets/mypack/models/gltf/wrist_cuffs_slim.glb",
        "assets/mypack/models/item/wrist_cuffs_icon.json",
        "assets/mypack/textures/item/wrist_cuffs_icon.png",
        "assets/mypack/lang/en_us.json",
    }
    assert sorted(pack.glb().joint_names()) == sorted(scenes.PLAYER)
    assert list(pack.glb().animations) == ["PlayerArmature|Idle", "PlayerArmature|Struggle"]
    assert pack.definition()["animation_bones"] == {
        "idle": ["rightArm", "leftArm"],
        "struggle": ["rightArm", "leftArm"],
    }
    assert (scene.render.fps, scene.view_settings.view_transform) == (20, "Standard")


def test_the_rig_is_the_one_of_the_guide():
    rig = new("blank").rig
    by_hand = scenes.make_rig("By hand")
    for bone in by_hand.data.bones:
        made = rig.data.bones[bone.name]
        assert np.allclose(made.matrix_local, bone.matrix_local, atol=1e-5)
        assert getattr(made.parent, "name", None) == getattr(bone.parent, "name", None)


def test_a_file_that_has_an_asset_keeps_its_settings(scene):
    ops.new_item()
    scene.render.fps, scene.view_settings.view_transform = 30, "AgX"
    ops.new_item()
    assert (scene.render.fps, scene.view_settings.view_transform) == (30, "AgX")
    assert scenes.export().glb().duration("PlayerArmature|Struggle") == pytest.approx(1.5)


@pytest.mark.parametrize("skeleton", ["classic", "biped"])
@pytest.mark.parametrize("starter", WITH_A_MESH)
def test_every_starter_is_clean_and_goes_out_as_blender_shows_it(scene, starter, skeleton):
    asset = new(starter, skeleton=skeleton)
    assert scenes.complaints() == set()
    pack = scenes.export()
    assert [each for each in check_path(pack.folder) if each.severity != "note"] == []
    for entry in asset.rig.tiedup.clips:
        clip = f"{asset.rig.name}|{entry.name}"
        assert scenes.pose_error(pack.glb(), clip, asset.rig, entry.action, scenes.wide_meshes(asset)) < 0.001
    scene.tiedup.target = "biped"
    assert scenes.complaints() <= {"target.unconfirmed"}
    assert {each.severity for each in check_path(scenes.export("biped").folder)} <= {"note"}


def test_blenders_own_importer_shows_the_same_pose():
    asset = new("wrist_cuffs")
    expected = scenes.shown(asset.rig, scenes.wide_meshes(asset))
    path = next(scenes.export().folder.rglob("wrist_cuffs.glb"))
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=str(path))
    rig = bpy.data.objects["PlayerArmature"]
    scenes.play_alone(rig, next(action for action in bpy.data.actions if "Idle" in action.name), 0)
    assert gap(scenes.shown(rig, [bpy.data.objects["Item"]]), expected) < 0.001


@pytest.mark.parametrize(
    ("name", "asset_id"),
    [
        ("Menottes d'été", "menottes_dete"),
        ("Наручники", "naruchniki"),
        ('The "Big" \\ One/..', "the_big_one"),
        ("CON", "con_"),
        ("x" * 300, "x" * 64),
    ],
)
def test_any_display_name_gives_a_valid_id(name, asset_id):
    ops.new_item(name=name)
    pack = scenes.export()
    assert pack.definition(asset_id)["display_name"] == name
    assert pack.json("assets/*/lang/en_us.json") == {f"item.mypack.{asset_id}": name}


def test_names_with_no_latin_spelling_stay_apart():
    for name in ("手錠", "首輪", "!!!", "???"):
        ops.new_item(name=name, starter="collar")
    assert len(list(scenes.export(everything=True).folder.rglob("*.glb"))) == 4


def test_blenders_suffixes_never_reach_a_file():
    ops.new_item()
    ops.new_item()
    assert active().rig.name == "PlayerArmature.001"
    glb = scenes.export().glb("wrist_cuffs_2")
    assert glb.root_names == ["PlayerArmature"]
    assert "tintable_1" in glb.material_names
    assert ".00" not in json.dumps([glb.material_names, list(glb.animations), [node["name"] for node in glb.nodes]])


def test_a_duplicate_is_independent_of_its_original():
    original = new("wrist_cuffs")
    before = scenes.export().files
    ops.duplicate_asset()
    copy = active()
    assert scenes.export("copy").files["assets/mypack/models/gltf/wrist_cuffs_copy.glb"] in before.values()
    copy.stated.pose_priority = 77
    copy.meshes[0].data.vertices[0].co.z += 0.1
    ops.apply_pose(pose="arms_spread")
    next(each for each in copy.materials if "tintable" in each.name).tiedup.tint = (0, 0, 1)
    scenes.enter(original.rig, "OBJECT")
    assert scenes.export().files == before


def test_a_duplicate_has_recipe_files_and_a_texture_image_of_its_own():
    settings = new("collar").settings
    settings.texture_image = scenes.make_image()
    settings.more_recipes.add().file_name = "from_string"
    ops.duplicate_asset()
    assert active().settings.more_recipes[0].file_name == ""
    assert active().settings.texture_image not in (None, settings.texture_image)


def test_removing_an_item_leaves_nothing_of_it_and_all_of_the_other():
    def names():
        return {
            (kind, each.name)
            for kind in ("objects", "meshes", "materials", "images", "actions")
            for each in getattr(bpy.data, kind)
        }

    ops.new_item(starter="collar")
    before = names()
    ops.new_item()
    ops.remove_asset()
    assert names() == before
    assert active().id == "collar"


def test_a_renamed_item_takes_its_old_files_along_and_leaves_the_others():
    collar = new("collar")
    scenes.export()
    cuffs = new("wrist_cuffs")
    scenes.export()
    collar.stated.display_name, cuffs.stated.display_name = "Choker", "Irons"
    pack = scenes.export()
    assert sorted(path.stem for path in pack.folder.rglob("*.glb")) == ["collar", "irons", "irons_slim"]
    assert pack.json("assets/*/lang/en_us.json") == {"item.mypack.collar": "Collar", "item.mypack.irons": "Irons"}


def test_an_error_stops_its_own_asset_only_and_keeps_its_last_files():
    ops.new_item(starter="collar")
    cuffs = new("wrist_cuffs")
    before = scenes.export().files
    cuffs.stated.regions = set()
    with pytest.raises(RuntimeError, match=r"Not exported: Wrist Cuffs.*no region"):
        scenes.export(everything=True)
    after = scenes.Pack("pack").files
    assert "assets/mypack/tiedup_items/collar.json" in after
    assert all(after[path] == data for path, data in before.items() if "wrist_cuffs" in path)


def test_two_assets_with_one_id_are_both_named():
    new("collar").settings.asset_id = "same"
    new("mittens").settings.asset_id = "same"
    with pytest.raises(RuntimeError, match="Mittens and Collar have one id"):
        scenes.export()
    assert not Path("pack").exists()


def test_an_unsaved_file_exports_to_the_home_folder(tmp_path):
    ops.new_item()
    ops.export()
    assert (tmp_path / "TiedUp" / "out" / "pack.mcmeta").is_file()


def test_export_on_save_writes_beside_the_file(scene, tmp_path):
    ops.new_item()
    scene.tiedup.export_on_save = True
    scenes.save()
    assert (tmp_path / "out" / "assets" / "mypack" / "tiedup_items" / "wrist_cuffs.json").is_file()


def test_the_reference_body_is_switchable_and_never_exported():
    asset = new("collar")
    before = scenes.export().files
    asset.settings.arms, asset.settings.skin = "SLIM", scenes.make_image()
    body, outer = [obj for obj in asset.objects if obj.tiedup.role == "REFERENCE" and obj.visible_get()]
    widths = [16 * max(vertex.co.x for vertex in obj.data.vertices) for obj in (body, outer)]
    assert widths == pytest.approx([7, 7.25])
    assert asset.settings.skin in [getattr(node, "image", None) for node in body.active_material.node_tree.nodes]
    assert scenes.export().files == before


def fill_in(group, fields, definition):
    for field in editable(fields):
        if (value := lookup(definition, field.path)) is not None:
            setattr(group, field.attribute, set(value) if isinstance(value, list) else value)
            if switch_of(field):
                setattr(group, switch_of(field), True)


def holds(written, sample):
    if isinstance(sample, dict):
        return all(holds(written.get(key), value) for key, value in sample.items())
    if isinstance(sample, list) and sample and isinstance(sample[0], dict):
        return len(written) == len(sample) and all(map(holds, written, sample))
    return written == sample


@pytest.mark.skipif(not SAMPLES.is_dir(), reason="the guide's own definitions are not beside the checkout")
@pytest.mark.parametrize("path", sorted(SAMPLES.glob("*.json")), ids=lambda path: path.stem)
def test_the_guides_definitions_can_be_made_through_the_properties(scene, path):
    sample = json.loads(path.read_text())
    scene.tiedup.namespace = sample["model"].partition(":")[0]
    asset = new("chair" if "seats" in sample else "wrist_cuffs")
    fill_in(asset.stated, FURNITURE_FIELDS if "seats" in sample else ITEM_FIELDS, sample)
    if "seats" in sample:
        asset.settings.asset_id = sample["id"].partition(":")[2]
        for _ in sample["seats"][1:]:
            ops.add_seat()
        for seat, entry in zip(active().seats, sample["seats"], strict=True):
            seat.tiedup.seat_id = entry["id"]
            fill_in(seat.tiedup.seat, SEAT_FIELDS, entry)
    for name, limbs in sample.get("animation_bones", {}).items():
        asset.settings.use_animation_bones = True
        row = asset.settings.animation_bones.add()
        row.name, row.limbs = name, set(limbs)
    if channels := sample.get("tint_channels"):
        materials = list({slot.material: 0 for obj in asset.meshes for slot in obj.material_slots})
        materials.sort(key=lambda material: not material.name.startswith("tintable"))
        for material, (name, colour) in reversed(list(zip(materials, channels.items(), strict=False))):
            material.name, material.tiedup.tint = name, [byte / 255 for byte in bytes.fromhex(colour[1:])]
    if "slim_model" in sample:
        ops.make_slim()
    written = scenes.export().definition()
    assert holds(written, sample), written


def test_the_rest_of_an_items_fields(scene):
    asset = new("wrist_cuffs")
    item, settings = asset.stated, asset.settings
    scene.tiedup.creator, item.texture = "Somebody", "minecraft:textures/block/iron_block.png"
    settings.components = {"gagging", "shock", "lockable"}
    item.use_comprehension, item.comprehension, item.use_resistance_base = True, 0.35, True
    settings.other_fields = '"components": {"shock": {"damage": 2}} // typed without its braces'
    ops.add_row(rows="aliases", name="struggle")
    settings.aliases[0].clip = "Struggle"
    written = scenes.export().definition()
    assert written["components"] == {"lockable": {}, "gagging": {"comprehension": 0.35}, "shock": {"damage": 2}}
    assert written["animations"] == {"struggle": "Struggle"}
    assert (written["creator"], written["texture"]) == ("Somebody", "minecraft:textures/block/iron_block.png")


def test_a_region_toggle_adds_to_the_others():
    item = new("wrist_cuffs").stated
    item.regions_toggles[0] = True
    assert item.regions == {"HEAD", "ARMS"}


def test_overriding_animation_bones_starts_from_what_is_derived():
    settings = new("wrist_cuffs").settings
    settings.use_animation_bones = True
    ops.add_row(rows="animation_bones")
    settings.animation_bones["idle"].limbs = {"leftArm"}
    assert scenes.export().definition()["animation_bones"] == {"idle": ["leftArm"], "struggle": ["rightArm", "leftArm"]}
    ops.remove_row(rows="animation_bones", index=1)
    assert scenes.export().definition()["animation_bones"] == {"idle": ["leftArm"]}


def test_recipe_names_and_icons():
    asset = new("collar")
    settings = asset.settings
    settings.recipe.enabled, settings.recipe.count = True, 2
    settings.recipe.cell_4, settings.recipe.cell_5, settings.recipe.cell_8 = "string", "#forge:leather", "string "
    ops.add_row(rows="translations", name="pt-BR")
    settings.translations[0].text = "Coleira"
    settings.icon_mode, asset.stated.icon = "MODEL", "minecraft:item/chain"
    pack = scenes.export()
    assert pack.json("data/mypack/recipes/collar.json") == {
        "type": "tiedup:bondage_item_crafting",
        "pattern": ["AB", " A"],
        "key": {"A": {"item": "minecraft:string"}, "B": {"tag": "forge:leather"}},
        "result": {"tiedup_item": "mypack:collar", "count": 2},
    }
    assert pack.json("assets/mypack/lang/pt_br.json") == {"item.mypack.collar": "Coleira"}
    assert pack.definition()["icon"] == "minecraft:item/chain"
    assert not list(pack.folder.rglob("*.png"))

    settings.icon_mode, settings.icon_image = "IMAGE", scenes.make_image()
    assert "assets/mypack/textures/item/collar_icon.png" in scenes.export().files
    assert not (pack.folder / "assets" / "minecraft").exists()


def test_a_language_that_is_no_code_cannot_lead_outside_the_pack():
    settings = new("collar").settings
    ops.add_row(rows="translations", name="../../../x")
    settings.translations[0].text = "Out"
    assert scenes.complaints() == {"definition.location"}


@pytest.mark.fires("scene.inferred")
def test_adopt_keeps_what_the_export_inferred(scene):
    scenes.make_cuffs()
    scenes.make_bound("Steve", bpy.data.objects["PlayerArmature"], [((0, 0, 18), "torso")])
    scenes.save("iron_cuffs.blend")
    by_hand = scenes.export().files
    assert "worn on ARMS" in scenes.findings("scene.inferred")[0].message
    ops.adopt()
    scenes.save("renamed.blend")
    (asset,) = assets_of(scene)
    assert asset.collection
    assert scenes.export("adopted").files == by_hand
    assert not scenes.findings("scene.inferred")


@pytest.mark.fires("scene.newer-format")
def test_data_from_a_newer_format_is_exported_with_a_warning_and_not_edited():
    settings = new("collar").settings
    settings.format_version = 99
    assert scenes.complaints() == {"scene.newer-format"}
    assert not ops.fix_all.poll()
    scenes.export()
    assert settings.format_version == 99


@pytest.mark.parametrize("is_saved", [False, True])
def test_the_first_asset_is_not_built_inside_blenders_cube(is_saved):
    bpy.ops.wm.read_homefile(use_factory_startup=True)
    if is_saved:
        scenes.save()
    ops.new_item(starter="blank")
    assert not bpy.data.objects["Cube"].visible_get()


def test_a_cube_that_the_artist_added_stays_in_view():
    bpy.ops.mesh.primitive_cube_add()
    ops.new_furniture(starter="blank")
    assert bpy.data.objects["Cube"].visible_get()
