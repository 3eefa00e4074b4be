"""The plain code beneath everything: transforms, names, JSON, and the rules about a definition's fields."""

import json
import random

import numpy as np
import pytest
from mathutils import Euler, Matrix

from support import assets, exports
from tiedup_blender.formats import jsonfile
from tiedup_blender.model import locations, recipes, transforms
from tiedup_blender.model.body import suggest_regions
from tiedup_blender.model.errors import FormatError, LimitError
from tiedup_blender.model.mesh import join
from tiedup_blender.model.names import opposite


@pytest.mark.parametrize("order", ["XYZ", "XZY", "YXZ", "YZX", "ZXY", "ZYX"])
def test_transforms_agree_with_blenders(order):
    chance = np.random.default_rng(1)
    location, angles, scale = chance.uniform(-3, 3, (3, 50, 3))
    matrices = transforms.compose(location, transforms.euler(angles, order), scale)
    expected = [Matrix.LocRotScale(t, Euler(r, order), s) for t, r, s in zip(location, angles, scale, strict=True)]
    assert np.allclose(matrices, expected, atol=1e-5)
    assert np.allclose(transforms.invert(matrices), np.linalg.inv(matrices))
    flattened = transforms.compose(location, transforms.euler(angles, order), scale * (1, 0, 1))
    for each in (matrices, flattened):
        assert np.allclose(transforms.compose(*transforms.decompose(each)), each)


def test_any_text_gives_an_id_and_a_location_that_stay_in_their_folder():
    chance = random.Random(1)
    pieces = [*"aZ9 ._-:/\\'\"\n\0éЖ手ß\ud800", "..", "con", "NUL", "x" * 200]
    for _ in range(2000):
        text = "".join(chance.choices(pieces, k=chance.randrange(8)))
        assert locations.is_namespace(locations.slug(text)), text
        assert locations.is_location(locations.mended(text)), text
    assert not any(map(locations.is_path, ["", ".", "..", "a/../b", "/a", "a//b", "a\\b", "a.", "a\n", "aux.json"]))


@pytest.mark.parametrize(
    "pair", [("leftUpperArm", "rightUpperArm"), ("Arm_L", "Arm_R"), ("seat_left", "seat_right"), ("Leg", "Leg")]
)
def test_opposite_sides(pair):
    assert (opposite(pair[1]), opposite(pair[0])) == pair


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_json_as_people_save_it(encoding):
    text = '// a note\r\n{"url": "a//b /* é */", /* gone */\r\n"n": [1, 2] // the end\r\n}'
    assert jsonfile.parse(text.encode(encoding)) == {"url": "a//b /* é */", "n": [1, 2]}


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b'/* x */ {\n"a": 1,\n}', "line 2, column 7: a comma after the last entry"),
        ("{“a”: 1}".encode(), "line 1, column 2: quotes must be plain"),
        (b'{"NaN":\n NaN}', "line 2, column 2: NaN is not a number"),
        (b'{\n"a": "\xe9"}', r"not UTF-8 text \(line 2\)"),
        (b" \n", "empty"),
    ],
)
def test_broken_json_gets_its_place_and_cause(data, cause):
    with pytest.raises(FormatError, match=cause):
        jsonfile.parse(data)


def test_json_past_the_limits_is_refused():
    assert jsonfile.parse("[" * 64 + '"[[["' + "]" * 64)
    with pytest.raises(LimitError, match="64 levels"):
        jsonfile.parse("[" * 100_000)
    with pytest.raises(LimitError, match="32 MB"):
        jsonfile.parse(b" " * (33 << 20))


def test_written_json_keeps_any_text():
    value = {"a": ["x ]\n", " [\n", '"],'], "b": [[1, 2], {"c": []}], "é\u2028": "\ud800 \\"}
    assert json.loads(jsonfile.encode(value)) == value


def test_a_recipe_survives_the_grid():
    cells = [
        "",
        "minecraft:chain",
        "#forge:ingots/iron|minecraft:gold_ingot",
        "",
        '{"type": "forge:nbt"}',
        "",
        "",
        "",
        "",
    ]
    recipe = recipes.from_grid(cells, locations.Location("a", "b"), 1)
    assert recipe["pattern"] == ["AB", "C "]
    assert recipes.from_grid(recipes.to_grid(recipe), locations.Location("a", "b"), 1) == recipe


@pytest.mark.parametrize(
    ("boxes", "expected"),
    [
        ([((0, 0, 28), "head", (9, 9, 2))], ["EYES"]),
        ([((0, 4, 25.5), "head", (4, 2, 2))], ["MOUTH"]),
        ([((0, 0, 28), "head", (9, 9, 9))], ["HEAD"]),
        ([((0, 0, 23.5), "body", (6, 5, 1))], ["NECK"]),
        ([((6, 0, 13), "rightLowerArm", (5, 5, 4))], ["HANDS"]),
        ([((6, 0, 14), "rightLowerArm", (5, 5, 2)), ((6, 4, 12), "rightLowerArm", (1, 1, 3))], ["ARMS"]),
        ([((6, 0, 14), "rightLowerArm", (5, 5, 2)), ((0, 3, 14), "body", (8, 0.5, 0.5))], ["ARMS"]),
        ([((2, 0, 2), "rightLowerLeg", (5, 5, 2))], ["LEGS"]),
        ([((2, 1, 1), "rightLowerLeg", (5, 6, 3))], ["FEET"]),
        ([((6, 0, 18), "rightUpperArm", (5, 5, 9)), ((0, 0, 18), "torso", (9, 5, 12))], ["ARMS", "TORSO"]),
    ],
)
def test_regions_follow_from_where_the_mesh_sits(boxes, expected):
    assert suggest_regions(join([assets.box(*each) for each in boxes]), assets.player()) == expected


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
