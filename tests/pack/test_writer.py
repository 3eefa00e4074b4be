"""Writing a pack, and losing nothing."""

import errno
import itertools
import json
import os
import shutil
import signal
import subprocess
import sys
import zipfile
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest

from support import assets
from support.folders import backups, contents, identities, put
from tiedup_blender.checking.check import check_path
from tiedup_blender.exporting.build import build
from tiedup_blender.exporting.extras import build_extras
from tiedup_blender.exporting.install import copy_pack, install
from tiedup_blender.exporting.targets import target_for
from tiedup_blender.model.errors import TiedUpError
from tiedup_blender.pack.io import disk
from tiedup_blender.pack.update.output import write_pack
from tiedup_blender.pack.update.source import EXTRAS_KEY, Built, Source

LANG = "assets/test/lang/en_us.json"
DEFINITION = "assets/test/tiedup_items/cuffs.json"
MCMETA = {"pack": {"pack_format": 15, "description": "Mine"}}
outputs = pytest.mark.parametrize("name", ["pack", "pack.zip"])
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")


@pytest.fixture(autouse=True)
def _in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def pack(tmp_path):
    return tmp_path / "pack"


@cache
def item(asset_id="cuffs", name="Cuffs", namespace="test", target="classic", origin=None, **definition):
    asset = assets.item({"display_name": name, **definition}, id=asset_id, namespace=namespace)
    return replace(build(asset, target_for(target))[0][0], origin=origin or asset_id)


@cache
def block(target="classic"):
    return build(assets.furniture(), target_for(target))[0][0]


def blend(*built, path="a.blend", keeps=(), **fields):
    if not Path(path).exists():
        put(Path(path), b"")
    return Source(path, list(built), keeps=list(keeps), **fields)


def afresh(*sources, name="pack"):
    """What a first export gives."""
    shutil.rmtree("fresh", ignore_errors=True)
    write_pack(Path("fresh", name), sources)
    return contents(Path("fresh", name))


def names(pack):
    return json.loads(contents(pack)[LANG])


def rules(written):
    return [(each.rule, each.severity) for each in written.findings]


@outputs
def test_a_pack_holds_what_was_built_and_passes_the_check(name):
    written = write_pack(Path(name), [blend(item(), block())])
    found = contents(Path(name))
    assert sorted(found) == written.files == sorted([*item().files, *block().files, LANG, "pack.mcmeta"])
    assert found.items() >= (item().files | block().files).items()
    assert names(Path(name)) == {"furniture.test.block": "Block", "item.test.cuffs": "Cuffs"}
    assert [each for each in check_path(name) if each.severity != "note"] == written.findings == []


def test_a_zip_does_not_depend_on_the_time_or_the_order_of_exports():
    one, other = blend(item()), blend(block(), path="b.blend")
    write_pack(Path("one.zip"), [one, other])
    write_pack(Path("TWO.ZIP"), [other])
    write_pack(Path("TWO.ZIP"), [one])
    assert Path("one.zip").read_bytes() == Path("TWO.ZIP").read_bytes()
    with zipfile.ZipFile("one.zip") as archive:
        assert {entry.date_time for entry in archive.infolist()} == {(1980, 1, 1, 0, 0, 0)}


def test_a_zip_that_was_thrown_away_starts_empty():
    write_pack(Path("pack.zip"), [blend(block(), path="b.blend")])
    Path("pack.zip").unlink()
    write_pack(Path("pack.zip"), [blend(item())])
    assert contents(Path("pack.zip")) == afresh(blend(item()))


@outputs
def test_one_asset_again_leaves_the_others_and_their_names(name):
    other = blend(block(), path="b.blend")
    write_pack(Path(name), [blend(item(), item("collar", "Collar")), other])
    write_pack(Path(name), [blend(item(name="Iron"), keeps=["collar"])])
    assert contents(Path(name)) == afresh(blend(item(name="Iron"), item("collar", "Collar")), other)


@pytest.mark.parametrize("change", [{"asset_id": "irons"}, {"namespace": "other"}, {"target": "biped"}], ids=str)
def test_a_change_of_place_removes_only_our_stale_files(pack, change):
    write_pack(pack, [blend(item())])
    foreign = {"assets/test/tiedup_items/theirs.json": b"{}", "notes.txt": b"hello"}
    for path, data in foreign.items():
        put(pack / path, data)
    assert write_pack(pack, [blend(item(**change))]).findings == []
    assert contents(pack) == afresh(blend(item(**change))) | foreign
    assert all(any(folder.iterdir()) for folder in pack.rglob("*") if folder.is_dir())


