"""An object with a negative scale, whose triangles the export must turn round."""

import numpy as np
import pytest

from support import scenes
from support.gltf import TO_BLENDER


def corners(points, uvs):
    return {tuple(row) for row in np.hstack([points, uvs]).astype(float).round(4)}


@pytest.mark.usefixtures("scene")
def test_every_corner_keeps_its_own_uv_and_the_faces_point_outward():
    rig = scenes.make_rig()
    obj = scenes.make_bound("Cuff", rig, [((8, 0, 16), "leftLowerArm")], size=(4, 4, 2))
    scenes.make_action(rig, "PlayerArmature|Idle")
    obj.scale.x = -1
    scenes.save()
    glb = scenes.export().glb()

    points = glb.corners("POSITION") @ TO_BLENDER[:3, :3].T
    uvs = glb.corners("TEXCOORD_0") * (1, -1) + (0, 1)
    shown = [obj.matrix_world @ obj.data.vertices[loop.vertex_index].co for loop in obj.data.loops]
    mapped = [corner.vector for corner in obj.data.uv_layers.active.uv]
    assert corners(points.reshape(-1, 3), uvs.reshape(-1, 2)) == corners(shown, mapped)
    normals = np.cross(points[:, 1] - points[:, 0], points[:, 2] - points[:, 0])
    assert ((normals * (points.mean(1) - points.mean((0, 1)))).sum(1) > 0).all()
