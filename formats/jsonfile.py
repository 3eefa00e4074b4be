"""JSON as people save it, and as the add-on writes it."""

import json
import re
from typing import Any

import numpy as np

from ..model import limits
from ..model.errors import FormatError

# The closing marks are optional so that an unclosed string or comment is passed once, not tried from every position.
_STRING_OR_COMMENT = re.compile(r'("(?:[^"\\\n]|\\.)*+"?)|//[^\r\n]*|/\*.*?(?:\*/|\Z)', re.DOTALL)


def parse(data: bytes | str, subject: str = "The file") -> Any:
    """The value of a JSON text, which may have a byte-order mark and comments."""
    limits.JSON_SIZE.enforce_bytes(len(data), subject)
    try:
        text = data if isinstance(data, str) else data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise FormatError(f"{subject} is not UTF-8 text (line {line}). Save it again as UTF-8.") from error
    if not text.strip():
        raise FormatError(f"{subject} is empty.")
    if "//" in text or "/*" in text:  # blanked, not cut, so that an error keeps its line and column
        text = _STRING_OR_COMMENT.sub(lambda found: found[1] or re.sub(r"[^\n]", " ", found[0]), text)
    limits.JSON_DEPTH.enforce(_depth(text), subject)
    try:
        return json.loads(text, parse_constant=lambda name: _refuse_constant(text, name))
    except json.JSONDecodeError as error:
        where = _explained(text, error)
        place = f"line {where.lineno}, column {where.colno}"
        raise FormatError(f"{subject} is not valid JSON at {place}: {where.msg}.") from error
    except ValueError as error:
        raise FormatError(f"{subject} is not valid JSON: {error}.") from error


def parse_object(data: bytes | str, subject: str = "The file") -> dict[str, Any]:
    value = parse(data, subject)
    if not isinstance(value, dict):
        raise FormatError(f"{subject} must hold one JSON object, in braces.")
    return value


def encode(value: Any) -> bytes:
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


def _explained(text: str, error: json.JSONDecodeError) -> json.JSONDecodeError:
    """In an artist's words, and at the same place in every Python."""
    before, after = text[: error.pos].rstrip(), text[error.pos :]
    at_comma = len(before) - 1 if before.endswith(",") else error.pos
    if re.match(r",\s*[}\]]", text[at_comma:]):
        return json.JSONDecodeError("a comma after the last entry", text, at_comma)
    if after.startswith(("'", "“", "”", "‘", "’")):
        return json.JSONDecodeError('quotes must be plain double ones (")', text, error.pos)
    if after.startswith("```"):
        return json.JSONDecodeError("a Markdown fence was pasted with it", text, error.pos)
    return json.JSONDecodeError(error.msg.removesuffix(" at"), text, error.pos)


def _refuse_constant(text: str, name: str) -> None:
    place = _STRING_OR_COMMENT.sub(lambda found: " " * len(found[0]), text).index(name)
    raise json.JSONDecodeError(f"{name} is not a number that JSON allows", text, place)
