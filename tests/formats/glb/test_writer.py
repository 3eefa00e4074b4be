"""What the written GLB holds, by the independent reader."""

import numpy as np
import pytest

from support import assets
from support.gltf import Glb
from tiedup_blender.formats.glb.writer import write_glb
from tiedup_blender.model import transforms
from tiedup_blender.model.material import Material, Texture
from tiedup_blender.model.rig import Clip


def written(*clips, material=assets.METAL):
    rig = assets.player(*clips)
    mesh = assets.box((0, 0, 28), "head", material=material).reweighted({"head": "head"}, rig.skeleton.names)
    return Glb(write_glb(rig, mesh))


@pytest.mark.parametrize("axis", np.eye(3).tolist())
def test_a_whole_turn_never_blends_the_long_way_between_two_keys(axis):
    angles = np.linspace(0, 2 * np.pi, 13)[:, None]
    turn = transforms.compose(rotation=transforms.euler(angles * axis))
    glb = written(Clip("Idle", np.arange(13) / 20, {"head": turn}))
    ((_, path, _, keys),) = glb.channels("PlayerArmature|Idle")
    assert path == "rotation"
    assert (keys[1:] * keys[:-1]).sum(1) == pytest.approx(np.cos(np.radians(15)), abs=1e-4)


@pytest.mark.parametrize(("alpha", "mode"), [(0, "MASK"), (128, "MASK"), (254, "MASK"), (255, "OPAQUE")])
def test_one_texel_that_is_not_opaque_makes_the_material_a_mask(alpha, mode):
    pixels = np.full((4, 4, 4), 255, np.uint8)
    pixels[2, 1, 3] = alpha
    glb = written(material=Material("veil", Texture(pixels)))
    assert glb.image()[2, 1, 3] == alpha
    assert glb.doc["materials"][0].get("alphaMode", "OPAQUE") == mode
