"""A GLB's armatures as rigs. The rest pose is that of the nodes, which is what shows when nothing plays."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ...model import limits
from ...model.game.clip_names import IDLE, intended
from ...model.game.standards import PLAYER_ARMATURE, standard_of
from ...model.names import listed, without_suffix
from ...model.problems import Problem, Remark, Severity
from ...model.rig import FPS, Clip, Rig
from ...model.rule_ids import RuleId
from ...model.skeleton import Bone, Skeleton, parents_first
from ...model.transforms import Y_UP, Array, compose, decompose, invert
from .animations import Channel, channels_of, sample, time_line
from .document import Document
from .nodes import Armature, Tree


def read_rigs(
    document: Document, tree: Tree, armatures: Sequence[Armature], space: Array
) -> tuple[list[Rig], list[Remark]]:
    """A rig for each armature, the asset's own first. `space` leads from the scene to that one's, in Blender's axes."""
    spaces = [space, *(Y_UP.T @ invert(tree.matrix(seat.node)) for seat in armatures[1:])]
    builders = [_RigBuilder(armature, tree, own) for armature, own in zip(armatures, spaces, strict=True)]
    remarks: list[Remark] = []
    frames = 0
    for number, animation in enumerate(document.top["animations"].objects(), 1):
        source = animation["name"].text() or f"Animation_{number}"
        channels = channels_of(animation, document)
        owners = _owners(source, channels, builders)
        remarks += _stray_channels(source, channels, [owner.armature for owner in owners], armatures, tree)
        for owner in owners:
            own = [channel for channel in channels if channel.node in owner.armature.bones]
            times, fps = time_line(own)
            frames += len(times)
            limits.FRAMES.enforce(frames, "The GLB")
            owner.add_clip(source, own, times, fps)
    if tree.posed and not any(intended(clip.name, [IDLE]) for clip in builders[0].clips):
        builders[0].add_clip(IDLE, [], np.zeros(1), FPS)  # to show the pose that the file is in
    own_rig, *seats = (builder.rig for builder in builders)
    placed = (
        replace(seat, placement=space @ tree.matrix(armature.node) @ Y_UP)
        for seat, armature in zip(seats, armatures[1:], strict=True)
    )
    return [own_rig, *placed], remarks


class _RigBuilder:
    def __init__(self, armature: Armature, tree: Tree, space: Array) -> None:
        self.armature, self.tree = armature, tree
        self.clips: list[Clip] = []
        nodes = list(armature.bones)
        placed = space @ tree.world[nodes]
        # A bone at rest has no scale, so a joint's goes into its tracks' units instead.
        rests = compose(*decompose(placed)[:2])
        units = invert(rests) @ placed
        self.rests = dict(zip(nodes, rests, strict=True))
        self.into_bone = dict(zip(nodes, units @ invert(tree.local[nodes]), strict=True))
        self.out_of_bone = dict(zip(nodes, invert(units), strict=True))

    @property
    def rig(self) -> Rig:
        return Rig(self.armature.name, self.skeleton(), tuple(self.clips), source=self.armature.name)

    def skeleton(self) -> Skeleton:
        names = self.armature.bones
        standard = standard_of(names.values()).skeleton if self.armature.is_player else Skeleton()
        bones = []
        for node, name in names.items():
            parent = next((names[ancestor] for ancestor in self.tree.ancestors(node) if ancestor in names), None)
            length = standard[name].length if name in standard else self.length(node)
            bones.append(Bone(name, parent, self.rests[node], length))
        return parents_first(bones)

    def length(self, node: int) -> float:
        """glTF keeps no lengths, so a bone reaches as far as its nearest child."""
        heads = (self.rests[child][:3, 3] for child in self.tree.children[node] if child in self.rests)
        gaps = (float(np.linalg.norm(head - self.rests[node][:3, 3])) for head in heads)
        return min((gap for gap in gaps if gap > 0.01), default=Bone.length)

    def add_clip(self, source: str, channels: list[Channel], times: Array, fps: float) -> None:
        limits.spend_on_clip(
            len(times), max(len({channel.node for channel in channels}), len(self.tree.posed)), "The GLB"
        )
        posed = {
            node: np.tile(local, (len(times), 1, 1)) for node, local in self.tree.posed.items() if node in self.rests
        }
        tracks = {
            self.armature.bones[node]: self.into_bone[node] @ matrices @ self.out_of_bone[node]
            for node, matrices in (posed | sample(channels, times, self.tree)).items()
        }
        prefix, name = _split(source)
        prefixed = prefix == self.armature.name or (prefix == PLAYER_ARMATURE and not self.armature.is_seat)
        self.clips.append(Clip(name, (times - times[0]).round(6), tracks, fps, source, prefixed))


def _split(source: str) -> tuple[str, str]:
    prefix, _, name = source.rpartition("|")
    return without_suffix(prefix.partition("|")[0]), name


def _owners(source: str, channels: list[Channel], builders: list[_RigBuilder]) -> list[_RigBuilder]:
    """The rigs that a clip belongs to: the one that its prefix names, as in the game, or else all that it drives."""
    nodes = {channel.node for channel in channels}
    driven = [builder for builder in builders if not nodes.isdisjoint(builder.armature.bones)]
    by_name = [builder for builder in (*driven, *builders) if builder.armature.name == _split(source)[0]]
    return by_name[:1] or driven or builders[:1]


def _stray_channels(
    source: str, channels: list[Channel], owners: list[Armature], armatures: Sequence[Armature], tree: Tree
) -> Iterator[Remark]:
    nodes = list(dict.fromkeys(channel.node for channel in channels))
    for armature in armatures:
        if armature.node in nodes:
            problem = Problem(
                f"{source} has keys on the armature {armature.name} itself, which the game does not play.",
                "Key its bones only, and export again.",
            )
            yield Remark(RuleId.RIG_OBJECT_KEYED, problem)
    known = {node for armature in armatures for node in (armature.node, *armature.bones)}
    moved = [tree.label(node) for node in nodes if node not in known]
    if moved and any(armature.bones for armature in armatures):
        problem = Problem(
            f"{source} moves {listed(moved)}; the game plays only joints' channels.",
            "Give what should move a bone, and key that.",
            severity=Severity.WARNING,
        )
        yield Remark(RuleId.GLB_STRUCTURE, problem)
    if not any(node in owner.bones for owner in owners for node in nodes):
        for other in armatures:
            if any(node in other.bones for node in nodes):
                problem = Problem(
                    f"{source} moves the bones of {other.name}, but by its name the game gives it to {owners[0].name}.",
                    f"Rename it to {other.name}|{_split(source)[1]}.",
                )
                yield Remark(RuleId.GLB_STRUCTURE, problem)
