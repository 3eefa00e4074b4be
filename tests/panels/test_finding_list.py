"""The list of findings: what it shows, which finding its buttons act on, and that it keeps its height."""

import re
from typing import get_args

import bpy
import pytest

from support import layout, scenes
from support.mistakes import MISTAKES
from tiedup_blender.model import fixes
from tiedup_blender.model.fix_labels import LABELS
from tiedup_blender.model.problems import Problem
from tiedup_blender.panels.finding_rows import rows_of
from tiedup_blender.scene.data.assets import active_asset
from tiedup_blender.scene.jobs import building
from tiedup_blender.scene.jobs.session import SESSION
from tiedup_blender.validation.catalogue import RULES

pytestmark = pytest.mark.usefixtures("scene")
ops = bpy.ops.tiedup


def choose(rule, number=1):
    state = bpy.context.window_manager.tiedup
    state.row = [row.rule for row in rows_of(active_asset(bpy.context))].index(rule)
    state.number = number


def buttons(operator):
    return [button for button in layout.draw_panel("findings").buttons if button.idname == f"tiedup.{operator}"]


def unspaced(texts):
    return "".join("".join(texts).replace("→", "").split())


def two_loose_meshes():
    ops.new_item()
    for name in ("First", "Second"):
        bpy.ops.mesh.primitive_cube_add(size=0.6, location=(0, 0, 1))
        bpy.context.object.name = name
    active_asset(bpy.context).settings.item.pose_priority = 0
    ops.validate()


@pytest.mark.parametrize("name", MISTAKES)
def test_a_finding_can_be_read_whole_and_drawing_never_validates(name, monkeypatch):
    MISTAKES[name].make(MISTAKES[name].start())
    (finding,) = scenes.findings(MISTAKES[name].rule)
    monkeypatch.setattr(building, "read_asset", None)
    choose(finding.rule)
    drawn, whole = layout.draw_all(), unspaced([finding.message, finding.hint])
    assert RULES[finding.rule].title in drawn.texts
    assert (whole in unspaced(drawn.texts)) != ("Read All" in drawn.labels)
    assert whole in unspaced(layout.draw_panel("finding").texts)
    if finding.fix:
        (button,) = buttons("fix")
        assert button.label.startswith("Optional: ") == finding.fix.by_choice
        assert len(button.label) <= 40
        assert SESSION.findings(active_asset(bpy.context))[button.arguments["index"]] is finding


def test_every_rule_has_a_short_title_of_its_own_in_words():
    titles = [rule.title for rule in RULES.values()]
    assert [title for title in titles if not re.fullmatch(r"[A-Z][A-Za-z0-9 ]{5,25}", title)] == []
    assert len(set(titles)) == len(titles)


def test_every_kind_of_fix_has_a_label():
    assert [cls for cls in get_args(fixes.Fix) if cls not in LABELS] == [fixes.SetField]


def test_like_findings_share_a_row_and_the_buttons_act_on_the_chosen_one():
    two_loose_meshes()
    assert layout.draw_panel("findings").texts.count("Mesh not attached") == 1
    choose("mesh.unbound", 2)
    ops.fix(**buttons("fix")[0].arguments)
    (left,) = scenes.findings("mesh.unbound")
    assert "First" in left.message
    assert unspaced([left.message]) in unspaced(layout.draw_panel("findings").texts)


def test_the_choice_stays_on_its_finding_while_others_go():
    two_loose_meshes()
    choose("item.priority")
    for name in ("First", "Second"):
        bpy.data.objects.remove(bpy.data.objects[name])
    ops.validate()
    assert [button.label for button in buttons("fix")] == ["Set Pose Priority to 1"]


def test_a_muted_rule_stays_in_the_list_to_be_unmuted():
    ops.new_item()
    ops.mute(rule="clip.length")
    active_asset(bpy.context).settings.muted.add().name = "from.another-version"
    assert [button.arguments["rule"] for button in buttons("mute")][-2:] == ["clip.length", "from.another-version"]


def test_the_packs_findings_follow_the_assets_own_and_have_no_buttons():
    two_loose_meshes()
    SESSION.of_pack = [RULES["mesh.unbound"].finding(Problem("Elsewhere.", fix=fixes.BindMesh("Other")))]
    rows = [(row.rule, row.is_own) for row in rows_of(active_asset(bpy.context))]
    assert rows.index(("mesh.unbound", True)) < rows.index(("mesh.unbound", False))
    bpy.context.window_manager.tiedup.row = rows.index(("mesh.unbound", False))
    assert "Elsewhere." in layout.draw_panel("findings").texts
    assert buttons("fix") == []


def test_the_list_has_room_for_every_rule_after_a_file_is_opened(tmp_path):
    ops.new_item()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "item.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "item.blend"))
    findings = [
        rule.finding(Problem("Wrong.", severity=severity)) for rule in RULES.values() for severity in rule.severities
    ]
    SESSION.note(active_asset(bpy.context), None, findings)
    SESSION.of_pack = findings
    texts = set(layout.draw_panel("findings").texts)
    assert {prefix + rule.title for rule in RULES.values() for prefix in ("", "Pack: ")} <= texts
