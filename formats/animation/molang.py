"""Molang's expressions and assignments. Each is parsed into a function of time; no text is ever run as code."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from ...model import limits
from ...model.names import listed
from ...model.transforms import Array
from . import easing

Number = Array | float
Value = Callable[[Array], Number]
"""From times in seconds to a number, or to one for each time."""

_TOKEN = re.compile(r"(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?f?|[a-z_][a-z0-9_.]*|'[^']*'|[<>=!]=|&&|\|\||\?\?|\S", re.ASCII)
_MOST_TOKENS, _DEEPEST = 500, 40
"""Far beyond what people write, and within what Python can nest."""
_LEAST_STEPS = 100
"""A call into numpy costs about as much as working out so many values."""
_LONG_NAMES = {"q": "query", "v": "variable", "t": "temp", "c": "context"}
_LIFE_TIME = "query.life_time"
_TIMES = ("query.anim_time", _LIFE_TIME)
_CONSTANTS = {"math.pi": np.pi, "true": 1.0, "false": 0.0}
_OPERATORS: tuple[dict[str, Callable[..., Number]], ...] = (
    {"||": np.logical_or},
    {"&&": np.logical_and},
    {"==": np.equal, "!=": np.not_equal},
    {"<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal},
    {"+": np.add, "-": np.subtract},
    {"*": np.multiply, "/": lambda a, b: np.where(b != 0, np.divide(a, b), 0)},
)
"""By precedence, lowest first."""
_RANKS = {sign: rank for rank, signs in enumerate(_OPERATORS) for sign in signs}
_FUNCTIONS: dict[str, tuple[int, Callable[..., Number]]] = {
    "abs": (1, np.abs),
    "sin": (1, lambda a: np.sin(np.radians(a))),
    "cos": (1, lambda a: np.cos(np.radians(a))),
    "asin": (1, lambda a: np.degrees(np.arcsin(a))),
    "acos": (1, lambda a: np.degrees(np.arccos(a))),
    "atan": (1, lambda a: np.degrees(np.arctan(a))),
    "atan2": (2, lambda y, x: np.degrees(np.arctan2(y, x))),
    "sqrt": (1, np.sqrt),
    "pow": (2, np.float_power),
    "exp": (1, np.exp),
    "ln": (1, np.log),
    "floor": (1, np.floor),
    "ceil": (1, np.ceil),
    "round": (1, lambda a: np.floor(a + 0.5)),
    "trunc": (1, np.trunc),
    "mod": (2, np.fmod),
    "min": (2, np.minimum),
    "max": (2, np.maximum),
    "clamp": (3, np.clip),
    "lerp": (3, lambda a, b, t: a + (b - a) * t),
    "lerprotate": (3, lambda a, b, t: a + ((b - a + 180) % 360 - 180) * t),
    "hermite_blend": (1, lambda t: 3 * t * t - 2 * t * t * t),
    "sign": (1, np.sign),
    "copy_sign": (2, np.copysign),
    "min_angle": (1, lambda a: (a + 180) % 360 - 180),
    "inverse_lerp": (3, lambda a, b, value: np.where(a != b, np.divide(value - a, b - a), 0)),
    "to_deg": (1, np.degrees),
    "to_rad": (1, np.radians),
}
"""Those of `math.`, each with the number of its arguments."""


class _UnreadableError(Exception):
    """The text has a loop or a block, is too long, or is not Molang."""


@dataclass(frozen=True)
class Expression:
    value: Value
    varies: bool = False
    """Whether it depends on the time."""
    size: int = 0
    """Its number of tokens; 0 for a plain number."""
    is_exact: bool = True
    """False if 0 stands in for any of it."""
    tokens: tuple[str, ...] = ()

    @property
    def reads_life_time(self) -> bool:
        return _LIFE_TIME in self.tokens

    def with_life_time(self, life_time: Value) -> "Expression":
        """For an animation whose own time is not the real one."""
        return replace(self, value=_Parser(list(self.tokens), life_time).whole()) if self.reads_life_time else self

    def at(self, times: Array) -> Number:
        limits.IMPORT_MOLANG.spend(self.size * max(len(times), _LEAST_STEPS), "The animation")
        return self.value(times)

    @classmethod
    def of(cls, number: float) -> "Expression":
        return cls(lambda _: float(number))


@dataclass
class Molang:
    """Reads the expressions of one file, and remembers those parts that it had to replace with 0."""

    variables: Mapping[str, str] = field(default_factory=dict)
    """The expression that each of these names stands for."""
    unknown: dict[str, None] = field(default_factory=dict)
    unreadable: dict[str, None] = field(default_factory=dict)
    _known: dict[str, Expression] = field(default_factory=dict)

    def read(self, text: str) -> Expression:
        if text not in self._known:
            try:
                parser = _Parser(tokens := _result(text, self.variables))
                value = parser.whole()
                self._known[text] = Expression(value, parser.varies, parser.size, not parser.unknown, tuple(tokens))
                self.unknown |= parser.unknown
            except _UnreadableError:
                self._known[text] = Expression(lambda _: 0.0, is_exact=False)
                self.unreadable[repr(text.strip()[:60])] = None
        return self._known[text]

    def notes(self) -> list[str]:
        said = (
            (self.unknown, "Only the game knows {}, so 0 was used."),
            (self.unreadable, "The Molang {} cannot be worked out, so 0 was used."),
        )
        return [sentence.format(listed(names)) for names, sentence in said if names]


def variables_in(lines: str) -> dict[str, str]:
    """From lines such as `variable.swing = 80`. One that Blockbench sets with a slider or a button is left out."""
    found = (line.lower().partition("=") for line in lines.splitlines())
    pairs = ((_spelt_out(name.strip()), text.strip().rstrip(";")) for name, _, text in found)
    is_control = re.compile(r"(slider|toggle|impulse)\(").match
    return {name: text for name, text in pairs if text and name not in _TIMES and not is_control(text)}


def _spelt_out(token: str) -> str:
    scope, dot, rest = token.partition(".")
    return _LONG_NAMES.get(scope, scope) + dot + rest if dot else token


def _tokens(text: str) -> list[str]:
    return [_spelt_out(token) for token in _TOKEN.findall(text.lower())]


def _result(text: str, variables: Mapping[str, str]) -> list[str]:
    """The tokens of a script's result, with each variable replaced by what was assigned to it."""
    assigned: dict[str, list[str]] = {}

    def expanded(tokens: list[str]) -> list[str]:
        done, waiting = list[str](), tokens[::-1]
        while waiting:
            token = waiting.pop()
            if token in assigned:
                done += ["(", *assigned[token], ")"]
            elif token in variables and waiting[-1:] != ["("]:
                waiting += [")", *_tokens(variables[token])[::-1], "("]
            else:
                done.append(token)
            if len(done) + len(waiting) > _MOST_TOKENS:  # which also ends a variable that names itself
                raise _UnreadableError
        limits.IMPORT_MOLANG.spend(len(done) * _LEAST_STEPS, "The animation")
        return done

    statements = [tokens for statement in text.split(";") if (tokens := _tokens(statement))]
    for tokens in statements:
        if tokens[0] == "return":
            return expanded(tokens[1:])
        if tokens[1:2] == ["="] and "{" not in tokens:
            assigned[tokens[0]] = expanded(tokens[2:])
        elif len(statements) == 1:
            return expanded(tokens)
        else:
            break
    if statements:
        raise _UnreadableError
    return []


