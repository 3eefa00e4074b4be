"""One mistake each, made on a scene that was clean. `MISTAKES` maps a name to its rule, starting scene and edit."""

from dataclasses import dataclass
from types import SimpleNamespace

import bpy
import numpy as np
from mathutils import Euler

from tiedup_blender.scene.data.cliplist import SceneClip

from . import motions, parts, scenes
from .assets import ARMS, LEGS
from .scenes import add_modifier, enter, make_action, make_bound, make_material, weigh
from .viewport import untick

LOOP = (0, 10, 24)


@dataclass
class Mistake:
    rule: str
    start: object
    make: object


MISTAKES = {}


def mistake(rule, start):
    def note(make):
        MISTAKES[make.__name__] = Mistake(rule, start, make)
        return make

    return note


def by_hand():
    rig, mesh = scenes.make_cuffs()
    return SimpleNamespace(rig=rig, mesh=mesh, material=mesh.data.materials[0], actions=bpy.data.actions)


def adopted():
    made = by_hand()
    bpy.ops.tiedup.adopt()
    made.settings = made.rig.users_collection[0].tiedup
    made.item = made.settings.item
    return made


def biped():
    made = adopted()
    bpy.context.scene.tiedup.target = "biped"
    bpy.context.scene.tiedup.constructor = "(0.15#F,true#Z,a:b#java.lang.String,a:c#a.Armature)#a.StaticAnimation"
    made.binding = made.settings.bindings.add()
    made.binding.name = "IDLE"
    return made


def furniture():
    rig, mesh, seats = scenes.make_furniture(["left", "right"])
    return SimpleNamespace(rig=rig, mesh=mesh, seats=seats)


def chair():
    bpy.ops.tiedup.new_furniture(starter="chair")
    collection = bpy.context.object.users_collection[0]
    return SimpleNamespace(
        collection=collection, stated=collection.tiedup.furniture, seat=bpy.data.objects["Player_main"]
    )


def cross():
    bpy.ops.tiedup.new_furniture(starter="cross")
    return SimpleNamespace(seat=bpy.data.objects["Player_main"])


def context():
    rig = scenes.make_rig()
    make_action(rig, "PlayerArmature|Walk", LEGS, LOOP)
    scenes.save("stand_walk.blend")
    bpy.ops.tiedup.adopt()
    return SimpleNamespace(rig=rig, settings=rig.users_collection[0].tiedup)


def edit_bones(rig, change):
    enter(rig, "EDIT")
    change(rig.data.edit_bones)
    enter(rig, "OBJECT")


def move_vertices(mesh, change):
    for vertex in mesh.data.vertices:
        vertex.co = change(np.array(vertex.co))


@mistake("rig.missing", adopted)
def rig_deleted(s):
    bpy.data.objects.remove(s.rig)


@mistake("rig.name", by_hand)
def rig_called_armature(s):
    s.rig.name = "Armature"


@mistake("rig.name", furniture)
def frame_named_like_a_seat(s):
    s.rig.name = "Player_frame"
    bpy.data.actions["Furniture_Armature|Idle"].name = "Player_frame|Idle"


@mistake("rig.bone-misspelt", by_hand)
def bone_with_blenders_side_suffix(s):
    s.rig.data.bones["leftLowerArm"].name = "lower_arm.L"


@mistake("rig.bone-misspelt", by_hand)
def bone_with_a_typo(s):
    s.rig.data.bones["torso"].name = "trso"


@mistake("rig.bone-misspelt", furniture)
def seat_bone_in_pascal_case(s):
    s.seats[1].data.bones["head"].name = "Head"


@mistake("rig.bone-missing", by_hand)
def bone_deleted(s):
    edit_bones(s.rig, lambda bones: bones.remove(bones["torso"]))


@mistake("rig.hierarchy", by_hand)
def leg_hung_from_the_torso(s):
    edit_bones(s.rig, lambda bones: setattr(bones["leftUpperLeg"], "parent", bones["torso"]))


