"""The player's rest pose, as the mod's GLBs and armature files have it."""

from collections.abc import Container, Iterator
from dataclasses import replace

import numpy as np

from ...formats.glb.document import Document
from ...formats.glb.nodes import Tree, armatures
from ...model.game.standards import Standard, standard_of
from ...model.rig import Rig
from ...model.skeleton import Bone, Skeleton, parents_first
from ...model.transforms import Y_UP, compose, decompose, invert
from ...rigging.missing_bones import with_missing_bones
from ...rigging.rest_pose import shows_facing
from .facts import Rest


def glb_skeletons(document: Document, settled: Container[Standard] = ()) -> Iterator[Skeleton]:
    """The armatures, less those of `settled` standards, from the nodes alone: meshes would take far longer."""
    tree = Tree(document)
    for armature in sorted(armatures(document, tree), key=lambda found: found.is_seat):
        standard = standard_of(armature.bones.values())
        # A skin may list only the joints that it uses, with the others beside them as plain nodes.
        below = reversed(tree.below(armature.bones))
        nodes = {tree.names[node]: node for node in below if tree.names[node] in standard.skeleton}
        if nodes and standard not in settled:
            names = {node: name for name, node in nodes.items()}
            rests = compose(*decompose(Y_UP.T @ invert(tree.matrix(armature.node)) @ tree.world[list(names)])[:2])
            yield parents_first(
                Bone(
                    name, next((names[ancestor] for ancestor in tree.ancestors(node) if ancestor in names), None), rest
                )
                for (node, name), rest in zip(names.items(), rests, strict=True)
            )


def player_rest(skeleton: Skeleton, file: str) -> tuple[Standard, Rest] | None:
    """None if this is not a player's skeleton, or has too few of its bones to tell."""
    rig = Rig(skeleton=skeleton)
    standard, own = rig.standard, rig.as_player.skeleton
    sound = all(abs(np.linalg.det(bone.rest)) > 1e-9 for bone in own)
    if not sound or not shows_facing(own, standard) or any(_misplaced(bone, own, standard) for bone in own):
        return None
    guessed = tuple(name for name in standard.skeleton.names if name not in own)
    bones = (replace(bone, length=standard.skeleton[bone.name].length) for bone in with_missing_bones(own, standard))
    return standard, Rest(Skeleton(tuple(bones)), file, guessed)


def _misplaced(bone: Bone, own: Skeleton, standard: Standard) -> bool:
    """Whether a bone does not hang, however indirectly, from all that it hangs from in the standard."""
    return not {name for name in standard.skeleton.ancestors(bone.name) if name in own} <= set(own.ancestors(bone.name))
