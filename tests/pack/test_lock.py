"""Two exports at once."""

import json
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from support.folders import contents, needs_links
from support.sources import ids, named, source
from tiedup_blender.exporting.install import copy_pack
from tiedup_blender.model.errors import TiedUpError
from tiedup_blender.pack.io import lock
from tiedup_blender.pack.update import writer
from tiedup_blender.pack.update.output import write_pack


@pytest.fixture(autouse=True)
def _in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def overlap(monkeypatch, first, second):
    """The first has read the ledger, and stops before it writes until the second has ended or is waiting for it."""
    has_read, may_write = threading.Event(), threading.Event()
    commit, acquire = writer._commit, lock.FileLock.acquire

    def held_back(*arguments):
        if not has_read.is_set():
            has_read.set()
            assert may_write.wait(60)
        return commit(*arguments)

    def noting_a_wait(self, **options):
        try:
            return acquire(self, blocking=False)
        except lock.Timeout:
            may_write.set()
            return acquire(self, **options)

    monkeypatch.setattr(writer, "_commit", held_back)
    monkeypatch.setattr(lock.FileLock, "acquire", noting_a_wait)
    with ThreadPoolExecutor(2) as threads:
        one = threads.submit(first)
        assert has_read.wait(60)
        other = threads.submit(second)
        other.add_done_callback(lambda _: may_write.set())
    return one.result().findings + other.result().findings


def assert_both_arrived(output):
    files = contents(Path(output))
    assert ids(files) == list(json.loads(files["assets/test/lang/en_us.json"])) == ["a", "b"]


@pytest.mark.parametrize(
    ("output", "alias"),
    [("pack", "pack"), ("pack.zip", "pack.zip"), pytest.param("pack.zip", "link.zip", marks=needs_links)],
)
def test_both_arrive(monkeypatch, output, alias):
    if alias != output:
        Path(alias).symlink_to(output)
    one, other = source("a.blend", named("a")), source("b.blend", named("b"))
    assert overlap(monkeypatch, lambda: write_pack(Path(output), [one]), lambda: write_pack(Path(alias), [other])) == []
    assert_both_arrived(output)


def test_two_installs_both_arrive(monkeypatch):
    for name in "ab":
        write_pack(Path(name), [source(f"{name}.blend", named(name))])
    copies = (lambda name=name: copy_pack(Path(name), Path("game"), ["assets"]) for name in "ab")
    assert overlap(monkeypatch, *copies) == []
    assert_both_arrived("game")


def test_another_process_is_waited_for_only_so_long_and_its_death_frees_the_pack(monkeypatch):
    monkeypatch.setattr(lock, "PATIENCE", 0.05)
    code = f"import filelock\nwith filelock.FileLock('pack/{lock.LOCK}'):\n    print(flush=True)\n    input()"
    with subprocess.Popen([sys.executable, "-c", code], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        with pytest.raises(TiedUpError, match="Another export"):
            write_pack(Path("pack"), [source("a.blend", named("a"))])
        holder.kill()
        holder.wait()
    assert ids(write_pack(Path("pack"), [source("a.blend", named("a"))]).files) == ["a"]