@mistake("rig.extra-bone", by_hand)
def extra_bone(s):
    scenes.add_bones(s.rig, {"strap": ("torso", 0, 20, 22)})


@mistake("rig.rest-pose", by_hand)
def arms_out_at_rest(s):
    edit_bones(s.rig, lambda bones: setattr(bones["rightLowerArm"], "head", (10 / 16, 0, 22 / 16)))


@mistake("rig.object-keyed", by_hand)
def armature_object_keyed(s):
    s.rig.keyframe_insert("location", frame=0)


@mistake("mesh.missing", by_hand)
def mesh_deleted(s):
    bpy.data.objects.remove(s.mesh)


@mistake("mesh.not-finite", by_hand)
def vertex_that_is_no_number(s):
    s.mesh.data.vertices.foreach_set("co", [np.nan, *np.ravel([v.co for v in s.mesh.data.vertices])[1:]])


@mistake("mesh.unbound", adopted)
def loose_mesh_in_the_collection(s):
    band = scenes.make_boxes("Band", [(6, 0, 21)], material=s.material)
    s.rig.users_collection[0].objects.link(band)


@mistake("mesh.unbound", by_hand)
def armature_modifier_removed(s):
    s.mesh.modifiers.clear()


@mistake("mesh.no-uv", by_hand)
def uv_map_removed(s):
    s.mesh.data.uv_layers.remove(s.mesh.data.uv_layers[0])


@mistake("mesh.triangles", by_hand)
def subdivided_four_times(s):
    add_modifier(s.mesh, "SUBSURF", levels=4)


@mistake("mesh.off-body", by_hand)
def modelled_in_pixels(s):
    move_vertices(s.mesh, lambda point: point * 16)


@mistake("mesh.off-body", by_hand)
def shrunk_where_it_stood(s):
    move_vertices(s.mesh, lambda point: (point - (0, 0, 14 / 16)) / 16 + (0, 0, 14 / 16))


@mistake("mesh.off-body", by_hand)
def left_beside_the_figure(s):
    s.rig.location.x, s.mesh.location.y = 2, 3


@mistake("mesh.modifier-order", by_hand)
def bevel_after_the_armature(s):
    s.mesh.modifiers.new("Bevel", "BEVEL").width = 0.01


@mistake("mesh.not-as-shown", by_hand)
def armature_modifier_twice(s):
    s.mesh.modifiers.new("Again", "ARMATURE").object = s.rig


@mistake("mesh.not-as-shown", by_hand)
def bendy_forearm(s):
    bone = s.rig.data.bones["leftLowerArm"]
    bone.bbone_segments, s.rig.pose.bones[bone.name].bbone_curveoutx = 6, 0.4


@mistake("mesh.not-as-shown", by_hand)
def rig_squashed_as_an_object(s):
    s.rig.scale = (1, 1.5, 1)


@mistake("mesh.left-out", by_hand)
def padlock_never_bound(s):
    scenes.make_boxes("Padlock", [(6, 4, 14)], (1, 2, 2), s.material)


@mistake("mesh.excluded", by_hand)
def old_version_in_an_unticked_collection(s):
    old = make_bound("Old", s.rig, [((6, 0, 20), "rightUpperArm")], material=s.material)
    untick([old])


@mistake("mesh.slim", by_hand)
def tight_sleeve(s):
    make_bound("Sleeve", s.rig, [((6, 0, 20), "rightUpperArm")], (4.5, 4.5, 3), s.material)


@mistake("weights.unweighted", by_hand)
def two_vertices_unweighted(s):
    s.mesh.vertex_groups["leftLowerArm"].remove([1, 2])


@mistake("weights.unweighted", by_hand)
def never_painted(s):
    s.mesh.vertex_groups.clear()


@mistake("weights.unweighted", by_hand)
def bone_set_not_to_deform(s):
    s.rig.data.bones["leftLowerArm"].use_deform = False


