"""Parts follow what they lie on and what they are fixed to, keep their paint, and go onto furniture."""

import bpy
import numpy as np
import pytest

from support import parts, scenes, snapshots
from support.gltf import gap
from support.snapshots import points_of

pytestmark = pytest.mark.usefixtures("scene")
ops = bpy.ops.tiedup


def added(name, **arguments):
    getattr(ops, f"add_{name}")(**arguments)
    return bpy.context.object


def front(obj):
    return points_of(obj)[:, 1].max()


def stale():
    return [found.select.names[0] for found in scenes.findings("fit.stale")]


def pixels(obj):
    return np.array(parts.image_of(obj).pixels).reshape(-1, 4)


@pytest.mark.parametrize("skeleton", ["classic", "biped"])
def test_a_band_and_its_buckle_rise_and_sink_with_the_shell(skeleton):
    parts.new_item(skeleton=skeleton)
    band, buckle = added("band", on="CHEST"), added("hardware")
    start = np.array([front(band), front(buckle)])
    shell = added("shell", on="TORSO")
    shell.tiedup.part.thickness = 1
    assert [front(band), front(buckle)] == pytest.approx(start + 1, abs=0.02)
    assert stale() == []
    bpy.ops.object.delete()
    assert stale() == ["Chest Strap"]
    ops.update_parts()
    assert [front(band), front(buckle)] == pytest.approx(start, abs=0.02)


def test_a_band_goes_round_a_modelled_coat_and_ignores_a_modelled_badge():
    parts.new_item()
    band = added("band", on="CHEST")
    parts.attach(parts.box("Badge", (2, 3, 19.5), (1, 1, 1)))
    assert stale() == []
    coat = parts.attach(parts.box("Coat", (0, 0, 18), (10, 7, 12)))
    assert stale() == ["Chest Strap"]
    ops.update_parts()
    assert front(band) == pytest.approx(front(coat) + 0.375)


def test_a_link_is_fitted_to_borrowed_clips_and_follows_them():
    ops.new_clip_library(name="Held")
    ops.apply_pose(pose="wrists_behind")
    collection, _ = parts.new_item()
    collection.tiedup.item.animation_source = "mypack:models/gltf/templates/held.glb"
    added("band", on="WRISTS"), added("link")
    assert not {found.rule for found in scenes.findings()} & {"fit.stretch", "fit.stale", "fit.sunk"}
    ops.activate_asset(index=0)
    ops.apply_pose(pose="wrists_in_front")
    ops.activate_asset(index=1)
    assert stale() == ["Chain"]


def test_an_item_takes_the_library_whose_clips_it_plays_into_the_pack():
    for name in ("Unused", "Held"):
        ops.new_clip_library(name=name)
        ops.apply_pose(pose="wrists_behind")
    collection, _ = parts.new_item()
    collection.tiedup.item.animation_source = "mypack:models/gltf/templates/held.glb"
    added("band", on="WRISTS")
    libraries = [path for path in scenes.export().files if "/templates/" in path]
    assert libraries == ["assets/mypack/models/gltf/templates/held.glb"]


def test_a_region_stays_while_another_part_needs_it():
    collection, _ = parts.new_item()
    first, second = added("band", on="THIGHS"), added("band", on="KNEES")
    first.tiedup.part.band = "NECK"
    assert collection.tiedup.item.regions == {"LEGS", "NECK"}
    second.tiedup.part.band = "EYES"
    assert collection.tiedup.item.regions == {"EYES", "NECK"}


def test_paint_outlasts_any_change_of_the_settings_and_comes_back_whole():
    parts.new_item()
    belt = added("band", on="WAIST")
    bare = pixels(belt)
    speckled = np.where(np.random.default_rng(0).random((len(bare), 1)) < 0.3, (0, 1, 0, 1), bare)
    parts.image_of(belt).pixels = speckled.ravel()
    before = parts.texels_shown(scenes.export("a").glb(), (0.21, 0.33, 0.46))
    for width, surface in ((0.5, "GOLD"), (6, "CLOTH"), (2, "LEATHER")):
        belt.tiedup.part.width, belt.tiedup.part.surface = width, surface
        assert np.ptp(points_of(belt)[:, 2]) == pytest.approx(width)
        assert 0.02 < (pixels(belt) == (0, 1, 0, 1)).all(1).mean() < 0.4
    bpy.ops.wm.open_mainfile(filepath=str(scenes.save()))
    ops.rebuild_part()
    assert np.array_equal(parts.texels_shown(scenes.export("b").glb(), (0.21, 0.33, 0.46)), before)
    ops.rebuild_part(keep_paint=False)
    assert np.array_equal(pixels(bpy.context.object), bare)


def test_a_picture_of_the_artists_own_size_is_never_repainted_unasked():
    parts.new_item()
    belt = added("band", on="WAIST")
    parts.image_of(belt).scale(256, 256)
    belt.tiedup.part.width = 4
    assert (tuple(parts.image_of(belt).size), stale()) == ((256, 256), ["Belt"])


def test_a_setting_that_a_saved_part_lacks_makes_nothing_stale_and_can_be_set():
    parts.new_item()
    sleeves = added("shell", on="ARMS")
    sleeves.tiedup.part.property_unset("extend")
    ops.rebuild_part()
    assert stale() == []
    sleeves.tiedup.part.extend = -3
    assert points_of(sleeves)[:, 2].min() == pytest.approx(16)


def test_moving_turning_and_scaling_a_block_change_its_settings():
    parts.new_item()
    block = added("block", centre=(0, 4, 18), size=(4, 2, 4))
    buckle = added("hardware")
    block.location.z += 1.1 / 16
    block.scale.x, block.rotation_euler.y = 2.05, np.radians(20.2)
    ops.update_parts()
    settings = block.tiedup.part
    assert (settings.centre[:], settings.size[:], settings.rotation[:]) == ((0, 4, 19), (8, 2, 4), (0, 20, 0))
    assert (block.scale[:], stale()) == (pytest.approx((1, 1, 1)), [])
    assert points_of(buckle)[:, 2].mean() == pytest.approx(19, abs=0.2)


