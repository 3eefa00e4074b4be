"""Data of other files: a tool copies it and says so, or refuses. `test_promises` tries every tool."""

from pathlib import Path

import bpy
import pytest
from PIL import Image

from support import linking, parts, scenes
from support.mistakes import MISTAKES
from support.promises import press
from tiedup_blender.validation.catalogue import RULES

pytestmark = pytest.mark.usefixtures("scene")
ops = bpy.ops.tiedup


def reopen():
    bpy.ops.wm.open_mainfile(filepath=str(scenes.save("reopened.blend")))


def belt(material=None):
    parts.new_item()
    return parts.attach(parts.box("Belt", (0, 0, 13), (9, 5, 2), material or scenes.make_material("shared")))


@pytest.mark.thorough
@pytest.mark.parametrize("link", linking.WAYS[:-1])
@pytest.mark.parametrize("name", [name for name, row in MISTAKES.items() if "f" in RULES[row.rule].buttons.lower()])
def test_no_fix_changes_linked_data(name, link):
    MISTAKES[name].make(MISTAKES[name].start())
    link()
    rules = [found.rule for found in scenes.findings()]
    if MISTAKES[name].rule in rules:
        press("select_finding", {"index": rules.index(MISTAKES[name].rule)})
        press("fix", {"index": rules.index(MISTAKES[name].rule)})
    press("fix_all", {})


@pytest.mark.parametrize("link", [linking.a_collection_of_props, linking.overridden_meshes])
def test_what_fix_all_does_to_a_linked_object_is_there_after_reopening(link, capfd):
    belt().modifiers.clear()
    link()
    assert "mesh.unbound" in scenes.complaints()
    assert "is cut, so changes to library.blend" in scenes.reports(ops.fix_all, capfd)
    before = scenes.export("before").files
    reopen()
    assert scenes.export().files == before


@pytest.mark.parametrize("tool", ["pixel_unwrap", "fill_surface", "make_tintable"])
@pytest.mark.parametrize("source", ["library.blend", "skin.png"])
def test_a_tool_says_once_that_it_cuts_a_link(tool, source, capfd):
    Image.new("RGB", (16, 16), "red").save("skin.png")
    belt(scenes.make_material("shared", bpy.data.images.load(str(Path("skin.png").absolute()))))
    if source == "library.blend":
        linking.data("materials")
    thing = "the material shared" if source == "library.blend" else "the image skin.png"
    assert f"The link to {thing} is cut, so changes to {source}" in scenes.reports(getattr(ops, tool), capfd)
    before = scenes.export("before").files
    assert "link" not in scenes.reports(ops.normalize_weights, capfd)
    reopen()
    assert scenes.export().files == before


def test_a_tool_that_needs_no_copy_keeps_the_link(capfd):
    obj = belt()
    linking.data()
    for tool in (ops.normalize_weights, ops.suggest_regions, ops.generate_struggle):
        assert "link" not in scenes.reports(tool, capfd)
    assert obj.data.library and obj.active_material.library


def test_with_an_overridden_rig_meshes_can_be_attached_but_no_clip_added():
    scenes.make_cuffs()
    linking.overridden_rigs()
    parts.attach(parts.box("Belt", (0, 0, 13), (9, 5, 2)))
    with pytest.raises(RuntimeError, match=r"is linked from library\.blend"):
        ops.generate_struggle()