@mistake("weights.unweighted", furniture)
def furniture_never_painted(s):
    s.mesh.vertex_groups.clear()


@mistake("weights.unknown-bone", by_hand)
def weight_on_an_extra_bone(s):
    scenes.add_bones(s.rig, {"strap": ("leftUpperArm", -6, 20, 22)})
    weigh(s.mesh, range(4), "strap", 0.5)


@mistake("weights.unnormalized", by_hand)
def weights_over_one(s):
    weigh(s.mesh, range(8), "leftUpperArm", 0.5)


@mistake("weights.influences", by_hand)
def five_bones(s):
    for bone in ("leftUpperArm", "torso", "body", "head"):
        weigh(s.mesh, [0], bone, 0.1)


@mistake("weights.wrong-side", by_hand)
def sides_swapped(s):
    s.mesh.scale.x = -1


@mistake("weights.wrong-side", by_hand)
def mirror_without_its_group(s):
    bpy.data.objects.remove(s.mesh)
    add_modifier(make_bound("Half", s.rig, [((-6, 0, 14), "leftLowerArm")], material=s.material), "MIRROR")


@mistake("weights.outside-regions", adopted)
def hat_declared_on_the_arms(s):
    make_bound("Hat", s.rig, [((0, 0, 32), "head")], (14, 14, 6), s.material)


@mistake("material.image-missing", by_hand)
def image_file_gone(s):
    image = s.material.node_tree.nodes["image"].image = bpy.data.images.new("gone", 4, 4)
    image.source, image.filepath = "FILE", "//gone.png"


@mistake("material.baked", by_hand)
def procedural_colour(s):
    tree = s.material.node_tree
    tree.links.new(tree.nodes.new("ShaderNodeTexChecker").outputs[0], tree.nodes["shader"].inputs["Base Color"])


@mistake("tint.name", by_hand)
def tint_without_its_underscore(s):
    s.mesh.data.materials[0] = make_material("Tintable 2", colour=(0.5, 0.5, 0.5, 1))


@mistake("mesh.inside-out", by_hand)
def flipped_normals(s):
    s.mesh.data.flip_normals()


@mistake("mesh.inside-out", by_hand)
def one_of_two_boxes_flipped(s):
    for face in s.mesh.data.polygons[:6]:
        face.flip()


@mistake("material.alpha", by_hand)
def faint_material(s):
    s.material.node_tree.nodes["shader"].inputs["Alpha"].default_value = 0.4


@mistake("material.alpha", by_hand)
def soft_eraser(s):
    tree = s.material.node_tree
    node = next(node for node in tree.nodes if node.type == "TEX_IMAGE")
    node.image = bpy.data.images.new("Soft", 4, 4, alpha=True)
    node.image.pixels = [0.5, 0.5, 0.5, 0.6] * 16
    tree.links.new(node.outputs["Alpha"], tree.nodes["shader"].inputs["Alpha"])


@mistake("tint.not-grey", by_hand)
def coloured_tint_texture(s):
    s.material.name = "tintable_1"


@mistake("tint.not-grey", by_hand)
def coloured_plain_tint(s):
    s.mesh.data.materials[0] = make_material("tintable_1", colour=(0.8, 0.1, 0.1, 1))


@mistake("tint.not-grey", by_hand)
def coloured_procedural_tint(s):
    s.material.name = "tintable_1"
    tree = s.material.node_tree
    tree.links.new(tree.nodes.new("ShaderNodeTexMagic").outputs[0], tree.nodes["shader"].inputs["Base Color"])


@mistake("tint.channel", adopted)
def channel_without_a_material(s):
    s.settings.other_fields = '{"tint_channels": {"tintable_4": "#FF0000"}}'


@mistake("clip.no-idle", by_hand)
def idle_deleted(s):
    s.actions.remove(s.actions["PlayerArmature|Idle"])


@mistake("clip.no-idle", adopted)
def idle_taken_off_the_list(s):
    s.rig.tiedup.clips.remove(0)


