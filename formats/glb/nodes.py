"""A GLB's tree of nodes, and the armatures in it. glTF has none of its own: they are found from the skins."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

import numpy as np

from ...model import limits
from ...model.errors import FormatError
from ...model.game.standards import SEAT_PREFIX, STANDARDS, is_player
from ...model.names import unused, without_suffix
from ...model.transforms import IDENTITY, Array, compose, invert, near
from .document import Document

WXYZ = [3, 0, 1, 2]
_NEUTRAL_BONE = "neutral_bone"
"""What Blender's exporter adds to hold the vertices that have no weight."""
_STANDARD_BONES = frozenset(name for standard in STANDARDS.values() for name in standard.skeleton.names)
_FARTHEST = 1e12


class Tree:
    def __init__(self, document: Document) -> None:
        nodes = document.nodes
        self.names = [node["name"].text() for node in nodes]
        self.children = [node["children"].indices_in(nodes) for node in nodes]
        self.parents: dict[int, int] = {}
        for parent, children in enumerate(self.children):
            for child in children:
                if child in self.parents:
                    raise FormatError(f"The GLB's node {self.label(child)} has two parents, or is in a cycle.")
                self.parents[child] = parent
        self.order = self.below(index for index in range(len(nodes)) if index not in self.parents)
        """Every node, each after its parent."""
        if unreached := set(range(len(nodes))) - set(self.order):
            raise FormatError(f"The GLB's nodes form a cycle, at or above {self.label(min(unreached))}.")
        depths: dict[int | None, int] = {None: 0}
        for index in self.order:
            depths[index] = depths[self.parents.get(index)] + 1
        limits.NODE_DEPTH.enforce(max(depths.values()), "The GLB")
        self.parts = {
            path: np.array([node[path].vector(default) for node in nodes], float).reshape(-1, len(default))
            for path, default in (("translation", (0, 0, 0)), ("rotation", (0, 0, 0, 1)), ("scale", (1, 1, 1)))
        }
        """Each node's values (nodes, 3 or 4), by the channel path that would replace them."""
        self.local = compose(self.parts["translation"], self.parts["rotation"][:, WXYZ], self.parts["scale"])
        for index, node in enumerate(nodes):
            if "matrix" in node:
                self.local[index, :3] = np.reshape(node["matrix"].numbers(16), (4, 4)).T[:3]
        self.world = self.local.copy()
        """(nodes, 4, 4), in glTF's axes."""
        for index in self.order:
            if index in self.parents:
                self.world[index] = self.world[self.parents[index]] @ self.local[index]
        if not (sane := (np.abs(self.world) < _FARTHEST).all((1, 2))).all():
            raise FormatError(f"The GLB's node {self.label(int(sane.argmin()))} is impossibly large or far away.")
        scenes = document.top["scenes"].objects()
        scene = document.top["scene"].follow(scenes) if "scene" in document.top else next(iter(scenes), None)
        self.shown = sorted(self.below(scene["nodes"].indices_in(nodes)) if scene else self.order)
        """The nodes of the scene that a viewer would open."""
        self.posed: dict[int, Array] = {}

    def rest_at(self, places: dict[int, Array]) -> None:
        """Make these matrices, in the scene's space, the rest of some nodes. `posed` keeps how the file has them."""
        limits.IMPORT_POSES.spend(len(self.order), "The GLB")
        for node in self.order:
            above = self.matrix(self.parents.get(node))
            if node in places and not near(local := invert(above) @ places[node], self.local[node]):
                self.posed.setdefault(node, self.local[node].copy())
                self.local[node] = local
            self.world[node] = above @ self.local[node]

    def label(self, node: int) -> str:
        return self.names[node] or f"node_{node}"

    def below(self, roots: Iterable[int]) -> list[int]:
        """These nodes and their descendants, depth first."""
        found: dict[int, None] = {}
        waiting = list(roots)[::-1]
        while waiting:
            if (node := waiting.pop()) not in found:
                found[node] = None
                waiting += self.children[node][::-1]
        return list(found)

    def ancestors(self, node: int) -> Iterator[int]:
        """Nearest first."""
        while node in self.parents:
            node = self.parents[node]
            yield node

    def matrix(self, node: int | None) -> Array:
        return IDENTITY if node is None else self.world[node]


@dataclass(frozen=True, eq=False)
class Armature:
    name: str
    node: int | None
    """None if its bones are at the top of the scene."""
    bones: dict[int, str]
    """Distinct names, by node."""

    @cached_property
    def is_player(self) -> bool:
        return is_player(self.bones.values())

    @property
    def is_seat(self) -> bool:
        return self.name.startswith(SEAT_PREFIX) and self.is_player


def armatures(document: Document, tree: Tree) -> list[Armature]:
    """One for each node that holds skins' joints, and for each seat that was exported without a skin."""
    skins = [skin["joints"].indices_in(document.nodes) for skin in document.skins]
    joints = {joint for skin in skins for joint in skin}
    groups: dict[int | None, tuple[str, list[int]]] = {}
    for entry, skin in zip(document.skins, skins, strict=True):
        if not skin:
            raise entry["joints"].error("must be a list of one node or more")
        limits.BONES.enforce(len(skin), entry.place)
        holder, bones = _bones_of(skin, tree, joints)
        name = (tree.names[holder] if holder is not None else "") or entry["name"].text() or "Armature"
        groups.setdefault(holder, (name, []))[1].extend(bones)
    taken = {bone for _, bones in groups.values() for bone in bones}
    for node in tree.order:
        if tree.names[node].startswith(SEAT_PREFIX) and node not in groups and node not in taken:
            below = tree.below(tree.children[node])
            taken.update(below)
            bones = [bone for bone in below if "mesh" not in document.nodes[bone]]
            if joints.isdisjoint(bones) and is_player(tree.names[bone] for bone in bones):
                groups[node] = (tree.names[node], bones)
    found = [named(name, node, bones, tree) for node, (name, bones) in groups.items()]
    limits.IMPORT_RIGS.spend(len(found), "The GLB")
    return [armature for armature in found if armature.bones]


def named(name: str, node: int | None, bones: Iterable[int], tree: Tree) -> Armature:
    """An armature of these nodes, each with a name of its own."""
    kept = [bone for bone in dict.fromkeys(bones) if tree.names[bone] != _NEUTRAL_BONE]
    limits.BONES.enforce(len(kept), name)
    names: dict[int, str] = {}
    for bone in kept:
        names[bone] = unused(tree.label(bone), names.values())
    return Armature(without_suffix(name) or name, node, names)


def _bones_of(skin: list[int], tree: Tree, joints: set[int]) -> tuple[int | None, list[int]]:
    """The node that holds a skin, and its joints with the nodes that lie between them and it."""
    line = list(tree.ancestors(skin[0]))
    meets = {node: height for height, node in enumerate(line)}  # where each node's own line joins that one
    highest = 0
    for joint in skin[1:]:
        passed = list(takewhile(lambda node: node not in meets, tree.ancestors(joint)))
        height = meets.get(tree.parents.get(passed[-1] if passed else joint, -1), len(line))
        meets.update(dict.fromkeys(passed, height))
        highest = max(highest, height)
    shared = line[highest:]
    # A skin may list only the joints that it uses, so what they share can still be a bone.
    holder = next((node for node in shared if node not in joints and tree.names[node] not in _STANDARD_BONES), None)
    bones = dict.fromkeys(skin)
    for joint in skin:
        for node in tree.ancestors(joint):
            if node == holder or node in bones:
                break
            bones[node] = None
    return holder, list(bones)
