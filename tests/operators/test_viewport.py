"""Handles, blocks that a script has moved, and variants in the viewport."""

import bpy
import numpy as np
import pytest

from support import linking, parts, promises, scenes, snapshots
from tiedup_blender.parts.table import PART_KINDS
from tiedup_blender.scene.data.assets import active_asset
from tiedup_blender.scene.data.part_settings import is_part
from tiedup_blender.scene.jobs import live
from tiedup_blender.scene.read.parts.handles import grips_of, handles_for
from tiedup_blender.scene.read.parts.state import is_edited

pytestmark = pytest.mark.usefixtures("scene")
ops = bpy.ops.tiedup


def grips(obj):
    bpy.context.view_layer.update()
    found = handles_for(active_asset(bpy.context), obj)
    places = grips_of(found, obj.parent, np.array([0.4, 0.9, 0.2]))
    return {(own.name, own.axis): grip for own, grip in zip(found, places, strict=True)}


def points(obj):
    bpy.context.view_layer.update()
    shown = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
    return 16 * np.array([shown.matrix_world @ vertex.co for vertex in shown.data.vertices])


@pytest.mark.parametrize("skeleton", ["classic", "biped"])
def test_a_handle_is_on_the_posed_part_and_goes_the_way_that_the_part_does(skeleton):
    parts.new_item("arms_crossed", skeleton=skeleton)
    ops.add_band(on="WRISTS")
    band = bpy.context.object
    assert [name for name, _ in grips(band)] == ["shift", "width", "thickness"]
    for (name, _), grip in grips(band).items():
        before = points(band)
        assert np.linalg.norm(before - grip.place, axis=1).min() < 3.5
        ops.drag_handle(setting=name, distance=1)
        near = np.linalg.norm(before - grip.place, axis=1) < 4
        assert ((points(band) - before)[near] @ grip.move / (grip.move @ grip.move)).max() == pytest.approx(1, abs=0.2)
        ops.drag_handle(setting=name, distance=-1)


def test_each_kind_has_handles_from_its_settings():
    parts.new_item()
    ops.add_band(on="NECK")
    collar, found = bpy.context.object, {}
    for kind in ("shell", "link", "hardware", "strap", "block", "tail", "wings"):
        parts.select(collar)
        getattr(ops, f"add_{kind}")()
        found[kind] = grips(bpy.context.object)
    assert {kind.upper() for kind in found} <= set(PART_KINDS)
    assert all(found.values())
    assert list(found["block"]) == [(name, axis) for name in ("centre", "size") for axis in range(3)]
    assert found["link"]["length", None].move[2] < -0.4
    assert found["tail"]["length", None].move[1] < -0.4


@pytest.mark.thorough
@pytest.mark.parametrize("starter", ["wrist_cuffs", "straitjacket", "armbinder", "muzzle", "cross", "stocks"])
def test_each_part_of_a_starter_has_a_handle(starter):
    (ops.new_furniture if starter in ("cross", "stocks") else ops.new_item)(starter=starter)
    assert [obj.name for obj in bpy.data.objects if is_part(obj) and not grips(obj)] == []


def test_a_drag_snaps_and_keeps_to_what_can_be_built():
    parts.new_item()
    ops.add_block(centre=(0, 4, 18))
    block = bpy.context.object.tiedup.part
    ops.drag_handle(setting="size", axis=2, distance=1.3)
    assert block.size[:] == (4, 4, 5.5)
    with pytest.raises(RuntimeError, match="no size"):
        ops.drag_handle(setting="size", distance=-9)
    assert (block.size[:], block.problem) == ((4, 4, 5.5), "")
    bpy.context.object.data.vertices[0].co.x += 0.1
    assert not grips(bpy.context.object)
    assert not ops.drag_handle.poll()


def test_a_part_whose_linked_duplicate_is_in_edit_mode_counts_as_edited():
    parts.new_item()
    ops.add_band()
    band = bpy.context.object
    bpy.ops.object.duplicate(linked=True)
    bpy.ops.object.mode_set(mode="EDIT")
    assert is_edited(band)


def test_a_drag_leaves_another_scenes_part_as_it_was():
    parts.new_item()
    ops.add_band(on="WAIST")
    bpy.data.scenes.new("Elsewhere").collection.objects.link(shared := bpy.context.object)
    ops.drag_handle(setting="width", distance=1)
    assert (shared.tiedup.part.width, bpy.context.object.tiedup.part.width) == (2, 3)


