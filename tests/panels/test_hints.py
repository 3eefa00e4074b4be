"""Where a message sends the artist to a button, a field or a panel, one with that very label is drawn."""

import ast
import re

import bpy
import pytest

from support import layout, scenes
from support.mistakes import MISTAKES
from support.paths import ROOT
from tiedup_blender.scene.data.assets import active_asset

ops = bpy.ops.tiedup
_WORD = r"[A-Z][A-Za-z]*"
_LABEL = rf"{_WORD}(?:(?: (?:to|as|in|the|on|and|a|&))* {_WORD})*"
_VERB = r"[Pp]ress|[Uu]se|[Uu]nder|[Cc]hoose|[Cc]lick|[Ss]et (?:the|its)|off its|Start with"
_DIRECTION = re.compile(rf"\b(?:{_VERB}) ({_LABEL})")
ELSEWHERE = {"File", "Preferences", "Options", "Bendy Bones", "Blender File in the Outliner", "Relocate", "F"}
"""Blender's own, Blockbench's, and Minecraft's with its key F3."""
IN_THE_PREFERENCES = {"Game Folder", "Mod", "Game", "World"}
"""The panel shows these only where the add-on is installed as an extension."""


def directions(source):
    """The labels that the strings of a module name. Docstrings count, since many are tooltips."""
    strings = (node.value for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Constant))
    return {label for text in strings if isinstance(text, str) for label in _DIRECTION.findall(text)}


def is_drawn(named, labels):
    """A sentence may go on with a value, as in "Export to Never", or a place, as in "Fix All in Blender"."""
    field, _, value = named.partition(" to ")
    return named.removesuffix(" in Blender") in labels or {field, value} <= labels


@pytest.fixture
def labels(scene):
    drawn = layout.draw_all()
    for start in (MISTAKES["never_painted"].start, ops.adopt, ops.new_item, ops.new_furniture, ops.add_seat):
        start()
        layout.draw_all(drawn)
    bpy.context.object.tiedup.clips.clear()
    layout.draw_all(drawn)
    ops.new_item()
    scenes.enter(active_asset(bpy.context).meshes[0], "OBJECT")
    bpy.context.object.location.z += 1 / 16
    layout.draw_all(drawn)
    bpy.ops.mesh.primitive_cube_add()
    layout.draw_all(drawn)
    return {label.removesuffix("…") for label in drawn.labels if label}


def test_hints_name_buttons_by_their_real_labels(labels):
    folders = [path.parent for path in ROOT.glob("*/__init__.py") if path.parent.name not in ("tests", "build")]
    named = {
        (label, path.relative_to(ROOT).as_posix())
        for folder in folders
        for path in folder.rglob("*.py")
        for label in directions(path.read_bytes())
    }
    assert ("Pixel Unwrap", "validation/model/meshes.py") in named
    known = labels | ELSEWHERE | IN_THE_PREFERENCES
    assert sorted(place for place in named if not is_drawn(place[0], known)) == []


@pytest.mark.parametrize("hint", ["Press Generate Everything.", "Then press Export Now", "See under Old Panel."])
def test_a_label_that_is_not_drawn_is_caught(hint):
    (named,) = directions(repr(hint))
    assert not is_drawn(named, {"Export", "Validate & Export", "Generate"})
