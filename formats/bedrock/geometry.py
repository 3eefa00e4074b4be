"""One geometry with its inheritance resolved, its values checked and its bones linked. All is in file space."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ...model import limits
from ...model.names import listed
from ...model.transforms import Array
from ..cursor import ZERO, Cursor, Vector
from .cubes import Cube, read_cube
from .document import Entry
from .poly_mesh import PolyMesh, count_triangles, read_poly_mesh
from .space import turn
from .texture_mesh import TextureMesh, read_texture_mesh

_LONGEST_NAME = 63
"""Bytes: what Blender keeps of a name."""


@dataclass(frozen=True)
class Point:
    """A locator."""

    name: str
    offset: Vector
    rotation: Vector


@dataclass(frozen=True, eq=False)
class Group:
    """A bone with what it holds."""

    name: str
    parent: int | None = None
    pivot: Vector = ZERO
    rotation: Vector = ZERO
    bind_rotation: Vector = ZERO
    """Turns the bone's own shapes, and not its children."""
    cubes: tuple[Cube, ...] = ()
    poly_mesh: PolyMesh | None = None
    texture_meshes: tuple[TextureMesh, ...] = ()
    points: tuple[Point, ...] = ()


@dataclass(frozen=True, eq=False)
class Geometry:
    identifier: str
    texture_size: tuple[float, float]
    """In texels; 0 where the file does not say."""
    groups: tuple[Group, ...]
    """At least one, with distinct names, each after its parent."""

    @cached_property
    def placements(self) -> Array:
        """(groups, 4, 4) in model space: each bone's rotation, after those of its ancestors."""
        matrices = turn([group.rotation for group in self.groups], [group.pivot for group in self.groups])
        for index, group in enumerate(self.groups):
            if group.parent is not None:
                matrices[index] = matrices[group.parent] @ matrices[index]
        return matrices

    @cached_property
    def shape_placements(self) -> Array:
        """Like `placements`, with the bind rotation that turns only the bone's own shapes."""
        return self.placements @ turn(
            *np.array([(group.bind_rotation, group.pivot) for group in self.groups]).swapaxes(0, 1)
        )

    @cached_property
    def materials(self) -> tuple[str, ...]:
        """The names of its material instances and sprites. The model's own texture is "", and comes first."""
        faces = (name for group in self.groups for cube in group.cubes for name in cube.materials)
        sprites = (mesh.material for group in self.groups for mesh in group.texture_meshes)
        return tuple(dict.fromkeys(("", *faces, *sprites)))


@dataclass
class _Draft:
    """A bone while inheritance is applied to it."""

    node: Cursor
    fields: dict[str, Cursor] = field(default_factory=dict)
    cube_lists: list[Cursor] = field(default_factory=list)
    locators: dict[str, Cursor] = field(default_factory=dict)

    def __getitem__(self, key: str) -> Cursor:
        return self.fields[key] if key in self.fields else self.node[key]

    def extend(self, bone: Cursor) -> None:
        if bone["reset"].flag():
            self.drop_cubes()
        for key in self.fields.keys() & {key for key, value in bone.members().items() if value}:
            if key not in ("cubes", "locators"):
                self.fields[key].pass_over()
        self.fields |= {key: value for key, value in bone.members().items() if value}
        self.cube_lists.append(bone["cubes"])
        for name, locator in bone["locators"].members().items():
            if name in self.locators:
                self.locators[name].pass_over()
            self.locators[name] = locator

    def drop_cubes(self) -> None:
        while self.cube_lists:
            self.cube_lists.pop().pass_over()


def read_geometry(line: Sequence[Entry], notes: list[str], becomes_rig: bool) -> Geometry:
    """Read the last of these entries, with what it inherits. Each of them extends the one before."""
    file = line[-1].bones.source.name
    if becomes_rig:
        limits.BONES.enforce(line[0].bones.count(), file)
    drafts = _merged(line)
    if becomes_rig:  # with those that the later entries add
        limits.BONES.enforce(len(drafts), file)
    cubes = sum(member.count() for draft in drafts for member in draft.cube_lists)
    limits.TRIANGLES.enforce(12 * cubes + sum(count_triangles(draft["poly_mesh"]) for draft in drafts), file)
    parents = _parents(drafts, notes)
    order = _parents_first(parents, drafts)
    names = distinct_names(draft["name"].text() for draft in drafts)
    if renamed := [name for name, draft in zip(names, drafts, strict=True) if name != draft["name"].value]:
        notes.append(f"Bones with a repeated, empty or overlong name were renamed: {listed(renamed)}.")
    hidden = [
        names[i]
        for i in order
        if drafts[i]["neverRender"].flag() and any(member.value for member in drafts[i].cube_lists)
    ]
    if hidden:
        notes.append(f"The cubes of {listed(hidden)} are marked neverRender, and were left out.")
    places: dict[int | None, int] = {old: new for new, old in enumerate(order)}
    groups = tuple(_group(drafts[old], names[old], places.get(parents[old])) for old in order)
    width, height = (_texture_side([entry.size[axis] for entry in line]) for axis in range(2))
    return Geometry(line[-1].identifier, (width, height), groups or (Group("root"),))


