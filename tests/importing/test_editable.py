from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from support import assets, gltf
from support.from_pack import pack_of, recipe, save
from support.handmade import Handmade
from tiedup_blender.importing.editable import editable
from tiedup_blender.importing.editable.mesh import welded
from tiedup_blender.importing.packs import read_path
from tiedup_blender.model.errors import TiedUpError
from tiedup_blender.model.material import Material, Texture
from tiedup_blender.model.mesh import join
from tiedup_blender.templates.starters import STARTERS

ITEM, GLB = "assets/test/tiedup_items/cuffs.json", "assets/test/models/gltf/cuffs.glb"
DERIVED = {"type", "id", "model", "slim_model", "icon", "translation_key", "supports_color", "animation_bones"}


def imported(files, tmp_path):
    return editable(read_path(save(files, tmp_path / "pack.zip")))


def rich_item():
    clips = [assets.clip("Idle", assets.ARMS), assets.clip("FullWalk", ("body", *assets.ARMS, *assets.LEGS), 20)]
    clips += [assets.clip(f"Struggle.{number}", assets.ARMS, 20 + number) for number in (1, 2)]
    grey = Material("tintable_1", Texture.plain((128, 128, 128, 255)))
    wide, slim = (assets.box((6, 0, 14), "rightLowerArm", (width, 6, 2), grey) for width in (6, 5))
    return assets.item(
        {"tint_channels": {"tintable_1": "#FF0000"}, "from_a_newer_mod": {"a": [1]}},
        rig=assets.player(*clips),
        mesh=wide,
        slim_mesh=slim,
        icon=Texture.plain((1, 2, 3, 255)),
        recipe=recipe(),
        translations={"fr_fr": "Menottes légères"},
    )


def assert_same_pack(again, files):
    assert again.keys() == files.keys()
    for path, data in files.items():
        if path.endswith(".glb"):
            assert_same_glb(gltf.Glb(again[path]), gltf.Glb(data))
        elif "animmodels" in path:
            assert again[path] | {"animation": None} == data | {"animation": None}
            assert [track["name"] for track in again[path]["animation"]] == [each["name"] for each in data["animation"]]
            assert_allclose(keys_of(again[path]), keys_of(data), atol=1e-4, err_msg=path)
        else:
            assert again[path] == data, path


def keys_of(clip):
    keys = (
        (time, key) for track in clip["animation"] for time, key in zip(track["time"], track["transform"], strict=True)
    )
    return [(time, *key["loc"], *np.multiply(key["rot"], key["rot"][0]), *key["sca"]) for time, key in keys]


def assert_same_glb(again, glb):
    assert (again.root_names, again.material_names) == (glb.root_names, glb.material_names)
    assert again.animations.keys() == glb.animations.keys()
    for clip in glb.animations:
        time = glb.duration(clip) * 0.4
        for skin in range(len(glb.root_names)):
            assert_allclose(*(list(each.heads(clip, time, skin).values()) for each in (again, glb)), atol=1e-4)
    if glb.primitives:
        assert gltf.gap(again.vertices(clip, time), glb.vertices(clip, time)) < 1e-4


@pytest.mark.parametrize("target", ["classic", "biped"])
def test_a_pack_imported_and_exported_is_the_same(tmp_path, target):
    starters = [STARTERS[name].make() for name in ("collar", "ankle_chains", "double_pillory", "stand_walk")]
    files = pack_of(rich_item(), assets.furniture(("a", "b")), *starters, target=target)
    back = imported(files, tmp_path)
    assert_same_pack(pack_of(*back, target=target), files)
    for asset in back:
        assert not asset.from_pack
        assert not asset.definition.keys() & {*DERIVED, "animations"}
        assert not any("sit_animation" in seat for seat in asset.seat_definitions)
        # A GLB has no parts, so an icon that was drawn from parts cannot be drawn again, and is kept as a picture.
        assert (asset.icon is not None) == (asset.id in {"cuffs", *(own.id for own in starters if own.mesh)})
    cuffs = next(asset for asset in back if asset.id == "cuffs")
    assert sorted(cuffs.rig.clip_names) == ["FullWalk", "Idle", "Struggle.1", "Struggle.2"]
    assert len(cuffs.materials) == 1


def test_a_classic_pack_upgrades_to_what_its_scene_would_give(tmp_path):
    originals = rich_item(), assets.furniture()
    back = imported(pack_of(*originals), tmp_path)
    assert_same_pack(pack_of(*back, target="biped"), pack_of(*originals, target="biped"))


def test_what_an_export_would_not_derive_stays(tmp_path):
    stated = {
        "model": "test:models/gltf/binds/steel.glb",
        "translation_key": "my.key",
        "animation_bones": {"idle": ["rightArm"]},
        "icon": "minecraft:item/chain",
    }
    files = pack_of(assets.item(stated, borrows_icon=True))
    (item,) = imported(files, tmp_path)
    assert {key: item.definition[key] for key in DERIVED & item.definition.keys()} == stated
    assert_same_pack(pack_of(item), files)


