"""Which rig an object follows, and how."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from bpy.types import (
    ID,
    AnimData,
    ArmatureModifier,
    BooleanModifier,
    DriverTarget,
    FCurve,
    NodesModifier,
    NodeSocketObject,
    Object,
    PointerProperty,
    bpy_struct,
)

from ...model.names import without_suffix
from . import compat
from .access import mesh_of, pose_bones, present
from .saved import object_settings

_GEOMETRY = frozenset({"MESH", "CURVE", "SURFACE", "FONT", "META", "CURVES", "POINTCLOUD"})
_FOLLOWING = frozenset({"CHILD_OF", "COPY_TRANSFORMS", "ARMATURE"})
_BODY_NAMES = frozenset({"player", "steve", "alex"})


def lineage(obj: Object | None) -> Iterator[Object]:
    """The object, then its ancestors, nearest first."""
    while obj:
        yield obj
        obj = obj.parent


def is_geometry(obj: Object) -> bool:
    return obj.type in _GEOMETRY or (obj.instance_type == "COLLECTION" and obj.instance_collection is not None)


def is_reference(obj: Object) -> bool:
    role = object_settings(obj).role
    return role == "REFERENCE" or (role == "AUTO" and without_suffix(obj.name).lower() in _BODY_NAMES)


def is_startup_cube(obj: Object) -> bool:
    """Whether it is the cube of Blender's new file, at its own size."""
    is_box = obj.name == "Cube" and obj.type == "MESH" and len(mesh_of(obj).vertices) == 8
    return is_box and obj.dimensions[:] == (2, 2, 2)


def deformers(obj: Object) -> list[ArmatureModifier]:
    return [modifier for modifier in obj.modifiers if isinstance(modifier, ArmatureModifier)]


def is_deformed_by(obj: Object, rig: Object) -> bool:
    return any(deformer.object == rig for deformer in deformers(obj)) or (
        obj.parent == rig and obj.parent_type == "ARMATURE"
    )


def carriers(obj: Object, seen: tuple[Object, ...] = ()) -> Iterator[tuple[Object, str]]:
    """The rigs and bones that carry an object whole, by parenting or a constraint, nearest first."""
    for ancestor in lineage(obj):
        for link in _followed(ancestor):
            if link.target.type == "ARMATURE" and link.subtarget:
                yield link.target, link.subtarget
            elif link.target not in seen:
                yield from carriers(link.target, (*seen, link.target))
        if ancestor.parent and ancestor.parent_type == "BONE":
            yield ancestor.parent, ancestor.parent_bone
        elif ancestor.parent and ancestor.parent_type in ("VERTEX", "VERTEX_3") and ancestor.parent.type == "MESH":
            yield from _movers_of_vertex(ancestor.parent, ancestor.parent_vertices[0])


def _followed(obj: Object) -> Iterator[Any]:
    """The active constraints that make an object follow a target. An Armature constraint gives its entries."""
    active: list[Any] = [other for other in obj.constraints if other.enabled and other.influence]
    for constraint in active:
        is_placed_too = constraint.type == "COPY_ROTATION" and any(other.type == "COPY_LOCATION" for other in active)
        if constraint.type in _FOLLOWING or is_placed_too:
            links = constraint.targets if constraint.type == "ARMATURE" else [constraint]
            yield from (link for link in links if link.target)


def _movers_of_vertex(obj: Object, index: int) -> Iterator[tuple[Object, str]]:
    """The rigs and bones that deform one vertex, strongest first."""
    vertices = mesh_of(obj).vertices
    entries = vertices[index].groups[:] if index < len(vertices) else []
    for entry in sorted(entries, key=lambda group: -group.weight):
        if entry.group < len(obj.vertex_groups):
            yield from (
                (deformer.object, obj.vertex_groups[entry.group].name) for deformer in deformers(obj) if deformer.object
            )


def carrying_bone(obj: Object, rig: Object) -> str | None:
    return next((bone for carrier, bone in carriers(obj) if carrier == rig and bone in pose_bones(rig)), None)


def rig_of(obj: Object) -> Object | None:
    """The armature that deforms, carries or parents an object."""
    for deformer in deformers(obj):
        if deformer.object:
            return deformer.object
    for rig, _ in carriers(obj):
        return rig
    return next((ancestor for ancestor in lineage(obj.parent) if ancestor.type == "ARMATURE"), None)


