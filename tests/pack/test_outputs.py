"""Files outside a pack: nothing of the artist's is lost, and nothing of ours is left behind."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from support.folders import backups, contents, put
from tiedup_blender.exporting.bedrock import save_geometry
from tiedup_blender.model.errors import TiedUpError
from tiedup_blender.pack.io.folders import blends_in
from tiedup_blender.pack.io.outputs import save_outputs
from tiedup_blender.pack.io.scratch import scratch_folder
from tiedup_blender.pack.update.output import write_pack
from tiedup_blender.pack.update.source import Built, Source

SITE = Path("site")


@pytest.fixture(autouse=True)
def _in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_only_an_untouched_file_of_ours_is_replaced_or_removed_without_a_trace():
    put(SITE / "theirs", b"mine")
    first = dict.fromkeys(["plain", "edited", "theirs", "pictures/old", "pictures/painted"], b"1")
    (said,) = save_outputs(SITE, first, "pictures")
    assert "The earlier theirs is kept as" in said
    for name in ("edited", "pictures/painted", "pictures/added"):
        put(SITE / name, b"by hand")
    assert len(save_outputs(SITE, dict.fromkeys(["plain", "edited", "theirs"], b"2"), "pictures")) == 1
    assert backups(SITE) == {"theirs": b"mine", "edited": b"by hand"}
    assert contents(SITE / "pictures") == {"painted": b"by hand", "added": b"by hand"}
    assert (SITE / "edited").read_bytes() == b"2"


@pytest.mark.parametrize("record", [b"", b"[]", b'{"a": 1}'])
def test_with_a_damaged_record_no_file_is_ours(record):
    save_outputs(SITE, {"a": b"1"})
    put(SITE / ".tiedup/written.json", record)
    save_outputs(SITE, {"a": b"2"})
    assert backups(SITE) == {"a": b"1"}


def test_a_model_that_was_edited_in_blockbench_is_kept():
    model = SITE / "cuffs.geo.json"
    assert [save_geometry(model, geometry, b"png")[1] for geometry in (b"1", b"2")] == [[], []]
    put(model, b"edited")
    assert save_geometry(model, b"3", b"png")[1]
    assert backups(SITE) == {"cuffs.geo.json": b"edited"}


def test_a_scratch_folder_is_cleared_once_its_process_is_dead_and_no_sooner():
    script = (
        "import pathlib; from tiedup_blender.pack.io.scratch import scratch_folder\n"
        "with scratch_folder(pathlib.Path('site')) as folder: (folder / 'half').touch(); print(flush=True); input()"
    )
    put(SITE / ".tiedup-notes/mine", b"")
    with subprocess.Popen([sys.executable, "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as other:
        other.stdout.readline()
        with scratch_folder(SITE) as own, scratch_folder(SITE):
            assert (own.exists(), len(list(SITE.glob(".*/half")))) == (True, 1)
        other.kill()
    save_outputs(SITE, {"a": b""})
    assert sorted(path.name for path in SITE.iterdir()) == [".tiedup", ".tiedup-notes", "a"]


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX limits")
@pytest.mark.parametrize("name", ["gallery", "pack", "pack.zip"])
def test_a_first_write_that_fails_leaves_not_even_a_folder(name):
    import resource

    # Each file fits, so that a zip fails only once its hidden folder is whole.
    files = {f"assets/a/{number}": os.urandom(4000 if name == "pack.zip" else 9000) for number in range(2)}
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (5000, usual[1]))
    try:
        with pytest.raises(TiedUpError, match="File too large"):
            if name == "gallery":
                save_outputs(SITE / name, files)
            else:
                write_pack(SITE / name, [Source("a.blend", [Built("a", files)])])
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert list(Path().iterdir()) == []


@pytest.mark.parametrize("sign", [".git", ".git/HEAD", "tiedup.toml", "blender_manifest.toml", "pyvenv.cfg"])
def test_another_project_is_searched_only_if_it_is_named(sign):
    for name in (sign, "models/a.blend", f"vendor/other/{sign}", "vendor/other/tests/b.blend"):
        put(SITE / name, b"")
    assert blends_in(SITE) == [SITE / "models/a.blend"]
    assert blends_in(SITE / "vendor/other") == [SITE / "vendor/other/tests/b.blend"]