def test_on_alex_a_drag_changes_the_slim_copy_at_once():
    collection, _ = parts.new_item()
    ops.add_band(on="WRISTS")
    copy = bpy.context.object.tiedup.attached.result
    collection.tiedup.arms = "SLIM"
    parts.select(copy)
    ops.drag_handle(setting="width", distance=2)
    assert np.ptp(points(copy)[:, 2]) == pytest.approx(3.5, abs=0.01)


def test_a_block_that_a_script_has_scaled_is_stale_until_it_is_snapped_selected_or_not():
    _, rig = parts.new_item()
    ops.add_block(centre=(0, 4, 18))
    block = bpy.context.object
    block.scale.x = 2.1
    parts.select(rig)
    assert [found.severity for found in scenes.findings("fit.stale")] == ["warning"]
    live.follow_edits()
    assert block.tiedup.part.size[:] == (8.5, 4, 4)
    assert not scenes.findings("fit.stale")


def test_undo_takes_back_a_move_with_all_that_its_snapping_rebuilt():
    """Blender would otherwise keep the block's material, with a freed image in it."""
    parts.new_item()
    ops.add_block(centre=(0, 4, 18))
    ops.add_hardware(kind="RING")
    before, was_dirty = snapshots.of_file(), bpy.context.preferences.is_dirty
    bpy.ops.ed.undo_push()
    bpy.ops.ed.undo_push()
    bpy.data.objects["Box"].scale.y = 3
    bpy.ops.ed.undo_push()
    live.follow_edits()
    snapped = snapshots.of_file()
    assert "Ring: data: points" in snapshots.differences(before, snapped)
    bpy.ops.ed.undo()
    assert snapshots.differences(before, snapshots.of_file()) == []
    bpy.ops.ed.redo()
    live.follow_edits()
    assert snapshots.differences(snapped, snapshots.of_file()) == []
    assert (bpy.context.preferences.edit.use_global_undo, bpy.context.preferences.is_dirty) == (True, was_dirty)


def test_a_rebuild_keeps_an_edited_attached_mesh_as_a_backup(capfd):
    _, rig = parts.new_item("wrists_behind")
    rope = parts.attach(source := parts.between_wrists(rig), mode="FLEXIBLE")
    ops.fill_surface(surface="ROPE")
    source.location.z -= 1 / 16
    ops.update_parts()
    assert "Backup of Rope" not in bpy.data.objects, "a new surface is carried over, so it is no edit"
    rope.data.vertices[0].co.z += 1 / 16
    edited = [vertex.co[:] for vertex in rope.data.vertices]
    source.location.z -= 1 / 16
    ops.update_parts()
    backup = bpy.data.objects["Backup of Rope"]
    assert [vertex.co[:] for vertex in backup.data.vertices] == edited != [own.co[:] for own in rope.data.vertices]
    assert not backup.visible_get()
    assert active_asset(bpy.context).meshes == [rope]
    assert "hidden object Backup of Rope" in capfd.readouterr().out


def shown(obj):
    """Its texels as the viewport multiplies them, in linear light where it has a tint."""
    image, tint = parts.image_of(obj), obj.active_material.node_tree.nodes.get("TiedUp Tint")
    return np.reshape(image.pixels, (-1, 4))[:, :3] * (tint.inputs[7].default_value[:3] if tint else 1)


def is_gold(obj):
    red, _, blue = shown(obj).mean(0)
    return red > 1.5 * blue


def gold_cuffs():
    collection, _ = parts.new_item(name="Cuffs")
    ops.add_band(on="WRISTS", surface="IRON")
    ops.add_variant(name="Gold", surface="GOLD")
    return collection.tiedup, bpy.context.object


def test_a_shown_variant_has_the_exported_texels_and_leaves_no_trace():
    _, cuffs = gold_cuffs()
    pack, before = scenes.export("before"), snapshots.of_file()
    ops.show_variant(index=0)
    texels = (shown(cuffs) * 255).round().reshape(*parts.image_of(cuffs).size, 3)[::-1]
    assert texels.tolist() == pack.glb("gold").image(0)[..., :3].tolist()
    assert scenes.export("after").files == pack.files
    assert is_gold(cuffs)
    ops.show_variant(index=-1)
    assert snapshots.differences(before, snapshots.of_file()) == []


