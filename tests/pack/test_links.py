"""Symbolic links among the sources and in the output."""

import os
import tempfile
from pathlib import Path

import pytest

from support.folders import contents, needs_links, put
from support.sources import ids, named, source
from tiedup_blender.exporting.install import copy_pack
from tiedup_blender.model.errors import TiedUpError
from tiedup_blender.pack.io.folders import blends_in
from tiedup_blender.pack.update.output import write_pack

pytestmark = needs_links
FILE = "assets/test/tiedup_items/a.json"


@pytest.fixture(autouse=True)
def _in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def link(path, target):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).symlink_to(Path(target).absolute())
    return Path(path)


def test_linked_folders_are_searched_and_circles_end():
    for path in ("src/a.blend", "one/b.blend", "two/c.blend", "beside.blend"):
        put(Path(path), b"")
    circles = {"src/up": ".", "src/self": "src/self", "one/back": "src", "two/one": "one", "src/broken": "absent"}
    for path, target in (circles | {"src/one": "one", "one/two": "two"}).items():
        link(path, target)
    assert list(map(str, blends_in(Path("src")))) == ["src/a.blend", "src/one/b.blend", "src/one/two/c.blend"]


@pytest.mark.parametrize("name", ["pack", "pack.zip"])
def test_a_linked_output_is_written_through_even_before_it_exists(name):
    output = link(name, f"game/{name}")
    for text in ("Old", "New"):
        assert write_pack(output, [source("a.blend", named("a", text))]).findings == []
    assert output.is_symlink()
    assert contents(Path("game", name))[FILE] == b"New"


def test_an_output_that_leads_to_itself_is_refused():
    with pytest.raises(TiedUpError, match="leads back to itself"):
        write_pack(link("pack", "pack"), [source("a.blend", named("a"))])


def test_a_linked_file_is_written_through_and_only_the_link_is_removed():
    link(f"pack/{FILE}", "shared/a.json")
    write_pack(Path("pack"), [source("a.blend", named("a"))])
    assert (Path("pack", FILE).is_symlink(), Path("shared/a.json").read_bytes()) == (True, b"Name")
    write_pack(Path("pack"), [source("a.blend", named("b"))])
    assert (Path("pack", FILE).is_symlink(), Path("shared/a.json").read_bytes()) == (False, b"Name")


def test_a_linked_half_on_another_disk_is_written_and_copied():
    memory = Path("/dev/shm")
    if not os.access(memory, os.W_OK) or memory.stat().st_dev == Path().stat().st_dev:
        pytest.skip("needs a second file system")
    with tempfile.TemporaryDirectory(dir=memory) as elsewhere:
        link("pack/assets", elsewhere)
        write_pack(Path("pack"), [source("a.blend", named("a"))])
        assert list(contents(Path(elsewhere))) == ["test/lang/en_us.json", "test/tiedup_items/a.json"]
        copy_pack(Path("pack"), Path("client.zip"), ["assets"])
    assert ids(contents(Path("client.zip"))) == ["a"]


@pytest.mark.parametrize("linked", ["src/item.blend", "src/shared"])
def test_what_a_link_no_longer_leads_to_leaves_the_pack(linked):
    for name in "ab":
        blend = put(Path(name, "item.blend"), b"")
        Path(linked).unlink(missing_ok=True)
        link(linked, blend if linked.endswith(".blend") else name)
        (found,) = blends_in(Path("src"))
        assert write_pack(Path("pack"), [source(found, named(name))], [Path("src")]).findings == []
        assert ids(contents(Path("pack"))) == [name]
