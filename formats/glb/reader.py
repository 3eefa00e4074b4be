"""Reads any valid GLB, whoever wrote it, into the model's axes and types."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...model import limits
from ...model.game.standards import MESH_NAME, SEAT_PREFIX
from ...model.mesh import Mesh
from ...model.names import counted, listed, without_suffix
from ...model.problems import Problem, Remark, Severity
from ...model.rig import Rig
from ...model.rule_ids import RuleId
from ...model.transforms import Y_UP, invert
from .document import Document
from .meshes import MeshReader, bind_fault, mesh_name
from .nodes import Armature, Tree, armatures, named
from .rigs import read_rigs

_REFERENCE_BODY = "Player"
_NO_ARMATURE = Armature("", None, {})


@dataclass(frozen=True, eq=False)
class Model:
    rig: Rig
    """Empty if the file has no skin."""
    mesh: Mesh
    seats: tuple[Rig, ...] = ()
    remarks: tuple[Remark, ...] = ()


@np.errstate(all="ignore")  # a position that is not finite is for the rules to report
@limits.budget(for_pack=True)  # for a check, which has none of its own
def read_glb(data: bytes) -> Model:
    """Raises FormatError or LimitError for a file that cannot be read. Lesser faults are remarks."""
    document = Document(data)
    tree = Tree(document)
    drawn = [node for node in tree.shown if "mesh" in document.nodes[node] and not is_reference(document, node)]
    skinned_to = skins_of(document, drawn)
    own, seats = roles(armatures(document, tree), {joint for joints in skinned_to.values() for joint in joints}, tree)
    # Other programs turn and scale the armature to stand a model up, so a foreign one keeps the scene's space.
    space = Y_UP.T @ invert(tree.matrix(own.node if own.is_player or seats else None))
    rigs, rig_remarks = read_rigs(document, tree, [own, *seats], space)
    seated = {node for seat in seats for node in seat.bones}
    reader = MeshReader(document, tree, own, space)
    mesh = reader.read([node for node in drawn if seated.isdisjoint(skinned_to.get(node, ()))])
    structure = (Remark(RuleId.GLB_STRUCTURE, problem) for problem in _structure(document, drawn))
    rig = rigs[0] if own.bones else Rig()
    return Model(rig, mesh, tuple(rigs[1:]), (*structure, *rig_remarks, *reader.remarks))


def skins_of(document: Document, nodes: list[int]) -> dict[int, list[int]]:
    """The joints of each of these nodes that has a skin."""
    return {
        node: document.nodes[node]["skin"].follow(document.skins)["joints"].indices_in(document.nodes)
        for node in nodes
        if "skin" in document.nodes[node]
    }


def is_reference(document: Document, node: int) -> bool:
    entry = document.nodes[node]
    names = (entry["name"].text(), entry["mesh"].follow(document.meshes)["name"].text())
    return _REFERENCE_BODY in map(without_suffix, names) and MESH_NAME not in names


def roles(found: list[Armature], skinned: set[int], tree: Tree) -> tuple[Armature, list[Armature]]:
    """The asset's own armature, and its seats. Any further foreign armature joins the first."""

    def has_mesh(armature: Armature) -> bool:
        return not skinned.isdisjoint(armature.bones)

    candidates = [candidate for candidate in found if has_mesh(candidate) or not candidate.is_seat]
    own = max(candidates, key=lambda rig: (not rig.is_seat, has_mesh(rig), not rig.is_player), default=_NO_ARMATURE)
    others = [candidate for candidate in found if candidate is not own]
    seats = [asset for asset in others if asset.is_player or asset.name.startswith(SEAT_PREFIX)]
    if joining := [bone for asset in others if asset not in seats for bone in asset.bones]:
        own = named(own.name, own.node, [*own.bones, *joining], tree)
    return own, seats


def _structure(document: Document, drawn: list[int]) -> Iterator[Problem]:
    if document.spare_bytes:
        yield Problem(
            f"The GLB is {counted(document.spare_bytes, 'byte')} longer than its header declares.",
            "Export it again.",
            severity=Severity.WARNING,
        )
    for skin in document.skins:
        if fault := bind_fault(document, skin):
            yield Problem(
                f"The skin {skin['name'].text() or skin.path} {fault}, so the game cannot bend a mesh with it.",
                "Export it again with skinning on.",
            )
    if len(drawn) > 1:
        names = [mesh_name(document, node) for node in drawn]
        shown = MESH_NAME if MESH_NAME in names else names[-1]
        yield Problem(
            f"The GLB has {len(names)} meshes ({listed(names)}), and the game draws only {shown}.",
            f"Join them into one mesh named {MESH_NAME}.",
            severity=Severity.WARNING,
        )