def distinct_names(names: Iterable[str]) -> list[str]:
    """Names that Blender can hold, no two alike. One that needs no change keeps it."""
    printable = ["".join(filter(str.isprintable, name)) or "unnamed" for name in names]
    wanted = [_shortened(name, _LONGEST_NAME) for name in printable]
    taken, last_number, result = set(wanted), dict[str, int](), []
    for name in wanted:
        candidate = name
        while name in last_number and candidate in taken:
            last_number[name] += 1
            suffix = f"_{last_number[name]}"
            candidate = _shortened(name, _LONGEST_NAME - len(suffix)) + suffix
        last_number.setdefault(name, 1)
        taken.add(candidate)
        result.append(candidate)
    return result


def _shortened(name: str, size: int) -> str:
    return name.encode()[:size].decode(errors="ignore")


def _texture_side(nodes: Sequence[Cursor]) -> float:
    node = next((member for member in reversed(nodes) if member.number()), nodes[-1])
    if node.number() and node.number() < 1:
        raise node.wrong("at least 1")
    return node.number()


def _merged(line: Sequence[Entry]) -> list[_Draft]:
    drafts: list[_Draft] = []
    inherited: dict[str, _Draft] = {}
    for entry in line:
        start = len(drafts)
        for bone in entry.bones.entries():
            if not bone["name"]:
                raise bone["name"].wrong("the bone's name")
            draft = inherited.get(bone["name"].text().casefold())
            if draft is None:
                drafts.append(draft := _Draft(bone))
            draft.extend(bone)
        inherited |= {draft["name"].text().casefold(): draft for draft in drafts[start:]}
    return drafts


def _parents(drafts: Sequence[_Draft], notes: list[str]) -> list[int | None]:
    """Each bone's parent. If several bones have the parent's name, it is the last one before the child."""
    names = [draft["name"].text() for draft in drafts]
    exact = {name: index for index, name in reversed(list(enumerate(names)))}
    any_case = {name.casefold(): index for name, index in exact.items()}
    parents: list[int | None] = []
    absent: dict[str, None] = {}
    for index, draft in enumerate(drafts):
        name = draft["parent"].text()
        parent = exact.get(name, any_case.get(name.casefold())) if name else None
        if parent == index and name != names[index]:
            parent = None
        if name and parent is None:
            absent[name] = None
        parents.append(parent)
        exact[names[index]] = index
    if absent:
        notes.append(f"No bone is named {listed(map(repr, absent))}, so bones with such a parent became roots.")
    return parents


def _parents_first(parents: Sequence[int | None], drafts: Sequence[_Draft]) -> list[int]:
    order: dict[int, None] = {}
    for start in range(len(parents)):
        line: dict[int, None] = {}
        index: int | None = start
        while index is not None and index not in order:
            if index in line:
                circle = [repr(drafts[member]["name"].text()) for member in list(line)[list(line).index(index) :]]
                raise drafts[index]["parent"].error(f"makes a cycle of parents, through {listed(circle)}")
            line[index] = None
            index = parents[index]
        order |= dict.fromkeys(reversed(line))
    return list(order)


def _group(draft: _Draft, name: str, parent: int | None) -> Group:
    group = Group(
        name,
        parent,
        pivot=draft["pivot"].vector(),
        rotation=draft["rotation"].vector(),
        bind_rotation=draft["bind_pose_rotation"].vector(),
        points=tuple(_point(key, node) for key, node in draft.locators.items()),
    )
    if draft["neverRender"].flag():
        draft.drop_cubes()
        for key in ("inflate", "mirror", "poly_mesh", "texture_meshes"):
            draft[key].pass_over()
        return group
    inflate, mirror = draft["inflate"].number(), draft["mirror"].flag()
    return replace(
        group,
        cubes=tuple(read_cube(cube, inflate, mirror) for cubes in draft.cube_lists for cube in cubes.entries()),
        poly_mesh=read_poly_mesh(draft["poly_mesh"]),
        texture_meshes=tuple(read_texture_mesh(node, group.pivot) for node in draft["texture_meshes"].entries()),
    )


def _point(name: str, node: Cursor) -> Point:
    if isinstance(node.value, dict):
        return Point(name, node["offset"].vector(), node["rotation"].vector())
    return Point(name, node.vector(), ZERO)
