"""JSON as people save it."""

import json

import pytest

from tiedup_blender.formats import jsonfile
from tiedup_blender.model.errors import FormatError, LimitError


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_json_as_people_save_it(encoding):
    text = '// a note\r\n{"url": "a//b /* é */", /* gone */\r\n"n": [1, 2] // the end\r\n}'
    assert jsonfile.parse(text.encode(encoding)) == {"url": "a//b /* é */", "n": [1, 2]}


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b'/* x */ {\n"a": 1,\n}', "line 2, column 7: a comma after the last entry"),
        ("{“a”: 1}".encode(), "line 1, column 2: quotes must be plain"),
        (b'{"NaN":\n NaN}', "line 2, column 2: NaN is not a number"),
        ("{}".encode("utf-16"), r"not UTF-8 text \(line 1\)"),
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
