"""What the artist finds in the scene after importing a Blockbench project."""

import bpy
import pytest

from support import scenes
from support.bedrock import save
from support.imports import bring_in
from support.models import block, key, project
from tiedup_blender.scene.jobs.session import SESSION

pytestmark = pytest.mark.usefixtures("scene")
ops = bpy.ops.tiedup


@pytest.mark.parametrize("kind", ["ITEM", "FURNITURE"])
def test_a_hidden_cube_is_a_hidden_helper_that_is_not_exported(tmp_path, kind):
    content = project(block(), block(to=[16, 40, 16], visibility=False))
    (asset,) = bring_in(save(tmp_path / "box.bbmodel", content), kind=kind)
    (helper,) = (obj for obj in asset.collection.all_objects if obj.name.startswith("Hidden"))
    assert (helper.tiedup.role, helper.hide_viewport) == ("HELPER", True)
    assert max(vertex.co.z for vertex in helper.data.vertices) == pytest.approx(2.5)
    assert scenes.export().glb("box").vertices()[:, 2].max() == pytest.approx(1)


def test_unplayed_clips_are_one_finding_whose_fix_offers_the_mods_names(tmp_path):
    content = project(keys=[key("position", 0, (0, 1, 0))])
    content["animations"] = [content["animations"][0] | {"name": name} for name in ("dance", "open", "sleep")]
    (asset,) = bring_in(save(tmp_path / "box.bbmodel", content))

    def fix(**choice):
        ops.validate()
        (index,) = (n for n, found in enumerate(SESSION.findings(asset)) if found.rule == "clip.unknown")
        ops.fix(index=index, **choice)

    fix()
    with pytest.raises(RuntimeError, match="Occupied"):
        fix(play_as="Dance")
    fix(clip="sleep", play_as="Idle")
    clips = scenes.export().glb("box").animations
    assert {name.partition("|")[2] for name in clips if name.startswith("Furniture")} >= {"dance", "LockOpen", "Idle"}
    assert sorted(clip.name for clip in asset.rig.tiedup.clips) == ["Idle", "LockOpen", "dance"]
