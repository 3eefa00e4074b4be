"""Blockbench's `.bbmodel` projects: the tree of groups, and the shapes in it."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...model import limits
from ...model.errors import FormatError
from ...model.names import counted, listed
from ...model.transforms import Array, apply, compose, euler
from ..bedrock import template
from ..bedrock.geometry import Geometry, Group, Point, distinct_names
from ..bedrock.space import ANGLE_SIGNS, FACES, FLIP
from ..cursor import ZERO, Cursor, Vector
from .java import CENTRED
from .shapes import Paint, Shapes, box_paint, turn_about

_OWN_UV_SIZES = ("free", "optifine_entity", "optifine_part")
_MANY_TEXTURES = (*_OWN_UV_SIZES, "java_block", "bedrock_block")
"""In the other formats, a face shows the project's one texture whether it names it or not."""


class Project:
    def __init__(self, top: Cursor, notes: list[str]) -> None:
        meta = top["meta"]
        if not isinstance(meta.value, dict):
            raise FormatError(f'{top.source.name} is not a Blockbench project: it has no "meta".')
        stated = str((meta["format_version"] or meta["format"]).value or "0")
        self.top, self.version = top, tuple(int(part) for part in re.findall(r"[0-9]{1,4}", stated))
        self.format = meta["model_format"].text()
        self.offset = np.array(CENTRED if self.format == "java_block" else ZERO, float)
        self.textures = top["textures"].objects()
        """Material n shows texture n. The one after the last is for faces with none."""
        self.shapes = Shapes()
        self.bone_names: dict[str, str] = {}
        """By the group's uuid."""
        self._numbers = {texture["uuid"].text(): number for number, texture in enumerate(self.textures)}
        self._sizes = [*map(self._uv_size, self.textures), self._uv_size(top["resolution"])]
        self._groups: list[Group] = []
        self._uuids: dict[str, int] = {}
        self._points: dict[int, list[Point]] = {}
        self._left_out, self.has_template = Counter[str](), False
        self._read_elements(notes)
        self.geometry = self._geometry()

    def uv_size(self, material: int) -> Vector:
        return self._sizes[material]

    def _uv_size(self, texture: Cursor) -> Vector:
        own = self.format in _OWN_UV_SIZES

        def length(side: str) -> float:
            stated = (own and texture[f"uv_{side}"].number(), self.top["resolution"][side].number())
            return next((number for number in stated if number >= 1), 16)

        return length("width"), length("height")

    def _read_elements(self, notes: list[str]) -> None:
        elements = (self.top["elements"] or self.top["cubes"]).objects()
        faces = sum(len(element["faces"].members()) for element in elements)
        limits.TRIANGLES.enforce(2 * faces, self.top.source.name)
        listed_groups = {group["uuid"].text(): group for group in self.top["groups"].objects()}
        owners = dict(self._walk(self.top["outliner"], None, listed_groups, True))
        loose = None
        for element in (element for element in elements if element["export"].flag(True)):
            is_exported, owner = owners.get(element["uuid"].text(), (True, None))
            if is_exported and owner is None and loose is None:
                loose = len(self._groups)
                self._groups.append(Group("root"))
            if is_exported:
                self._add(element, (loose or 0) if owner is None else owner)
        if self.has_template:
            notes.append("The template's own body was left out.")
        if self._left_out:
            kinds = listed(counted(count, f"{kind} element") for kind, count in self._left_out.items())
            notes.append(f"Only cubes, meshes and locators are read, so the model lacks its {kinds}.")

    def _walk(
        self, children: Cursor, parent: int | None, groups: dict[str, Cursor], is_exported: bool
    ) -> Iterator[tuple[str, tuple[bool, int | None]]]:
        """Adds the groups. Gives each element's uuid, with whether it is for export and the group that it is in."""
        for child in children.entries():
            if isinstance(child.value, str):
                yield child.text(), (is_exported, parent)
                continue
            uuid = child["uuid"].text()
            group = groups.get(uuid, child)
            if "name" not in group and self.version >= (5,):  # an element that holds others, such as an armature
                yield uuid, (is_exported, parent)
                yield from self._walk(child["children"], parent, groups, is_exported)
            elif is_exported and group["export"].flag(True):
                self._uuids[uuid] = number = len(self._groups)
                angles = np.multiply(group["rotation"].vector(), (1, 1, -1 if self.version < (3, 2) else 1))
                pivot = self._in_file_space(group["origin"].vector())
                self._groups.append(Group(group["name"].text(), parent, pivot, tuple(angles * ANGLE_SIGNS)))
                yield from self._walk(child["children"], number, groups, True)
            else:
                yield from self._walk(child["children"], parent, groups, False)

    def _in_file_space(self, point: Vector) -> Vector:
        """A point of the project, on the axes that a Geometry uses."""
        return tuple((point + self.offset) * FLIP)

    def _geometry(self) -> Geometry:
        groups = self._groups or [Group("root")]
        names = distinct_names(group.name for group in groups)
        self.bone_names = {uuid: names[number] for uuid, number in self._uuids.items()}
        named = (
            replace(group, name=name, points=tuple(self._points.get(number, ())))
            for number, (group, name) in enumerate(zip(groups, names, strict=True))
        )
        return Geometry("", (0, 0), tuple(named))

    def _add(self, element: Cursor, owner: int) -> None:
        kind = element["type"].text("cube")
        if kind == "cube":
            self._add_cube(element, owner)
        elif kind == "mesh":
            self._add_mesh(element, owner)
        elif kind in ("locator", "null_object"):
            place = self._in_file_space((element["position"] or element["from"]).vector())
            angles = tuple(np.multiply(element["rotation"].vector(), ANGLE_SIGNS))
            self._points.setdefault(owner, []).append(Point(element["name"].text(), place, angles))
        else:
            self._left_out[kind[:30].replace("_", " ")] += 1

    def _material(self, face: Cursor) -> int | None:
        """The number of a face's material; None if the face is not drawn."""
        if not face or (isinstance(face.value, dict) and face.value.get("texture", False) is None):
            return None
        named, count = face["texture"].value, len(self.textures)
        number = self._numbers.get(named) if isinstance(named, str) else named if type(named) is int else None
        if number is not None and 0 <= number < count:
            return number
        return count if self.format in _MANY_TEXTURES else 0

    def _faces(self, faces: list[tuple[str, Cursor]]) -> Iterator[tuple[str, Cursor, int]]:
        for name, face in faces:
            face.members()  # which must be an object
            if (material := self._material(face)) is not None:
                yield name, face, material

    def _add_cube(self, cube: Cursor, owner: int) -> None:
        low, high = (np.array(cube[key].numbers(3), float) for key in ("from", "to"))
        half = ((high - low) / 2 + cube["inflate"].number()) * cube["stretch"].vector((1, 1, 1))
        is_plain = not any(cube["rotation"].vector()) and np.array_equal(2 * half, high - low)
        if is_plain and template.is_own_box(self._groups[owner].name, low, high):
            self.has_template = True
            return
        matrix = turn_about(cube["origin"].vector(), cube["rotation"].vector(), cube["rescale"].flag())
        paints = {
            side: box_paint(face, material, (0, 0, 0, 0), self._sizes[material])
            for side, face, material in self._faces([(side, cube["faces"][side]) for side in FACES])
        }
        self.shapes.add_box(owner, (low + high) / 2 - half, (low + high) / 2 + half, matrix, paints)

    def _add_mesh(self, mesh: Cursor, owner: int) -> None:
        vertices = mesh["vertices"].members()
        numbers = {key: number for number, key in enumerate(vertices)}
        points = np.array([vertex.numbers(3) for vertex in vertices.values()], float).reshape(-1, 3)
        faces = []
        for _, face, material in self._faces(list(mesh["faces"].members().items())):
            keys = [corner.text() for corner in face["vertices"].entries()]
            if not numbers.keys() >= set(keys):
                raise face["vertices"].error("names a vertex that the mesh does not have")
            corners = np.array([numbers[key] for key in keys], int)
            uvs = np.array([face["uv"][key].vector((0, 0)) for key in keys]).reshape(-1, 2) / self._sizes[material]
            faces += [(corners[order], Paint(material, uvs[order])) for order in _quads(points[corners])]
        matrix = compose(mesh["origin"].vector(), euler(np.radians(mesh["rotation"].vector()), "ZYX"))
        self.shapes.add(owner, apply(matrix, points), faces)


def _quads(points: Array) -> list[list[int]]:
    """A face's corners in order round it. Blockbench saves those of a quad in any order."""
    if len(points) != 4:
        return [[0, corner - 1, corner, corner] for corner in range(2, len(points))]

    def are_apart(start: int, end: int, one: int, other: int) -> bool:
        sides = np.cross(points[end] - points[start], points[[one, other]] - points[start])
        return bool(sides[0] @ sides[1] < 0)

    return [[2, 0, 1, 3] if are_apart(1, 2, 3, 0) else [0, 2, 1, 3] if are_apart(0, 1, 3, 2) else [0, 1, 2, 3]]