def _eased(curve: easing.Easing, start: Array, end: Array, share: Array) -> Array:
    return start + (end - start) * curve(np.asarray(share, float))


def _anim_time(times: Array) -> Array:
    return times


def _unset(_: Array) -> float:
    return 0.0


class _Parser:
    def __init__(self, tokens: list[str], life_time: Value = _anim_time) -> None:
        self.waiting, self.life_time = tokens[::-1] or ["0"], life_time
        self.unknown: dict[str, None] = {}
        self.varies, self.depth, self.size = False, 0, max(len(tokens) - 1, 0)

    def whole(self) -> Value:
        value = self.choice()
        if self.waiting:
            raise _UnreadableError
        return value

    def takes(self, sign: str) -> bool:
        return self.waiting[-1:] == [sign] and bool(self.waiting.pop())

    def choice(self) -> Value:
        self.depth += 1
        if self.depth > _DEEPEST:
            raise _UnreadableError
        value = self.binary(0)
        if self.takes("?"):
            chosen = self.choice()
            value = _applied(np.where, value, chosen, self.choice() if self.takes(":") else lambda _: 0.0)
        if self.takes("??"):
            fallback = self.choice()
            value = fallback if value is _unset else value
        self.depth -= 1
        return value

    def binary(self, loosest: int) -> Value:
        left = self.unary()
        while self.waiting and (rank := _RANKS.get(self.waiting[-1], -1)) >= loosest:
            left = _applied(_OPERATORS[rank][self.waiting.pop()], left, self.binary(rank + 1))
        return left

    def unary(self) -> Value:
        signs = []
        while self.waiting[-1:] in (["-"], ["+"], ["!"]):
            signs.append(self.waiting.pop())
        value = self.operand()
        for sign in reversed(signs):
            value = _applied(np.negative if sign == "-" else np.logical_not if sign == "!" else np.positive, value)
        return value

    def operand(self) -> Value:
        token = self.waiting.pop() if self.waiting else ""
        if token == "(":
            value = self.choice()
            if self.takes(")"):
                return value
        elif re.match(r"\.?\d", token, re.ASCII):
            return Expression.of(float(token.rstrip("f"))).value
        elif re.match("[a-z_]|'.*'", token):
            return self.named(token)
        raise _UnreadableError

    def named(self, name: str) -> Value:
        (scope, _, rest), arguments = name.partition("."), self.arguments()
        if name in _TIMES:
            self.varies = True
            return self.life_time if name == _LIFE_TIME else _anim_time
        if name in _CONSTANTS:
            return Expression.of(_CONSTANTS[name]).value
        curve = easing.named(rest) if rest.startswith("ease_") else None
        if scope == "math" and (curve or rest in _FUNCTIONS):
            count, function = (3, partial(_eased, curve)) if curve else _FUNCTIONS[rest]
            if len(arguments) != count:
                raise _UnreadableError
            return _applied(function, *arguments)
        self.unknown[name[:60]] = None
        return _unset

    def arguments(self) -> list[Value]:
        if not self.takes("(") or self.takes(")"):
            return []
        found = [self.choice()]
        while self.takes(","):
            found.append(self.choice())
        if not self.takes(")"):
            raise _UnreadableError
        return found


def _applied(function: Callable[..., Number], *operands: Value) -> Value:
    def value(times: Array) -> Array:
        numbers = []
        for operand in operands:  # a comprehension would nest twice as deep
            numbers.append(operand(times))
        return np.asarray(function(*numbers), float)

    return value
