"""Weights for the vertices that a modifier makes, such as those of a Boolean's cut.

They exist only while Blender evaluates the object, so a Geometry Nodes modifier weighs them from their neighbours.
The cutter stays live, a part stays a part, and the viewport shows what is exported.

A Boolean leaves some of its vertices bare, and gives others the weights of any vertex with the same number. So another
modifier, before it, notes where each vertex is. Only a vertex that is still there afterwards keeps its weights."""

from collections.abc import Sequence
from functools import reduce
from typing import cast

import bpy
from bpy.types import NodesModifier, NodeSocket, Object

from ....model.mesh import LEAST_WEIGHT
from ...data import attachment
from ...data.access import present

MODIFIERS = _NOTE, _WEIGH = "Note Old Vertices", "Weigh New Vertices"
_PLACE = "position_before_boolean"
_EDGES = 32
"""How many edges away a vertex looks for weights."""
_FALLBACK = 1e-6
"""The share of the nearest weighted vertex. It counts only where no edges lead to a weight."""


def weigh_made_vertices(obj: Object, bones: Sequence[str]) -> None:
    """Put the modifiers round the object's Booleans, or else one before its Armature, in place of earlier ones."""
    for old in [cast("NodesModifier", obj.modifiers[name]) for name in MODIFIERS if name in obj.modifiers]:
        tree = old.node_group
        obj.modifiers.remove(old)
        if tree and not tree.users:
            bpy.data.node_groups.remove(tree)
    booleans = [number for number, modifier in enumerate(obj.modifiers) if modifier.type == "BOOLEAN"]
    deformer = obj.modifiers.find(next(iter(attachment.deformers(obj))).name)
    _weigh(_Nodes(obj, _WEIGH, booleans[-1] + 1 if booleans else deformer), bones, was_noted=bool(booleans))
    if booleans:
        nodes = _Nodes(obj, _NOTE, booleans[0])
        inputs: _Inputs = {"Geometry": nodes.geometry, "Name": _PLACE, "Value": nodes.add("InputPosition", {})}
        nodes.finish(nodes.add("StoreNamedAttribute", inputs, data_type="FLOAT_VECTOR"))


_Inputs = dict[str | int, object]


class _Nodes:
    """A new Geometry Nodes modifier at a place in an object's stack."""

    def __init__(self, obj: Object, name: str, place: int) -> None:
        self.tree = bpy.data.node_groups.new(name, "GeometryNodeTree")
        for side in ("INPUT", "OUTPUT"):
            present(self.tree.interface).new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
        self.geometry = self.tree.nodes.new("NodeGroupInput").outputs[0]
        cast("NodesModifier", obj.modifiers.new(name, "NODES")).node_group = self.tree
        obj.modifiers.move(obj.modifiers.find(name), place)

    def add(self, kind: str, inputs: _Inputs, output: str | int = 0, **settings: str) -> NodeSocket:
        node = self.tree.nodes.new(f"{'Shader' if kind.endswith('Math') else 'Geometry'}Node{kind}")
        node.location = (len(self.tree.nodes) // 8 * 200 + 200, len(self.tree.nodes) % 8 * -200)
        for name, setting in settings.items():
            setattr(node, name, setting)
        for key, value in inputs.items():
            if isinstance(value, NodeSocket):
                self.tree.links.new(value, node.inputs[key])
            else:
                node.inputs[key].default_value = value  # type: ignore[attr-defined]
        return node.outputs[output]

    def math(self, operation: str, *values: object) -> NodeSocket:
        return self.add("Math", dict(enumerate(values)), operation=operation)

    def sample(self, geometry: NodeSocket, value: NodeSocket, index: NodeSocket) -> NodeSocket:
        return self.add("SampleIndex", {"Geometry": geometry, "Value": value, "Index": index})

    def finish(self, geometry: NodeSocket) -> None:
        self.tree.links.new(geometry, self.tree.nodes.new("NodeGroupOutput").inputs[0])


def _weigh(nodes: _Nodes, bones: Sequence[str], was_noted: bool) -> None:
    add, math, geometry = nodes.add, nodes.math, nodes.geometry
    weights = [add("InputNamedAttribute", {"Name": bone}) for bone in bones]
    if was_noted:
        ends: _Inputs = {0: add("InputNamedAttribute", {"Name": _PLACE}, data_type="FLOAT_VECTOR")}
        moved = add("VectorMath", ends | {1: add("InputPosition", {})}, "Value", operation="DISTANCE")
        is_old = math("LESS_THAN", moved, 1e-4)
        weights = [math("MULTIPLY", weight, is_old) for weight in weights]
    total = reduce(lambda one, other: math("ADD", one, other), weights)
    weighted = add("SeparateGeometry", {"Geometry": geometry, "Selection": total})
    nearest, index = add("SampleNearest", {"Geometry": weighted}), add("InputIndex", {})

    def spread(weight: NodeSocket) -> NodeSocket:
        blurred = add("BlurAttribute", {"Value": weight, "Iterations": _EDGES})
        return math("MULTIPLY_ADD", nodes.sample(weighted, weight, nearest), _FALLBACK, blurred)

    # Each value is sampled from the mesh as it came in, since storing one weight changes the total.
    is_bare, whole, result = nodes.sample(geometry, math("COMPARE", total, 0, 0), index), spread(total), geometry
    for bone, weight in zip(bones, weights, strict=True):
        share = math("DIVIDE", spread(weight), whole)
        share = nodes.sample(geometry, math("MULTIPLY", share, math("GREATER_THAN", share, LEAST_WEIGHT)), index)
        result = add("StoreNamedAttribute", {"Geometry": result, "Selection": is_bare, "Name": bone, "Value": share})
    nodes.finish(result)
