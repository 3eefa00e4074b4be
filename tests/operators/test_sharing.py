"""An edit of one asset leaves what another asset or scene uses."""

from pathlib import Path

import bpy
import numpy as np
import pytest

from support import parts, promises, scenes, snapshots
from support.parts import attach, new_item, select

pytestmark = pytest.mark.usefixtures("scene")
ops = bpy.ops.tiedup


@pytest.mark.parametrize("kept", ["unsaved", "packed", "on disk"])
def test_a_duplicate_has_the_same_paint_in_an_image_of_its_own(kept):
    scenes.save()
    collection, rig = new_item()
    hat = attach(parts.on_bone(rig, "head", "Hat"))
    ops.pixel_unwrap()
    parts.paint(hat)
    image = collection.tiedup.icon_image = parts.image_of(hat)
    if kept == "on disk":
        image.pack()
        Path("hat.png").write_bytes(image.packed_file.data)
        image.filepath_raw = "//hat.png"
        image.unpack(method="REMOVE")
    elif kept == "packed":
        image.pack()
    before = np.array(image.pixels)
    ops.duplicate_asset()
    copy = bpy.data.objects["Hat.001"]
    own = parts.image_of(copy)
    assert np.allclose(own.pixels, before, atol=1e-3)
    assert own.packed_file
    assert own.filepath != image.filepath
    assert bpy.context.collection.tiedup.icon_image not in (None, image)
    parts.paint(copy, (0, 0, 1))
    assert (np.array(image.pixels) == before).all()


def coloured_tint(cuff):
    cuff.active_material.name = "tintable_1"


def no_uvs(cuff):
    while cuff.data.uv_layers:
        cuff.data.uv_layers.remove(cuff.data.uv_layers[0])


def misspelt_bone(cuff):
    cuff.parent.data.bones["rightLowerArm"].name = "RightLowerArm"


def keys_on_the_armature(cuff):
    cuff.parent.keyframe_insert("location", frame=0)


def far_away_and_in_two_scenes(cuff):
    cuff.location.x += 5
    bpy.data.scenes["Elsewhere"].collection.objects.link(cuff)


@pytest.mark.parametrize(
    "mistake", [coloured_tint, no_uvs, misspelt_bone, keys_on_the_armature, far_away_and_in_two_scenes]
)
def test_fix_all_mends_only_the_active_asset(mistake):
    promises.make_item()
    before = scenes.complaints()
    mistake(bpy.data.objects["Cuff"])
    assert scenes.complaints() > before
    assert promises.press("fix_all", {})
    assert scenes.complaints() <= before


def share_a_collection():
    """Gives a padlock of Neighbour's, in a collection that Subject holds too."""
    promises.make_item()
    padlocks, padlock = bpy.data.collections.new("Padlocks"), bpy.data.objects["Cuff.001"]
    bpy.data.collections["Neighbour"].objects.unlink(padlock)
    padlocks.objects.link(padlock)
    for name in ("Subject", "Neighbour"):
        bpy.data.collections[name].children.link(padlocks)
    return padlock


def test_unwrapping_a_part_in_a_shared_collection_unwraps_a_copy():
    padlock = share_a_collection()
    select(bpy.data.objects["Cuff"], padlock)
    assert promises.press("pixel_unwrap", {"density": 32})
    (own,) = bpy.data.collections["Subject"].children[0].objects
    assert len(own.data.uv_layers) == len(padlock.data.uv_layers) + 1


def test_removing_an_asset_leaves_what_another_holds_or_is_shaped_by():
    padlock = share_a_collection()
    scenes.add_modifier(padlock, "BOOLEAN", object=bpy.data.objects["Cuff"])
    assert promises.press("remove_asset", {})
    assert padlock.modifiers[0].object.name == "Cuff"
    assert "Subject" not in bpy.data.collections
    assert "Rope" not in bpy.data.objects


def test_removing_an_asset_leaves_it_in_another_scene(scene):
    collection, _ = new_item()
    before = snapshots.of_collection(collection)
    bpy.data.scenes.new("Other").collection.children.link(collection)
    ops.remove_asset()
    assert not scene.collection.children
    assert snapshots.of_collection(bpy.data.scenes["Other"].collection.children[0]) == before


def test_an_asset_can_be_removed_while_its_mesh_is_in_edit_mode():
    ops.new_item()
    scenes.enter(bpy.data.objects["Cuffs"], "EDIT")
    assert ops.remove_asset() == {"FINISHED"}
    assert "Cuffs" not in bpy.data.objects


def test_attach_leaves_another_scenes_object_as_it_is():
    parts.new_item()
    box = parts.box("Belt", (0, 0, 13), (9, 5, 2))
    bpy.data.scenes.new("Elsewhere").collection.objects.link(box)
    assert parts.attach(box).vertex_groups.keys() == ["torso"]
    assert (box.parent, [scene.name for scene in box.users_scene]) == (None, ["Elsewhere"])
