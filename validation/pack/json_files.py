"""Findings for any JSON file that could be parsed, whatever its kind."""

from collections.abc import Iterator

from ...formats.gson import Reading
from ...model.game import layout
from ...model.names import listed
from ...model.problems import Problem, Remark
from ...model.rule_ids import RuleId
from ..framework import NOTE, WARNING, Finding, fails

_STANDARD = "Save it as standard JSON in UTF-8: double quotes, no comments, and no comma after a last entry."


def syntax_rule(path: str) -> RuleId:
    return RuleId.PACK_MCMETA if path == layout.MCMETA else RuleId.PACK_JSON


def all_remarks(reading: Reading[object], path: str) -> list[Remark]:
    return [*_syntax_remarks(reading, path), *flaw_remarks(reading, path), *_null_remarks(reading, path)]


def without_echoes(findings: list[Finding]) -> list[Finding]:
    """Drop the findings about odd values if there is an error too, which most likely names the same cause."""
    if not fails(findings):
        return findings
    return [found for found in findings if found.rule != RuleId.PACK_JSON or found.severity is not WARNING]


def _syntax_remarks(reading: Reading[object], path: str) -> Iterator[Remark]:
    if reading.refusal:
        lost = "the whole pack" if path == layout.MCMETA else "the file"
        yield Remark(syntax_rule(path), Problem(f"{reading.refusal} The game skips {lost}.", _STANDARD))
    elif reading.doubt:
        problem = Problem(f"{reading.doubt} It loads only if the mod reads it leniently.", _STANDARD, severity=NOTE)
        yield Remark(syntax_rule(path), problem)


def flaw_remarks(reading: Reading[object], path: str) -> Iterator[Remark]:
    """What the game's parser lets through, but cannot have been meant."""
    for flaw in reading.flaws:
        yield Remark(RuleId.PACK_JSON, Problem(flaw, "Correct it, and save the file as UTF-8.", severity=WARNING))


def _null_remarks(reading: Reading[object], path: str) -> Iterator[Remark]:
    if places := reading.nulls:
        problem = Problem(
            f"In {path}, {listed(places)} {'is' if len(places) == 1 else 'are'} null, which may make the game skip "
            "the file.",
            "Give it a value or leave it out. In a list, a spare comma counts as a null.",
            severity=WARNING,
        )
        yield Remark(RuleId.PACK_JSON, problem)
