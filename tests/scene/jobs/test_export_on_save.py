"""Which kinds of saving set off an export."""

import bpy

from support import scenes


def test_saving_a_copy_exports_nothing(scene, tmp_path):
    bpy.ops.tiedup.new_item()
    scenes.save()
    scene.tiedup.export_on_save = True
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "copy.blend"), copy=True)
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["copy.blend", "cuffs.blend"]
    bpy.ops.wm.save_mainfile()
    assert (tmp_path / "out" / "pack.mcmeta").is_file()
