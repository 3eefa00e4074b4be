"""Which rig an object follows, and how."""

from collections.abc import Callable, Iterator
from typing import Any

from bpy.types import Object

from ..model.names import without_suffix
from .saved import saved

_GEOMETRY = frozenset({"MESH", "CURVE", "SURFACE", "FONT", "META"})
_FOLLOWING = frozenset({"CHILD_OF", "COPY_TRANSFORMS", "ARMATURE"})
_BODY_NAMES = frozenset({"player", "steve", "alex"})


def lineage(obj: Object | None) -> Iterator[Object]:
    """The object, then its parents."""
    while obj:
        yield obj
        obj = obj.parent


def is_geometry(obj: Object) -> bool:
    return obj.type in _GEOMETRY or (obj.instance_type == "COLLECTION" and obj.instance_collection is not None)


def is_reference(obj: Object) -> bool:
    role = saved(obj).role
    return role == "REFERENCE" or (role == "AUTO" and without_suffix(obj.name).lower() in _BODY_NAMES)


def deformers(obj: Object) -> list[Any]:
    return [modifier for modifier in obj.modifiers if modifier.type == "ARMATURE"]


def is_deformed_by(obj: Object, rig: Object) -> bool:
    return any(each.object == rig for each in deformers(obj)) or (obj.parent == rig and obj.parent_type == "ARMATURE")


def carriers(obj: Object) -> Iterator[tuple[Object, str]]:
    """The rigs and bones that carry an object whole, by parenting or a constraint, nearest first."""
    for each in lineage(obj):
        constraints: list[Any] = [c for c in each.constraints if c.type in _FOLLOWING and c.enabled and c.influence]
        for constraint in constraints:
            for link in constraint.targets if constraint.type == "ARMATURE" else [constraint]:
                if link.target and link.target.type == "ARMATURE" and link.subtarget:
                    yield link.target, link.subtarget
        if each.parent and each.parent_type == "BONE":
            yield each.parent, each.parent_bone


def carrying_bone(obj: Object, rig: Object) -> str | None:
    return next((bone for carrier, bone in carriers(obj) if carrier == rig and bone in rig.pose.bones), None)


def rig_of(obj: Object) -> Object | None:
    """The armature that deforms, carries or parents an object."""
    for deformer in deformers(obj):
        if deformer.object:
            return deformer.object
    for rig, _ in carriers(obj):
        return rig
    return next((each for each in lineage(obj.parent) if each.type == "ARMATURE"), None)


def object_links(struct: Any) -> Iterator[str]:
    """The names of a modifier's, constraint's or curve's properties that hold an object."""
    for prop in struct.bl_rna.properties:
        if prop.type == "POINTER" and prop.fixed_type.identifier == "Object" and getattr(struct, prop.identifier):
            yield prop.identifier


def relink(obj: Any, stand_in: Callable[[Object], Object]) -> None:
    """Point a copied object's parent, modifiers, constraints and drivers at the stand-ins of their objects."""
    links = [*obj.modifiers, *obj.constraints]
    links += [constraint for bone in obj.pose.bones for constraint in bone.constraints] if obj.pose else []
    links += [target for link in links if link.type == "ARMATURE" for target in getattr(link, "targets", ())]
    for link in links:
        for name in object_links(link):
            # A hook forgets where it was bound when it is given another object.
            bound_at = link.matrix_inverse.copy() if hasattr(link, "matrix_inverse") else None
            if (target := stand_in(getattr(link, name))) != getattr(link, name):
                setattr(link, name, target)
            if bound_at:
                link.matrix_inverse = bound_at
    for curve in obj.animation_data.drivers if obj.animation_data else ():
        for variable_target in (each for variable in curve.driver.variables for each in variable.targets):
            if isinstance(variable_target.id, Object):
                variable_target.id = stand_in(variable_target.id)
    if obj.parent:
        inverse, kind, bone = obj.matrix_parent_inverse.copy(), obj.parent_type, obj.parent_bone
        obj.parent = stand_in(obj.parent)  # which resets the other three
        obj.parent_type, obj.parent_bone, obj.matrix_parent_inverse = kind, bone, inverse


def tools_of(obj: Object) -> Iterator[Object]:
    """The objects that only shape this one: cutters, paths, caps, bevel profiles and bones' widgets."""
    if obj.type == "ARMATURE":
        yield from (bone.custom_shape for bone in obj.pose.bones if bone.custom_shape)
    modifiers: list[Any] = list(obj.modifiers)
    for modifier in modifiers:
        if modifier.type in ("BOOLEAN", "CURVE", "ARRAY", "MESH_DEFORM"):
            yield from (getattr(modifier, name) for name in object_links(modifier) if name != "offset_object")
        if modifier.type == "BOOLEAN" and modifier.operand_type == "COLLECTION" and modifier.collection:
            yield from modifier.collection.all_objects
    if obj.type in ("CURVE", "FONT"):
        yield from (getattr(obj.data, name) for name in object_links(obj.data))
