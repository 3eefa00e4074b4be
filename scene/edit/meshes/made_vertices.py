"""Weights for the vertices that a modifier makes. A Boolean gives none to those of its cut.

They exist only while Blender evaluates the object, so a small Geometry Nodes modifier weighs them from their
neighbours. The cutter stays live, a part stays a part, and the viewport shows what is exported."""

from collections.abc import Sequence
from functools import reduce
from typing import cast

import bpy
from bpy.types import NodesModifier, NodeSocket, NodeTree, Object

from ....model.mesh import LEAST_WEIGHT
from ...data import attachment
from ...data.access import present

NAME = "Weigh New Vertices"
_EDGES = 32
"""How many edges away a vertex looks for weights."""
_FALLBACK = 1e-6
"""The share of the nearest weighted vertex. It counts only where no edges lead to a weight."""


def weigh_made_vertices(obj: Object, bones: Sequence[str]) -> None:
    """Put the modifier just before the object's Armature, in place of any earlier one."""
    if old := cast("NodesModifier | None", obj.modifiers.get(NAME)):
        tree = old.node_group
        obj.modifiers.remove(old)
        if tree and not tree.users:
            bpy.data.node_groups.remove(tree)
    modifier = cast("NodesModifier", obj.modifiers.new(NAME, "NODES"))
    modifier.node_group = _tree(bones)
    deformer = next(iter(attachment.deformers(obj)))
    obj.modifiers.move(obj.modifiers.find(modifier.name), obj.modifiers.find(deformer.name))


def _tree(bones: Sequence[str]) -> NodeTree:
    tree = bpy.data.node_groups.new(NAME, "GeometryNodeTree")
    for side in ("INPUT", "OUTPUT"):
        present(tree.interface).new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")

    def node(kind: str, inputs: dict[str | int, object], output: str | int = 0, **settings: str) -> NodeSocket:
        made = tree.nodes.new(kind)
        made.location = (len(tree.nodes) // 8 * 200, len(tree.nodes) % 8 * -200)
        for name, setting in settings.items():
            setattr(made, name, setting)
        for key, value in inputs.items():
            if isinstance(value, NodeSocket):
                tree.links.new(value, made.inputs[key])
            else:
                made.inputs[key].default_value = value  # type: ignore[attr-defined]
        return made.outputs[output]

    def math(operation: str, *values: object) -> NodeSocket:
        return node("ShaderNodeMath", dict(enumerate(values)), operation=operation)

    geometry = node("NodeGroupInput", {})
    weights = [node("GeometryNodeInputNamedAttribute", {"Name": bone}) for bone in bones]
    total = reduce(lambda one, other: math("ADD", one, other), weights)
    weighted = node("GeometryNodeSeparateGeometry", {"Geometry": geometry, "Selection": total})
    nearest = node("GeometryNodeSampleNearest", {"Geometry": weighted})

    def spread(weight: NodeSocket) -> NodeSocket:
        blurred = node("GeometryNodeBlurAttribute", {"Value": weight, "Iterations": _EDGES})
        sampled = node("GeometryNodeSampleIndex", {"Geometry": weighted, "Value": weight, "Index": nearest})
        return math("MULTIPLY_ADD", sampled, _FALLBACK, blurred)

    # Each weight is worked out on the mesh as it came in, since storing one changes the total.
    is_bare, whole, index = math("COMPARE", total, 0, 0), spread(total), node("GeometryNodeInputIndex", {})

    def as_it_came(value: NodeSocket) -> NodeSocket:
        return node("GeometryNodeSampleIndex", {"Geometry": geometry, "Value": value, "Index": index})

    result = geometry
    for bone, weight in zip(bones, weights, strict=True):
        share = as_it_came(math("MULTIPLY", is_bare, math("DIVIDE", spread(weight), whole)))
        some = math("GREATER_THAN", share, LEAST_WEIGHT)
        result = node(
            "GeometryNodeStoreNamedAttribute", {"Geometry": result, "Selection": some, "Name": bone, "Value": share}
        )
    tree.links.new(result, tree.nodes.new("NodeGroupOutput").inputs[0])
    return tree