def test_a_deleted_blend_leaves_only_when_its_folder_is_exported(pack):
    staying, outside = blend(item(), path="src/a.blend"), blend(item("collar"), path="c.blend")
    write_pack(pack, [staying, blend(block(), path="src/b.blend"), outside])
    whole = contents(pack)
    Path("src/b.blend").unlink()
    Path("c.blend").unlink()
    write_pack(pack, [staying])
    assert contents(pack) == whole
    write_pack(pack, [staying], [Path("src")])
    assert contents(pack) == afresh(staying, outside)


def test_the_project_can_be_moved(tmp_path):
    write_pack(Path("old/pack"), [blend(item(), path="old/a.blend")])
    Path("old").rename("new")
    renamed = blend(item("irons"), path="new/a.blend")
    write_pack(Path("new/pack"), [renamed])
    assert contents(Path("new/pack")) == afresh(renamed)


def test_the_title_stays_until_its_file_drops_it(pack):
    def title():
        return json.loads(contents(pack)["pack.mcmeta"])["pack"]["description"]

    other = blend(block(), path="b.blend")
    write_pack(pack, [blend(item(), description="Ф «x»")])
    write_pack(pack, [other])
    assert title() == "Ф «x»"
    write_pack(pack, [blend(item()), other])
    assert title() == "A pack for TiedUp!"


def test_unchanged_files_are_not_written(pack):
    write_pack(pack, [blend(item())])
    before = identities(pack)
    write_pack(pack, [blend(item())])
    assert identities(pack) == before
    write_pack(pack, [blend(item(name="Iron"))])
    changed = {path.name for path, identity in identities(pack).items() if identity != before[path]}
    assert changed == {"cuffs.json", "en_us.json", "ledger.json"}


def test_an_unchanged_zip_is_not_written(tmp_path):
    write_pack(tmp_path / "pack.zip", [blend(item())])
    before = identities(tmp_path)[tmp_path / "pack.zip"]
    write_pack(tmp_path / "pack.zip", [blend(item())])
    assert identities(tmp_path)[tmp_path / "pack.zip"] == before


def test_foreign_and_edited_files_are_kept_and_reported(pack):
    put(pack / DEFINITION, b"theirs")
    (first,) = write_pack(pack, [blend(item())]).findings
    put(pack / DEFINITION, b"edited")
    (second,) = write_pack(pack, [blend(item())]).findings
    put(pack / DEFINITION, b"edited, and stale")
    (third,) = write_pack(pack, [blend(item("irons"))]).findings
    assert {(each.rule, each.severity, each.file) for each in (first, second, third)} == {
        ("pack.backup", "warning", DEFINITION)
    }
    assert "not written by the export" in first.message
    assert "was edited" in second.message
    for each, data in ((first, b"theirs"), (second, b"edited"), (third, b"edited, and stale")):
        assert Path(each.message.partition("kept as ")[2].removesuffix(".")).read_bytes() == data
    assert contents(pack) == afresh(blend(item("irons")))


def test_a_foreign_file_that_is_already_right_is_no_matter(pack):
    put(pack / DEFINITION, item().files[DEFINITION])
    assert (write_pack(pack, [blend(item())]).findings, backups(pack)) == ([], {})


@pytest.mark.fires("pack.backup")
def test_a_foreign_zip_is_kept_and_our_own_is_not(tmp_path):
    output = put(Path("pack.zip"), b"theirs")
    assert rules(write_pack(output, [blend(item())])) == [("pack.backup", "warning")]
    assert write_pack(output, [blend(item("irons"))]).findings == []
    assert backups(tmp_path) == {"pack.zip": b"theirs"}


def test_lang_entries_of_others_outlive_ours(pack):
    put(pack / LANG, b'\xef\xbb\xbf{"block.test.rack": "Rack"} // mine\r\n')
    write_pack(pack, [blend(item())])
    assert names(pack) == {"block.test.rack": "Rack", "item.test.cuffs": "Cuffs"}
    for _ in range(2):
        write_pack(pack, [blend(item(namespace="other"))])
        assert names(pack) == {"block.test.rack": "Rack"}


def test_one_id_in_two_files_names_both_and_writes_neither(pack):
    written = write_pack(pack, [blend(item(), block()), blend(item(name="Twin"), path="b.blend")])
    (error,) = written.findings
    assert (error.rule, error.severity, error.asset) == ("pack.duplicate-id", "error", "cuffs")
    assert "Cuffs in a.blend and Twin in b.blend" in error.message
    assert contents(pack) == afresh(blend(block()))