@mistake("clip.name", by_hand)
def idle_in_lower_case(s):
    s.actions["PlayerArmature|Idle"].name = "PlayerArmature|idle"


@mistake("clip.name", adopted)
def clip_name_with_a_typo(s):
    s.rig.tiedup.clips["Struggle"].name = "sit strugle 2"


@mistake("clip.unknown", by_hand)
def clip_of_ones_own_invention(s):
    make_action(s.rig, "PlayerArmature|Dance")


@mistake("clip.prefix", by_hand)
def bare_action_name(s):
    s.actions["PlayerArmature|Struggle"].name = "Struggle"


@mistake("clip.unused", by_hand)
def scratch_action(s):
    make_action(s.rig, "just trying")


@mistake("clip.variant-gap", by_hand)
def variants_as_blender_numbers_them(s):
    make_action(s.rig, "PlayerArmature|Struggle.003", frames=LOOP)
    make_action(s.rig, "PlayerArmature|Struggle.7", frames=LOOP)


@mistake("clip.variant-gap", adopted)
def lone_variant(s):
    s.rig.tiedup.clips["Struggle"].name = "Struggle.1"


@mistake("clip.idle-frames", by_hand)
def idle_that_moves(s):
    s.actions.remove(s.actions["PlayerArmature|Idle"])
    make_action(s.rig, "PlayerArmature|Idle", frames=(1, 5, 9))


@mistake("clip.outside-regions", by_hand)
def legs_keyed_at_rest(s):
    for bone in LEGS:
        s.rig.pose.bones[bone].keyframe_insert("rotation_quaternion", frame=0)


@mistake("clip.outside-regions", adopted)
def idle_that_poses_the_head(s):
    s.rig.pose.bones["head"].rotation_quaternion = (0.9, 0.2, 0, 0)
    s.rig.pose.bones["head"].keyframe_insert("rotation_quaternion", frame=0)


@mistake("clip.outside-regions", by_hand)
def full_clip_that_turns_the_head(s):
    make_action(s.rig, "PlayerArmature|FullWalk", (*ARMS, *LEGS, "head"), LOOP)


@mistake("clip.empty", by_hand)
def clip_with_no_keys(s):
    make_action(s.rig, "PlayerArmature|Sneak", ())


@mistake("clip.rotation-mode", by_hand)
def rotation_mode_changed_after_keying(s):
    s.actions.remove(s.actions["PlayerArmature|Struggle"])
    s.rig.pose.bones["leftUpperArm"].rotation_mode = "YXZ"


@mistake("clip.missing-bone", furniture)
def bone_renamed_while_another_clip_played(s):
    make_action(s.rig, "Furniture_Armature|Occupied", ["lid"])
    for curve in SceneClip(s.rig, "", bpy.data.actions["Furniture_Armature|Idle"]).curves:
        curve.data_path = curve.data_path.replace("lid", "hinge")


@mistake("clip.renamed", adopted)
def action_renamed_in_the_action_editor(s):
    s.actions["PlayerArmature|Struggle"].name = "PlayerArmature|Walk"


@mistake("tint.channel", by_hand)
def two_colours_on_one_channel(s):
    s.mesh.data.materials[0] = make_material("tintable_1", colour=(0.5, 0.5, 0.5, 1))
    second = make_material("tintable_1", colour=(0.5, 0.5, 0.5, 1))
    second.tiedup.tint = (1, 0, 0)
    make_bound("Band", s.rig, [((6, 0, 21), "rightUpperArm")], material=second)


@mistake("item.animations", adopted)
def name_mapped_to_no_clip(s):
    s.settings.other_fields = '"animations": {"walk": "Stroll"}'


@mistake("item.animations", adopted)
def template_with_a_typo(s):
    s.item.animation_source = "tiedup:models/gltf/templates/handcuf_anims.glb"


