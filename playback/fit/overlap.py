"""Faces that flicker because they lie in one plane, and pieces that are buried in others. Lengths are in pixels.

Both searches compare bounds first, so a mesh with neither fault is never sampled."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...model.asset import Asset
from ...model.mesh import Mesh, face_vectors
from ...model.remembered import once_for_each
from ...model.transforms import PIXEL, Array, apply, invert, unit
from ...rigging.body import BOXES, box_distances
from ...rigging.box_tree import BoxTree, grouped_bounds
from ...rigging.holds import shut_frame
from ...rigging.sampling import in_square, in_triangle
from ...rigging.unwrap import mesh_islands
from .body_zones import TOUCHING, Worn, lacks_its_clips, worn_meshes
from .faces import Faces

_ONE_PLANE = 0.005
"""Modellers part two faces by a hundredth of a pixel on purpose, which is enough within ten blocks or so."""
_DIRECTIONS = 256
"""Normals are rounded to this many steps from 0 to 1, to sort faces by their planes."""
_LEAST_FLICKER = 1
"""Square pixels, between two pieces."""
_SAMPLES_A_SQUARE_PIXEL, _MOST_SAMPLES, _MOST_RAYS = 16, 6000, 600
_COVERED = 1
"""A face with something this close in front of it is not seen."""
_LIFT = 0.05

_LEAST_BURIED = 24.5
"""Square pixels of surface. Anything up to a cube of 2 px may be lost in another piece, as a chain's last link is."""
_MOST_PROUD = 1
_LINING = 1.001
"""A piece that is this near to the outside of another on all six sides is its lining."""
_PIECE_SAMPLES, _MOST_SEEN = 40, 2
_CLEARANCE = 0.25


class Flicker(NamedTuple):
    """Two triangles for each sample that flickers, the largest patch first."""

    rows: Array
    """(samples, 2). The first is on the smaller face."""
    area: float


