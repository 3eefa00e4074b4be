"""JSON as people save it, and as the add-on writes it."""

import json
import re
import sys
from collections.abc import Callable, Iterator
from typing import NoReturn

import numpy as np

from ..model import limits
from ..model.errors import FormatError
from ..model.game.fields import Json

SURROGATE = re.compile("[\ud800-\udfff]")
"""Half of a character. JSON can spell one, but neither UTF-8 nor Blender can hold it."""

# The closing marks are optional so that an unclosed string or comment is passed once, not tried from every position.
_STRING_OR_COMMENT = re.compile(r'("(?:[^"\\\n]|\\.)*+"?)|//[^\r\n]*|/\*.*?(?:\*/|\Z)', re.DOTALL)
_DIGITS_ALIKE = bytes.maketrans(b"123456789ED", b"000000000ed")
_SIGNS_OF_UNWRITABLE = (b"0e000", b"0e+000", b"0" * 200, b"\\ud")
"""With all digits made 0, a text that has none of these holds no value that is too large, and no escaped surrogate."""


class _ConstantError(ValueError):
    """NaN or Infinity, which Python would take."""


def _refuse_constant(name: str) -> NoReturn:
    raise _ConstantError(name)


def parse(data: bytes | str, subject: str = "The file") -> object:
    """The value of a JSON text, which may have a byte-order mark and comments.

    For a file that the game reads, use `gson.read`."""
    limits.JSON_SIZE.enforce_bytes(len(data), subject)
    try:
        text = data if isinstance(data, str) else data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise FormatError(f"{subject} is not UTF-8 text (line {line}). Save it again as UTF-8.") from error
    if "//" in text or "/*" in text:  # blanked, not cut, so that an error keeps its line and column
        text = _STRING_OR_COMMENT.sub(lambda found: found[1] or re.sub(r"[^\n]", " ", found[0]), text)
    value = loads(text, subject)
    if fault := unwritable(text, value, subject):
        raise FormatError(fault)
    return value


def parse_object(data: bytes | str, subject: str = "The file") -> Json:
    return require_object(parse(data, subject), subject)


def parse_fields(text: str, subject: str) -> Json:
    """An object as it is typed into a panel, where the braces round the whole may be left out."""
    text = text.strip()
    return parse_object(text if text.startswith(("{", "[")) else f"{{{text}\n}}", subject)


def require_object(value: object, subject: str) -> Json:
    if not isinstance(value, dict):
        raise FormatError(f"{subject} must hold one JSON object, in braces.")
    return value


def loads(text: str, subject: str) -> object:
    """The value of standard JSON."""
    if not text.strip():
        raise FormatError(f"{subject} is empty.")
    limits.JSON_DEPTH.enforce(_depth(text), subject)
    try:
        return json.loads(text, parse_constant=_refuse_constant)
    except json.JSONDecodeError as error:
        raise syntax_error(text, error.pos, error.msg, subject) from error
    except _ConstantError as error:
        place = _STRING_OR_COMMENT.sub(lambda found: " " * len(found[0]), text).index(str(error))
        raise syntax_error(text, place, "", subject) from error
    except ValueError as error:  # an integer of thousands of digits
        raise FormatError(f"{subject} is not valid JSON: {error}.") from error


def places_where(value: object, is_wanted: Callable[[object], object], place: str = "") -> Iterator[str]:
    """The places, such as `seats[0].id`, of the keys and plain values that are wanted."""
    if isinstance(value, dict):
        for key, inner in value.items():
            inner_place = f"{place}.{key}" if place else key
            yield from [inner_place] if is_wanted(key) else places_where(inner, is_wanted, inner_place)
    elif isinstance(value, list):
        for index, inner in enumerate(value):
            yield from places_where(inner, is_wanted, f"{place}[{index}]")
    elif is_wanted(value):
        yield place or "the value"


def is_too_large(value: object) -> bool:
    return isinstance(value, int | float) and abs(value) > sys.float_info.max


def unwritable(text: str, value: object, subject: str) -> str:
    """A sentence on the first thing in a text's value that could not be written again; empty if there is none."""
    alike = text.encode(errors="backslashreplace").translate(_DIGITS_ALIKE)
    if not any(sign in alike for sign in _SIGNS_OF_UNWRITABLE):  # many times quicker than a look at each value
        return ""
    for is_wanted, words in (
        (lambda inner: isinstance(inner, str) and SURROGATE.search(inner), "has half of a character, such as \\ud800"),
        (is_too_large, "must be a number of ordinary size, not one like 1e999"),
    ):
        for place in places_where(value, is_wanted):
            return f"In {subject}, {place.encode(errors='backslashreplace').decode()} {words}."
    return ""


def encode(value: object) -> bytes:
    """Indented UTF-8, with a list of plain values on one line."""
    text = json.dumps(value, indent=2, ensure_ascii=False, allow_nan=False)
    text = re.sub(r"\[\n((?:.*[^\[{\n]\n)+?) *\](?=,?$)", _one_line, text, flags=re.MULTILINE)
    return f"{text}\n".encode(errors="backslashreplace")


def _one_line(found: re.Match[str]) -> str:
    return "[" + " ".join(line.strip(" ") for line in found[1].rstrip("\n").split("\n")) + "]"


def _depth(text: str) -> int:
    codes = np.frombuffer(_STRING_OR_COMMENT.sub("", text).encode(errors="replace"), np.uint8) | 0x20
    steps = codes[(codes == ord("{")) | (codes == ord("}"))]  # the 0x20 bit makes brackets braces
    return int(np.cumsum(np.where(steps == ord("{"), 1, -1)).max(initial=0))


def syntax_error(text: str, place: int, message: str, subject: str) -> FormatError:
    """A parser's complaint in an artist's words, and at the same place in every Python."""
    before, after = text[:place].rstrip(), text[place:]
    at_comma = len(before) - 1 if before.endswith(",") else place
    if re.match(r",\s*[}\]]", text[at_comma:]):
        place, message = at_comma, "a comma after the last entry"
    elif after.startswith(("'", "“", "”", "‘", "’")):
        message = 'quotes must be plain double ones (")'
    elif after.startswith("```"):
        message = "a Markdown fence was pasted with it"
    elif after.startswith(("//", "/*", "#")):
        message = "a comment is not allowed there"
    elif constant := re.match(r"NaN|-?Infinity", after):
        message = f"{constant[0]} is not a number that JSON allows"
    where = json.JSONDecodeError(message.removesuffix(" at"), text, place)
    return FormatError(f"{subject} is not valid JSON at line {where.lineno}, column {where.colno}: {where.msg}.")
