"""Like findings are grouped in the printed report, and stay apart in the JSON."""

import json

from tiedup_blender.cli.report import Report
from tiedup_blender.model.problems import Problem, Severity
from tiedup_blender.validation.catalogue import RULES
from tiedup_blender.validation.groups import grouped

FINDINGS = [
    RULES["mesh.triangles"].finding(Problem("Some.", severity=Severity.NOTE), "belt"),
    RULES["mesh.unbound"].finding(Problem("One.", "Attach it."), "belt"),
    RULES["mesh.triangles"].finding(Problem("Many.", severity=Severity.WARNING), "belt"),
    RULES["mesh.unbound"].finding(Problem("Two.", "Ask."), "belt"),
    RULES["mesh.unbound"].finding(Problem("Three.", "Attach it."), "belt"),
]


def test_a_group_has_one_rule_and_one_severity_and_knows_where_its_findings_were():
    assert [group.indices for group in grouped(FINDINGS)] == [(1, 3, 4), (2,), (0,)]


def test_the_report_prints_a_title_and_a_hint_once(capsys):
    Report(findings=list(FINDINGS)).finish()
    assert capsys.readouterr().out.splitlines()[:8] == [
        "belt",
        "  error: Mesh not attached (3) [mesh.unbound]",
        *("    One.", "    Three.", "    Attach it."),
        *("    Two.", "    Ask."),
        "  warning: Many triangles [mesh.triangles]",
    ]


def test_the_json_keeps_an_entry_for_each_finding(capsys):
    Report(as_json=True, findings=list(FINDINGS)).finish()
    entries = json.loads(capsys.readouterr().out)["findings"]
    assert [entry["message"] for entry in entries] == [finding.message for finding in FINDINGS]
