"""Compares the exported skinning with the vertices that Blender evaluates, on a few frames of every clip."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import numpy as np
from bpy.types import Object
from mathutils.kdtree import KDTree

from ....model import fixes
from ....model.asset import Asset
from ....model.mesh import LEAST_WEIGHT, MOST_INFLUENCES, Mesh
from ....model.names import listed
from ....model.problems import Moment, Objects, Problem, Remark
from ....model.rig import Clip, Rig
from ....model.rule_ids import RuleId
from ....model.transforms import IDENTITY, PIXEL, Array, invert
from ....rigging.spaces import stretch_of
from ...data import compat
from ...data.assets import SceneAsset
from ...data.cliplist import SceneClip, clips_of
from ...data.switches import first_values
from ..clips.sampling import play_from_rest
from ..meshes.geometry import shown_points
from ..temp_scene import TempScene
from .unexportable_deformers import Cause, causes_in_object, causes_in_rig

TOLERANCE = 0.25 * PIXEL
_MOST_KEYED_FRAMES = 8
"""How many of a clip's frames are compared because something other than a bone has a key there."""
_MOST_SEARCHED = 2000
"""Vertices whose nearest neighbour is looked for, when their number changes from frame to frame."""


@dataclass(frozen=True)
class _Suspect:
    obj: Object
    causes: tuple[Cause, ...]
    mesh: Mesh
    """Its vertices, with the weights that are exported."""
    judged: Array
    """(vertices,) False for one in no face, and for one whose weights another rule reports."""


@dataclass(frozen=True)
class _Gap:
    blocks: float
    suspect: _Suspect
    clip: SceneClip
    frame: int


def differences(source: SceneAsset, asset: Asset, world: Array, space: Array) -> Iterator[Remark]:
    """Report where the export moves differently from the viewport, once for each cause.

    Nothing is evaluated unless the scene has a possible cause."""
    rig = source.require_rig()
    stretch = stretch_of(world @ invert(space))
    of_rig = tuple(causes_in_rig(rig, asset.game_rig, stretch))
    causes = {obj: found for obj in source.meshes if (found := (*causes_in_object(obj, rig), *of_rig))}
    suspects = [suspect for obj, own in causes.items() if (suspect := _suspect(asset, obj, own))]
    if not suspects or not asset.game_rig.skeleton:
        return
    by_cause: dict[tuple[str, ...], dict[Object, _Gap]] = defaultdict(dict)
    for gap in sorted(_gaps(source, asset.game_rig, suspects, stretch @ space), key=lambda gap: -gap.blocks):
        by_cause[tuple(cause.words for cause in gap.suspect.causes)].setdefault(gap.suspect.obj, gap)
    yield from (Remark(RuleId.MESH_NOT_AS_SHOWN, _problem(list(gaps.values()))) for gaps in by_cause.values())


def _suspect(asset: Asset, obj: Object, causes: tuple[Cause, ...]) -> _Suspect | None:
    """What is needed to compare one object with its export. None if it has no bound faces, which other rules report."""
    kept = asset.game_rig.skeleton.names
    for mesh in asset.meshes:
        if pieces := [piece for piece in mesh.pieces if piece.name == obj.name and piece.bound]:
            rows = np.concatenate([np.arange(piece.start, piece.stop) for piece in pieces])
            own = Mesh(mesh.positions[rows], joints=mesh.joints[rows], weights=mesh.weights[rows], bones=mesh.bones)
            known, every = ((weights > LEAST_WEIGHT).sum(1) for weights in (own.weights_on(kept), own.weights))
            judged = mesh.used[rows] & (known == every) & (known > 0) & (known <= MOST_INFLUENCES)
            return _Suspect(obj, causes, own, judged) if judged.any() else None
    return None


