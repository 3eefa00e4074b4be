"""A glTF model as a viewer shows it. What the game cannot read is worked into the mesh, its bones and its textures."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...model.game.standards import FURNITURE_ARMATURE
from ...model.material import Texture
from ...model.mesh import LEAST_WEIGHT, Mesh, flat_normals, join
from ...model.names import listed
from ...model.rig import Rig
from ...model.rule_ids import RuleId
from ...model.transforms import Y_UP, Array, compose, invert, near, unit
from ..cursor import Cursor
from ..unread import note_unread
from .animations import channels_of
from .document import Document
from .foreign import HARMLESS, INSTANCING
from .looks import Looks
from .meshes import Column, MeshReader, binds_of
from .nodes import WXYZ, Armature, Tree, armatures, named
from .reader import Model, is_reference, roles, skins_of
from .rigs import read_rigs


@np.errstate(all="ignore")
def read_as_shown(
    document: Document, decode: Callable[[bytes], Texture], notes: list[str], any_rig_is_furniture: bool = False
) -> Model:
    """`decode` gives the pixels of an image file. The notes name what will look different in the game."""
    tree, own, seats, drawn, space, is_ours = _layout(document, any_rig_is_furniture)
    skinned_to = skins_of(document, drawn)
    rigs, remarks = read_rigs(document, tree, [own, *seats], space)
    lost = (RuleId.GLB_STRUCTURE, RuleId.RIG_OBJECT_KEYED)
    notes += [remark.problem.message for remark in remarks if remark.rule in lost]
    if sheared := [bone for rig in rigs for bone in rig.sheared_bones]:
        notes.append(f"A parent's uneven scale slants {listed(sheared)} in motion. No bone can, so that is left out.")
    seated = {node for seat in seats for node in seat.bones}
    reader = _ShownMeshes(document, tree, own, space)
    reader.looks = Looks(decode, notes, keeps_alpha=is_ours)
    mesh = reader.read([node for node in drawn if seated.isdisjoint(skinned_to.get(node, ()))])
    for atlas in reader.looks.atlases:
        atlas.paint()
    notes += [
        remark.problem.message for remark in reader.remarks if _is_lost_texture(remark.rule, remark.problem.severity)
    ]
    notes += _left_out(document, drawn)
    for node in set(range(len(document.nodes))).difference(drawn):  # the reference body, or in another scene
        for key in ("mesh", "skin"):
            document.nodes[node][key].pass_over()
    for entry in (document.top, *document.nodes, *document.materials, *document.meshes):
        entry["extensions"].members()  # so that each is judged by its own name
    note_unread(document.top, HARMLESS, notes)
    notes[:] = dict.fromkeys(notes)
    return Model(rigs[0] if own.bones else Rig(), mesh, tuple(rigs[1:]))


@np.errstate(all="ignore")
def rigs_as_shown(document: Document) -> list[Rig]:
    """The rigs alone. No mesh is read, and no picture is opened."""
    layout = _layout(document, any_rig_is_furniture=False)
    return read_rigs(document, layout.tree, [layout.own, *layout.seats], layout.space)[0]


class _Layout(NamedTuple):
    tree: Tree
    own: Armature
    seats: list[Armature]
    drawn: list[int]
    """The nodes whose meshes are shown."""
    space: Array
    """(4, 4) from the scene to the asset's space."""
    is_ours: bool
    """Whether the file was made for the game."""


def _layout(document: Document, any_rig_is_furniture: bool) -> _Layout:
    tree = Tree(document)
    meshes = [node for node in tree.shown if "mesh" in document.nodes[node]]
    found = armatures(document, tree)
    has_player = any(armature.is_player for armature in found)
    drawn = [node for node in meshes if not (has_player and is_reference(document, node))]
    drawn = drawn or (meshes if any_rig_is_furniture else [])
    skinned_to = skins_of(document, drawn)
    own, seats = roles(found, {joint for joints in skinned_to.values() for joint in joints}, tree)
    is_ours = bool(seats) or (own.is_player and not any_rig_is_furniture)
    if seats or not is_ours:
        own = _with_moving_nodes(own, seats, document, tree, holder_stays=is_ours)
    if not is_ours:
        _rest_in_bind_pose(document, tree, list(skinned_to))
    space = Y_UP.T @ invert(tree.matrix(own.node if is_ours else None))
    return _Layout(tree, own, seats, drawn, space, is_ours)


def _is_lost_texture(rule: RuleId, severity: object) -> bool:
    """A JPEG draws the same remark with a lower severity, but Blender can decode it."""
    return rule is RuleId.MATERIAL_IMAGE_MISSING and severity is None


def _with_moving_nodes(
    own: Armature, seats: list[Armature], document: Document, tree: Tree, holder_stays: bool
) -> Armature:
    """Each node that an animation moves, and that carries a mesh or a bone, becomes a bone."""
    moved = {channel.node for entry in document.top["animations"].objects() for channel in channels_of(entry, document)}
    moved -= {node for seat in seats for node in (seat.node, *seat.bones)} | {own.node if holder_stays else None}
    carrying = {node for node in tree.shown if "mesh" in document.nodes[node] and "skin" not in document.nodes[node]}
    carrying.update(own.bones)
    for node in reversed(tree.order):
        if node in carrying and node in tree.parents:
            carrying.add(tree.parents[node])
    added = [node for node in tree.order if node in moved and node in carrying and node not in own.bones]
    return named(own.name or FURNITURE_ARMATURE, own.node, [*own.bones, *added], tree) if added else own


