"""Whatever is remembered between presses, an export gives the bytes and findings of one that remembers nothing."""

import random
import shutil
from pathlib import Path

import bpy
import pytest

from tests.support import scenes
from tiedup_blender.model import remembered
from tiedup_blender.scene.data import compat
from tiedup_blender.scene.data.assets import active_asset
from tiedup_blender.scene.jobs import export
from tiedup_blender.scene.jobs.session import SESSION
from tiedup_blender.scene.read.clips import sampling
from tiedup_blender.scene.read.detail import Detail


class Artist:
    """Each `edit_` method changes the scene at random. Things are found anew each time, since undo replaces them."""

    def __init__(self, seed, has_ik):
        self.chance = random.Random(seed)
        rig, _ = scenes.make_cuffs()
        bpy.context.view_layer.objects.active = rig
        bpy.ops.tiedup.adopt()
        scenes.add_object("Holder", None)
        target = scenes.add_object("Target", None)
        target.parent, target.location = bpy.data.objects["Holder"], (-0.1, 0.3, 1)
        target.keyframe_insert("location", index=2, frame=0)
        target.location.z = 1.2
        target.keyframe_insert("location", index=2, frame=20)
        if has_ik:
            constraint = rig.pose.bones["leftLowerArm"].constraints.new("IK")
            constraint.target, constraint.chain_count, constraint.influence = target, 2, 0.6
        bpy.ops.ed.undo_push()

    @property
    def rig(self):
        return active_asset(bpy.context).rig

    def amount(self):
        return self.chance.uniform(0.1, 0.5)

    def bone(self):
        return self.rig.pose.bones[self.chance.choice(["leftUpperArm", "leftLowerArm"])]

    def curve(self):
        action = max((entry.action for entry in self.rig.tiedup.clips), key=lambda action: action.frame_range[1])
        return self.chance.choice([curve for curve in compat.all_curves(action) if "left" in curve.data_path])

    def edit_key(self):
        self.chance.choice(self.curve().keyframe_points).co.y += self.amount()

    def edit_handle(self):
        key = self.curve().keyframe_points[1]
        key.handle_right_type = "FREE"
        key.handle_right.y += self.amount()

    def edit_interpolation(self):
        self.curve().keyframe_points[0].interpolation = self.chance.choice(["CONSTANT", "LINEAR", "BOUNCE"])

    def edit_extrapolation(self):
        curve = self.curve()
        curve.keyframe_points[0].co.x += 3
        curve.keyframe_points[0].handle_left.y += self.amount()
        outcome()
        curve.extrapolation = "LINEAR"

    def edit_modifier(self):
        self.curve().modifiers.new("NOISE").strength = self.amount()

    def edit_mute(self):
        self.curve().mute ^= True

    def edit_constraint(self):
        if constraints := self.rig.pose.bones["leftLowerArm"].constraints:
            constraints[0].influence = self.amount()

    def edit_constraint_of_target(self):
        limit = bpy.data.objects["Target"].constraints.new("LIMIT_LOCATION")
        limit.use_max_y, limit.max_y = True, self.amount() / 2

    def edit_stiffness(self):
        self.bone().ik_stiffness_x = self.amount()

    def edit_target(self):
        bpy.data.objects["Target"].location.x -= self.amount() / 4

    def edit_parent_of_target(self):
        bpy.data.objects["Holder"].rotation_euler.z += self.amount()

    def edit_key_of_target(self):
        (curve,) = compat.all_curves(bpy.data.objects["Target"].animation_data.action)
        curve.keyframe_points[1].co.y += self.amount()

    def edit_rest_pose(self):
        name = self.bone().name
        scenes.enter(self.rig, "EDIT")
        self.rig.data.edit_bones[name].roll += self.amount()
        scenes.enter(self.rig, "OBJECT")

    def edit_inheritance(self):
        self.rig.data.bones["leftLowerArm"].use_inherit_rotation ^= True

    def edit_regions(self):
        self.rig.users_collection[0].tiedup.regions = {self.chance.choice(["ARMS", "HANDS", "LEGS"])}

    def edit_frame_rate(self):
        bpy.context.scene.render.fps += 1

    def edit_mesh(self):
        self.chance.choice(bpy.data.objects["Cuffs"].data.vertices).co.x += self.amount() / 16

    def edit_names(self):
        self.rig.name = f"Rig {self.chance.randrange(99)}"
        self.chance.choice(self.rig.tiedup.clips).action.name = f"Take {self.chance.randrange(99)}"

    def edit_by_undo(self):
        bpy.ops.ed.undo()

    def drive(self):
        """From the scene, which is no object. On the current frame it moves nothing."""
        curve = bpy.data.objects["Holder"].driver_add("location", 0)
        source = curve.driver.variables.new().targets[0]
        source.id_type = "SCENE"
        source.id, source.data_path, curve.driver.expression = bpy.context.scene, "gravity[0]", "var * (frame - 1) / 9"

    def change_what_drives(self):
        bpy.context.scene.gravity[0] += self.amount() / 4


def outcome():
    asset = active_asset(bpy.context)
    live = [found.to_json() for found in export.validate(asset, Detail.APPROXIMATE)]
    shutil.rmtree("pack", ignore_errors=True)
    scenes.export()
    files = {path: path.read_bytes() for path in Path("pack/assets").rglob("*.*")}
    return files, live, [(found.to_json(), found.fix, found.moment) for found in SESSION.findings(asset)]


def assert_warm_is_cold(seed, has_ik, monkeypatch):
    artist = Artist(seed, has_ik)
    edits = [getattr(artist, name) for name in dir(artist) if name.startswith("edit_")]
    artist.chance.shuffle(edits)
    models = set()
    outcome()
    for edit in (*edits, artist.drive, artist.change_what_drives):
        edit()
        bpy.ops.ed.undo_push()
        warm = outcome()
        with monkeypatch.context() as patch:
            patch.setattr(remembered, "_results", [])
            assert warm == outcome(), edit.__name__
        models |= {data for path, data in warm[0].items() if path.suffix == ".glb"}
    assert len(models) > (12 if has_ik else 6)


@pytest.mark.parametrize("has_ik", [False, True])
def test_after_random_edits_a_warm_export_is_a_cold_one(scene, has_ik, monkeypatch):
    assert_warm_is_cold(0, has_ik, monkeypatch)


@pytest.mark.thorough
@pytest.mark.parametrize(("seed", "has_ik"), [(1, False), (2, True), (3, True)])
def test_so_it_is_with_other_seeds(scene, seed, has_ik, monkeypatch):
    assert_warm_is_cold(seed, has_ik, monkeypatch)


def test_an_edit_of_the_mesh_does_not_step_through_the_clips_again(scene, monkeypatch):
    artist = Artist(0, has_ik=True)
    bpy.context.view_layer.update()
    before = outcome()
    artist.edit_mesh()
    monkeypatch.setattr(sampling, "_stepped", lambda *_: pytest.fail("stepped"))
    assert outcome()[0] != before[0]
