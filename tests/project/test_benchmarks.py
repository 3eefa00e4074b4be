"""The benchmark of everything leaves nothing out."""

import runpy
import sys

from support.paths import ROOT
from tiedup_blender.cli.main import parser


def test_every_operator_and_every_command_has_a_row(registered, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    rows = runpy.run_path(str(ROOT / "benchmarks/everything.py"))["ROWS"]
    (commands,) = (action.choices for action in parser()._actions if action.choices)
    wanted = {*dir(registered.ops.tiedup), *(f"tiedup {name}" for name in commands)}
    assert {name.partition(",")[0] for name in rows} == wanted
