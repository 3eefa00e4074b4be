"""`tiedup.toml`, as people write and save it."""

import tomllib

import pytest

from support.paths import ROOT
from tiedup_blender.model.errors import TiedUpError
from tiedup_blender.pack.code_version import VERSION
from tiedup_blender.pack.project.project_file import FILE, create_project, project_file, read_project

TEXT = 'namespace = "iron"\ntitle = "Fers forgés"\nsources = \'models\\arms\'\ntargets = ["biped", "classic"]\n'


@pytest.fixture
def read(tmp_path):
    def saved(text, encoding="utf-8"):
        (tmp_path / FILE).write_bytes(text.encode(encoding))
        return read_project(tmp_path / FILE)

    return saved


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_it_reads_the_same_as_notepad_saves_it(read, tmp_path, encoding):
    project = read(TEXT.replace("\n", "\r\n"), encoding)
    assert (project.namespace, project.title, project.target) == ("iron", "Fers forgés", "biped")
    assert [project.path(typed) for typed in project.sources] == [tmp_path / "models" / "arms"]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("version = 1.2", "line 5: version must be text in quotes"),
        ('version = "../1"', "line 5: The version"),
        ('licnse = "x"', "line 5: There is no setting 'licnse'. The nearest is licence"),
        ('name = "My Pack"', "line 5: There is no setting 'name'. The nearest is title"),
        ('icon = "a.png"\nicon = "b.png"', "line 6.*set twice"),
        ('mute = ["fit.strech"]', "The nearest is fit.stretch"),
        ("creator = “Ann”", "line 5"),
        ('icon = "art\\logo.png"', "line 5.*paths have /"),
        ('creator = "Ann', "line 5"),
        ('download = "javascript:alert(1)//https://a"', "line 5: download .* must start with http"),
        ('download = "https://"', "line 5: download"),
        ('[item."*"]', "line 5: .*The nearest is items"),
        ("[items]\nlockable = true", "line 6: Fields go under a pattern"),
        ('[items."*"]\nescape_dificulty = 7', "line 6: .*The nearest is escape_difficulty"),
        ("[items.a]\nescape_difficulty = 7\n[items.b]\nescape_difficulty = 11", "line 8: .*from 1 to 10"),
        ('[items.a]\nregions = [\n"arms",\n"Legz",\n]', "line 6: regions .* a list from HEAD"),
        ('[items.a]\nlockable = "no"', "line 6: .*true or false"),
        ("[items.a]\nescape_difficulty = nan", "line 6: .*whole number"),
        ("[items.a]\ncomponents.shock.since = 2020-01-01", "line 6: .*must be text"),
        ("[items.a.components.gagging]\nrnage = 3", "line 6: .*The nearest is components.gagging.range"),
        ('[items.a]\nmodel = "a:b.glb"', "line 6: model cannot be set here"),
        ('[items.a]\nlicence = "CC0"', "line 6: The project's own licence goes above the first table"),
        ("[furniture.a]\nlocked_difficulty = 3", "line 6: .*The nearest is seats.locked_difficulty"),
        ("[furniture.a]\nseats.locked_difficulty = 0", "line 6: .*from 1 to 10000"),
        ("[pack]", "line 5: There is no setting 'pack'"),
    ],
)
def test_a_fault_is_named_with_its_line(read, line, words):
    with pytest.raises(TiedUpError, match=words):
        read(TEXT + line)


@pytest.mark.parametrize(("encoding", "line"), [("cp1252", 2), ("utf-16", 1)])
def test_another_encoding_is_named(read, encoding, line):
    with pytest.raises(TiedUpError, match=rf"not UTF-8 text \(line {line}\)"):
        read(TEXT, encoding)


def test_a_new_file_holds_any_text_and_never_replaces_one(tmp_path):
    title = 'A "b" \\ 鎖\n# \x7f c'
    file = create_project(tmp_path, {"title": title, "creator": ""})
    assert project_file(tmp_path / "a" / "b") == file
    assert read_project(file).stated == {"title": title, "version": "1.0.0"}
    with pytest.raises(TiedUpError, match="there already"):
        create_project(tmp_path, {})


def test_every_example_in_a_new_file_is_a_valid_setting(read, tmp_path):
    lines = create_project(tmp_path, {}).read_text().splitlines()
    assert (
        len(read("\n".join(line.removeprefix("# ") for line in lines if " = " in line or '"*"' in line)).stated) == 16
    )


def test_the_version_is_the_same_everywhere():
    manifest, package = (
        tomllib.loads((ROOT / name).read_text()) for name in ("blender_manifest.toml", "pyproject.toml")
    )
    assert manifest["version"] == package["project"]["version"] == VERSION
