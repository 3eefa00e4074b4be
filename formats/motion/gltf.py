"""One animation of a glTF file, on its nodes."""

import numpy as np

from ...model import limits
from ...model.transforms import Y_UP
from ..cursor import Cursor
from ..glb.animations import channels_of, sample
from ..glb.document import Document
from ..glb.nodes import Tree
from .capture import Capture, sample_times


@np.errstate(all="ignore")
def read_capture(document: Document, animation: Cursor, file: str) -> Capture:
    tree, channels = Tree(document), channels_of(animation, document)
    limits.MOTION_BONES.enforce(len(tree.order), file)
    start = min((channel.times[0] for channel in channels), default=0)
    times = sample_times(max((channel.times[-1] for channel in channels), default=0) - start, len(tree.order), file)
    moved, poses = sample(channels, times + start, tree), np.empty((len(tree.order), len(times), 4, 4))
    for node in tree.order:
        above = poses[tree.parents[node]] if node in tree.parents else Y_UP.T
        poses[node] = above @ moved.get(node, tree.local[node])
    return Capture(file, [tree.label(node) for node in range(len(poses))], Y_UP.T @ tree.world, times, poses)