@pytest.mark.fires("pack.duplicate-id")
def test_a_context_is_one_whatever_its_namespace(pack):
    one, other = (build(assets.context(namespace=each), target_for())[0][0] for each in "ab")
    (error,) = write_pack(pack, [blend(one), blend(other, path="b.blend")]).findings
    assert (error.rule, error.asset) == ("pack.duplicate-id", "stand_walk")


def test_a_rename_that_clashes_leaves_the_pack_as_it_was(pack):
    other = blend(item("collar"), path="b.blend")
    write_pack(pack, [blend(item()), other])
    before = contents(pack)
    assert rules(write_pack(pack, [blend(item("collar", origin="cuffs")), other])) == [("pack.duplicate-id", "error")]
    assert contents(pack) == before


def test_replacing_the_asset_of_another_file_is_noted(pack):
    write_pack(pack, [blend(item())])
    assert rules(write_pack(pack, [blend(item(name="Twin"), path="b.blend")])) == [("pack.duplicate-id", "note")]
    assert names(pack) == {"item.test.cuffs": "Twin"}


def test_an_asset_cannot_overwrite_the_file_of_another(pack):
    write_pack(pack, [blend(item())])
    before = contents(pack)
    intruder = replace(block(), files={DEFINITION: b"{}"})
    assert rules(write_pack(pack, [blend(intruder, path="b.blend")])) == [("pack.duplicate-id", "error")]
    assert contents(pack) == before


def extras(pack, files=None):
    for path, data in (files or {}).items():
        put(Path("extra", path), data)
    built, findings = build_extras(Path("extra"), pack)
    assert findings == []
    return built


def test_extra_files_are_merged_and_leave_again(pack):
    icon = next(data for path, data in item().files.items() if path.endswith(".png"))
    files = {"pack.png": icon, "pack.mcmeta": MCMETA, LANG: {"a.b": "Extra"}, ".git/HEAD": b"x", "Thumbs.db": b"x"}
    assert write_pack(pack, [blend(item(), extras(pack, files))]).findings == []
    assert contents(pack).keys() - afresh(blend(item())).keys() == {"pack.png"}
    assert json.loads(contents(pack)["pack.mcmeta"]) == MCMETA
    assert names(pack) == {"a.b": "Extra", "item.test.cuffs": "Cuffs"}
    assert write_pack(pack, [blend(item())]).findings == []
    assert contents(pack) == afresh(blend(item()))


def test_two_files_may_share_their_extra_files(pack):
    shared = extras(pack, {"pack.mcmeta": MCMETA, LANG: {"item.test.cuffs": "Overruled"}})
    assert write_pack(pack, [blend(item(), shared), blend(block(), shared, path="b.blend")]).findings == []
    assert names(pack) == {"furniture.test.block": "Block", "item.test.cuffs": "Overruled"}


@pytest.mark.fires("pack.json")
def test_broken_extra_files_keep_the_earlier_ones(pack):
    write_pack(pack, [blend(item(), extras(pack, {LANG: {"a.b": "Extra"}}))])
    put(Path("extra", LANG), b'{\n"a.b" "Extra"\n}')
    built, (error,) = build_extras(Path("extra"), pack)
    assert (built, error.rule, error.file) == (None, "pack.json", LANG)
    assert "line 2" in error.message
    write_pack(pack, [blend(item(), keeps=[EXTRAS_KEY])])
    assert names(pack)["a.b"] == "Extra"


@pytest.mark.parametrize(("folder", "cause"), [("gone", "Cannot open"), (".", "inside"), ("pack/data", "inside")])
def test_an_extra_folder_that_is_no_good(pack, folder, cause):
    built, (error,) = build_extras(Path(folder), pack)
    assert built is None
    assert cause in error.message


def places(value, at=()):
    yield at
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield from places(value[key], (*at, key))


@pytest.mark.parametrize("text", [b"", b"\xff\x00", b"[]", b'{"version": 1', b"[" * 100_000], ids=range(5))
def test_a_damaged_ledger_loses_nothing(pack, text):
    write_pack(pack, [blend(item(), block())])
    before = contents(pack)
    put(pack / ".tiedup/ledger.json", text)
    (warning,) = write_pack(pack, [blend(item())]).findings
    assert (warning.rule, warning.file, backups(pack)) == ("pack.backup", ".tiedup/ledger.json", {"ledger.json": text})
    assert contents(pack) == before
    assert write_pack(pack, [blend(item())]).findings == []


