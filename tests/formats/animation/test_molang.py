import numpy as np
import pytest

from tiedup_blender.formats.animation import easing
from tiedup_blender.formats.animation.molang import Molang


def at(text, time=0.5):
    molang = Molang()
    with np.errstate(all="ignore"):
        return float(np.ravel(molang.read(text).value(np.array([time])))[0]), molang.notes()


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1 + 2 * 3 - 8 / 4 / 2", 6),
        ("2 - 3 - 4", -5),
        ("--2 * -(1 + .5f)", -3),
        ("", 0),
        (" 4\n", 4),
        ("return Q.Anim_Time * 2;", 1),
        ("math.sin(query.life_time * 60)", 0.5),
        ("math.atan2(1, -1)", 135),
        ("math.mod(-7, 3)", -1),
        ("math.round(2.5) + math.trunc(-1.7)", 2),
        ("math.lerprotate(350, 10, 0.5)", 360),
        ("math.clamp(9, 0, 2) + math.pi - math.pi", 2),
        ("q.anim_time > 1 ? 5 : q.anim_time >= 0.5 && !0 ? 6 : 7", 6),
        ("0 ? 3", 0),
        ("(1 < 2) + (2 == 2) + (0 || 3)", 3),
        ("1 / 0", 0),
        ("v.a = 0; return v.a ?? 16;", 0),
        ("v.a = 3; return v.a ?? 16;", 3),
        ("+".join("1" * 240), 240),
    ],
)
def test_a_plain_expression(text, value):
    assert at(text) == (pytest.approx(value), [])


def test_what_only_the_game_knows_is_zero_and_named():
    value, (note,) = at("3 + v.swing + query.is_item_equipped('main_hand') + this + math.random(0, 1)")
    assert value == 3
    assert all(name in note for name in ("variable.swing", "query.is_item_equipped", "this", "math.random"))


@pytest.mark.parametrize(
    "text",
    [
        "loop(2, {v.a = 1;}); return v.a;",
        "1 +",
        "(1",
        "math.sin(1, 2)",
        "(" * 99 + "1" + ")" * 99,
        "-" * 999 + "1",
        "٣",
        "a[0]",
    ],
)
def test_anything_else_is_zero_and_named(text):
    value, (note,) = at(text)
    assert value == 0
    assert "cannot be worked out" in note


def test_a_variable_that_is_not_set_gives_way():
    assert at("v.a = v.a ?? v.b ?? 16; return v.a;")[0] == 16


def test_python_is_never_run(tmp_path):
    assert at(f"__import__('pathlib').Path('{tmp_path}/x').touch()")[0] == 0
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("name", "quarter"),
    [
        ("easeInQuad", 0.0625),
        ("EASEOUTCUBIC", 0.578125),
        ("InOutSine", 0.146447),
        ("easeInExpo", 0.005524),
        ("easeOutCirc", 0.661438),
        ("easeInBack", -0.064137),
        ("easeOutBounce", 0.472656),
        ("easeOutElastic", 0.911612),
    ],
)
def test_an_easing_runs_from_0_to_1_as_penners_does(name, quarter):
    assert easing.named(name)(np.array([0, 0.25, 1])) == pytest.approx([0, quarter, 1], abs=1e-5)
