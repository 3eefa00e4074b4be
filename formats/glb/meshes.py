"""A GLB's meshes, placed as they show when nothing plays."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from ...model import limits
from ...model.mesh import Mesh, Piece, flat_normals, join
from ...model.names import unused
from ...model.problems import Problem, Remark
from ...model.rule_ids import RuleId
from ...model.transforms import Array, invert, near, unit
from ..cursor import Cursor
from .document import Document
from .materials import Materials
from .nodes import Armature, Tree

_TRIANGLES, _STRIP, _FAN = 4, 5, 6
Column = Callable[[Cursor, str], Array]
"""An accessor of a given type, with a row for each vertex that the primitive uses."""


class MeshReader:
    def __init__(self, document: Document, tree: Tree, armature: Armature, space: Array) -> None:
        """`space` leads from the scene to the armature's own, in Blender's axes."""
        self.document, self.tree, self.armature, self.space = document, tree, armature, space
        self.remarks: list[Remark] = []
        self.materials = Materials(document, self.remarks)

    def read(self, nodes: Sequence[int]) -> Mesh:
        """One mesh, with a piece for each of these nodes that has faces."""
        faces = {}
        triangles = 0
        for node in nodes:
            counted = list(self._faces(node))
            triangles += sum(count for _, count in counted) * self.copies(node)
            limits.TRIANGLES.enforce(triangles, "The GLB")
            limits.IMPORT_OBJECTS.spend(max(len(counted) + self.copies(node) - 2, 0), "The GLB")  # the node is counted
            faces[node] = [primitive for primitive, _ in counted]
        limits.IMPORT_TRIANGLES.spend(triangles, "The GLB")
        for primitive in (primitive for primitives in faces.values() for primitive in primitives):
            self.materials.of(primitive)  # counts every picture before the first is decoded
        pieces: dict[str, Mesh] = {}
        for node, primitives in faces.items():
            if primitives:
                name = mesh_name(self.document, node)
                name = unused(f"{name}_{len(pieces) + 1}", pieces) if name in pieces else name
                pieces[name] = self._piece(name, node, primitives)
        return join(list(pieces.values()))

    def copies(self, node: int) -> int:
        """How many times `repeated` gives the node's mesh."""
        return 1

    def repeated(self, mesh: Mesh, node: int) -> Mesh:
        return mesh

    def finished(self, mesh: Mesh, primitive: Cursor, node: int, column: Column) -> Mesh:
        """A subclass applies here what the game itself would not read of a primitive."""
        return mesh

    def _faces(self, node: int) -> Iterator[tuple[Cursor, int]]:
        """The primitives that are not points or lines, each with its number of triangles."""
        for primitive in self.document.nodes[node]["mesh"].follow(self.document.meshes)["primitives"].objects():
            mode, attributes = primitive["mode"].integer(_TRIANGLES), primitive["attributes"]
            if mode in (_TRIANGLES, _STRIP, _FAN) and "POSITION" in attributes:
                corners = self.document.count(primitive["indices"] or attributes["POSITION"])
                if corners >= 3:
                    yield primitive, corners // 3 if mode == _TRIANGLES else corners - 2

    def _piece(self, name: str, node: int, primitives: list[Cursor]) -> Mesh:
        entry, bones = self.document.nodes[node], self.armature.bones
        skin = entry["skin"].follow(self.document.skins) if "skin" in entry else None
        attributes = [primitive["attributes"] for primitive in primitives]
        weighted = skin is not None and all(
            "JOINTS_0" in attribute_set and "WEIGHTS_0" in attribute_set for attribute_set in attributes
        )
        slots = tuple(map(str, range(skin["joints"].count()))) if skin and weighted else ()
        pieces = [self._primitive(primitive, node, slots) for primitive in primitives]
        mesh = self.repeated(join([piece for piece, _ in pieces]), node)
        carrier = next((bones[ancestor] for ancestor in (node, *self.tree.ancestors(node)) if ancestor in bones), None)
        if skin and weighted:
            mesh = self._on_skin(mesh, skin)
        else:
            mesh = mesh.transformed(self.space if skin else self.space @ self.tree.world[node])
            carrier = carrier or (next(iter(bones.values()), None) if skin else None)
            if carrier:
                mesh = replace(mesh, weights=np.ones_like(mesh.weights), bones=(carrier,))
                problem = Problem(
                    f"{name} lacks JOINTS_0 or WEIGHTS_0, so the game cannot make it follow the bones.",
                    "Give it an Armature modifier and weights, in place of a bone as its parent, and export again.",
                )
                self.remarks.append(Remark(RuleId.GLB_STRUCTURE, problem))
        has_uv = all(mapped for _, mapped in pieces)
        return replace(mesh, pieces=(Piece(name, 0, len(mesh.positions), has_uv, bound=bool(skin or carrier)),))

    def _primitive(self, primitive: Cursor, node: int, slots: tuple[str, ...]) -> tuple[Mesh, bool]:
        """The mesh as stored, weighted to a skin's `slots`, and whether it has the UVs that its material needs."""
        attributes = primitive["attributes"]
        count = self.document.count(attributes["POSITION"])
        # Primitives may share one long list of vertices, so each keeps only those that it uses.
        used, corners = np.unique(self._triangles(primitive, count).ravel(), return_inverse=True)
        triangles = corners.reshape(-1, 3)

        def rows_of(reference: Cursor, shape: str, whole: bool = False) -> Array:
            if self.document.count(reference) != count:
                raise reference.error(f"must be as long as POSITION, {count:,}")
            return self.document.values(reference, shape, whole, used).astype(int if whole else float)

        def column(key: str, shape: str, whole: bool = False) -> Array:
            return rows_of(attributes[key], shape, whole)

        positions = column("POSITION", "VEC3")
        material, uv_key = self.materials.of(primitive)
        has_normals, has_uv = "NORMAL" in attributes, uv_key in attributes
        sets = range(sum(key.startswith("JOINTS_") for key in attributes.members()) if slots else 0)
        weights = np.hstack([column(f"WEIGHTS_{number}", "VEC4") for number in sets] or [np.zeros((len(used), 1))])
        if not (np.isfinite(weights) & (weights >= 0)).all():
            raise attributes["WEIGHTS_0"].error("must be finite, and not negative")
        joints = np.hstack([column(f"JOINTS_{number}", "VEC4", whole=True) for number in sets] or [weights.astype(int)])
        joints[weights == 0] = 0
        if slots and joints.max() >= len(slots):
            raise primitive.error(f"uses joint {joints.max()} of a skin of {len(slots)}")
        uvs = column(uv_key, "VEC2") * (1, -1) + (0, 1) if has_uv else np.zeros((len(used), 2))
        mesh = Mesh(
            positions=positions,
            triangles=triangles,
            normals=unit(column("NORMAL", "VEC3"))[triangles] if has_normals else flat_normals(positions, triangles),
            uvs=uvs[triangles],
            material_indices=np.zeros(len(triangles), int),
            materials=(material,),
            joints=joints,
            weights=weights,
            bones=slots,
        )
        return self.finished(mesh, primitive, node, rows_of), has_uv or not material.needs_uv

    def _triangles(self, primitive: Cursor, vertices: int) -> Array:
        if "indices" in primitive:
            indices = self.document.values(primitive["indices"], "SCALAR", whole=True)[:, 0]
            if indices.max() >= vertices:
                raise primitive.error(f"uses vertex {indices.max():,} of {vertices:,}")
        else:
            indices = np.arange(vertices)
        mode = primitive["mode"].integer(_TRIANGLES)
        if mode == _TRIANGLES:
            return indices[: len(indices) // 3 * 3].reshape(-1, 3)
        i = np.arange(len(indices) - 2)
        corners = (i, i + 1 + i % 2, i + 2 - i % 2) if mode == _STRIP else (i + 1, i + 2, 0 * i)
        return indices[np.stack(corners, 1)]

    def _on_skin(self, mesh: Mesh, skin: Cursor) -> Mesh:
        """The mesh carried from its bind pose to the rest pose, and weighted to bones by name."""
        nodes = skin["joints"].indices_in(self.document.nodes)
        matrices = self.tree.world[nodes] @ binds_of(self.document, self.tree, skin, nodes)
        if near(matrices, matrices[0]):
            mesh = mesh.transformed(self.space @ matrices[0])
        else:
            mesh = mesh.skinned(dict(zip(mesh.bones, matrices, strict=True))).transformed(self.space)
        names = [self.armature.bones.get(node) for node in nodes]
        bones = tuple(dict.fromkeys(filter(None, names)))
        joints = np.array([bones.index(name) if name else -1 for name in names])[mesh.joints]
        weights = np.where(joints >= 0, mesh.weights, 0)
        return replace(mesh, joints=np.where(weights > 0, joints, 0), weights=weights, bones=bones)


def binds_of(document: Document, tree: Tree, skin: Cursor, nodes: list[int]) -> Array:
    """(joints, 4, 4): the inverse bind matrices."""
    if "inverseBindMatrices" not in skin:
        return np.tile(np.eye(4), (len(nodes), 1, 1))
    if bind_fault(document, skin):
        return invert(tree.world[nodes])
    binds = document.values(skin["inverseBindMatrices"], "MAT4")[: len(nodes)].astype(float)
    if not np.isfinite(binds).all():
        raise skin["inverseBindMatrices"].error("must be finite numbers")
    return binds.reshape(-1, 4, 4).transpose(0, 2, 1)


def mesh_name(document: Document, node: int) -> str:
    entry = document.nodes[node]
    return entry["name"].text() or entry["mesh"].follow(document.meshes)["name"].text() or "Mesh"


def bind_fault(document: Document, skin: Cursor) -> str:
    """What the game's validator would report about a skin's inverse bind matrices; empty if nothing."""
    if "inverseBindMatrices" not in skin:
        return "has no inverse bind matrices"
    shape = skin["inverseBindMatrices"].follow(document.accessors)["type"].text()
    if shape != "MAT4":
        return f"has inverse bind matrices of type {shape or 'none'}, not MAT4"
    count, joints = document.count(skin["inverseBindMatrices"]), skin["joints"].count()
    return f"has {count:,} inverse bind matrices for {joints:,} joints" if count != joints else ""