@mistake("item.animations", adopted)
def idle_allowed_no_limb(s):
    s.settings.other_fields = '"animation_bones": {"idle": []}'


@mistake("clip.loop-seam", by_hand)
def loop_that_jumps(s):
    make_action(s.rig, "PlayerArmature|Walk", frames=LOOP)
    s.rig.pose.bones["leftUpperArm"].rotation_quaternion = (0.8, 0, 0.6, 0)
    s.rig.pose.bones["leftUpperArm"].keyframe_insert("rotation_quaternion", frame=24)


@mistake("clip.length", by_hand)
def long_struggle(s):
    make_action(s.rig, "PlayerArmature|SitStruggle", frames=(0, 40, 90))


@mistake("clip.length", furniture)
def enter_of_one_frame(s):
    make_action(s.seats[0], "Player_left|Enter")


@mistake("item.regions", adopted)
def no_region(s):
    s.item.regions = set()


@mistake("item.regions", adopted)
def region_with_a_typo(s):
    s.settings.other_fields = '"regions": ["ARMZ"]'


@mistake("item.priority", adopted)
def priority_zero(s):
    s.item.pose_priority = 0


@mistake("item.blocked", adopted)
def blocks_everything(s):
    s.item.use_blocked_regions, s.item.blocked_regions = True, {"ARMS", "HANDS", "HEAD", "LEGS", "NECK"}


@mistake("item.movement", adopted)
def modifier_without_a_style(s):
    s.item.use_speed_multiplier = True


@mistake("item.movement", adopted)
def style_without_legs(s):
    s.item.movement_style = "hop"


@mistake("definition.field", adopted)
def difficulty_out_of_range(s):
    s.settings.other_fields = '"escape_difficulty": 11'


@mistake("definition.unknown-field", adopted)
def field_with_a_typo(s):
    s.settings.other_fields = '"lockabel": true'


@mistake("definition.location", adopted)
def model_with_capitals_and_spaces(s):
    s.item.model = "My Pack:models\\gltf\\Iron Cuffs.glb"


@mistake("definition.location", adopted)
def id_that_climbs(s):
    s.settings.asset_id = "../../cuffs"


@mistake("definition.location", by_hand)
def namespace_with_a_space(_):
    bpy.context.scene.tiedup.namespace = "My Pack"


@mistake("sound.unknown", chair)
def sound_of_ones_own(s):
    s.stated.lock_sound = "mypack:click"


@mistake("recipe.shape", adopted)
def recipe_with_an_empty_grid(s):
    s.settings.recipe.enabled = True


@mistake("seat.count", chair)
def last_seat_deleted(s):
    for obj in [*s.seat.children, s.seat]:
        bpy.data.objects.remove(obj)


@mistake("seat.id", chair)
def seat_id_with_a_colon(s):
    s.seat.tiedup.seat_id = "seat:left"


@mistake("seat.id", chair)
def seat_copied_with_shift_d(s):
    copy = s.seat.copy()
    copy.location.x += 1
    s.collection.objects.link(copy)


@mistake("seat.prefix", furniture)
def seat_without_its_prefix(s):
    s.seats[0].name = "Main"
    bpy.data.actions["Player_left|Idle"].name = "Main|Idle"


@mistake("seat.no-idle", furniture)
def seat_without_an_idle(_):
    bpy.data.actions.remove(bpy.data.actions["Player_right|Idle"])


@mistake("seat.difficulty", chair)
def difficulty_over_the_cap(s):
    s.stated.lockable, s.seat.tiedup.seat.locked_difficulty = True, 900


@mistake("seat.difficulty", chair)
def lock_with_no_difficulty(s):
    s.stated.lockable, s.seat.tiedup.other_fields = True, '"locked_difficulty": 0'


def key(rig, action, frame=0, **changes):
    """Key one property of some bones: `bone=("scale", (2, 2, 2))`."""
    scenes.play_alone(rig, bpy.data.actions[action], frame)
    for bone, (name, value) in changes.items():
        setattr(rig.pose.bones[bone], name, value)
        rig.pose.bones[bone].keyframe_insert(name, frame=frame)


