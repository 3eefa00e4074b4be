"""Blockbench's `.bbmodel` projects: the tree of groups, and the shapes in it."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...model import limits
from ...model.errors import FormatError
from ...model.game.fields import lookup
from ...model.names import counted, listed
from ...model.transforms import Array, apply, compose, euler
from ..bedrock import template
from ..bedrock.cubes import box_faces
from ..bedrock.geometry import Geometry, Group, Point, distinct_names
from ..bedrock.space import ANGLE_SIGNS, FACES, FLIP
from ..cursor import ZERO, Cursor, Vector
from ..unread import Harmless
from .java import CENTRED
from .shapes import Paint, Shape, Shapes, box_paint, box_shape, turn_about

HARMLESS = Harmless(
    # The editor's own state, and what the project is called or exported as.
    "name uuid id type color locked isOpen selected primary_selected saved path folder namespace scope creation_time "
    "backup editor_state history export_options reference_images backgrounds collections texture_groups group "
    "group_name timeline_setups variable_placeholder* markers snapping uniform bezier_linked allow_mirror_modeling "
    "seams model_identifier geometry_name modded_entity_* java_block_version bedrock_animation_mode multi_file_ruleset "
    "geckolib_* geckoSettings *AnimationEnabled "
    "skin_original_origin reset nbt sync_to_project file_format internal mode visible "
    # How the faces' UVs were made, and how a texture was painted. The results are saved too.
    "autouv box_uv uv_offset mirror_uv layers layers_enabled width height uv_width uv_height "
    # What the game uses for culling, lighting, particles and menus.
    "visible_box cullface shade ambientocclusion front_gui_light display overrides particle shadow_size render_order "
    "render_sides material_name ignore_inherited_scale override animation_controllers fps frame_time frame_interpolate",
    usual={
        "render_mode": ("default", "normal", "layered"),
        "pbr_channel": ("color",),
        "wrap_mode": ("limited", "repeat"),
        "frame_order_type": ("loop", "back_and_forth"),
        "light_emission": (0,),
        "tint": (-1,),
        "enabled": (True,),
        "lock_ik_target_rotation": (False,),
        "start_delay": (0, "0"),
        "loop_delay": (0, "0"),
    },
)
_OWN_UV_SIZES = ("free", "figura", "optifine_entity", "optifine_part")
_MANY_TEXTURES = (*_OWN_UV_SIZES, "java_block", "bedrock_block")
"""In the other formats, a face shows the project's one texture whether it names it or not."""
_NO_DEFAULT = ("free", "figura", "java_block")
"""The formats in which Blockbench heeds neither `use_as_default` nor the render mode `layered`."""


class _Place(NamedTuple):
    """Where an element lies in the tree, and what the groups above it say."""

    group: int | None = None
    is_exported: bool = True
    is_visible: bool = True

    def within(self, node: Cursor) -> "_Place":
        """Hiding a group hides each element in it, so an element's own `visibility` has the last word."""
        return _Place(
            self.group, node["export"].flag(True) and self.is_exported, node["visibility"].flag(self.is_visible)
        )


