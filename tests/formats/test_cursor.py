"""What a cursor reads, and what it says of a wrong value."""

import pytest

from tiedup_blender.formats.cursor import Cursor, Source
from tiedup_blender.model.errors import FormatError

STRICT, LENIENT = Source("a.json", 100), Source("a.json", 100, null_is_absent=True)


@pytest.mark.parametrize(
    ("value", "read", "message"),
    [
        ([1, "2", 3], Cursor.vector, 'a[0].b[1] must be a number from -100 to 100, but is "2".'),
        ([1, 2], Cursor.vector, "a[0].b must be a list of 3 numbers, but is [1, 2]."),
        (True, Cursor.number, "a[0].b must be a number from -100 to 100, but is true."),
        (1.5, Cursor.integer, "a[0].b must be a whole number, 0 or more, but is 1.5."),
        (None, Cursor.text, "a[0].b must be text, in quotes, but is null."),
        ("\ud800", Cursor.flag, 'a[0].b must be true or false, but is "?".'),
        ([{}, 3], Cursor.objects, "a[0].b[1] must be an object, in braces, but is 3."),
        (2, lambda cursor: cursor.follow("xy"), "a[0].b names entry 2 of a list of 2."),
        ({}, lambda cursor: cursor["c"].integer(), "a[0].b.c must be a whole number, 0 or more, but is missing."),
    ],
)
def test_a_wrong_value_is_named_by_its_path(value, read, message):
    with pytest.raises(FormatError) as error:
        read(Cursor({"a": [{"b": value}]}, STRICT)["a"].entries()[0]["b"])
    assert str(error.value) == f"a.json: {message}"


def test_an_absent_key_reads_as_the_default_and_so_does_null_where_the_format_allows():
    assert Cursor({}, STRICT)["a"]["b"].vector((1, 2)) == (1, 2)
    assert Cursor({"a": None}, LENIENT)["a"]["b"].number(7) == 7
    assert ("a" in Cursor({"a": None}, STRICT), "a" in Cursor({"a": None}, LENIENT)) == (True, False)