def turned(x=0, y=0):
    """A bend in degrees, after a twist about the bone's length."""
    return "rotation_quaternion", Euler(np.radians((x, y, 0)), "YXZ").to_quaternion()


@mistake("clip.scale", by_hand)
def arm_scaled_up(s):
    key(s.rig, "PlayerArmature|Struggle", 8, leftUpperArm=("scale", (1.1, 1.1, 1.1)))


@mistake("clip.twist", by_hand)
def forearm_twisted(s):
    key(s.rig, "PlayerArmature|Idle", leftLowerArm=turned(25, 60))


@mistake("clip.offset", by_hand)
def forearm_pulled_off(s):
    key(s.rig, "PlayerArmature|Idle", leftLowerArm=("location", (0, 0.1, 0)))


@mistake("clip.torso", furniture)
def seated_player_bows(s):
    key(s.seats[0], "Player_left|Idle", torso=turned(-30))


@mistake("clip.bend", furniture)
def elbow_folded_flat(s):
    key(s.seats[0], "Player_left|Idle", leftLowerArm=turned(160))


@mistake("clip.body-move", furniture)
def seat_lowered_by_its_body(s):
    key(s.seats[0], "Player_left|Idle", body=("location", (0, -0.125, 0)))


@mistake("clip.angle-seam", by_hand)
def arm_swung_overhead(s):
    for frame, degrees in ((8, 150), (15, 210)):
        key(s.rig, "PlayerArmature|Struggle", frame, leftUpperArm=turned(degrees))


@mistake("clip.head-lock", furniture)
def seat_keys_the_head(s):
    key(s.seats[0], "Player_left|Idle", head=turned(10))


@mistake("clip.off-idle", by_hand)
def idle_changed_after_struggle(s):
    key(s.rig, "PlayerArmature|Idle", leftUpperArm=turned(-60), rightUpperArm=turned(-60))


@mistake("fit.stale", adopted)
def cuffs_moved_after_their_slim_copy_was_edited(s):
    bpy.ops.tiedup.make_slim()
    bpy.data.objects[f"{s.mesh.name} Slim"].data.vertices[0].co.z += 0.01
    s.mesh.location.z += 1 / 16


@mistake("fit.stale", adopted)
def rope_moved_after_it_was_attached(s):
    parts.attach(source := parts.between_wrists(s.rig), mode="FLEXIBLE")
    bpy.ops.tiedup.make_slim()
    source.location.z -= 1 / 16


@mistake("fit.sunk", by_hand)
def belt_inside_the_trunk(s):
    make_bound("Belt", s.rig, [((0, 0, 14), "torso")], (7, 3, 1), s.material)


@mistake("fit.skin", by_hand)
def belt_on_the_jacket(s):
    make_bound("Belt", s.rig, [((0, 0, 14), "torso")], (8.5, 4.5, 1), s.material)


@mistake("fit.overlap", by_hand)
def two_belts_in_one_plane(s):
    make_bound("Belts", s.rig, [((0, 0, 20), "torso"), ((0, 0, 21), "torso")], (9.4, 5.4, 2), s.material)


@mistake("fit.overlap", by_hand)
def belt_inside_a_jacket(s):
    make_bound("Jacket", s.rig, [((0, 0, 20), "torso")], (11, 7, 6), s.material)
    make_bound("Belt", s.rig, [((0, 0, 20), "torso")], (9.4, 5.4, 2), s.material)


@mistake("fit.stretch", by_hand)
def bar_between_struggling_arms(s):
    bar = make_bound("Bar", s.rig, [((0, 4, 14), "leftLowerArm")], (1, 1, 1), s.material)
    right = [vertex.index for vertex in bar.data.vertices if vertex.co.x > 0]
    bar.vertex_groups[0].remove(right)
    weigh(bar, right, "rightLowerArm")


