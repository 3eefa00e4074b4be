"""Assets whose source is gone, and what else is found in an output."""

import json
from pathlib import Path

import pytest

from support.folders import backups, contents, put
from support.sources import ids, named, source
from tiedup_blender.exporting.bedrock import save_geometry
from tiedup_blender.exporting.install import copy_pack
from tiedup_blender.pack.update.output import write_pack
from tiedup_blender.pack.update.source import EXTRAS_KEY, Built, Source

PACK = Path("pack")
LANG = "assets/test/lang/en_us.json"


@pytest.fixture(autouse=True)
def _in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.fires("pack.source-gone")
def test_an_asset_whose_source_is_gone_is_named_until_its_definition_is_deleted():
    write_pack(PACK, [source(f"old/{name}.blend", named(name)) for name in "ab"], [Path("old")])
    assert write_pack(PACK, [source("old/a.blend", named("a"))]).findings == []
    Path("old").rename("new")
    Path("new/b.blend").unlink()
    for _ in range(2):
        (warning,) = write_pack(PACK, [source("new/a.blend", named("a"))], [Path("new")]).findings
        assert (warning.rule, warning.severity) == ("pack.source-gone", "warning")
        assert "test:b" in warning.message
        assert "b.blend" in warning.message
        assert ids(contents(PACK)) == ["a", "b"]
    assert warning.file in warning.hint
    (PACK / warning.file).unlink()
    assert write_pack(PACK, [source("new/a.blend", named("a"))]).findings == []
    assert json.loads(contents(PACK)[LANG]) == {"a": "Name"}


def test_an_asset_of_a_file_that_was_never_saved_gets_a_note():
    write_pack(PACK, [Source("unsaved:1", [named("b")], keeps=[])])
    (note,) = write_pack(PACK, [source("a.blend", named("a"))]).findings
    assert (note.rule, note.severity) == ("pack.source-gone", "note")


def test_extra_files_move_with_their_project():
    def extras(folder, files):
        return source(f"{folder}/a.blend", named("a"), Built(f"{EXTRAS_KEY} {folder}", files, origin=EXTRAS_KEY))

    write_pack(PACK, [extras("old", {"README.md": b"1", "CREDITS.md": b""})])
    Path("old").rename("new")
    assert write_pack(PACK, [extras("new", {"README.md": b"2"})]).findings == []
    assert (contents(PACK)["README.md"], "CREDITS.md" in contents(PACK)) == (b"2", False)


@pytest.mark.parametrize("entry", [b'"x": null', b'"x": 1e999', b'"x": "\\ud800"', b'"\\udc00": "x"', b'"x": [1]'])
def test_a_bad_entry_in_the_output_s_lang_file_is_reported_and_costs_no_other(entry):
    theirs = put(PACK / LANG, b'{"rack": "Rack", %s}' % entry).read_bytes()
    assert LANG in [finding.file for finding in write_pack(PACK, [source("a.blend", named("a"))]).findings]
    entries = json.loads(contents(PACK)[LANG])
    assert entries.items() >= {"a": "Name", "rack": "Rack"}.items()
    assert all(text.encode() for text in (*entries, *entries.values()))
    assert backups(PACK) == {LANG: theirs}
    assert write_pack(PACK, [source("a.blend", named("a"))]).findings == []


def test_a_copy_holds_only_the_pack():
    own = ["notes.txt", "README.md", "a.blend1", "refs/a.png", "assets/photo.png", "assets/test/textures/skin.psd"]
    for path in (*own, "pack.png", "assets/test/textures/skin.png"):
        put(PACK / path, b"mine")
    write_pack(PACK, [source("pack/a.blend", named("a"), Built("extra", {"LICENSE": b""}, origin=EXTRAS_KEY))])
    copy_pack(PACK, PACK / "client.zip", ["assets"])
    assert contents(PACK).keys() - contents(PACK / "client.zip").keys() == {*own, "a.blend", "client.zip"}


def test_a_picture_beside_a_model_replaces_only_an_untouched_one_of_ours():
    def texture(image, in_use=()):
        path, _ = save_geometry(Path("cuffs.geo.json"), b"{}", image, in_use)
        assert path.read_bytes() == image
        return path.name

    put(Path("cuffs.png"), b"mine")
    assert texture(b"mine") == "cuffs.png"  # the same bytes, which does not make it ours
    assert [texture(b"first"), texture(b"second")] == ["cuffs_2.png"] * 2
    put(Path("cuffs_2.png"), b"painted")
    assert texture(b"third") == "cuffs_3.png"
    assert texture(b"fourth", [Path("cuffs_3.png").absolute()]) == "cuffs_4.png"
    kept = [Path(f"cuffs{ending}.png").read_bytes() for ending in ("", "_2", "_3")]
    assert kept == [b"mine", b"painted", b"third"]
