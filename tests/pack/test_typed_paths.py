"""Paths as people type and paste them."""

from pathlib import Path

import pytest

from support.folders import put
from tiedup_blender.pack.io.typed_paths import expanded, matching


@pytest.mark.parametrize("typed", ["~/a b", '"~/a b"', "%APPDATA%/a b", '"%APPDATA%/a b"'])
def test_the_home_a_variable_and_quotes(typed, tmp_path):
    assert Path(expanded(typed)) == tmp_path / "a b"


@pytest.mark.parametrize("name", ["~cuffs.blend", "100%APPDATA%", "%NOT_SET%/a", "$HOME", "it's", "a/~/b"])
def test_other_text_stays_text(name):
    assert expanded(name) == name


def test_a_folder_that_exists_keeps_its_odd_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("%APPDATA%").mkdir()
    assert expanded("%APPDATA%") == "%APPDATA%"


def test_wildcards_match_but_brackets_are_letters(tmp_path):
    files = [put(tmp_path / "[new]" / name, b"") for name in ("a.blend", "b.blend", "b.blend1")]
    assert matching(tmp_path / "[new]/*.blend") == files[:2]
    assert matching(tmp_path / "[new]/?.blend1") == files[2:]
    assert matching(tmp_path / "*.zip") == [tmp_path / "*.zip"]
