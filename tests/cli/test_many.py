"""A pack of many: the project's tables, a translator's file, the ids of variants, and the licence."""

import json
import zipfile
from pathlib import Path

import bpy
import pytest

from support import layout, scenes
from support.command import run
from support.folders import put
from tiedup_blender.cli.lang import add_entries
from tiedup_blender.exporting.options import Options
from tiedup_blender.model.errors import TiedUpError
from tiedup_blender.scene.data.assets import active_asset
from tiedup_blender.scene.jobs.building import build_source
from tiedup_blender.scene.jobs.packs import whole_file

pytestmark = pytest.mark.usefixtures("scene")
ops = bpy.ops.tiedup
FRENCH = Path("extra/assets/iron/lang/fr_fr.json")


def project(more):
    Path("tiedup.toml").write_text(f'namespace = "iron"\nversion = "1.0.0"\n{more}', encoding="utf-8")


def save():
    bpy.ops.wm.save_as_mainfile(filepath=str(Path("a.blend").absolute()))


def collars(more=""):
    """A collar with a variant, in a project."""
    project(more)
    ops.new_item(starter="collar", name="Collar")
    ops.add_variant(name="Gold Collar")
    save()
    return active_asset(bpy.context)


def test_tables_overrule_the_file_for_each_id_that_matches_and_the_panel_says_so():
    tables = '[items."*"]\nescape_difficulty = 7\n[items."gold_*"]\nescape_difficulty = 9\n'
    tables += '[items.collar]\nlockable = false\n[furniture."*"]\nhitbox.width = 2\nseats.locked_difficulty = 250\n'
    row = collars(tables).settings.variants[0]
    row.use_difficulty, row.difficulty = True, 2
    drawn = layout.draw_panel("item")
    assert ({"7", "No"} <= set(drawn.texts), "escape_difficulty" in drawn.properties) == (True, False)
    assert "9" in layout.draw_panel("variant_inventory").texts
    ops.new_furniture(starter="chair", name="Chair")
    bpy.context.view_layer.objects.active = active_asset(bpy.context).seats[0]
    assert "250" in layout.draw_all().texts
    pack = scenes.export(everything=True)
    plain, gold, chair = (pack.json(f"*/*/tiedup_*/{name}.json") for name in ("collar", "gold_collar", "chair"))
    assert [(own["escape_difficulty"], own["lockable"]) for own in (plain, gold)] == [(7, False), (9, True)]
    assert (chair["hitbox"]["width"], "height" in chair["hitbox"]) == (2, True)
    assert [(seat["locked_difficulty"], "armature" in seat) for seat in chair["seats"]] == [(250, True)]


def test_a_pattern_that_matches_nothing_is_named_with_its_line():
    collars('[items."gold_*"]\n[furniture."gold_*"]\nlockable = true\n')
    for _ in ("built", "recalled"):
        said = run("export", "--strict")
        assert (said.status, (said.out + said.err).count("matches no id")) == (1, 1)
        assert 'line 4: [furniture."gold_*"]' in said.out + said.err


def test_lang_adds_what_is_missing_and_changes_no_byte_of_the_rest():
    asset = collars('extra_files = "extra"\n')
    name = asset.settings.translations.add()
    name.name, name.text = "fr_fr", "Collier"
    save()
    head, rest = "\ufeff// {by Anne}\r\n{", '\r\n  "item.iron.colar": "Collier doré" // sic\r\n}'
    put(FRENCH, (head + rest).encode())
    assert run("lang", "fr-FR").status == 0
    assert FRENCH.read_bytes().decode() == f'{head}\r\n  "item.iron.gold_collar": "Gold Collar",{rest}'
    assert "such as fr_fr" in run("lang", "fr").err


def test_a_lang_file_is_made_added_to_or_left_alone():
    for names in ({"a": "鎖"}, {"a": "Other", "b": '"B"'}, {"b": "Other"}):
        add_entries(FRENCH, names)
    assert json.loads(FRENCH.read_bytes()) == {"a": "鎖", "b": '"B"'}
    for data in (b'{"cut', '{"a": "b"}'.encode("utf-16")):
        with pytest.raises(TiedUpError):
            add_entries(put(FRENCH, data), {"c": "d"})
        assert FRENCH.read_bytes() == data


def test_a_renamed_variant_keeps_its_released_id_and_a_new_one_does_not_take_it():
    asset = collars('licence = "CC0-1.0"\n')
    assert run("release").status == 0
    assert zipfile.ZipFile("dist/iron-1.0.0-classic-client.zip").read("LICENSE-pack.txt") == b"Licence: CC0-1.0\n"
    asset.stated.display_name = "Choker"
    source = build_source([active_asset(bpy.context)], whole_file(), Options(), Path("out").absolute())
    assert [found.asset for found in source.findings if found.rule == "pack.id-removed"] == ["choker"]
    asset.settings.variants[0].name = "Royal Band"
    ops.add_variant(name="Golden Collar")
    ops.fix_all()
    assert active_asset(bpy.context).ids == ["collar", "gold_collar", "golden_collar"]
