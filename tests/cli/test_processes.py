"""The command as a process: its streams, its workers and its signals."""

import contextlib
import json
import os
import re
import select
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from PIL import Image

from support import scenes
from support.command import COMMAND, run, start, tiedup
from support.folders import contents, put
from support.paths import ROOT

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and terminals")

# A worker that is sent crash.blend dies, and one that is sent slow.blend holds the pipe `busy` open until it ends.
TROUBLE = """
import json, os, signal, time

def loads(text, real=json.loads, **options):
    if isinstance(text, bytes) and text.startswith(b'{"function"'):
        if b"crash.blend" in text:
            os.kill(os.getpid(), signal.SIGKILL)
        if b"slow.blend" in text:
            os.write(os.open("busy", os.O_WRONLY), b".")
            time.sleep(120)
    return real(text, **options)

json.loads = loads
"""


@pytest.fixture
def cuffs(scene):
    scenes.make_cuffs()
    return scenes.save()


@pytest.fixture
def trouble(tmp_path):
    folder = put(tmp_path / "site/sitecustomize.py", TROUBLE.encode()).parent
    (tmp_path / "temporary").mkdir()
    path = os.pathsep.join(filter(None, [str(folder), os.environ.get("PYTHONPATH")]))
    return {"PYTHONPATH": path, "TMPDIR": str(tmp_path / "temporary")}


@contextlib.contextmanager
def running(*arguments, **options):
    """In a group of its own, as a terminal would have it."""
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job would pass on "ignore"
    with start(*arguments, start_new_session=True, **options) as process:
        signal.signal(signal.SIGINT, usual)
        try:
            yield process
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def read(descriptor):
    assert select.select([descriptor], [], [], 60)[0]
    return os.read(descriptor, 1)


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_a_crash_fails_one_file_and_only_the_report_is_printed(cuffs, trouble):
    """With awkward names, in an ASCII terminal."""
    names = ["crash.blend", "-dash.blend", 'Цепь "é".blend']
    for name in names:
        put(Path(name), cuffs.read_bytes())
    environment = trouble | {"LC_ALL": "C", "PYTHONIOENCODING": "ascii"}
    done = run("export", "--json", "--jobs", "1", "--", *names, environment=environment)
    assert "Blender crashed on crash.blend" in done.refusal
    assert {each["file"] for each in done.report["findings"]} == set(names)
    assert sorted(path.stem for path in Path("out").rglob("*.glb")) == ["-dash", "tsep_e"]
    assert "\\u0426" in run("export", names[2], environment=environment).out


@pytest.mark.parametrize("how", ["kill -9", "kill", "Ctrl+C"])
def test_workers_end_with_their_parent(cuffs, trouble, how):
    for name in ("a_slow.blend", "b_slow.blend"):
        put(Path(name), cuffs.read_bytes())
    os.mkfifo("busy")
    busy = os.open("busy", os.O_RDONLY | os.O_NONBLOCK)
    with running("export", ".", "--jobs", "2", environment=trouble) as process:
        assert read(busy) + read(busy) == b".."
        if how == "Ctrl+C":
            os.killpg(process.pid, signal.SIGINT)
            assert (process.communicate(timeout=60), process.returncode) == (("", ""), 130)
        elif how == "kill":
            process.terminate()
            assert (process.communicate(timeout=60), process.returncode) == (("", ""), 143)
        else:
            process.kill()
        assert read(busy) == b""
    os.close(busy)
    assert not Path("out").exists()
    if how == "kill -9":  # which only the next command can be relied on to clear up after
        run("check", put(Path("crash.blend"), b""), environment=trouble)
    assert list(Path(trouble["TMPDIR"]).iterdir()) == []


def test_a_blend_that_a_full_disk_cuts_short_is_not_written(tmp_path):
    import resource

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (30_000, 30_000))

    done = run(
        "new",
        "blank",
        "-o",
        tmp_path / "models/a.blend",
        preexec_fn=limit,
        environment={"PYTHONDONTWRITEBYTECODE": "1"},
    )
    assert "Blender could not save it" in done.refusal
    assert not (tmp_path / "models").exists()