@dataclass(frozen=True, eq=False)
class Overlaps:
    mesh: Mesh
    """At rest."""
    faces: Faces
    """The same triangles in the pose that is judged."""
    figure: Mapping[str, Array]
    """The matrix (4, 4) of each box of the wearer's body; empty for furniture."""
    on_floor: bool

    def _is_covered(self, points: Array, normals: Array) -> Array:
        """Whether each point of a face looks straight at the floor or into the wearer."""
        ahead = points + _COVERED * normals
        covered = (normals[:, 2] < -0.9) & (np.abs(points[:, 2]) < _COVERED) & self.on_floor
        for bone in BOXES if self.figure else ():
            both = apply(invert(self.figure[bone]), np.concatenate([points + TOUCHING * normals, ahead]) * PIXEL)
            covered |= (box_distances(both, [bone]).reshape(2, -1) < 0).any(0)
        return covered

    @cached_property
    def _sheets(self) -> tuple[Array, Array, Array]:
        """The triangles that share a plane with others, each one's plane, and its sheet: what it is joined to there."""
        faces = self.faces
        rows = np.flatnonzero(faces.areas > 1e-6)
        normals = faces.normals.take(rows, 0)
        directions = np.einsum("ij,j->i", np.rint(normals * _DIRECTIONS), (4.0 * _DIRECTIONS) ** np.arange(3))
        levels = directions * 4096 + np.einsum("ij,ij->i", normals, faces.corners[:, 0].take(rows, 0))
        order = np.argsort(levels)
        planes = np.cumsum(np.diff(levels[order], prepend=-np.inf) > _ONE_PLANE)
        rows = rows[order]
        islands = mesh_islands(len(self.mesh.positions), self.mesh.triangles)[self.mesh.triangles[rows, 0]]
        is_mixed = np.bincount(planes[1:], (np.diff(planes) == 0) & (np.diff(islands) != 0), len(rows) + 1) > 0
        kept = is_mixed[planes]
        rows, planes, islands = rows[kept], planes[kept], islands[kept]
        return (
            rows,
            planes,
            np.unique(planes.astype(np.int64) * len(self.mesh.positions) + islands, return_inverse=True)[1],
        )

    def _doubled(self) -> tuple[Array, Array, float]:
        """Points that two sheets cover: their two triangles (points, 2), their places, and the area of each."""
        faces, (rows, planes, sheets) = self.faces, self._sheets
        nothing = np.zeros((0, 2), int), np.zeros((0, 3)), 0.0
        if not len(rows):
            return nothing
        # Each plane is laid flat, and the planes are stacked, so that one search serves them all.
        _, firsts, planes = np.unique(planes, return_index=True, return_inverse=True)
        normals = faces.normals[rows[firsts]]
        across = unit(np.cross(normals, np.eye(3)[np.abs(normals).argmin(1)]))
        axes = np.stack([across, np.cross(normals, across), normals], 2)
        flat = np.ascontiguousarray((faces.corners[rows] @ axes[planes]).transpose(1, 2, 0))
        heights = flat[0, 2, firsts]
        flat[:, 2] = planes * 1e-6
        low, high = flat.min(0), flat.max(0)
        sheet_low, sheet_high = grouped_bounds(low, high, sheets)
        inset = np.array([[_ONE_PLANE], [_ONE_PLANE], [0]])
        tree = BoxTree(sheet_low, sheet_high, planes[np.unique(sheets, return_index=True)[1]])
        one, other, _ = tree.overlapping(sheet_low + inset, sheet_high - inset)
        one, other = one[one < other], other[one < other]
        start = np.maximum(sheet_low[:, one], sheet_low[:, other])
        size = (np.minimum(sheet_high[:, one], sheet_high[:, other]) - start).clip(0)
        ends = np.cumsum(size[0] * size[1])
        if not len(ends) or ends[-1] < _LEAST_FLICKER:
            return nothing
        count = min(int(ends[-1] * _SAMPLES_A_SQUARE_PIXEL), _MOST_SAMPLES)
        pairs = np.searchsorted(ends, (np.arange(count) + 0.5) / count * ends[-1])
        spots = start[:, pairs] + size[:, pairs] * np.vstack([in_square(count).T, np.zeros(count)])
        near = np.flatnonzero(np.isin(sheets, [one, other]))
        samples, under, _ = BoxTree(low[:, near], high[:, near], planes[near]).overlapping(spots, spots)
        under = near[under]
        sides = (sheets[under] == one[pairs[samples]]) + 2 * (sheets[under] == other[pairs[samples]])
        samples, under, sides = samples[sides > 0], under[sides > 0], sides[sides > 0]
        places = np.zeros((count, 3))
        local = np.column_stack([spots[:2, samples].T, heights[planes[under]]])
        places[samples] = np.einsum("pij,pj->pi", axes[planes[under]], local)
        covers = faces.covers(rows[under], places[samples])
        found = np.full((count, 2), -1)
        found[samples[covers], sides[covers] - 1] = under[covers]
        both = np.flatnonzero((found >= 0).all(1))
        found, places, sizes = found[both], places[both], np.bincount(sheets, faces.areas[rows]).round(2)
        found = rows[np.where((sizes[sheets[found]] @ (1, -1) < 0)[:, None], found, found[:, ::-1])]
        # Sorting by plane may string together faces that are each only near the next.
        gaps = np.einsum("pij,pij->pi", faces.normals[found], faces.corners[found, 0] - places[:, None]) @ (1, -1)
        is_level = np.abs(gaps) <= _ONE_PLANE
        return found[is_level], places[is_level], float(ends[-1] / count)

    @cached_property
    def flicker(self) -> Flicker | None:
        rows, points, area = self._doubled()
        if len(rows) * area < _LEAST_FLICKER:
            return None
        is_open = ~self._is_covered(points, self.faces.normals[rows[:, 0]])
        step = -(-int(is_open.sum()) // _MOST_RAYS) or 1
        rows, points, area = rows[is_open][::step], points[is_open][::step], area * step
        normals = self.faces.normals[rows[:, 0]]
        hits = self.faces.hits(points + TOUCHING * normals, normals)
        is_inside = np.bincount(hits.rays, hits.exits, len(rows)) > 0
        is_behind = np.bincount(hits.rays, hits.distances < _COVERED, len(rows)) > 0
        rows = rows[~is_inside & ~is_behind & (np.arange(len(rows)) < hits.answered)]
        pieces = np.sort(self.faces.pieces[rows], 1).astype(np.int64) @ (len(self.faces.pieces), 1)
        _, patches, counts = np.unique(pieces, return_inverse=True, return_counts=True)
        order = np.argsort(-counts[patches], kind="stable")
        rows = rows[order[counts[patches[order]] * area >= _LEAST_FLICKER]]
        return Flicker(rows, len(rows) * area) if len(rows) else None

    def parting_moves(self) -> Array:
        """(vertices, 3) in blocks at rest: lifts each flickering face by a hair for each larger one in its plane."""
        moves = np.zeros_like(self.mesh.positions)
        if self.flicker:
            rows, _, sheets = self._sheets
            sheet_of = np.zeros(len(self.mesh.triangles), int)
            sheet_of[rows] = sheets
            lifts = np.bincount(np.unique(sheet_of[self.flicker.rows], axis=0)[:, 0], minlength=sheets.max() + 1)
            triangles = self.mesh.triangles[rows]
            steps = unit(face_vectors(self.mesh.positions, triangles)) * lifts[sheets, None] * _LIFT * PIXEL
            _, once = np.unique(sheets[:, None] * len(moves) + triangles, return_index=True)
            np.add.at(moves, triangles.ravel()[once], steps[once // 3])
        return moves

    def _nested(self) -> tuple[Array, Array]:
        """Pairs of pieces on one bone, of which the first is within the bounds of the second and could be missed."""
        faces, mesh = self.faces, self.mesh
        low, high = faces.piece_bounds
        areas = np.bincount(faces.pieces, faces.areas)
        large = np.flatnonzero(areas > _LEAST_BURIED)
        if len(large) < 2:
            return large[:0], large[:0]
        middles = (low + high)[:, large] / 2
        inner, outer = (large[own] for own in BoxTree(low[:, large], high[:, large]).overlapping(middles, middles)[:2])
        vertices = np.zeros(len(areas), int)
        vertices[faces.pieces] = mesh.triangles[:, 0]
        bones = mesh.joints[vertices, mesh.weights[vertices].argmax(1)]
        proud = np.vstack([low[:, outer] - low[:, inner], high[:, inner] - high[:, outer]])
        is_lining = proud.min(0) >= -_LINING
        chosen = (
            (proud.max(0) <= _MOST_PROUD) & ~is_lining & (areas[inner] < areas[outer]) & (bones[inner] == bones[outer])
        )
        return inner[chosen], outer[chosen]

    @cached_property
    def buried(self) -> tuple[Array, Array]:
        """The pieces of which no more than a twentieth is outside one other, and for each that other."""
        faces, (inner, outer) = self.faces, self._nested()
        if not len(inner):
            return inner, outer
        order = np.argsort(faces.pieces, kind="stable")
        areas, along = np.bincount(faces.pieces, faces.areas), (np.arange(_PIECE_SAMPLES) + 0.5) / _PIECE_SAMPLES
        places = np.cumsum(areas)[inner, None] - areas[inner, None] * along
        rows = order[np.searchsorted(np.cumsum(faces.areas[order]), places).clip(max=len(order) - 1)]
        points = np.einsum("sc,psck->psk", in_triangle(_PIECE_SAMPLES), faces.corners[rows])
        normals = faces.normals[rows]
        # What faces inward or is a single sheet has no volume, and is a lining too.
        volumes = np.einsum("psk,psk->p", points - points.mean(1, keepdims=True), normals)
        kept = np.flatnonzero(volumes > _ONE_PLANE * _PIECE_SAMPLES)
        # Nearly every piece shows on its outermost samples, so those are tried first.
        outward = points - np.mean(faces.piece_bounds, 0).T[outer, None]
        ranks = np.argsort(-np.einsum("psk,psk->ps", outward, normals), 1)
        seen = np.zeros(len(inner), int)
        for columns in np.split(ranks, [_MOST_SEEN + 1], 1):
            chosen = kept[:, None], columns[kept]
            seen[kept] += (~self._is_within(points[chosen], normals[chosen], outer[kept])).sum(1)
            kept = kept[seen[kept] <= _MOST_SEEN]
        covered = self._is_covered(points[kept].reshape(-1, 3), normals[kept].reshape(-1, 3))
        kept = kept[(~covered).reshape(-1, _PIECE_SAMPLES).sum(1) > _MOST_SEEN]  # fit.sunk has the others
        if self.flicker:
            kept = kept[~np.isin(inner[kept], faces.pieces[self.flicker.rows[:, 0]])]
        pieces, firsts = np.unique(inner[kept], return_index=True)
        return pieces, outer[kept][firsts]

    def _is_within(self, points: Array, normals: Array, hosts: Array) -> Array:
        """(pieces, samples): whether a host that has no clear texels closes round each point of a face."""
        shape = points.shape[:2]
        ways, hosts = normals.reshape(-1, 3), hosts.repeat(shape[1])
        starts, within = points.reshape(-1, 3) + _ONE_PLANE * ways, np.ones(len(ways), bool)
        for sign in (1, -1):
            rays = np.flatnonzero(within)
            hits = self.faces.hits(starts[rays], sign * ways[rays])
            own = (self.faces.pieces[hits.rows] == hosts[rays[hits.rays]]) & self.faces.is_opaque[hits.rows]
            within[rays] = np.bincount(hits.rays, hits.exits * own, len(rays)) > 0
        return within.reshape(shape)

    def surfacing_moves(self) -> Array:
        """(vertices, 3) in blocks at rest: takes each buried piece out by its nearest side.

        One that is about as near to the opposite side too, as a belt is, grows instead."""
        moves, resting = np.zeros_like(self.mesh.positions), Faces(self.mesh)
        pieces, hosts = self.buried
        low, high = (ends.T[pieces] for ends in grouped_bounds(*resting.bounds, self.faces.pieces))
        ways = np.concatenate([-np.eye(3), np.eye(3)])
        hits = resting.hits(((low + high) / 2).repeat(6, 0), np.tile(ways, (len(pieces), 1)))
        own = (self.faces.pieces[hits.rows] == hosts[hits.rays // 6]) & (hits.exits > 0)
        reach = np.full(6 * len(pieces), np.inf)
        np.minimum.at(reach, hits.rays[own], hits.distances[own])
        gaps = (reach.reshape(-1, 2, 3) - (high - low)[:, None] / 2).clip(0)
        for piece, start, stop, gap in zip(pieces, low, high, gaps, strict=True):
            is_near = np.isfinite(gap) & (gap <= gap.min() + 2 * _CLEARANCE)
            if is_near.all(0).any():
                is_near &= is_near.all(0)
            down, up = np.where(is_near, gap.round(2) + _CLEARANCE, 0)
            vertices = self.faces.vertices_of(self.faces.pieces == piece)
            shares = (self.mesh.positions[vertices] / PIXEL - start) / np.maximum(stop - start, 1e-6)
            moves[vertices] = np.where(is_near.all(0), up * shares - down * (1 - shares), up - down) * PIXEL
        return moves


def overlaps_of(asset: Asset, frame: Faces | None = None) -> list[Overlaps]:
    """One for each of an item's meshes in Idle, or for furniture as it is shut. `frame` saves posing that again."""
    if not asset.traits.is_worn:
        on_floor = asset.value("placement.floor_only", bool) is not False
        return [Overlaps(asset.mesh, frame or Faces(shut_frame(asset)), {}, on_floor)] if asset.mesh else []
    return [] if lacks_its_clips(asset) else list(map(_in_idle, worn_meshes(asset)))


@once_for_each
def _in_idle(worn: Worn) -> Overlaps:
    skinning, figure = worn.in_idle
    return Overlaps(worn.mesh, Faces(worn.mesh.skinned(skinning, normals=False)), figure, True)