def _rest_in_bind_pose(document: Document, tree: Tree, skinned: list[int]) -> None:
    """Make the bind pose the rest pose where vertices blend between joints, since they bend rightly only from that."""
    for entry in (document.nodes[node] for node in skinned):
        skin = entry["skin"].follow(document.skins)
        joints = skin["joints"].indices_in(document.nodes)
        binds = binds_of(document, tree, skin, joints)
        moves = tree.world[joints] @ binds
        if not near(moves, moves[0]) and _blends(document, entry["mesh"].follow(document.meshes)):
            top = min(range(len(joints)), key=lambda slot: sum(1 for _ in tree.ancestors(joints[slot])))
            tree.rest_at(dict(zip(joints, moves[top] @ invert(binds), strict=True)))


def _blends(document: Document, mesh: Cursor) -> bool:
    stated = (primitive["attributes"]["WEIGHTS_0"] for primitive in mesh["primitives"].objects())
    return any(((document.values(weights, "VEC4") > LEAST_WEIGHT).sum(1) > 1).any() for weights in stated if weights)


def _left_out(document: Document, drawn: list[int]) -> Iterator[str]:
    for animation in document.top["animations"].objects():
        paths = {channel["target"]["path"].text() for channel in animation["channels"].objects()}
        for path, what in (("weights", "shape keys"), ("pointer", "materials or other settings")):
            if path in paths:
                yield f"{animation['name'].text() or 'An animation'} also changes {what}, which the game cannot play."
    meshes = (document.nodes[node]["mesh"].follow(document.meshes) for node in drawn)
    thin = [mesh for mesh in meshes if any(part["mode"].integer(4) < 4 for part in mesh["primitives"].objects())]
    if thin:
        yield f"The lines and points of {listed(mesh['name'].text() or 'a mesh' for mesh in thin)} were left out."


class _ShownMeshes(MeshReader):
    looks: Looks

    def copies(self, node: int) -> int:
        return max((self.document.count(column) for column in self._instancing(node).members().values()), default=1)

    def _instancing(self, node: int) -> Cursor:
        return self.document.nodes[node]["extensions"][INSTANCING]["attributes"]

    def repeated(self, mesh: Mesh, node: int) -> Mesh:
        stated, shapes = self._instancing(node), {"TRANSLATION": "VEC3", "ROTATION": "VEC4", "SCALE": "VEC3"}
        parts = {name: self.document.values(stated[name], shape) for name, shape in shapes.items() if name in stated}
        if len({len(values) for values in parts.values()}) > 1:
            raise stated.error("must all be of one length")
        if not parts:
            return mesh
        turns = parts["ROTATION"][:, WXYZ] if "ROTATION" in parts else (1, 0, 0, 0)
        matrices = compose(parts.get("TRANSLATION", (0, 0, 0)), turns, parts.get("SCALE", (1, 1, 1)))
        return join([mesh.transformed(matrix) for matrix in matrices])

    def finished(self, mesh: Mesh, primitive: Cursor, node: int, column: Column) -> Mesh:
        mesh, attributes = self._morphed(mesh, primitive, node, column), primitive["attributes"]
        material = primitive["material"].follow(self.document.materials) if "material" in primitive else None
        colours = None
        if "COLOR_0" in attributes:
            is_rgb = attributes["COLOR_0"].follow(self.document.accessors)["type"].text() == "VEC3"
            colours = column(attributes["COLOR_0"], "VEC3" if is_rgb else "VEC4")
            colours = np.pad(colours, ((0, 0), (0, int(is_rgb))), constant_values=1)[mesh.triangles]

        def uvs(number: int) -> Array | None:
            stated = attributes[f"TEXCOORD_{number}"]
            return column(stated, "VEC2")[mesh.triangles] if stated else None

        return self.looks.applied(mesh, self.document, material, uvs, colours)

    def _morphed(self, mesh: Mesh, primitive: Cursor, node: int, column: Column) -> Mesh:
        entry = self.document.nodes[node]
        weights = (entry["weights"] or entry["mesh"].follow(self.document.meshes)["weights"]).entries()
        positions, normals = mesh.positions, mesh.normals
        for target, weight in zip(
            primitive["targets"].objects(), (weight.number() for weight in weights), strict=False
        ):
            if weight and "POSITION" in target:
                positions = positions + weight * column(target["POSITION"], "VEC3")
            if weight and "NORMAL" in target:
                normals = normals + weight * column(target["NORMAL"], "VEC3")[mesh.triangles]
        if positions is mesh.positions:
            return mesh
        is_flat = "NORMAL" not in primitive["attributes"]
        return replace(
            mesh, positions=positions, normals=flat_normals(positions, mesh.triangles) if is_flat else unit(normals)
        )
