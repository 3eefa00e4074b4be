"""An Extra File that the game would reject is rewritten or refused."""

import json
import sys

import pytest

from support.folders import needs_links
from support.from_pack import MCMETA, recipe, save
from tiedup_blender.exporting.extras import build_extras

RECIPE, TAG, LANG = "data/ns/recipes/a.json", "data/ns/tags/items/a.json", "assets/ns/lang/fr_fr.json"


@pytest.fixture
def build(tmp_path):
    def built(files):
        made, findings = build_extras(save(files, tmp_path / "extra"), tmp_path / "pack")
        return made, [(found.rule, found.severity) for found in findings]

    return built


@pytest.mark.parametrize(
    ("path", "data", "meant"),
    [
        (RECIPE, json.dumps(recipe()).replace("{", "{ // mine\n", 1).encode(), recipe()),
        ("pack.mcmeta", json.dumps(MCMETA).encode("utf-16"), MCMETA),
        ("data/ns/dialogue/a.json", "{'a': 'é'}".encode(), {"a": "é"}),
        (TAG, b'{"values": ["a:b",]}', {"values": ["a:b"]}),
    ],
)
def test_a_file_with_one_meaning_is_rewritten(build, tmp_path, path, data, meant):
    built, findings = build({path: data})
    assert (json.loads(built.files[path].decode()), findings) == (meant, [("pack.json", "note")])
    assert (tmp_path / "extra" / path).read_bytes() == data


def test_what_the_game_takes_goes_in_as_it_is(build):
    files = {TAG: b"{ // mine\n'values': []}", RECIPE: json.dumps(recipe()).encode("utf-8-sig")}
    built, findings = build(files | {LANG: b"{ /* mine */ 'a': 'b', 'n': 1}"})
    assert (built.files, built.lang, findings) == (files, {LANG: {"a": "b", "n": "1"}}, [])


@pytest.mark.parametrize(
    ("path", "data", "rule"),
    [
        (RECIPE, json.dumps(recipe(a=float("nan"))).encode(), "pack.json"),
        ("data/ns/recipes/_a.json", recipe(), "pack.id"),
        (LANG, {"a": None}, "pack.json"),
        ("assets/ns/models/item/a.json", [], "pack.json"),
        ("assets/ns/textures/entity/a.png", b"GIF89a", "pack.unreadable"),
        pytest.param(
            "caf\udce9.txt", b"", "pack.zip", marks=pytest.mark.skipif(sys.platform != "linux", reason="no such name")
        ),
    ],
)
def test_any_other_that_the_game_rejects_is_refused(build, path, data, rule):
    assert build({path: data}) == (None, [(rule, "error")])


def test_the_folder_is_never_taken_for_a_wrapped_pack(build):
    files = {"pack.txt": b"1", "old/data/ns/a.txt": b"2"}
    built, findings = build(files)
    assert (built.files, findings) == (files, [("pack.folder", "warning")])


@needs_links
def test_a_linked_folder_is_searched_once_round(build, tmp_path):
    save({"notes/.keep": b"", ".shared/credits.txt": b"1"}, tmp_path / "extra")
    (tmp_path / "extra/notes/linked").symlink_to("../.shared", target_is_directory=True)
    (tmp_path / "extra/.shared/loop").symlink_to("../notes", target_is_directory=True)
    assert build({})[0].files == {"notes/linked/credits.txt": b"1"}