def object_links(struct: bpy_struct) -> Iterator[str]:
    """The names of a modifier's, constraint's or curve's properties that hold an object."""
    for prop in struct.bl_rna.properties:
        holds_object = isinstance(prop, PointerProperty) and present(prop.fixed_type).identifier == "Object"
        if holds_object and getattr(struct, prop.identifier):
            yield prop.identifier


def drivers_of(block: ID | None) -> Sequence[FCurve]:
    data: AnimData | None = getattr(block, "animation_data", None)
    return data.drivers[:] if data else ()


def driver_sources(block: ID | None) -> list[DriverTarget]:
    """The targets of the variables of a datablock's drivers."""
    variables = (variable for curve in drivers_of(block) for variable in present(curve.driver).variables)
    return [target for variable in variables for target in variable.targets]


def relink(obj: Object, stand_in: Callable[[Object], Object]) -> None:
    """Point a copied object's parent, modifiers, constraints and drivers at the stand-ins of their objects."""
    links: list[Any] = [*obj.modifiers, *obj.constraints]
    links += [constraint for bone in pose_bones(obj) for constraint in bone.constraints] if obj.pose else []
    links += [target for link in links if link.type == "ARMATURE" for target in getattr(link, "targets", ())]
    for link in links:
        for name in object_links(link):
            # A hook forgets where it was bound when it is given another object.
            bound_at = link.matrix_inverse.copy() if hasattr(link, "matrix_inverse") else None
            if (target := stand_in(getattr(link, name))) != getattr(link, name):
                setattr(link, name, target)
            if bound_at:
                link.matrix_inverse = bound_at
    for modifier in obj.modifiers:
        if isinstance(modifier, NodesModifier):
            for given, give in compat.object_inputs(modifier):
                give(stand_in(given))
    for source in driver_sources(obj):
        if isinstance(source.id, Object):
            source.id = stand_in(source.id)
    if obj.parent:
        inverse, kind, bone = obj.matrix_parent_inverse.copy(), obj.parent_type, obj.parent_bone
        obj.parent = stand_in(obj.parent)  # which resets the other three
        obj.parent_type, obj.parent_bone, obj.matrix_parent_inverse = kind, bone, inverse


def instanced_children(obj: Object) -> tuple[Object, ...]:
    """The objects that this one repeats on its vertices or faces."""
    return obj.children if obj.instance_type in ("VERTS", "FACES") else ()


def tools_of(obj: Object) -> Iterator[Object]:
    """The objects that only shape this one: cutters, paths, caps, bevel profiles, what it repeats, bones' widgets."""
    if obj.type == "ARMATURE":
        yield from (bone.custom_shape for bone in pose_bones(obj) if bone.custom_shape)
    for modifier in obj.modifiers:
        if modifier.type in ("CURVE", "ARRAY", "MESH_DEFORM"):
            yield from (getattr(modifier, name) for name in object_links(modifier) if name != "offset_object")
        elif isinstance(modifier, BooleanModifier):
            yield from (other for other in _operands(modifier) if not _is_in_the_model(other))
        elif isinstance(modifier, NodesModifier) and modifier.node_group:
            yield from (other for other in _node_objects(modifier) if not (deformers(other) or any(carriers(other))))
    if obj.type in ("CURVE", "FONT"):
        yield from (getattr(obj.data, name) for name in object_links(present(obj.data)))
    yield from instanced_children(obj)


def _operands(boolean: BooleanModifier) -> Iterable[Object]:
    if boolean.operand_type == "COLLECTION":
        return boolean.collection.all_objects if boolean.collection else ()
    return [boolean.object] if boolean.object else ()


def _is_in_the_model(operand: Object) -> bool:
    """Whether a Boolean's operand is itself part of the model, and not only a cutter."""
    return bool(deformers(operand)) and operand.display_type in ("TEXTURED", "SOLID") and not operand.hide_render


def _node_objects(modifier: NodesModifier) -> Iterator[Object]:
    yield from (obj for obj, _ in compat.object_inputs(modifier))
    for node in present(modifier.node_group).nodes:
        yield from filter(
            None, (socket.default_value for socket in node.inputs if isinstance(socket, NodeSocketObject))
        )
