"""JSON as the game reads it. Minecraft uses Gson 2.10, which is neither the standard nor as forgiving as an editor.

Both of Gson's modes are read by respelling the text as standard JSON, which Python's own parser then takes.
"""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Generic, TypeVar, cast

from ..model import limits
from ..model.errors import FormatError
from ..model.game.fields import Json
from ..model.game.layout import Parser
from ..model.names import listed
from . import jsonfile

# The closing marks are optional so that an unclosed string or comment is passed once, not tried from every position.
_TOKEN = re.compile(
    r"""[ \t\r\n]*+(?:
        (?P<string>"(?:[^"\\]++|\\.)*+"?)
      | (?P<single>'(?:[^'\\]++|\\.)*+'?)
      | (?P<comment>(?://|\#)[^\r\n]*|/\*.*?(?:\*/|\Z))
      | (?P<word>[^/\\;\#={}\[\]:, \t\f\r\n]+)
      | (?P<mark>=>|.|\Z))""",
    re.DOTALL | re.VERBOSE,
)
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?")
_KEYWORDS = ("true", "false", "null")
_LENIENT_MARKS = {";": ",", "=": ":", "=>": ":"}
_ESCAPES = {"\\'": "'", "\\\n": "\n", '"': '\\"'}

Piece = tuple[int, str]
"""A token's place in the text, and its spelling in standard JSON."""
_Value = TypeVar("_Value", covariant=True)


@dataclass(frozen=True)
class Reading(Generic[_Value]):
    value: _Value
    """What the game gets or, if it refuses the file, what was plainly meant. `jsonfile.encode` can write it."""
    refusal: str = ""
    """Why the game refuses the file, as a sentence; empty if it does not."""
    doubt: str = ""
    """Why a strict parser would refuse a file whose parser is not known."""
    flaws: tuple[str, ...] = ()
    """A sentence for each thing that the game loads, but not as it was meant."""
    is_standard: bool = True
    """Whether any JSON parser gets this value from the file."""
    nulls: tuple[str, ...] = ()
    """The places of the nulls in the value."""


def read(data: bytes, parser: Parser, subject: str) -> Reading[object]:
    """Raises FormatError only if the game refuses the file and it cannot be repaired without guessing."""
    limits.JSON_SIZE.enforce_bytes(len(data), subject)
    text = data.decode("utf-8-sig", errors="replace")
    try:
        if not (encoding := json.detect_encoding(data)).startswith("utf-8"):
            text = data.decode(encoding, errors="replace")
            raise FormatError(f"{subject} is {encoding[:6].upper()} text, and the game reads only UTF-8.")
        reading = _lenient(text, subject) if parser is Parser.LENIENT else _strict(text, subject)
    except FormatError as error:
        reading = Reading(_repaired(text, subject), refusal=str(error), is_standard=False)
        if parser is Parser.UNKNOWN and encoding.startswith("utf-8"):
            with suppress(FormatError):
                if _lenient(text, subject).value == reading.value:
                    reading = replace(reading, refusal="", doubt=str(error))
    return _with_flaws(reading, data, text, subject)


def read_object(data: bytes, parser: Parser, subject: str) -> Reading[Json]:
    reading = read(data, parser, subject)
    jsonfile.require_object(reading.value, subject)
    return cast(Reading[Json], reading)


def lang_entries(data: bytes, subject: str) -> dict[str, str]:
    """Raises FormatError for a lang file that has anything but text."""
    entries = read_object(data, Parser.LENIENT, subject).value
    if wrong := [key for key, text in entries.items() if not isinstance(text, str | int | float)]:
        raise FormatError(f"In {subject}, {listed(wrong)} must be text, or the game skips the file.")
    return {key: as_text(text) for key, text in entries.items()}


def as_text(value: str | float) -> str:
    """Where the game wants text, it also takes a number or a flag."""
    return value if isinstance(value, str) else json.dumps(value)


def _strict(text: str, subject: str) -> Reading[object]:
    """Gson's strict mode also takes TRUE, \\' and a raw line break in a string, and never looks past the value."""
    with suppress(FormatError):
        return Reading(jsonfile.loads(text, subject))
    value, end = _load(text, subject, _strict_pieces, whole=False)
    rest = next((token for token in _TOKEN.finditer(text, end) if token.lastgroup != "comment"), None)
    if rest and rest[0].strip():
        line = text.count("\n", 0, end) + 1
        flaw = f"{subject} is complete at line {line}, and the game ignores what follows."
        return Reading(value, flaws=(flaw,), is_standard=False)
    return Reading(value, is_standard=False)


def _lenient(text: str, subject: str) -> Reading[object]:
    with suppress(FormatError):
        return Reading(jsonfile.loads(text, subject))
    return Reading(_load(text, subject, _lenient_pieces)[0], is_standard=False)


def _repaired(text: str, subject: str) -> object:
    return _load(text, subject, _repaired_pieces)[0]


