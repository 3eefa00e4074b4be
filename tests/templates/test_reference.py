import numpy as np
import pytest

from tiedup_blender.model.game.standards import CLASSIC
from tiedup_blender.model.mesh import face_vectors
from tiedup_blender.templates.motion.poses import POSES
from tiedup_blender.templates.reference import SkinBox, reference_body, skin_boxes

RIGHT, LEFT, FRONT, BACK, UP, DOWN = (1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0), (0, 0, 1), (0, 0, -1)


def texels(mesh):
    return mesh.uvs * (64, -64) + (0, 64)


def face(mesh, limb, normal):
    """The corners of one side of a limb, in pixels, and their texels."""
    on_limb = mesh.weights_on(CLASSIC.bones([limb])).sum(1)[mesh.triangles[:, 0]] > 0
    chosen = on_limb & (mesh.normals[:, 0] @ normal > 0.99)
    return mesh.positions[mesh.triangles[chosen]].reshape(-1, 3) * 16, texels(mesh)[chosen].reshape(-1, 2)


@pytest.mark.parametrize(
    ("slim", "limb", "normal", "rectangle"),
    [
        (False, "head", FRONT, (8, 8, 16, 16)),
        (False, "head", RIGHT, (0, 8, 8, 16)),
        (False, "head", LEFT, (16, 8, 24, 16)),
        (False, "head", BACK, (24, 8, 32, 16)),
        (False, "head", UP, (8, 0, 16, 8)),
        (False, "head", DOWN, (16, 0, 24, 8)),
        (False, "body", FRONT, (20, 20, 28, 32)),
        (False, "body", BACK, (32, 20, 40, 32)),
        (False, "rightArm", FRONT, (44, 20, 48, 32)),
        (False, "leftArm", FRONT, (36, 52, 40, 64)),
        (False, "rightLeg", RIGHT, (0, 20, 4, 32)),
        (False, "leftLeg", DOWN, (24, 48, 28, 52)),
        (True, "rightArm", FRONT, (44, 20, 47, 32)),
        (True, "rightArm", BACK, (51, 20, 54, 32)),
        (True, "leftArm", LEFT, (39, 52, 43, 64)),
    ],
)
def test_each_side_is_where_a_skin_file_has_it(slim, limb, normal, rectangle):
    _, found = face(reference_body(slim), limb, normal)
    assert (*found.min(0), *found.max(0)) == rectangle


@pytest.mark.parametrize("slim", [False, True])
@pytest.mark.parametrize(
    ("normal", "across", "down"),
    [
        (FRONT, LEFT, DOWN),
        (BACK, RIGHT, DOWN),
        (RIGHT, FRONT, DOWN),
        (LEFT, BACK, DOWN),
        (UP, LEFT, FRONT),
        (DOWN, LEFT, FRONT),
    ],
)
def test_a_skin_is_neither_mirrored_nor_stretched(slim, normal, across, down):
    mesh = reference_body(slim)
    for limb in skin_boxes():
        points, found = face(mesh, limb, normal)
        assert np.ptp(found - points @ np.transpose([across, down]), axis=0) == pytest.approx(0)


@pytest.mark.parametrize(("slim", "name", "reach", "volume"), [(False, "Steve", 8, 1664), (True, "Alex", 7, 1568)])
def test_the_figure_has_the_players_proportions(slim, name, reach, volume):
    mesh = reference_body(slim)
    assert [piece.name for piece in mesh.pieces] == [name]
    assert [material.name for material in mesh.materials] == ["Reference Body"]
    assert (np.array(mesh.bounds) * 16).tolist() == [[-reach, -4, 0], [reach, 4, 32]]
    enclosed = (face_vectors(mesh.positions, mesh.triangles) * mesh.positions[mesh.triangles[:, 0]]).sum() / 6
    assert enclosed * 16**3 == pytest.approx(volume)


@pytest.mark.parametrize("slim", [False, True])
def test_the_skin_is_painted_exactly_where_the_figure_uses_it(slim):
    mesh = reference_body(slim)
    used = np.zeros((64, 64), bool)
    for quad in texels(mesh).reshape(-1, 6, 2):
        (left, top), (right, bottom) = np.floor(quad.min(0)).astype(int), np.ceil(quad.max(0)).astype(int)
        used[top:bottom, left:right] = True
    assert (mesh.materials[0].texture.pixels[..., 3] == 255 * used).all()


def test_the_eyes_are_on_the_front_alone():
    whites = reference_body().materials[0].texture.pixels.min(2) == 255
    assert np.argwhere(whites).tolist() == [[12, 9], [12, 14]]


def test_the_legs_bend_at_the_knee():
    mesh = reference_body()
    soles = mesh.positions[:, 2] == 0
    posed = mesh.skinned(CLASSIC.skeleton.skinning(POSES["kneeling"].changes)).positions * 16
    assert posed[soles, 1] == pytest.approx(-6)


def test_the_box_table_is_in_pixels():
    assert skin_boxes()["rightLeg"] == SkinBox((0, -2, 0), (4, 4, 12), (0, 16), ("rightUpperLeg", "rightLowerLeg"))
    assert skin_boxes(True)["leftArm"] == SkinBox((-7, -2, 12), (3, 4, 12), (32, 48), ("leftUpperArm", "leftLowerArm"))


@pytest.mark.parametrize("slim", [False, True])
@pytest.mark.parametrize("limb", ["Arm", "Leg"])
def test_the_left_limbs_mirror_the_right_ones(slim, limb):
    mesh = reference_body(slim)

    def painted(side, normal):
        _, found = face(mesh, side + limb, normal)
        (left, top), (right, bottom) = found.min(0).astype(int), found.max(0).astype(int)
        return mesh.materials[0].texture.pixels[top:bottom, left:right]

    for normal in (RIGHT, LEFT, FRONT, BACK, UP, DOWN):
        assert (painted("right", normal) == painted("left", np.multiply(normal, (-1, 1, 1)))[:, ::-1]).all()
