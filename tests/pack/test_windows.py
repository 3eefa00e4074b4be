"""What only a disk that ignores letter case, or only Windows, gets wrong."""

import os
import string
from pathlib import Path

import pytest

from support.folders import backups, contents
from support.sources import named, source
from tiedup_blender.model.errors import TiedUpError
from tiedup_blender.pack.io.disk import save
from tiedup_blender.pack.update.output import write_pack
from tiedup_blender.pack.update.source import Built

on_windows = pytest.mark.skipif(os.name != "nt", reason="needs Windows")


@pytest.mark.parametrize("output", ["pack", "pack.zip"])
@pytest.mark.parametrize("new_bytes", [b"same", b"other"])
@pytest.mark.parametrize("old", ["assets/test/textures/Icon.png", "assets/Test/Textures/icon.png"])
def test_a_file_renamed_by_case_alone_stays_under_its_new_name(tmp_path, output, old, new_bytes):
    for path, data in ((old, b"same"), (old.lower(), new_bytes), (old.lower(), new_bytes)):
        written = write_pack(tmp_path / output, [source(tmp_path / "a.blend", Built("asset test:a", {path: data}))])
        assert written.findings == []
    found = contents(tmp_path / output)
    assert (list(found), found[old.lower()]) == ([old.lower(), "pack.mcmeta"], new_bytes)
    assert backups(tmp_path / "pack") == {}


@on_windows
def test_a_drive_that_is_not_there(tmp_path):
    drive = next(f"{letter}:" for letter in string.ascii_uppercase[12:] if not Path(f"{letter}:/").exists())
    with pytest.raises(TiedUpError, match=f"there is no drive or share {drive}"):
        write_pack(Path(f"{drive}/pack"), [source(tmp_path / "a.blend", named("a"))])
    with pytest.raises(TiedUpError, match="there is no drive"):
        save(Path(f"{drive}/sheet.png"), b"")


@on_windows
def test_a_zip_that_the_game_holds_open(tmp_path):
    output, blend = tmp_path / "pack.zip", tmp_path / "a.blend"
    write_pack(output, [source(blend, named("a"))])
    before = output.read_bytes()
    with output.open("rb"), pytest.raises(TiedUpError, match="another program seems to have it open"):
        write_pack(output, [source(blend, named("a", "New"))])
    assert output.read_bytes() == before
    assert write_pack(output, [source(blend, named("a", "New"))]).findings == []
    assert contents(output)["assets/test/tiedup_items/a.json"] == b"New"
