"""What in a scene can move a mesh in a way that a GLB's skinning cannot. A mesh with no such cause is exact."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from bpy.types import ID, AnimData, Object

from ....model import fixes
from ....model.names import listed
from ....model.rig import Rig
from ....model.transforms import IDENTITY, Array, near
from ....rigging.spaces import stretch_of
from ...data import attachment
from ...data.access import pose_bones
from ..meshes.modifiers import is_smooth_by_angle, reshapes

_STEADY = frozenset({"SUBSURF", "MULTIRES", "MIRROR", "ARRAY", "SOLIDIFY", "BEVEL", "SCREW", "SKIN", "REMESH", "MASK"})
_STEADY |= {"WIREFRAME", "DECIMATE", "WELD", "SIMPLE_DEFORM", "CAST", "SMOOTH", "LAPLACIANSMOOTH"}
"""Modifiers that give the same on every frame, unless they are keyed or point at an object."""
_HARMLESS = frozenset({"TRIANGULATE", "EDGE_SPLIT", "WEIGHTED_NORMAL", "NORMAL_EDIT", "UV_PROJECT", "UV_WARP"})
"""Modifiers that move no vertex."""
_USE_BONES = "The game moves a mesh by bones and weights alone. Give the part a bone to follow, and key that."


@dataclass(frozen=True)
class Cause:
    words: str
    """Completes "The cause is"."""
    hint: str = _USE_BONES
    fix: fixes.Fix | None = None


def causes_in_rig(obj: Object, rig: Rig, stretch: Array) -> Iterator[Cause]:
    """`rig` is as it is exported, and `stretch` is the uneven scale that it is shown with besides."""
    if bendy := tuple(pose.name for pose in pose_bones(obj) if pose.bone.use_deform and pose.bone.bbone_segments > 1):
        hint = "The game's bones are straight. Set Segments to 1 under Bendy Bones."
        yield Cause(f"that {listed(bendy)} bends as a Bendy Bone", hint, fixes.StraightenBones(obj.name, bendy))
    uneven = tuple(above.name for above in attachment.lineage(obj) if _is_uneven(above))
    hint = "Give it the same scale on every axis, or apply its scale."
    if sheared := rig.sheared_bones:
        if uneven:
            yield Cause(f"the uneven scale of {listed(uneven)}", hint, fixes.EvenOutScale(uneven))
        else:
            hint = "A GLB cannot hold shear. Scale its parent evenly, or set Inherit Scale to Full."
            yield Cause(f"that {listed(sheared)} is sheared", hint)
    elif not near(stretch, IDENTITY, 1e-3):
        fix = fixes.EvenOutScale(uneven) if uneven else None
        yield Cause(f"the uneven scale of {listed(uneven) or obj.name}, which the player does not have", hint, fix)


def _is_uneven(obj: Object) -> bool:
    return not near(stretch_of(np.array(obj.matrix_basis)), IDENTITY, 1e-3)


def causes_in_object(obj: Object, rig: Object) -> Iterator[Cause]:
    yield from _in_deformers(obj, rig)
    yield from _in_other_modifiers(obj)
    yield from _in_placement(obj, rig)
    if _is_animated(getattr(obj.data, "shape_keys", None)):
        yield Cause("a shape key that is keyed or driven", "The game has no shape keys. Move the part with a bone.")
    if _is_animated(obj.data):
        yield Cause("that its data is keyed or driven")
    if obj.instance_type != "NONE":
        repeated = obj.instance_collection.all_objects if obj.instance_collection else obj.children
        if any(_is_animated(inner) or inner.constraints or inner.modifiers for inner in repeated):
            yield Cause("that something moves within what it repeats")


def _in_deformers(obj: Object, rig: Object) -> Iterator[Cause]:
    deformers = attachment.deformers(obj)
    own = [deformer for deformer in deformers if deformer.object == rig]
    shown = [deformer for deformer in own if deformer.show_viewport]
    faults = {
        "Preserve Volume, in its Armature modifier": any(deformer.use_deform_preserve_volume for deformer in shown),
        "Bone Envelopes, in its Armature modifier": any(deformer.use_bone_envelopes for deformer in shown),
        "that its Armature modifier ignores vertex groups": any(not deformer.use_vertex_groups for deformer in shown),
        "the vertex group that masks its Armature modifier": any(deformer.vertex_group for deformer in shown),
        "a second Armature modifier": sum(bool(other.object and other.show_viewport) for other in deformers) > 1,
        "that its Armature modifier is turned off": own and not shown,
        "that a bone moves it twice, as its parent and by its weights": shown and attachment.carrying_bone(obj, rig),
    }
    hint = "The game has plain skinning only: one Armature modifier, with its default settings."
    can_fix = own and not obj.constraints
    fix = fixes.PlainSkinning((obj.name,)) if can_fix else None
    yield from (Cause(words, hint, fix) for words, is_so in faults.items() if is_so)
    for other in deformers:
        if other.object and other.show_viewport and not own:
            yield Cause(f"that it follows another armature, {other.object.name}", "An asset has one armature.")
    if obj.parent == rig and obj.parent_type == "ARMATURE":
        yield Cause("the Armature type of parenting, which uses envelopes too", hint, fixes.PlainSkinning((obj.name,)))


def _in_other_modifiers(obj: Object) -> Iterator[Cause]:
    is_after = False
    for modifier in obj.modifiers:
        is_after |= modifier.type == "ARMATURE"
        is_harmless = modifier.type in _HARMLESS or is_smooth_by_angle(modifier)
        if modifier.type == "ARMATURE" or is_harmless or not modifier.show_viewport:
            continue
        words = f"its modifier {modifier.name}"
        if modifier.type not in _STEADY or any(attachment.object_links(modifier)):
            can_reorder = is_after and not reshapes(modifier) and not any(attachment.object_links(modifier))
            yield _after_the_armature(obj, words) if can_reorder else Cause(words)
        elif is_after and not reshapes(modifier):
            yield _after_the_armature(obj, words)


def _after_the_armature(obj: Object, words: str) -> Cause:
    hint = "The export applies it before the bones move. Put the Armature modifier last to see the same."
    return Cause(f"{words}, which comes after the Armature", hint, fixes.DeformLast(obj.name))


def _in_placement(obj: Object, rig: Object) -> Iterator[Cause]:
    for link in attachment.lineage(obj):
        if link == rig:
            return
        subject = "it" if link == obj else f"its parent {link.name}"
        if _is_animated(link):
            yield Cause(f"that {subject} is keyed or driven as an object")
        for constraint in link.constraints:
            yield Cause(f"the constraint {constraint.name} on {link.name}")
        if link.parent and link.parent_type not in ("OBJECT", "BONE", "ARMATURE"):
            yield Cause(f"that {subject} is parented to the shape of {link.parent.name}")
        elif link.parent and link.parent_type != "OBJECT" and link.parent != rig:
            yield Cause(f"that {subject} follows another armature, {link.parent.name}", "An asset has one armature.")
    if any(above.constraints or (above != rig and _is_animated(above)) for above in attachment.lineage(rig)):
        yield Cause(f"that {rig.name} is moved as an object, and this is not its child", "Parent it to the armature.")


def _is_animated(block: ID | None) -> bool:
    data: AnimData | None = getattr(block, "animation_data", None)
    return bool(data and (data.action or data.drivers or data.nla_tracks))
