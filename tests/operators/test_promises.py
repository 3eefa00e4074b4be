"""Every operator keeps the five promises of `support.promises`."""

import bpy
import pytest

from support import linking, promises, scenes, snapshots
from support.promises import SUBJECTS, TOOLS, press

pytestmark = pytest.mark.usefixtures("scene")


def test_every_operator_has_a_row():
    assert sorted(TOOLS) == sorted(dir(bpy.ops.tiedup))


@pytest.fixture(scope="module")
def open_subject(tmp_path_factory):
    """Each is made once, so every row also works on a file that was saved and opened again."""
    folder = tmp_path_factory.mktemp("subjects")

    def open_one(name):
        if not (path := folder / f"{name}.blend").exists():
            SUBJECTS[name]()
            scenes.save(path)
        bpy.ops.wm.open_mainfile(filepath=str(path))

    return open_one


@pytest.mark.parametrize("name", TOOLS)
def test_a_tool_keeps_its_promises(name, open_subject):
    tool = TOOLS[name]
    open_subject(tool.on)
    if tool.prepare:
        tool.prepare()
    if tool.refused is not None:
        assert press(name, tool.arguments | tool.refused) is None, "it did not refuse"
    if tool.on != "nothing":
        once = press(name, tool.arguments, tool.moves)
        assert once is not None, "it refused, so the row proves nothing"
        if not tool.repeats:
            assert snapshots.differences(once, press(name, tool.arguments, moves=False) or once) == []
        promises.check_slim_follows()
        promises.check_rope_follows_or_is_reported()


def _ways_to_link():
    """Linked data under local objects is the usual way, so it is always tried."""
    return [way if way is linking.data else pytest.param(way, marks=pytest.mark.thorough) for way in linking.WAYS]


@pytest.mark.parametrize("link", _ways_to_link())
@pytest.mark.parametrize("name", [name for name, tool in TOOLS.items() if tool.on != "nothing"])
def test_a_tool_changes_no_linked_data(name, link, open_subject):
    tool = TOOLS[name]
    open_subject(tool.on)
    if tool.prepare:
        tool.prepare()
    link()
    press(name, tool.arguments)


def without_an_arm():
    rig = bpy.data.objects["PlayerArmature"]
    scenes.enter(rig, "EDIT")
    rig.data.edit_bones.remove(rig.data.edit_bones["leftLowerArm"])
    scenes.enter(bpy.data.objects["Cuffs"], "OBJECT")


def without_a_rig():
    bpy.ops.tiedup.adopt()
    bpy.data.objects.remove(bpy.data.objects["PlayerArmature"])


@pytest.mark.parametrize("damage", [without_an_arm, without_a_rig])
def test_on_a_damaged_item_a_tool_works_or_refuses_cleanly(damage, open_subject):
    refused, is_spoilt = [], True
    for name in (name for name in TOOLS if not name.startswith("new_") and name != "contact_sheet"):
        if is_spoilt:
            open_subject("hand-made")
            damage()
        is_spoilt = press(name, TOOLS[name].arguments) is not None
        refused += [] if is_spoilt else [name]
    assert {"apply_pose", "toggle_ik", "generate_struggle"} <= set(refused)
