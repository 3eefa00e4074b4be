"""Live findings sample a few frames. Nothing is saved or fixed on their word."""

import bpy
import pytest

from support import mistakes, scenes
from support.viewport import STRUGGLE, key
from tiedup_blender.scene.data.assets import active_asset
from tiedup_blender.scene.jobs import live
from tiedup_blender.scene.jobs.session import SESSION
from tiedup_blender.validation.catalogue import RULES
from tiedup_blender.validation.framework import Cost

pytestmark = pytest.mark.usefixtures("scene")
ops = bpy.ops.tiedup
STILL, KICKED = (1, 0, 0, 0), (0.9, 0.4, 0, 0)


def kick(made):
    """On frame 3 of 24, between the samples."""
    scenes.play_alone(made.rig, made.actions[STRUGGLE], 0)
    key(made.rig.pose.bones["leftUpperLeg"], "rotation_quaternion", {0: STILL, 2: STILL, 3: KICKED, 4: STILL})
    return made


def live_findings():
    live.refresh()
    return SESSION.findings(active_asset(bpy.context))


def test_fix_keeps_a_kick_that_the_live_findings_took_for_still():
    made = kick(mistakes.adopted())
    findings = live_findings()
    index = [found.rule for found in findings].index("clip.outside-regions")
    assert SESSION.is_approximate(active_asset(bpy.context))
    assert "Remove the keys" in findings[index].fix.description
    ops.fix(index=index)
    assert "leftUpperLeg" in scenes.export().glb().driven("PlayerArmature|FullStruggle")
    assert not SESSION.is_approximate(active_asset(bpy.context))
    assert made.rig.tiedup.clips.keys() == ["Idle", "FullStruggle"]


def test_adopt_and_suggest_see_the_kick():
    kick(mistakes.by_hand())
    ops.adopt()
    item = active_asset(bpy.context).settings.item
    assert item.regions == {"ARMS", "LEGS"}
    item.regions = {"NECK"}
    ops.suggest_regions()
    assert item.regions == {"ARMS", "LEGS"}


def test_select_goes_to_the_frame_of_the_kick():
    kick(mistakes.adopted())
    ops.select_finding(index=[found.rule for found in scenes.findings()].index("clip.outside-regions"))
    assert bpy.context.scene.frame_current == 3


def test_a_live_finding_that_a_full_check_does_not_confirm_changes_nothing():
    made = mistakes.adopted()
    made.item.pose_priority = 0
    index = [found.rule for found in live_findings()].index("item.priority")
    made.item.pose_priority = 7
    with pytest.raises(RuntimeError, match="did not confirm"):
        ops.fix(index=index)
    assert made.item.pose_priority == 7


def test_a_muted_rule_does_not_run_nor_does_a_heavy_one_in_live_findings(monkeypatch):
    mistakes.adopted()
    calls, rule = [], RULES["item.priority"]
    monkeypatch.setattr(rule, "check", lambda asset: calls.append(asset.is_approximate) or ())
    monkeypatch.setattr(rule, "cost", Cost.HEAVY)
    live_findings()
    scenes.findings()
    ops.mute(rule=rule.id)
    scenes.findings()
    assert calls == [False]


@pytest.mark.fires("clip.script-driver")
def test_a_context_is_told_of_a_driver_that_did_not_run():
    ops.new_context()
    driver = bpy.context.object.pose.bones["body"].driver_add("location", 0).driver
    driver.expression = "bpy.data.scenes[0].frame_end"
    bpy.ops.wm.open_mainfile(filepath=str(scenes.save()), use_scripts=False)
    assert len(scenes.findings("clip.script-driver")) == 1
