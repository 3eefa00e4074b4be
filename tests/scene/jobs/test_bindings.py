"""One mistake in the bindings of several motions."""

import bpy
import pytest

from support import mistakes, scenes


@pytest.mark.usefixtures("scene")
def test_one_press_fixes_it_in_each_and_overrides_no_other_motion():
    made = mistakes.biped()
    for motion in ("FALL", "SIT"):
        made.settings.bindings.add().name = motion
    for row in made.settings.bindings:
        row.mode = "FULL_BODY"
    found = scenes.findings()
    (index,) = (index for index, finding in enumerate(found) if finding.rule == "overlay.mode")
    assert "IDLE, SIT and FALL" in found[index].message
    assert bpy.ops.tiedup.fix(index=index) == {"FINISHED"}
    assert {row.name: row.mode for row in made.settings.bindings} == dict.fromkeys(("IDLE", "FALL", "SIT"), "OVERLAY")
    assert not scenes.findings("overlay.mode")