def test_bindings_of_ones_own_stay_and_name_their_clips(tmp_path):
    motions = {"CLIMB": {"animation": "Struggle"}, "SWIM": {"animation": "tiedup:swim", "mode": "FULL_BODY"}}
    files = pack_of(assets.item({"animations": {"living_motions": motions, "on_equip": "Struggle"}}), target="biped")
    (item,) = imported(files, tmp_path)
    assert item.rig.clip_names == ["Idle", "Struggle"]
    assert item.definition["animations"] == {
        "living_motions": motions,
        "on_equip": "Struggle",
    }
    assert_same_pack(pack_of(item, target="biped"), files)


def test_files_and_lang_entries_that_no_asset_owns_are_extra(tmp_path):
    files = pack_of(rich_item()) | {"data/test/dialogue/a.json": b"{ }"}
    files["assets/test/lang/en_us.json"]["tooltip.test"] = "Cold"
    files["assets/test/models/item/cuffs_icon.json"]["display"] = {}
    contents = read_path(save(files, tmp_path))
    assert contents.assets[0].borrows_icon
    assert contents.extra_files["data/test/dialogue/a.json"] == b"{ }"
    assert contents.extra_files["assets/test/lang/en_us.json"] == b'{\n  "tooltip.test": "Cold"\n}\n'
    assert {path.rpartition("/")[2] for path in contents.extra_files} == {
        *("a.json", "en_us.json", "cuffs_icon.json", "cuffs_icon.png")
    }


def test_split_vertices_are_welded_unless_their_weights_differ(tmp_path):
    twins = join([assets.box((6, 0, 18), bone) for bone in ("rightUpperArm", "rightLowerArm")])
    (item,) = imported(pack_of(assets.item(mesh=twins)), tmp_path)
    assert [(piece.start, piece.stop) for piece in item.mesh.pieces] == [(0, 16)]
    assert_allclose(item.mesh.positions[item.mesh.triangles], twins.positions[twins.triangles], atol=1e-6)


def test_welding_keeps_parts_and_the_two_sides_of_a_sheet_apart():
    box = assets.box((0, 0, 0), "body")
    doubled = replace(join([box, box]), pieces=(replace(box.pieces[0], stop=16),))
    mesh = welded(join([doubled, box]))
    assert len(np.unique(np.sort(mesh.triangles), axis=0)) == 36
    assert [(piece.start, piece.stop) for piece in mesh.pieces] == [(0, 16), (16, 24)]


@pytest.mark.parametrize("rigged", [True, False])
def test_a_foreign_glb_becomes_furniture_that_exports_in_its_place(tmp_path, rigged):
    glb = Handmade()
    if rigged:
        glb.chain().skinned()
    glb.mesh(node={"translation": [0, 0.5, 0]})
    (piece,) = editable(read_path(save({"Old Stool.glb": bytes(glb)}, tmp_path) / "Old Stool.glb"))
    assert (piece.kind, piece.id, piece.display_name) == ("furniture", "old_stool", "Old Stool")
    assert piece.rig.skeleton.names == (("frame", "b0", "b1") if rigged else ("frame",))
    assert piece.mesh.weights_on(["frame"]).sum() == 3
    exported = gltf.Glb(pack_of(piece)["assets/mypack/models/gltf/furniture/old_stool.glb"])
    assert exported.root_names == ["Furniture_Armature", "Player_main"]
    assert_allclose(exported.vertices().max(0), (1, 0, 1.5), atol=1e-5)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({GLB: b"glTF"}, "truncated"),
        ({ITEM: b"{"}, "line 1"),
        ({GLB: None}, "has no assets"),
        ({ITEM: None}, "no item"),
    ],
)
def test_an_import_that_would_lose_something_is_refused(tmp_path, change, words):
    files = {path: data for path, data in (pack_of(assets.item()) | change).items() if data}
    with pytest.raises(TiedUpError, match=words):
        imported(files, tmp_path)


def test_a_lone_glb_is_named_without_what_cannot_be_printed(tmp_path):
    glb = Handmade()
    glb.mesh()
    name = "\u200eold_stool.glb"
    (piece,) = editable(read_path(save({name: bytes(glb)}, tmp_path) / name))
    assert piece.display_name == "Old Stool"


@pytest.mark.parametrize(("limbs", "variants"), [(assets.ARMS, [1]), (assets.ARMS[::-1], [0, 0])])
def test_biped_items_of_one_model_are_variants_only_if_they_move_alike(tmp_path, limbs, variants):
    first, other = (assets.item(rig=assets.player(assets.clip("Idle", bones))) for bones in (assets.ARMS, limbs))
    other = replace(other, id="other", definition=other.definition | {"model": "test:models/gltf/items/cuffs.glb"})
    read = imported(pack_of(other, first, target="biped"), tmp_path)
    assert [len(asset.variants) for asset in read] == variants