def _load(text: str, subject: str, respell: Callable[[str], Iterator[Piece]], whole: bool = True) -> tuple[object, int]:
    """The value, and where in the text it ends. Unless `whole`, the rest is not looked at."""
    pieces: list[Piece] = []
    depth, end = 0, len(text)
    for place, spelling in respell(text):
        pieces.append((place, spelling))
        depth += (spelling in ("{", "[")) - (spelling in ("}", "]"))
        limits.JSON_DEPTH.enforce(depth, subject)
        if not depth and not whole and spelling in ("}", "]"):
            end = place + 1
            break
    if not pieces:
        raise FormatError(f"{subject} is empty.")
    try:
        return json.loads(" ".join(spelling for _, spelling in pieces), strict=False), end
    except json.JSONDecodeError as error:
        raise jsonfile.syntax_error(text, _place_in_text(pieces, error.pos, len(text)), error.msg, subject) from error
    except ValueError as error:  # an integer of thousands of digits
        raise FormatError(f"{subject} is not valid JSON: {error}.") from error


def _place_in_text(pieces: list[Piece], position: int, end: int) -> int:
    for place, spelling in pieces:
        if position < len(spelling):
            return min(place + max(position, 0), end)
        position -= len(spelling) + 1
    return end


def _tokens(text: str) -> Iterator[tuple[int, str, str]]:
    """Each token's place, kind and text."""
    for token in _TOKEN.finditer(text):
        kind = token.lastgroup or ""
        if token[kind]:
            yield token.start(kind), kind, token[kind]


def _standard(kind: str, token: str) -> str:
    """The spelling of a token that strict Gson takes. Any other becomes something that no parser takes."""
    if kind == "string":
        return re.sub(r"\\.", lambda found: _ESCAPES.get(found[0], found[0]), token, flags=re.DOTALL)
    if kind == "word" and token.lower() in _KEYWORDS:
        return token.lower()
    return token if kind == "mark" or _NUMBER.fullmatch(token) else "?"


def _in_double_quotes(token: str) -> str:
    return '"' + re.sub(r'\\.|"', lambda found: _ESCAPES.get(found[0], found[0]), token[1:-1], flags=re.DOTALL) + '"'


def _strict_pieces(text: str) -> Iterator[Piece]:
    return ((place, _standard(kind, token)) for place, kind, token in _tokens(text))


def _with_next(tokens: list[tuple[int, str, str]]) -> Iterator[tuple[int, str, str, str]]:
    """The tokens without comments, each with the text of the one after it."""
    kept = [token for token in tokens if token[1] != "comment"]
    following = [token for _, _, token in kept[1:]] + [""]
    return ((*token, after) for token, after in zip(kept, following, strict=False))


def _lenient_pieces(text: str) -> Iterator[Piece]:
    """Any word may stand for a string, and a gap in a list is a null. Gson is strict again once the value ends."""
    tokens = list(_tokens(text))
    for place, kind, token, after in _with_next(tokens):
        spelling, after = _LENIENT_MARKS.get(token) or _standard(kind, token), _LENIENT_MARKS.get(after, after)
        if kind == "single":
            spelling = _in_double_quotes(token)
        elif kind == "word" and (spelling == "?" or after == ":"):
            spelling = json.dumps(token, ensure_ascii=False)
        yield place, spelling
        if (spelling, after) in (("[", ","), (",", ","), (",", "]")):
            yield place, "null"
    if tokens and tokens[-1][1] == "comment":
        yield tokens[-1][0], "?"


def _repaired_pieces(text: str) -> Iterator[Piece]:
    """Repairs only what is unambiguous: comments, single quotes, keys without quotes, and trailing commas."""
    before = ""
    for place, kind, token, after in _with_next(list(_tokens(text))):
        if kind == "single":
            yield place, _in_double_quotes(token)
        elif after == ":" and re.fullmatch(r"[\w.-]+", token):
            yield place, f'"{token}"'
        elif not (token == "," and after in ("}", "]") and before not in ("{", "[")):
            yield place, _standard(kind, token)
        before = token


def _with_flaws(reading: Reading[object], data: bytes, text: str, subject: str) -> Reading[object]:
    flaws, value = list(reading.flaws), reading.value
    if (place := text.find("\ufffd")) >= 0 and "\ufffd".encode() not in data:
        line = text.count("\n", 0, place) + 1
        flaws.append(f"{subject} is not UTF-8 text (line {line}), so the game garbles its accents.")
    if fault := jsonfile.unwritable(text, value, subject):
        flaws.append(fault)
        value = _writable(value)
    may_have_nulls = "null" in text or not reading.is_standard
    nulls = tuple(jsonfile.places_where(value, lambda inner: inner is None)) if may_have_nulls else ()
    is_standard = reading.is_standard and not flaws
    return replace(reading, value=value, flaws=tuple(flaws), is_standard=is_standard, nulls=nulls)


def _writable(value: object) -> object:
    if isinstance(value, dict):
        return {_writable(key): _writable(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return list(map(_writable, value))
    if isinstance(value, str):
        return jsonfile.SURROGATE.sub("\ufffd", value)
    if isinstance(value, int | float) and jsonfile.is_too_large(value):
        return "1e999" if value > 0 else "-1e999"
    return value