@pytest.mark.thorough
@pytest.mark.parametrize("wrong", [None, 0, [[]], {"a": []}, 1e999, "\ud800", "\0"], ids=ascii)
def test_a_wrong_value_anywhere_in_the_ledger_is_survived(pack, wrong):
    write_pack(pack, [blend(item(), replace(block(), muted=["pack.lang"]))])
    text = (pack / ".tiedup/ledger.json").read_text()
    for *parents, last in filter(None, places(json.loads(text))):
        holder = ledger = json.loads(text)
        for key in parents:
            holder = holder[key]
        holder[last] = wrong
        put(pack / ".tiedup/ledger.json", ledger)
        written = write_pack(pack, [blend(item(), keeps=["collar"])])
        if wrong in (None, 1e999, "\ud800"):
            assert ".tiedup/ledger.json" in [finding.file for finding in written.findings], (parents, last)
        assert contents(pack).items() >= item().files.items()


def test_a_ledger_leads_nowhere_outside_its_pack(pack):
    outside = put(Path("outside.txt").absolute(), b"mine")
    digests = {path: [disk.digest(b"mine")] for path in ("../outside.txt", str(outside))}
    put(pack / ".tiedup/ledger.json", {"version": 1, "owners": {}, "digests": digests, "builds": {}, "description": ""})
    write_pack(pack, [blend(item())])
    assert outside.read_bytes() == b"mine"


def test_a_newer_ledger_is_not_overwritten(pack):
    put(pack / ".tiedup/ledger.json", {"version": 2})
    before = identities(pack)
    with pytest.raises(TiedUpError, match="newer TiedUp Blender"):
        write_pack(pack, [blend(item())])
    assert {path: found for path, found in identities(pack).items() if path.name != "lock"} == before


def small(asset_id, text, namespace="test"):
    """One file and one name, so that a write has few steps."""
    lang = {f"assets/{namespace}/lang/en_us.json": {asset_id: text}}
    return Built(f"asset {namespace}:{asset_id}", {f"assets/{namespace}/{asset_id}": text.encode() * 1000}, lang)


def old_and_new():
    """One asset changes, one goes and one comes."""
    return blend(small("a", "Old"), small("b", "Old")), blend(small("a", "New"), small("c", "New", "other"))


def fail_at(step, fail, patch):
    """Calls `fail` in place of the change to the disk that has this number."""
    count = itertools.count()
    for name in ("write_bytes", "replace", "unlink", "mkdir"):

        def stand_in(*arguments, real=getattr(Path, name), **options):  # noqa: B008
            return fail() if next(count) == step else real(*arguments, **options)

        patch(Path, name, stand_in)


def start_over(name):
    shutil.rmtree("work", ignore_errors=True)
    write_pack(Path("work", name), [old_and_new()[0]])
    return Path("work", name)


FULL = OSError(errno.ENOSPC, "No space left on device")


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("name", "error"), [("pack", FULL), ("pack.zip", FULL), ("pack", KeyboardInterrupt())], ids=repr
)
def test_a_failure_at_any_step_leaves_the_previous_pack(name, error):
    def fail():
        raise error

    old, new = old_and_new()
    before, after = afresh(old), afresh(new)
    failures = 0
    for step in range(1000):
        output = start_over(name)
        with pytest.MonkeyPatch.context() as patch:
            fail_at(step, fail, patch.setattr)
            try:
                write_pack(output, [new])
            except (TiedUpError, KeyboardInterrupt) as raised:
                assert raised is error or str(raised) == f"Cannot write {output}: No space left on device."
                failures += 1
            else:
                if step > failures + 10:  # a few mkdirs of folders that exist may fail unnoticed
                    break
                continue
        assert contents(output) == before
        assert not (output / "assets/other").exists()
        assert write_pack(output, [new]).findings == []
        assert contents(output) == after
    assert failures > 20


def kill_at_every_step(name):
    """In a process of its own, with no Blender and no threads, since it forks."""
    old, new = old_and_new()
    third = blend(small("a", "Third"))
    before, after, last = afresh(old), afresh(new), afresh(third)
    for step in range(1000):
        output = start_over(name)
        if (child := os.fork()) == 0:
            fail_at(step, lambda: os.kill(os.getpid(), signal.SIGKILL), setattr)
            write_pack(output, [new])
            os._exit(0)
        if os.waitpid(child, 0)[1] == 0:
            break
        assert all(data in (before.get(path), after.get(path)) for path, data in contents(output).items())
        assert write_pack(output, [third]).findings == [], step
        assert contents(output) == last, step
        assert not list(Path("work").rglob(".tiedup-*"))
    return step


