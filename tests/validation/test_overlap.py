"""`fit.overlap` on right and wrong models, which are built in pixels."""

from dataclasses import replace

import numpy as np
import pytest

from support import assets
from support.frames import BARS, around, block, in_a_pack, ring
from tiedup_blender.model import fixes
from tiedup_blender.model.material import Material, Texture
from tiedup_blender.model.mesh import join
from tiedup_blender.model.transforms import placing
from tiedup_blender.playback.fit.overlap import overlaps_of
from tiedup_blender.rigging.box_tree import BoxTree
from tiedup_blender.validation.catalogue import validate

CLEAR = Material("clear", Texture.plain((0, 0, 0, 0)))
SLAB = block((0, 0, 10), (12, 12, 4), name="Slab")
TURN = placing((0.3, 0.1, 0.5), (17, 31, 43))


def furniture(*meshes):
    return around(*meshes, at=(30, 0, 0))


def worn(*boxes):
    return assets.item(mesh=join([assets.box(centre, "torso", size) for centre, size in boxes]))


def flipped(mesh):
    return replace(mesh, triangles=mesh.triangles[:, ::-1])


def found(asset):
    return [each for each in validate(asset) if each.rule == "fit.overlap"]


RIGHT = {
    "a buckle that bites into its strap": worn(((0, 0, 14), (9.4, 5.4, 2)), ((0, 2.7, 14), (3, 1, 3))),
    "faces in one plane inside the body": worn(((0, 1, 14), (6, 4, 2)), ((0, 1.5, 14.5), (5, 5, 2))),
    "a chain's links": furniture(*(ring((0, 3 * i, 9), (1, 3), (0, 90 * i, 0), 0.5, high=0.5) for i in range(4))),
    "a lining": furniture(SLAB, flipped(block((0, 0, 10), (11.5, 8, 3.5)))),
    "a beam let into another": furniture(SLAB, block((0, 0, 10), (14, 3, 3))),
    "faces that face each other": furniture(SLAB, block((0, 0, 14), (8, 8, 4))),
    "boards side by side": furniture(SLAB.transformed(TURN), block((12, 0, 10), (12, 12, 4)).transformed(TURN)),
    "undersides on the floor": furniture(block((0, 0, 1), (12, 4, 2)), block((0, 0, 2), (4, 12, 4))),
    "under a cushion": furniture(SLAB, block((0, 0, 11), (14, 3, 2)), block((0, 0, 13), (16, 16, 1.5))),
    "deep in a third": furniture(
        block((0, 0, 10), (8, 8, 20)), block((0, 0, 10), (30, 2, 2)), block((0, 0, 9), (2, 30, 4))
    ),
    "parted by a hundredth": furniture(SLAB, block((0, 0, 11), (14, 3, 2.02))),
    "clear texels": furniture(SLAB, block((0, 0, 11), (14, 3, 2), material=CLEAR)),
    "seen through bars": furniture(block((0, 0, 10), (20, 20, 20), material=BARS), SLAB),
    "in the hollow of another": furniture(ring((0, 0, 10), (10, 10)), block((0, 0, 10), (6, 6, 1))),
    "a small thing lost": furniture(SLAB, block((0, 0, 10), (2, 2, 2))),
    "a bolt that slides out": furniture(SLAB, block((0, 0, 10), (8, 2, 2), bone="bolt")),
}
WRONG = {
    "flush": (
        furniture(SLAB, block((0, 0, 11), (14, 3, 2), name="Beam")),
        "About 36 square px of faces of Beam and Slab",
    ),
    "flush and turned": (furniture(SLAB.transformed(TURN), block((0, 0, 11), (14, 3, 2)).transformed(TURN)), "flicker"),
    "an inlay": (furniture(SLAB, block((0, 0, 11.5), (4, 4, 1))), "About 16 square px"),
    "a duplicate": (furniture(SLAB, SLAB), "flicker"),
    "a small patch on a large floor": (
        furniture(block((0, 0, 1), (60, 60, 2)), block((9, 9, 1), (2, 1, 2))),
        "About 2 ",
    ),
    "two belts": (worn(((0, 0, 14), (9.4, 5.4, 2)), ((0, 0, 15), (9.4, 5.4, 2))), "flicker"),
    "buried": (furniture(SLAB, block((0, 0, 10.5), (6, 6, 2), name="Pad")), "of Pad can hardly be seen, inside Slab"),
    "a corner showing": (furniture(SLAB, block((0, 0, 10), (6, 6, 2), (15, 15, 0))), "hardly be seen"),
    "a belt under a jacket": (worn(((0, 0, 18), (11, 7, 12)), ((0, 0, 14), (9.4, 5.4, 2))), "hardly be seen"),
}


@pytest.mark.parametrize("name", RIGHT)
def test_what_is_normal_draws_nothing(name):
    assert found(RIGHT[name]) == []


@pytest.mark.parametrize("name", WRONG)
def test_an_overlap_is_named_once_and_its_moves_end_it(name):
    asset, words = WRONG[name]
    (finding,) = found(asset)
    assert words in finding.message
    (overlaps,) = overlaps_of(asset)
    moves = overlaps.parting_moves() if isinstance(finding.fix, fixes.SeparateFaces) else overlaps.surfacing_moves()
    assert np.abs(moves).max() * 16 < 1.1
    assert found(replace(asset, mesh=replace(asset.mesh, positions=asset.mesh.positions + moves))) == []


@pytest.mark.parametrize("target", ["classic", "biped"])
@pytest.mark.parametrize("name", ["flush and turned", "a belt under a jacket"])
def test_a_finished_pack_is_judged_alike(name, target):
    assert [each.rule for each in in_a_pack(WRONG[name][0], target)].count("fit.overlap") == 1


def test_a_heap_of_boxes_is_named_within_bounded_work():
    (finding,) = found(furniture(*(block((i / 100, 0, 10), (8, 8, 8)) for i in range(300))))
    assert "flicker" in finding.message


def test_the_tree_finds_just_the_pairs_that_touch():
    chance = np.random.default_rng(1)
    low = chance.uniform(0, 50, (3, 300))
    high = low + chance.exponential(4, low.shape)
    queries, boxes, answered = BoxTree(low, high).overlapping(low, high)
    expected = np.argwhere(((low[:, :, None] <= high[:, None]) & (high[:, :, None] >= low[:, None])).all(0))
    assert (sorted(zip(queries, boxes, strict=True)), answered) == (list(map(tuple, expected)), 300)
