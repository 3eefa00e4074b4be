"""A null, 1e999 or half of a character is refused with a reason or left behind. It never reaches an exported pack."""

import json
import random
import shutil
from pathlib import Path

import bpy
import pytest

from support import bad_values, from_pack
from support.imports import bring_in, export_all, start_again
from tiedup_blender.exporting.options import Options
from tiedup_blender.importing.request import Request
from tiedup_blender.scene.data.assets import assets_of
from tiedup_blender.scene.jobs.building import review
from tiedup_blender.scene.jobs.importing import import_file
from tiedup_blender.scene.read.detail import Detail

pytestmark = pytest.mark.usefixtures("scene")


def assert_sound(path, data):
    """Judged by Python's own parser: no infinity, no surrogate, and no name lost to a null."""
    value = bad_values.json_of(data)
    assert json.dumps(value, ensure_ascii=False, allow_nan=False).encode()
    assert "/lang/" not in path or ("null" not in value and None not in value.values())


@pytest.mark.thorough
@pytest.mark.parametrize("target", ["classic", "biped"])
def test_through_import_and_export(tmp_path, target, seed=1, most=1):
    exported = 0
    for number, (path, place, spelling, files) in enumerate(bad_values.cases(target, random.Random(seed), most)):
        print(path, place, spelling)
        start_again()
        folder = tmp_path / str(number)
        try:
            bring_in(from_pack.save(files, folder / "in"))
            exported += bool(export_all(folder / "out"))
        except RuntimeError as refusal:
            assert "Traceback" not in str(refusal)
        for name in (name for name in files if (folder / "out" / name).is_file() and not name.endswith(".png")):
            if not (folder / "in_extra" / name).exists() or "/lang/" in name:  # the game takes the rest as they are
                assert_sound(name, (folder / "out" / name).read_bytes())
        shutil.rmtree(folder)
    assert exported


def test_a_null_field_comes_in_as_unset(tmp_path):
    files, path = dict(bad_values.full_pack("classic")), "assets/test/tiedup_items/cuffs.json"
    nulls = dict.fromkeys(("icon", "translation_key", "creator", "movement_modifier"))
    files[path] = json.loads(files[path]) | nulls
    files = {name: data for name, data in files.items() if "cuffs_icon" not in name}
    _, notes = import_file(bpy.context.scene, Request(from_pack.save(files, Path("in"))))
    assert "translation_key" in notes[0]
    export_all(tmp_path / "out")
    written = json.loads((tmp_path / "out" / path).read_text())
    assert [written.get(key, "") for key in nulls] == ["test:item/cuffs_icon", "item.test.cuffs", "", ""]


def test_in_other_fields_and_the_recipe(tmp_path, target="biped", seed=2, most=6):
    files = bad_values.full_pack(target)
    import_file(bpy.context.scene, Request(from_pack.save(files, Path("in"))))
    item, bench = sorted(assets_of(bpy.context.scene), key=lambda asset: asset.id, reverse=True)
    recipe = item.settings.recipe

    def content(ending):
        return json.loads(next(data for path, data in files.items() if path.endswith(ending)))

    lines = [
        (item, item.settings, "other_fields", content("tiedup_items/cuffs.json")),
        (bench, bench.settings, "other_fields", content("tiedup_furniture/block.json")),
        (bench, bench.seats[0].tiedup, "other_fields", content("tiedup_furniture/block.json")["seats"][0]),
        (item, recipe, "other_fields", content("recipes/cuffs.json")),
        (item, recipe, "conditions", content("recipes/cuffs.json")["conditions"]),
        (item, recipe, "cell_0", {"type": "forge:nbt", "item": "minecraft:string", "nbt": {"a": 1}}),
        (item, recipe, "nbt", {"a": 1}),
    ]
    for asset, holder, name, value in lines:
        before = getattr(holder, name)
        every = [(place, spelling) for place in bad_values.fields_of(value) for spelling in bad_values.BAD_VALUES]
        for place, spelling in random.Random(seed).sample(every, min(most, len(every))):
            setattr(holder, name, bad_values.with_value(value, place, spelling))
            errors = [found for found in review(asset, Options(), Detail.APPROXIMATE) if found.severity == "error"]
            if not errors:  # a null where we do not know what the mod expects
                assert spelling == "null", (name, place, spelling)
                export_all(tmp_path / "out")
        setattr(holder, name, before)