@pytest.mark.thorough
@posix
@outputs
def test_a_kill_at_any_step_tears_nothing_and_the_next_run_is_right(name):
    load = f"import runpy, sys; sys.path[:0] = {sys.path}; test = runpy.run_path({__file__!r})"
    script = f"{load}; print(test['kill_at_every_step']({name!r}))"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert 20 < int(done.stdout) < 999


@posix
def test_a_real_refusal_half_way_through_a_file(pack):
    import resource

    old, new = old_and_new()
    write_pack(pack, [old])
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2000, usual[1]))
    try:
        with pytest.raises(TiedUpError, match="File too large"):
            write_pack(pack, [new])
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert contents(pack) == afresh(old)


@pytest.mark.parametrize(
    ("why_disabled", "cause"), [(f"{LANG}/mine.txt", "en_us.json: a folder"), ("assets/test/lang", "lang is a file")]
)
def test_something_in_the_way_is_named_and_left(pack, why_disabled, cause):
    put(pack / why_disabled, b"mine")
    with pytest.raises(TiedUpError, match=cause):
        write_pack(pack, [blend(item())])
    assert contents(pack) == {why_disabled: b"mine"}


@posix
def test_a_file_is_saved_through_a_link_or_a_pipe():
    Path("link").symlink_to(put(Path("real"), b"old"))
    disk.save(Path("link"), b"new")
    assert Path("real").read_bytes() == b"new"
    os.mkfifo("pipe")
    with os.fdopen(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
        disk.save(Path("pipe"), b"new")
        assert pipe.read() == b"new"


def half(files, name):
    return {path: data for path, data in files.items() if path.startswith(f"{name}/") or "/" not in path}


@pytest.fixture
def game(tmp_path):
    (tmp_path / "game/saves/world").mkdir(parents=True)
    return tmp_path / "game"


def test_a_classic_install_is_split_and_follows_a_rename(pack, game):
    world = game / "saves/world"
    for asset_id in ("cuffs", "irons"):
        write_pack(pack, [blend(item(asset_id), block(), description="Mine")])
        sentences, written = install(pack, "test", target_for("classic"), game, world)
        assert written.findings == []
        assert contents(game / "resourcepacks/test") == half(contents(pack), "assets")
        assert contents(world / "datapacks/test") == half(contents(pack), "data")
    assert ["F3+T" in sentences[0], "/reload" in sentences[1]] == [True, True]


def test_a_biped_install_is_whole(pack, game):
    write_pack(pack, [blend(item(target="biped"), block("biped"))])
    install(pack, "test", target_for("biped"), game, None)
    assert contents(game / "config/tiedup/packs/test") == contents(pack)


def test_a_world_is_asked_for_only_when_needed(pack, game):
    write_pack(pack, [blend(item())])
    assert len(install(pack, "test", target_for(), game, game / "saves/world")[0]) == 1
    assert not (game / "saves/world/datapacks").exists()
    write_pack(pack, [blend(block())])
    assert "choose one" in install(pack, "test", target_for(), game, None)[0][-1]
    with pytest.raises(TiedUpError, match="There is no folder"):
        install(pack, "test", target_for(), game, game / "saves/gone")


def test_two_packs_of_one_name_are_installed_side_by_side(game):
    for asset_id in ("cuffs", "collar"):
        write_pack(Path(asset_id), [blend(item(asset_id))])
        assert install(Path(asset_id), "test", target_for(), game, None)[1].findings == []
    assert contents(game / "resourcepacks/test") == afresh(blend(item(), item("collar")))


def test_the_output_may_be_the_game_s_own_folder(game):
    pack = game / "resourcepacks/test"
    for built in (item(), item(name="Iron"), item("irons")):
        assert write_pack(pack, [blend(built)]).findings == []
        assert "Installed in" in install(pack, "test", target_for(), game, None)[0][0]
        assert contents(pack) == afresh(blend(built))


def test_a_client_zip_takes_along_what_was_added_by_hand(pack):
    put(pack / LANG, {"a.b": "By hand"})
    put(pack / "assets/test/textures/mine.png", b"mine")
    write_pack(pack, [blend(item(), block(), extras(pack, {"pack.mcmeta": MCMETA}))])
    assert copy_pack(pack, Path("client.zip"), ["assets"]).findings == []
    assert contents(Path("client.zip")) == half(contents(pack), "assets")
