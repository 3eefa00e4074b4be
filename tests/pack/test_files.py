import struct
import zipfile

import pytest

from support.folders import needs_links
from support.from_pack import save
from tiedup_blender.model import limits
from tiedup_blender.model.errors import LimitError, TiedUpError
from tiedup_blender.pack.io.files import open_files

CLEAN = {"assets/ns/lang/en_us.json": b"{}", "pack.mcmeta": b"meta"}
LITTER = (".DS_Store", "__MACOSX/assets/._x", "assets/Thumbs.db", ".tiedup/ledger.json", ".git/HEAD", "desktop.ini")


def contents(path):
    with open_files(path) as files:
        return dict(files), files.wrapper


@pytest.mark.parametrize("name", ["my päck", "my päck.zip"])
def test_litter_is_left_out(tmp_path, name):
    assert contents(save(CLEAN | dict.fromkeys(LITTER, b"x"), tmp_path / name)) == (CLEAN, "")


@pytest.mark.parametrize("spelt", [lambda path: path.replace("/", "\\"), lambda path: f"./{path}"])
def test_other_spellings_of_a_path_read_as_clean(tmp_path, spelt):
    files = {spelt(path): data for path, data in (CLEAN | {"assets/": b""}).items()}
    assert contents(save(files, tmp_path / "p.zip")) == (CLEAN, "")


def test_a_wrapping_folder_is_taken_off_and_named(tmp_path):
    files = {f"My Pack/{path}": data for path, data in CLEAN.items()} | {"__MACOSX/My Pack/assets/._a": b""}
    assert contents(save(files, tmp_path / "p.zip")) == (CLEAN, "My Pack/")


def test_a_data_folder_deep_in_a_pack_is_no_wrapper(tmp_path):
    files = CLEAN | {"docs/data/notes.txt": b""}
    assert contents(save(files, tmp_path / "p.zip")) == (files, "")


@pytest.mark.parametrize("name", ["../x", "assets/../../x", "/x", "C:/x", "..\\x"])
def test_an_entry_that_leads_outside_is_refused(tmp_path, name):
    with pytest.raises(TiedUpError, match="leads outside"):
        contents(save(CLEAN | {name: b""}, tmp_path / "p.zip"))


@needs_links
def test_a_link_that_leads_outside_is_refused(tmp_path):
    (tmp_path / "elsewhere.txt").write_text("x")
    (save(CLEAN, tmp_path / "p") / "link.txt").symlink_to(tmp_path / "elsewhere.txt")
    with pytest.raises(TiedUpError, match=r"link\.txt is a link that leads outside"):
        contents(tmp_path / "p")


def patched(tmp_path, name, offset, form, value):
    """A zip of one entry, with one field of its central directory changed."""
    path = save({name: b"x" * 100}, tmp_path / "p.zip")
    data = bytearray(path.read_bytes())
    struct.pack_into(form, data, data.index(b"PK\1\2") + offset, value)
    path.write_bytes(data)
    return path


def test_an_encrypted_archive_is_named(tmp_path):
    with pytest.raises(TiedUpError, match="encrypted"):
        contents(patched(tmp_path, "a", 8, "<H", 1))


def test_the_unpacked_size_is_limited_before_reading(tmp_path):
    with pytest.raises(LimitError, match="2,048 MB"), open_files(patched(tmp_path, "a", 24, "<I", 3 << 30)):
        pass


@pytest.mark.parametrize(("name", "limit"), [("a.glb", "50 MB"), ("a.json", "32 MB")])
def test_a_file_past_its_own_limit_is_refused_when_read(tmp_path, name, limit):
    with open_files(patched(tmp_path, name, 24, "<I", 60 << 20)) as files, pytest.raises(LimitError, match=limit):
        files[name]


def test_a_damaged_entry_is_listed_and_fails_when_read(tmp_path):
    with open_files(patched(tmp_path, "a", 16, "<I", 0)) as files:
        assert "a" in files
        with pytest.raises(TiedUpError, match="a is damaged"):
            files["a"]


def test_the_number_of_entries_is_limited(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "ARCHIVE_ENTRIES", limits.Limit(1, "entries", "an archive"))
    for name in ("p", "p.zip"):
        with pytest.raises(LimitError, match="entries"):
            contents(save(CLEAN, tmp_path / name))


def test_what_cannot_be_opened_is_one_line(tmp_path):
    with pytest.raises(TiedUpError, match="No such file"):
        contents(tmp_path / "absent.zip")
    path = save(CLEAN, tmp_path / "p.zip")
    path.write_bytes(path.read_bytes()[:-30])
    assert not zipfile.is_zipfile(path)
    with pytest.raises(TiedUpError, match="not a zip file, or is damaged"):
        contents(path)
