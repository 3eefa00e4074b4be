"""JSON as the game reads it. Each expected value is what Gson 2.10 gives on Java 17, called as Minecraft calls it."""

import codecs
import json

import pytest

from tiedup_blender.formats import gson, jsonfile
from tiedup_blender.model.errors import FormatError, LimitError
from tiedup_blender.model.game.layout import Parser

REFUSED = None
A = {"a": 1}


def loaded(text, parser):
    try:
        reading = gson.read(text if isinstance(text, bytes) else text.encode(), parser, "x.json")
    except FormatError:
        return REFUSED
    return REFUSED if reading.refusal else reading.value


@pytest.mark.parametrize(
    ("text", "strict", "lenient"),
    [
        (codecs.BOM_UTF8 + b'{"a": 1}', A, A),
        ('{"a": 0, "a": 1}', A, A),
        ('{"a": "x\ny\tz"}', {"a": "x\ny\tz"}, {"a": "x\ny\tz"}),
        ('{"a": "it\\\'s \\\\\'"}', {"a": "it's \\'"}, {"a": "it's \\'"}),
        ('{"a": TRUE}', {"a": True}, {"a": True}),
        ('{"a": "// no comment"}', {"a": "// no comment"}, {"a": "// no comment"}),
        (b'{"a": "caf\xe9"}', {"a": "caf\ufffd"}, {"a": "caf\ufffd"}),
        ('{ // c\n"a": /* c */ 1}', REFUSED, A),
        ('# c\n{"a": 1}', REFUSED, A),
        ("{'a': 'say \"b\"'}", REFUSED, {"a": 'say "b"'}),
        ('{"a": NaN}', REFUSED, {"a": "NaN"}),
        ('{"a": 01}', REFUSED, {"a": "01"}),
        ("{a=b; c=>d}", REFUSED, {"a": "b", "c": "d"}),
        ('{"a": [,1,]}', REFUSED, {"a": [None, 1, None]}),
        ('{"a": 1} // c', A, REFUSED),
        ('{"a": 1}}', A, REFUSED),
        ('{"a": 1,}', REFUSED, REFUSED),
        ('{"a": b c}', REFUSED, REFUSED),
        ('{"a": "\\q"}', REFUSED, REFUSED),
        ('{"a":\f1}', REFUSED, REFUSED),
        ('{"a": 1 /* c', REFUSED, REFUSED),
        ('{"a": 1}'.encode("utf-16"), REFUSED, REFUSED),
        ('{"a": 1}'.encode("utf-16-le"), REFUSED, REFUSED),
        ("", REFUSED, REFUSED),
    ],
)
def test_each_mode_takes_what_gson_takes(text, strict, lenient):
    assert (loaded(text, Parser.STRICT), loaded(text, Parser.LENIENT)) == (strict, lenient)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b'{\n  // c\n"a": [1]}', "line 2, column 3: a comment"),
        (b"{'a': [1]}", "line 1, column 2: quotes"),
        (b'{"a": [1,\n]}', "line 1, column 9: a comma after the last entry"),
        (b"{a: [1],}", "line 1, column 2"),
        ('{"a": [1]}'.encode("utf-16"), "UTF-16"),
    ],
)
def test_a_refused_file_with_one_meaning_is_repaired(data, cause):
    reading = gson.read(data, Parser.STRICT, "x.json")
    assert reading.value == {"a": [1]}
    assert cause in reading.refusal


@pytest.mark.parametrize("parser", [Parser.STRICT, Parser.UNKNOWN])
@pytest.mark.parametrize("data", [b'{"a": tru}', b'{"a": NaN}', b'{"a": [1,,2]}', b"{,}", "{“a”: 1}".encode()])
def test_a_repair_never_guesses(data, parser):
    with pytest.raises(FormatError, match="line 1"):
        gson.read(data, parser, "x.json")


def test_an_unknown_parser_is_doubted_only_where_the_modes_differ():
    commented, with_comma = (gson.read(data, Parser.UNKNOWN, "x") for data in (b'{/**/"a": 1}', b'{"a": 1,}'))
    assert (bool(commented.doubt), bool(commented.refusal)) == (True, False)
    assert (bool(with_comma.doubt), bool(with_comma.refusal)) == (False, True)


@pytest.mark.parametrize(
    ("text", "place", "kept"),
    [
        ('{"a": [0, -1E+999]}', r"a\[1\] must be a number", {"a": [0, "-1e999"]}),
        ('{"a": 1' + "0" * 400 + "}", "a must be a number", {"a": "1e999"}),
        ('{"a": {"b": "x\\uD800"}}', r"a\.b has half of a character", {"a": {"b": "x\ufffd"}}),
        ('{"\\udc00": 1}', r"\\udc00 has half of a character", {"\ufffd": 1}),
    ],
)
def test_what_cannot_be_written_again_is_named(text, place, kept):
    with pytest.raises(FormatError, match=place) as error:
        jsonfile.parse(text, "x")
    reading = gson.read(text.encode(), Parser.STRICT, "x")
    assert (reading.value, reading.flaws) == (kept, (str(error.value),))


def test_whole_characters_and_large_numbers_are_no_flaw():
    text = json.dumps({"a": "😀\ufffd", "b": 1e308, "c": "0e000"})
    assert jsonfile.parse(text) == json.loads(text)
    assert gson.read(text.encode(), Parser.STRICT, "x").flaws == ()


@pytest.mark.parametrize("parser", list(Parser))
def test_depth_is_limited_however_it_is_hidden(parser):
    with pytest.raises(LimitError, match="64 levels"):
        gson.read(b"['\"', " + b"[" * 5000, parser, "x")


def test_lang_entries_are_text():
    assert gson.lang_entries(b"{'a': 1, b: true}", "x") == {"a": "1", "b": "true"}
    with pytest.raises(FormatError, match="a must be text"):
        gson.lang_entries(b'{"a": null}', "x")
