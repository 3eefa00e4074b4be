"""The release workflow's script, with a stand-in for GitHub's command that keeps its releases in a file."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "scripts/publish_release.sh"
GH = """#!/bin/sh
case $2 in
    view) grep -qxF "$3" releases ;;
    create) ! grep -qxF "$3" releases && echo "$3" >> releases ;;
    list) grep -v -e - releases || true ;;
esac
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the workflow runs on Linux")
def test_a_release_can_be_repeated_and_only_the_newest_gives_the_index(tmp_path):
    def publish(version, built=None):
        (tmp_path / f"dist/tiedup_blender-{built or version}.zip").touch()
        environment = os.environ | {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
        run = subprocess.run(["sh", SCRIPT, f"v{version}"], cwd=tmp_path, env=environment, capture_output=True)
        return None if run.returncode else run.stdout == b"newest=true\n"

    (tmp_path / "dist").mkdir()
    (tmp_path / "releases").touch()
    (tmp_path / "gh").write_text(GH)
    (tmp_path / "gh").chmod(0o755)
    versions = ("0.9.0", "0.10.0", "0.10.0", "0.9.1", "1.0.0-rc1")
    assert list(map(publish, versions)) == [True, True, True, False, False]
    assert publish("2.0.0", built="1.0.0") is None
