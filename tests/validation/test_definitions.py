"""The rules about a definition's fields."""

import pytest

from support import assets, exports


@pytest.mark.parametrize(
    ("fields", "hint"),
    [
        ({"type": "tiedup:item"}, '"tiedup:bondage_item"'),
        ({"display_name": None}, "Add it"),
        ({"pose_priority": 1.5}, "a whole number"),
        ({"pose_priority": True}, "a whole number"),
        ({"pose_priority": 10**400}, "a whole number"),
        ({"escape_difficulty": 0}, "from 1 to 10"),
        ({"lockable": "true"}, "true or false"),
        ({"regions": "ARMS"}, "a list of regions"),
        ({"movement_modifier": 0.5}, "an object"),
        ({"animation_bones": {"idle": ["leftUpperArm"]}}, "each from rightArm"),
        ({"components": {"gagging": {"comprehension": 2}}}, "from 0 to 1"),
        ({"components": {"resistance": {"id": "wood"}}}, "one of rope"),
        ({"components": {"shock": True}}, "an object of objects"),
    ],
)
def test_a_malformed_field_is_one_finding_that_says_what_is_wanted(fields, hint):
    found = exports.findings(assets.item(fields))
    assert list(found) == ["definition.field"]
    assert hint in found["definition.field"].hint


def test_an_unknown_field_gets_the_nearest_one():
    found = exports.findings(assets.furniture(definition={"placement": {"snap_to_walls": True}}))
    assert found["definition.unknown-field"].hint == "Did you mean snap_to_wall?"