def test_a_terminal_gets_colour_and_a_bar_and_jobs_change_no_byte(cuffs, tmp_path):
    for name in ("b.blend", "c.blend"):
        put(Path(name), cuffs.read_bytes())

    def on_a_terminal(**environment):
        ours, theirs = os.openpty()
        with start("export", ".", "--jobs", "2", stdout=theirs, stderr=theirs, environment=environment):
            os.close(theirs)
            text = b""
            with contextlib.suppress(OSError):  # how Linux says that the other end has closed
                while chunk := os.read(ours, 4096):
                    text += chunk
        os.close(ours)
        return text.decode()

    text = on_a_terminal(NO_COLOR="")
    assert re.findall(r"\[[#.]+\] (\d/\d)", text) == ["0/3", "1/3", "2/3"]
    assert "\x1b[36mnote\x1b[0m: Made by hand" in text
    text = on_a_terminal(NO_COLOR="1", COLUMNS="50")
    assert "\x1b" not in text
    assert max(len(line) for line in text.splitlines() if line.startswith(" ")) in range(40, 51)
    tiedup("export", tmp_path, "-o", tmp_path / "alone")
    assert contents(Path("out")) == contents(Path("alone"))


def test_watch_follows_saves_new_files_and_images(cuffs, tmp_path):
    import bpy

    def glb(name):
        return contents(Path("out")).get(f"assets/mypack/models/gltf/{name}.glb") if Path("report").exists() else None

    Image.new("RGB", (16, 16), "red").save("skin.png")
    bpy.data.materials["metal"].node_tree.nodes["image"].image = bpy.data.images.load(str(tmp_path / "skin.png"))
    scenes.save()
    with running("export", ".", "--watch", "--jobs", "1", "--report", "report") as process:
        until(Path("report").exists)
        red = glb("cuffs")
        Image.new("RGB", (16, 16), "blue").save("skin.png")
        until(lambda: glb("cuffs") != red)
        put(Path("other.blend"), b"half a save")
        until(lambda: not json.loads(Path("report").read_bytes())["ok"])
        scenes.save("other.blend")
        until(lambda: json.loads(Path("report").read_bytes())["ok"])
        assert glb("other") == glb("cuffs")
        os.killpg(process.pid, signal.SIGINT)
        out, err = process.communicate(timeout=60)
    assert (process.returncode, "Watching for saves" in out, "Traceback" in err) == (130, True, False)


def test_finished_files_and_unchanged_rebuilds_load_little(cuffs, tmp_path):
    def imports(*arguments):
        done = subprocess.run([sys.executable, "-X", "importtime", *COMMAND[1:], *arguments], capture_output=True)
        assert done.returncode == 0
        return set(re.findall(r"\| +(\S+)\n", done.stderr.decode())), done.stdout

    tiedup("export", cuffs, "-o", tmp_path / "out")
    modules, out = imports("export", cuffs)
    assert b"(1 unchanged)" in out
    assert modules & {"numpy", "bpy", "pygltflib", "tiedup_blender.templates"} == {"numpy"}
    assert "bpy" not in imports("check", "out")[0]


def test_a_reader_that_stops_early_gets_no_traceback(tmp_path):
    with start("check", put(tmp_path / "bad.json", b"{")) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == ("", 1)


def test_the_scripting_page_s_example_ends_cleanly(tmp_path):
    page = (ROOT / "docs" / "scripting.md").read_text(encoding="utf-8")
    example = re.search(r"```python\n(.*?)```", page, re.DOTALL)[1]
    assert subprocess.run([sys.executable, "-c", example], cwd=tmp_path, capture_output=True).returncode == 0
    assert list(tmp_path.glob("pack/**/iron_cuffs.glb"))
