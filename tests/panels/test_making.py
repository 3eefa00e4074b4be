"""The starters' pictures, the list of parts, and what comes forward for the chosen one."""

import bpy
import pytest

from support import layout, parts, scenes
from tiedup_blender.preview.gallery_pictures import thumbnail
from tiedup_blender.scene.data.assets import active_asset
from tiedup_blender.scene.edit import bones_in_front
from tiedup_blender.scene.jobs import live
from tiedup_blender.scene.jobs.session import SESSION
from tiedup_blender.templates.starters import STARTERS

pytestmark = pytest.mark.usefixtures("scene")
ops = bpy.ops.tiedup


def asset():
    return active_asset(bpy.context)


def listed():
    return [given["data"].name for _, given in layout.draw_panel("parts").calls if given.get("property") == "name"]


def test_a_new_file_offers_every_starter():
    offered = set()
    for kind in ("FURNITURE", "ITEM"):
        bpy.context.window_manager.tiedup.starters = kind
        offered |= {button.arguments.get("starter") for button in layout.draw_panel("overview").buttons}
    assert set(STARTERS) - offered == {"blank_furniture", "stand_walk"}


def test_a_starters_picture_closes_in_on_the_item():
    red, green, blue, alpha = thumbnail(STARTERS["collar"].make(), 64).astype(int).T
    assert (alpha > 0).mean() > 0.5
    assert ((red > 2 * green) & (red > 2 * blue)).mean() > 0.01


def test_the_list_selects_a_part_and_shows_no_slim_copy():
    ops.new_item(starter="blank")
    ops.add_band(on="WRISTS")
    cuffs = bpy.context.object
    ops.add_link()
    assert sorted(listed()) == sorted([cuffs.name, "Chain"])
    state, place = bpy.context.window_manager.tiedup, bpy.context.scene.objects.find(cuffs.name)
    state.part = place
    assert (bpy.context.selected_objects, bpy.context.object, state.part) == ([cuffs], cuffs, place)


def test_a_removed_part_takes_its_chain_its_slim_copies_and_its_region():
    ops.new_item(starter="blank")
    ops.add_band(on="NECK")
    alone = set(bpy.data.objects), set(asset().stated.regions)
    for place in ("ANKLES", "UPPER_ARMS"):
        ops.add_band(on=place)
        band = bpy.context.object
        ops.add_hardware(kind="PADLOCK")
        ops.select_part(name=band.name)
        ops.remove_part()
        assert (set(bpy.data.objects), asset().stated.regions) == alone
    assert scenes.export().definition()["regions"] == ["NECK"]


def test_the_tools_for_a_mesh_come_forward_when_one_is_selected():
    ops.new_item(starter="blank")
    ops.add_band()
    assert "tiedup.attach" not in layout.draw_all().operators
    bpy.ops.mesh.primitive_cube_add()
    assert {"tiedup.attach", "tiedup.fill_surface"} <= layout.draw_all().operators
    assert "Not attached" in layout.draw_panel("parts").texts


def test_a_blank_item_has_no_live_finding_and_its_first_mesh_gives_its_region():
    ops.new_item(starter="blank")
    live.refresh()
    assert SESSION.findings(asset()) == []
    asset().stated.regions = set()  # as the button leaves it
    parts.attach(parts.box("Belt", (0, 0, 13), (9, 5, 2)))
    assert asset().stated.regions == {"WAIST"}


@pytest.mark.parametrize("artists_choice", [False, True])
def test_bones_are_in_front_only_in_pose_mode(artists_choice):
    ops.new_item(starter="blank")
    rig, seen = asset().rig, []
    assert not rig.show_in_front
    rig.show_in_front = artists_choice
    for _ in range(2):
        ops.pose_mode()
        bones_in_front.follow_mode(bpy.context.scene)
        seen.append((rig.mode, rig.show_in_front))
    assert seen == [("POSE", True), ("OBJECT", artists_choice)]