def test_a_shown_variant_follows_the_asset_and_its_own_settings():
    settings, cuffs = gold_cuffs()
    ops.show_variant(index=0)
    cuffs.tiedup.part.width = 4
    assert np.ptp(points(cuffs)[:, 2]) == pytest.approx(4, abs=0.01)
    ops.add_hardware(kind="PADLOCK", surface="IRON")
    assert is_gold(cuffs)
    assert is_gold(bpy.context.object)
    parts.select(cuffs)
    ops.make_tintable()
    assert is_gold(cuffs)
    ops.toggle_variant_tint()
    assert is_gold(cuffs), "a tint of its own starts as the one that it had"
    settings.variants[0].tints[0].colour = (0, 0, 1)
    assert shown(cuffs)[:, :2].max() == 0
    settings.variants[0].for_iron = "SAME"
    assert shown(cuffs)[:, :2].max() == 0
    assert not is_gold(bpy.data.objects["Padlock"])
    ops.remove_variant()
    assert cuffs.active_material.name.startswith("tintable_1")
    assert not [block for block in (*bpy.data.materials, *bpy.data.images) if "tiedup_look" in block]


def test_a_shown_variant_survives_saving_duplicating_and_removing():
    _, cuffs = gold_cuffs()
    ops.show_variant(index=0)
    path = scenes.save("shown.blend")
    assert is_gold(cuffs)
    scenes.save("other.blend")  # the open file cannot be its own library
    with bpy.data.libraries.load(str(path)) as (saved, _):
        assert not [name for name in saved.materials if "Shown" in name]
    bpy.ops.wm.open_mainfile(filepath=str(path))
    cuffs = bpy.data.objects["Cuffs"]
    assert is_gold(cuffs)
    ops.duplicate_asset()
    copy = next(obj for obj in bpy.context.collection.objects if is_part(obj))
    assert is_gold(copy)
    ops.show_variant(index=-1)
    assert (is_gold(cuffs), is_gold(copy)) == (True, False)
    ops.activate_asset(index=0)
    ops.remove_asset()
    assert not [material for material in bpy.data.materials if "Shown" in material.name or not material.users]


def test_paint_on_a_shown_variant_goes_onto_the_asset():
    _, cuffs = gold_cuffs()
    bare = shown(cuffs)
    ops.show_variant(index=0)
    parts.image_of(cuffs).pixels[:4] = (0, 1, 0, 1)
    ops.validate()
    assert shown(cuffs)[0].tolist() == [0, 1, 0]
    ops.show_variant(index=-1)
    assert shown(cuffs).tolist() == [[0, 1, 0], *bare[1:].tolist()]


@pytest.mark.parametrize("link", [way for way in linking.WAYS if way is not linking.a_collection_of_props])
def test_linked_and_overridden_data_is_left_alone_and_exports_the_same(link):
    gold_cuffs()
    link()
    linked, files = snapshots.of_linked(), scenes.export("before").files
    for index in (-1, 0):
        promises.press("show_variant", {"index": index})
    live.follow_edits()
    assert snapshots.differences(linked, snapshots.of_linked()) == []
    assert scenes.export("after").files == files


def tintable_band():
    ops.add_band(surface="IRON")
    ops.make_tintable()


def band_of_its_own_colour():
    ops.add_band(surface="IRON")
    bpy.context.object.tiedup.part.use_colour = True


def modelled():
    parts.attach(parts.box("Plate", (0, 3, 18)))


def modelled_without_a_map():
    modelled()
    layers = bpy.context.object.data.uv_layers
    while layers:
        layers.remove(layers[0])
    bpy.context.object.active_material = bpy.data.materials.new("Plain")


def modelled_beside_a_part():
    ops.add_band(surface="LEATHER")
    modelled()


@pytest.mark.parametrize(
    "make", [tintable_band, band_of_its_own_colour, modelled, modelled_without_a_map, modelled_beside_a_part]
)
def test_a_variant_in_gold_is_gold_in_the_pack_and_in_the_viewport(make):
    parts.new_item(name="Plain")
    make()
    ops.add_variant(name="Gold", surface="GOLD")
    pack = scenes.export()
    tint = bytes.fromhex(pack.definition("gold").get("tint_channels", {}).get("tintable_1", "#FFFFFF")[1:])
    red, _, blue = (parts.texels_shown(pack.glb("gold"))[:, :3] * np.array(list(tint))).T
    assert (red > 1.3 * blue).all()
    ops.show_variant(index=0)
    assert is_gold(bpy.context.object)


@pytest.mark.parametrize(("before", "after"), [("SOLID", "MATERIAL"), ("WIREFRAME", "WIREFRAME")])
def test_a_variant_is_shown_in_material_preview_unless_the_artist_chose_another_view(before, after):
    ops.new_item()
    ops.add_variant(surface="GOLD")
    (view,) = (
        area.spaces.active for area in bpy.context.window_manager.windows[0].screen.areas if area.type == "VIEW_3D"
    )
    view.shading.type = before
    ops.show_variant(index=0)
    assert view.shading.type == after
