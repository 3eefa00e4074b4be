"""What an object's modifiers will do to its mesh, judged without evaluating them."""

from collections.abc import Iterator

import bpy
from bpy.types import ArrayModifier, Modifier, MultiresModifier, NodesModifier, Object, SubsurfModifier

from ....model import fixes
from ....model.problems import Objects, Problem, Remark
from ....model.rule_ids import RuleId
from ...data.access import mesh_of

_RESHAPING = frozenset({"SUBSURF", "MULTIRES", "MIRROR", "ARRAY", "SOLIDIFY", "BEVEL", "BOOLEAN", "SCREW", "SKIN"})
_RESHAPING |= {"REMESH", "WIREFRAME", "DECIMATE", "WELD", "NODES", "SIMPLE_DEFORM", "CAST", "LATTICE", "CURVE"}
_THINNING = frozenset({"DECIMATE", "REMESH", "NODES", "BOOLEAN", "WELD"})


def triangle_count(data: bpy.types.Mesh) -> int:
    return len(data.loops) - 2 * len(data.polygons)


def least_triangles(obj: Object) -> int:
    """A lower bound on the triangles after subdividing and repeating, found without evaluating the modifiers."""
    count = triangle_count(mesh_of(obj)) if obj.type == "MESH" else 0
    for modifier in (other for other in obj.modifiers if other.show_viewport):
        if modifier.type == "MASK" or (modifier.type in _THINNING and reshapes(modifier)):
            return 0
        if isinstance(modifier, SubsurfModifier | MultiresModifier):
            count *= 4**modifier.levels
        elif isinstance(modifier, ArrayModifier) and modifier.fit_type == "FIXED_COUNT":
            count *= modifier.count
    return count


def is_modified(obj: Object) -> bool:
    return any(modifier.show_viewport and modifier.type != "ARMATURE" for modifier in obj.modifiers)


def modifier_remarks(obj: Object) -> Iterator[Remark]:
    types = [modifier.type for modifier in obj.modifiers]
    later = list(obj.modifiers)[types.index("ARMATURE") :] if "ARMATURE" in types else []
    if name := next((modifier.name for modifier in later if modifier.show_viewport and reshapes(modifier)), None):
        message = (
            f"On {obj.name}, {name} comes after the Armature. The game applies it first, so poses will look "
            "different from the viewport."
        )
        problem = Problem(
            message, "Move the Armature modifier to the end.", Objects((obj.name,)), fixes.DeformLast(obj.name)
        )
        yield Remark(RuleId.MESH_MODIFIER_ORDER, problem)


def is_smooth_by_angle(modifier: Modifier) -> bool:
    """Whether it is Blender's own node group, which changes only normals, or has no nodes at all."""
    return isinstance(modifier, NodesModifier) and (
        not modifier.node_group or modifier.node_group.name.startswith("Smooth by")
    )


def reshapes(modifier: Modifier) -> bool:
    """Whether it is one that `mesh.modifier-order` reports when it comes after the Armature."""
    return modifier.type in _RESHAPING and not modifier.use_pin_to_last and not is_smooth_by_angle(modifier)
