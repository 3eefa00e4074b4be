"""Assets through a target, in memory, and what they looked like before."""

from dataclasses import replace

import numpy as np

from tiedup_blender.exporting.build import build, review
from tiedup_blender.exporting.targets import target_for
from tiedup_blender.model.skeleton import Bone, Skeleton

from . import assets, ef


def files(asset, *target):
    """The files of an export, less the icon."""
    (built,), findings = build(replace(asset, borrows_icon=True), target_for(*target))
    assert built, findings
    return built.files


def biped_pack(asset, mod="", rig=ef.BIPED):
    return ef.Pack(files(asset, "biped", mod), rig)


def findings(asset, *target):
    """By rule."""
    return {finding.rule: finding for finding in review(asset, target_for(*target))}


def skeleton(rig):
    return Skeleton(tuple(Bone(name, parent, rest) for name, (parent, rest) in rig.items()))


def shown(asset, clip, time=0.0, figure=None):
    """The vertices as the artist sees them, on a figure that is turned by a matrix."""
    mesh = asset.mesh.skinned(asset.rig.skeleton.skinning(asset.rig.clip(clip).at(time)))
    return (mesh if figure is None else mesh.transformed(figure)).positions[mesh.used]


def suit(*clips, definition=None):
    """An item with a box on every classic bone."""
    boxes = [assets.box(bone.head * 16 + np.array([0, 0.5, -2]), bone.name) for bone in assets.CLASSIC.skeleton]
    regions = {"regions": ["ARMS", "LEGS", "TORSO", "HEAD"]}
    return assets.item(regions | (definition or {}), rig=assets.player(*clips), mesh=assets.join(boxes))
