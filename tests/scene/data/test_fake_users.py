"""A fake user is the artist's word that something is to be kept."""

import bpy
import pytest

from support import scenes

KINDS = ("meshes", "armatures", "materials", "images", "actions")


@pytest.mark.usefixtures("scene")
@pytest.mark.parametrize("kind", KINDS)
def test_remove_asset_keeps_what_has_a_fake_user(kind):
    scenes.make_cuffs()
    bpy.ops.tiedup.adopt()
    for block in (block for name in KINDS for block in getattr(bpy.data, name)):
        block.use_fake_user = False
    kept = getattr(bpy.data, kind)[0]
    kept.use_fake_user, name = True, kept.name
    assert bpy.ops.tiedup.remove_asset() == {"FINISHED"}
    assert not bpy.data.objects
    assert [block.name for block in getattr(bpy.data, kind)] == [name]