@mistake("fit.floor", furniture)
def seat_sunk_in_the_floor(s):
    s.seats[0].location.z = -0.4


@mistake("fit.floor", context)
def context_that_wades(s):
    key(s.rig, "PlayerArmature|Walk", body=("location", (0, -0.25, 0)))


@mistake("fit.floor", adopted)
def leg_item_with_no_postures(s):
    s.item.regions = {"ARMS", "FEET"}


@mistake("seat.place", furniture)
def seat_left_far_away(s):
    s.seats[1].location.x = 40


@mistake("seat.through", chair)
def seat_deep_in_the_backrest(s):
    s.seat.location.y -= 2 / 16


@mistake("seat.afloat", chair)
def seat_in_mid_air(s):
    s.seat.location.z += 24 / 16


@mistake("seat.slips", cross)
def struggle_that_drops_an_arm(s):
    clips = s.seat.tiedup.clips
    s.seat.tiedup.clip_index = next(number for number, clip in enumerate(clips) if clip.name.startswith("Struggle"))
    arm = s.seat.pose.bones["rightUpperArm"]
    arm.rotation_quaternion, arm.rotation_euler = (1, 0, 0, 0), (0, 0, 0)
    arm.keyframe_insert("rotation_quaternion" if arm.rotation_mode == "QUATERNION" else "rotation_euler", frame=10)


@mistake("furniture.hitbox", chair)
def hitbox_far_too_wide(s):
    s.stated.hitbox_width = 4


@mistake("furniture.opens", furniture)
def lid_shut_with_no_shake(s):
    make_action(s.rig, "Furniture_Armature|Occupied", ["lid"])
    key(s.rig, "Furniture_Armature|Occupied", lid=turned(-60))


@mistake("furniture.opens", furniture)
def shake_keyed_from_the_open_pose(s):
    lid_shut_with_no_shake(s)
    make_action(s.rig, "Furniture_Armature|Shake", ["lid"], LOOP, swing=0.05)


@mistake("context.name", context)
def context_that_replaces_nothing(s):
    s.settings.asset_id = "stand_wlak"


@mistake("context.name", context)
def context_of_a_new_name(s):
    s.settings.asset_id = "hogtied"


@mistake("context.mesh", context)
def context_with_a_mesh(s):
    make_bound("Belt", s.rig, [((0, 0, 13), "body")])


@mistake("context.clips", context)
def context_with_no_clip(s):
    s.rig.tiedup.clips.clear()


@mistake("context.clips", context)
def context_with_two_clips(_):
    bpy.ops.tiedup.add_clip(context_name="Sneak")


@mistake("context.bones", context)
def context_that_swings_an_arm(s):
    s.rig.pose.bones["leftUpperArm"].keyframe_insert("rotation_quaternion", frame=0)


@mistake("overlay.mode", biped)
def pose_bound_to_the_whole_body(s):
    s.binding.mode = "FULL_BODY"


@mistake("overlay.mode", biped)
def pose_bound_to_the_whole_body_twice(s):
    s.settings.bindings.add().name = "FALL"
    for row in s.settings.bindings:
        row.mode = "FULL_BODY"


@mistake("overlay.root", biped)
def root_in_a_mask(s):
    s.binding.joints = "Root, Arm_L, Hand_L"


@mistake("clip.missing-bone", adopted)
def clip_from_another_armature(s):
    entry = s.rig.tiedup.clips.add()
    entry.action, entry.name = motions.dancer().animation_data.action, "FullWalk"


def reshape_a_chain_and_change_idle():
    """Unlike its rule's other Fixes, the one for this is a matter of choice."""
    bpy.ops.tiedup.new_item(starter="blank")
    bpy.ops.tiedup.add_band(on="WRISTS")
    bpy.ops.tiedup.add_link()
    bpy.context.object.data.vertices[0].co.z += 0.01
    bpy.ops.tiedup.apply_pose(pose="arms_crossed")