def test_a_block_stays_where_it_is_put_on_a_posed_limb():
    _, rig = parts.new_item("arms_spread")
    block = added("block", centre=tuple(parts.tip(rig, "rightLowerArm")), size=(2, 5, 5), mirror=True)
    assert set(block.vertex_groups.keys()) == {"leftLowerArm", "rightLowerArm"}
    assert (
        gap(
            points_of(block).reshape(2, 8, 3).mean(1), [parts.tip(rig, f"{side}LowerArm") for side in ("left", "right")]
        )
        < 0.01
    )


def test_a_strap_follows_its_curve_which_stays_out_of_the_pack():
    parts.new_item()
    parts.select(curve := parts.rope("Sash", (-3, 5, 22), (3, 5, 14)))
    strap = added("strap", route="CURVE")
    assert len(scenes.export().glb().corners("TEXCOORD_0", 0)) == 12
    curve.location.y = -10 / 16
    assert stale() == ["Strap"]
    ops.update_parts()
    assert front(strap) < 0


def test_a_block_of_furniture_stays_a_part_when_it_moves_and_takes_its_lock_along():
    ops.new_furniture(starter="blank")
    added("block", kind="BOARD")
    door = added("block", kind="BARS", centre=(0, 12, 10), size=(16, 1, 20))
    lock = added("hardware", kind="PADLOCK")
    parts.select(door)
    ops.make_moving_part(kind="HINGE")
    door.parent.data.bones["bars"].name = "gate"
    door.tiedup.part.spacing = 8
    assert (len(door.data.vertices), stale()) == (24, [])
    for obj in (door, lock):
        assert {obj.vertex_groups[own.group].name for vertex in obj.data.vertices for own in vertex.groups} == {"gate"}


def test_a_deleted_mesh_and_its_slim_copy_leave_the_file():
    parts.new_item()
    cuffs = added("band", on="WRISTS")
    for obj in (cuffs, bpy.data.objects["Cuffs Slim"]):
        obj.users_collection[0].objects.unlink(obj)
    for _ in range(2):
        bpy.ops.wm.open_mainfile(filepath=str(scenes.save()))
    assert not [obj.name for obj in bpy.data.objects if "Cuffs" in obj.name]


def test_update_parts_goes_by_the_pointer_and_spares_a_copy_and_a_namesake():
    parts.new_item()
    source = parts.rope("Rope", (-6, 2.5, 14), (6, 2.5, 14))
    mesh = parts.attach(source)
    bpy.ops.object.duplicate()
    copy, mesh.name = bpy.context.object, "Zed"
    copy.name = "Rope"
    before = snapshots.points_of(copy)
    source.location.z += 2 / 16
    for _ in range(2):
        ops.update_parts()
        assert (gap(points_of(copy), before), points_of(mesh)[:, 2].mean()) == (0, pytest.approx(16, abs=0.01))


@pytest.mark.parametrize(
    "pair",
    [
        [("shell", {"on": "TORSO"}), ("shell", {"on": "ARMS"})],
        [("shell", {"on": "LEGS"})] * 2,
        [("strap", {"route": "CROWN"})] * 2,
        [("band", {"on": "NECK"}), ("strap", {"route": "CHIN"})],
    ],
)
def test_two_parts_that_would_share_a_plane_do_not_flicker(pair):
    parts.new_item()
    for name, arguments in pair:
        added(name, **arguments)
    assert scenes.findings("fit.overlap") == [] and stale() == []


def test_a_lead_follows_limbs_that_it_only_hangs_clear_of():
    parts.new_item("lying")
    added("band", on="CHEST")
    lead = added("link", kind="CHAIN")
    ops.apply_pose(pose="wrists_in_front")
    ops.update_parts()
    updated = points_of(lead)
    parts.select(lead)
    ops.rebuild_part()
    assert np.array_equal(points_of(lead), updated)


@pytest.mark.parametrize("skeleton", ["classic", "biped"])
@pytest.mark.parametrize("pose", ["wrists_in_front", "arms_crossed"])
def test_a_sack_round_posed_arms_is_on_no_wrong_side(pose, skeleton):
    parts.new_item(pose, skeleton=skeleton)
    added("shell", on="BODY")
    added("band", on="WAIST")
    assert scenes.findings("weights.wrong-side") == []


@pytest.mark.parametrize("work", ["shape_keys", "color_attributes"])
def test_a_new_width_loses_no_shape_key_or_vertex_colour(work):
    parts.new_item()
    belt = added("band", on="WAIST")
    if work == "shape_keys":
        belt.shape_key_add()
    else:
        belt.data.color_attributes.new("Dirt", "BYTE_COLOR", "CORNER")
    belt.tiedup.part.width = 3
    assert getattr(belt.data, work) and stale() == ["Belt"]


@pytest.mark.parametrize("skeleton", ["classic", "biped"])
def test_chained_cuffs_that_move_to_the_ankles_let_the_arms_go(skeleton):
    collection, _ = parts.new_item(skeleton=skeleton)
    cuffs = added("band", on="WRISTS")
    added("link", kind="CHAIN")
    cuffs.tiedup.part.band = "ANKLES"
    assert collection.tiedup.item.regions == {"FEET"} and scenes.complaints() == set()


def test_a_block_at_no_place_is_refused():
    parts.new_item()
    with pytest.raises(RuntimeError, match="must be numbers"):
        ops.add_block(centre=(float("nan"), 0, 0))