def _gaps(source: SceneAsset, rig: Rig, suspects: Sequence[_Suspect], space: Array) -> Iterator[_Gap]:
    """Each time that a suspect is further than TOLERANCE from its export."""
    obj = source.require_rig()
    clips = clips_of(source, obj)
    starts = first_values(clips)
    with TempScene(source.scene, at_rest=False) as temp:
        for suspect in suspects:
            temp.copy_of(suspect.obj)
        keyed = sorted(_keyed_frames([other for other in temp.originals if other != obj]))
        ranges = [clip.frame_range() for clip in clips]
        # What is keyed outside every clip is lost too. It is seen with the first clip, which holds its last pose.
        outside = [frame for frame in keyed if not any(first <= frame <= last for first, last in ranges)]
        for clip, exported in zip(clips, rig.clips, strict=True):
            copy = play_from_rest(temp, clip, starts)
            for frame in _frames(clip, exported, keyed, outside if clip is clips[0] else ()):
                to_export = space @ invert(np.array(copy.evaluated_get(temp.evaluate(frame)).matrix_world))
                # `at` goes through location, rotation and scale, as a GLB's keys do.
                skinning = rig.skeleton.skinning(exported.at((frame - exported.first_frame) / exported.fps))
                for suspect in suspects:
                    points = suspect.mesh.skinned(skinning, normals=False).positions
                    blocks = _distance(points, shown_points(temp, suspect.obj, to_export), suspect.judged)
                    if blocks > TOLERANCE:
                        yield _Gap(blocks, suspect, clip, frame)


def _keyed_frames(objects: Sequence[Object]) -> set[int]:
    blocks: list[Any] = [
        block for obj in objects for block in (obj, obj.data, getattr(obj.data, "shape_keys", None)) if block
    ]
    actions = {action for block in blocks for action, _ in compat.assignments(block)}
    curves = (curve for action in actions for curve in compat.all_curves(action))
    return {round(point.co.x) for curve in curves for point in curve.keyframe_points}


def _frames(clip: SceneClip, exported: Clip, keyed: Sequence[int], outside: Sequence[int]) -> list[int]:
    """The ends and quarters, where each bone is furthest from rest, and where anything else has a key."""
    first, last = clip.frame_range()
    even = np.linspace(first, last, 5).round().astype(int).tolist()
    peaks = [first + int(np.abs(track - IDENTITY).sum((1, 2)).argmax()) for track in exported.tracks.values()]
    switches = [round(point.co.x) for curve in clip.switch_curves() for point in curve.keyframe_points]
    inside = [frame for frame in (*keyed, *switches) if first <= frame <= last]
    return sorted({*even, *chain.from_iterable(map(_thinned, (peaks, inside, outside)))})


def _thinned(frames: Sequence[int]) -> list[int]:
    distinct = sorted(set(frames))
    return distinct[:: -(-len(distinct) // _MOST_KEYED_FRAMES) or 1]


def _distance(exported: Array, shown: Array, judged: Array) -> float:
    if len(exported) == len(shown):
        gaps = np.linalg.norm((exported - shown)[judged], axis=1)
        return float(np.nan_to_num(gaps).max())
    if not len(shown):
        return float(np.ptp(exported, axis=0).max())
    return max(_furthest(exported[judged], shown), _furthest(shown, exported))


def _furthest(points: Array, others: Array) -> float:
    """The greatest distance from a sample of the points to the nearest of the others."""
    tree = KDTree(len(others))
    for index, point in enumerate(np.nan_to_num(others).tolist()):
        tree.insert(point, index)
    tree.balance()
    sample = np.nan_to_num(points[:: len(points) // _MOST_SEARCHED + 1])
    return max(tree.find(point)[2] or 0 for point in sample.tolist())


def _problem(gaps: list[_Gap]) -> Problem:
    """One problem for several gaps that have the same causes. The widest gap must come first."""
    worst, names = gaps[0], tuple(gap.suspect.obj.name for gap in gaps)
    causes = worst.suspect.causes
    first, last = worst.clip.frame_range()
    when = f"In {worst.clip.name}, on frame" if first <= worst.frame <= last else "On frame"
    message = (
        f"{when} {worst.frame}, the game will draw {names[0]} up to {worst.blocks / PIXEL:.1f} px from where Blender "
        f"shows it. The cause is {' or '.join(cause.words for cause in causes)}."
    )
    if names[1:]:
        message += f" The same goes for {listed(names[1:])}."
    cause = next((cause for cause in causes if cause.fix), causes[0])
    fix = replace(cause.fix, meshes=names) if isinstance(cause.fix, fixes.PlainSkinning) else cause.fix
    moment = Moment(worst.clip.rig.name, worst.clip.action.name, worst.frame)
    return Problem(message, cause.hint, Objects(names), fix, moment=moment)