class Project:
    def __init__(self, top: Cursor, notes: list[str]) -> None:
        meta = top["meta"]
        if not isinstance(meta.value, dict):
            raise FormatError(f'{top.source.name} is not a Blockbench project: it has no "meta".')
        stated = str((meta["format_version"] or meta["format"]).value or "0")
        self.top, self.version = top, tuple(int(part) for part in re.findall(r"[0-9]{1,4}", stated))
        self.format = meta["model_format"].text("bedrock_old" if meta["bone_rig"].flag() else "java_block")
        self.offset = np.array(CENTRED if self.format == "java_block" else ZERO, float)
        self.textures = top["textures"].objects()
        """Material n shows texture n. The one after the last is for faces with none."""
        self.shapes = Shapes()
        self.bone_names: dict[str, str] = {}
        """By the group's uuid."""
        self._numbers = {texture["uuid"].text(): number for number, texture in enumerate(self.textures)}
        marked = [number for number, texture in enumerate(self.textures) if texture["use_as_default"].flag()]
        marked = [] if self.format in _NO_DEFAULT else marked[:1]
        self._default = marked[0] if marked else len(self.textures) if self.format in _MANY_TEXTURES else 0
        self.layers = self._layers()
        """The textures that all faces show at once, from the bottom up. The faces have the first one's material."""
        self._sizes = [*map(self._uv_size, self.textures), self._uv_size(top["resolution"])]
        self._groups: list[Group] = []
        self._uuids: dict[str, int] = {}
        self._points: dict[int, list[Point]] = {}
        self._left_out, self.has_template = Counter[str](), False
        self._read_elements(notes)
        self.geometry = self._geometry()
        shown = {paint.material for shape in self.shapes.shown for _, paint in shape.faces}
        if marked and shown - {self._default} and self.format not in _MANY_TEXTURES and not self.layers:
            notes.append(
                f"{self.textures[self._default]['name'].text()} is marked as the default texture, but a face that "
                "names another keeps that one."
            )

    def _layers(self) -> list[int]:
        """One layered texture makes a layer of every visible one."""
        if self.format in _NO_DEFAULT or len(self.textures) < 2:
            return []
        # Not through the cursor, which would count any other mode as used.
        if not any(lookup(texture.value, "render_mode") == "layered" for texture in self.textures):
            return []
        return [number for number, texture in enumerate(self.textures) if texture["visible"].flag(True)]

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
        faces = sum(len(element["faces"].members()) or len(FACES) for element in elements)
        limits.TRIANGLES.enforce(2 * faces, self.top.source.name)
        listed_groups = {group["uuid"].text(): group for group in self.top["groups"].objects()}
        places = dict(self._walk(self.top["outliner"], _Place(), listed_groups))
        loose = None
        for element in elements:
            place = places.get(element["uuid"].text(), _Place()).within(element)
            if not place.is_exported:
                element.pass_over()
                continue
            if place.group is None and loose is None:
                loose = len(self._groups)
                self._groups.append(Group("root"))
            if shape := self._read(element, (loose or 0) if place.group is None else place.group):
                (self.shapes.shown if place.is_visible else self.shapes.hidden).append(shape)
        if not self.shapes.shown:  # with everything hidden, that says nothing about what belongs to the model
            self.shapes = Shapes(self.shapes.hidden)
        if self.shapes.hidden:
            notes.append(
                f"What is hidden in the project, {counted(len(self.shapes.hidden), 'element')}, is kept as a hidden "
                "helper and is not exported. If it belongs to the model, set its Export to Always."
            )
        self.shapes.hide_outlines(notes)
        self.shapes.note_parted(notes)
        if self.has_template:
            notes.append("The template's own body was left out.")
        if self._left_out:
            kinds = listed(counted(count, f"{kind} element") for kind, count in self._left_out.items())
            notes.append(f"Only cubes, meshes and locators are read, so the model lacks its {kinds}.")

    def _walk(self, children: Cursor, place: _Place, groups: dict[str, Cursor]) -> Iterator[tuple[str, _Place]]:
        """Adds the groups. Gives each element's uuid and place."""
        for child in children.entries():
            if isinstance(child.value, str):
                yield child.text(), place
                continue
            uuid = child["uuid"].text()
            group = groups.get(uuid, child)
            inner = place.within(group)
            if "name" not in group and self.version >= (5,):  # an element that holds others, such as an armature
                yield uuid, place
            elif inner.is_exported:
                self._uuids[uuid] = number = len(self._groups)
                angles = np.multiply(group["rotation"].vector(), (1, 1, -1 if self.version < (3, 2) else 1))
                pivot = self._in_file_space(group["origin"].vector())
                self._groups.append(Group(group["name"].text(), place.group, pivot, tuple(angles * ANGLE_SIGNS)))
                inner = inner._replace(group=number)
            else:
                group.pass_over()
            yield from self._walk(child["children"], inner, groups)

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
        return Geometry(self.top["model_identifier"].text(), (0, 0), tuple(named))

    def _read(self, element: Cursor, owner: int) -> Shape | None:
        kind = element["type"].text("cube")
        if kind == "cube":
            return self._cube(element, owner)
        if kind == "mesh":
            return self._mesh(element, owner)
        if kind in ("locator", "null_object"):
            place = self._in_file_space((element["position"] or element["from"]).vector())
            angles = tuple(np.multiply(element["rotation"].vector(), ANGLE_SIGNS))
            self._points.setdefault(owner, []).append(Point(element["name"].text(), place, angles))
        else:
            self._left_out[kind[:30].replace("_", " ")] += 1
            element.pass_over()
        return None

    def _material(self, face: Cursor) -> int | None:
        """The number of a face's material; None if the face is not drawn."""
        if not face or (isinstance(face.value, dict) and face.value.get("texture", False) is None):
            face.pass_over()
            return None
        named, count = face["texture"].value, len(self.textures)
        number = self._numbers.get(named) if isinstance(named, str) else named if type(named) in (int, float) else None
        if self.layers:
            return self.layers[0]
        if isinstance(number, int | float) and 0 <= number < count:
            return int(number)
        return self._default

    def _faces(self, faces: list[tuple[str, Cursor]]) -> Iterator[tuple[str, Cursor, int]]:
        for name, face in faces:
            face.members()  # which must be an object
            if (material := self._material(face)) is not None:
                yield name, face, material

    def _cube(self, cube: Cursor, owner: int) -> Shape | None:
        low, high = (np.array(cube[key].numbers(3), float) for key in ("from", "to"))
        half = ((high - low) / 2 + cube["inflate"].number()) * cube["stretch"].vector((1, 1, 1))
        is_plain = not any(cube["rotation"].vector()) and np.array_equal(2 * half, high - low)
        if is_plain and template.is_own_box(self._groups[owner].name, low, high):
            self.has_template = True
            cube.pass_over()
            return None
        matrix = turn_about(cube["origin"].vector(), cube["rotation"].vector(), cube["rescale"].flag())
        unfolded, faces = self._box_uv(cube, high - low), cube["faces"]
        if unfolded and not faces:  # as before Blockbench 3.4
            faces = Cursor({side: {} for side in FACES}, replace(cube.source, reads=None))
        paints = {
            side: box_paint(face, material, unfolded.get(side, (0, 0, 0, 0)), self._sizes[material])
            for side, face, material in self._faces([(side, faces[side]) for side in FACES])
        }
        return box_shape(owner, (low + high) / 2 - half, (low + high) / 2 + half, matrix, paints)

    def _box_uv(self, cube: Cursor, size: Array) -> dict[str, Vector]:
        """Each face's `uv`, if the cube has box UV."""
        if not cube["box_uv"].flag(self.top["meta"]["box_uv"].flag()):
            return {}
        is_mirrored = cube["mirror_uv"].flag() or (self.version < (4, 5) and not cube["shade"].flag(True))
        rectangles = box_faces(cube["uv_offset"].vector((0, 0)), tuple(size), is_mirrored)
        return {
            side: (u + wide, v + high, u, v) if side in ("up", "down") else (u, v, u + wide, v + high)
            for side, (u, v, wide, high, _) in zip(FACES, rectangles, strict=True)
        }

    def _mesh(self, mesh: Cursor, owner: int) -> Shape:
        vertices = mesh["vertices"].members()
        numbers = {key: number for number, key in enumerate(vertices)}
        points = np.array([vertex.numbers(3) for vertex in vertices.values()], float).reshape(-1, 3)
        faces = []
        for _, face, material in self._faces(list(mesh["faces"].members().items())):
            keys = [corner.text() for corner in face["vertices"].entries()]
            if not numbers.keys() >= set(keys):
                raise face["vertices"].error("names a vertex that the mesh does not have")
            face["uv"].pass_over()  # it keeps the UVs of corners that the face has lost
            corners = np.array([numbers[key] for key in keys], int)
            uvs = np.array([face["uv"][key].vector((0, 0)) for key in keys]).reshape(-1, 2) / self._sizes[material]
            faces += [(corners[order], Paint(material, uvs[order])) for order in _quads(points[corners])]
        matrix = compose(mesh["origin"].vector(), euler(np.radians(mesh["rotation"].vector()), "ZYX"))
        is_smooth = mesh["smooth_shading"].flag() | (mesh["shading"].text() == "smooth")
        return Shape(owner, apply(matrix, points), faces, is_smooth)


def _quads(points: Array) -> list[list[int]]:
    """A face's corners in order round it. Blockbench saves those of a quad in any order."""
    if len(points) != 4:
        return [[0, corner - 1, corner, corner] for corner in range(2, len(points))]

    def are_apart(start: int, end: int, one: int, other: int) -> bool:
        sides = np.cross(points[end] - points[start], points[[one, other]] - points[start])
        return bool(sides[0] @ sides[1] < 0)

    return [[2, 0, 1, 3] if are_apart(1, 2, 3, 0) else [0, 2, 1, 3] if are_apart(0, 1, 3, 2) else [0, 1, 2, 3]]
