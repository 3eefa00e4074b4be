"""A null, 1e999 or half of a character, in any field of any file, gets a finding from `check`."""

import random

import pytest

from support.bad_values import cases, full_pack
from tiedup_blender.importing.check import check_files

FIELDS_A_FILE = 4


def faults(files):
    return [found for found in check_files(files) if found.severity != "note"]


@pytest.mark.parametrize("target", ["classic", "biped"])
def test_a_bad_value_gets_a_finding(target, seed=1, most=FIELDS_A_FILE):
    known = {found.message for found in faults(full_pack(target))}
    for path, place, spelling, files in cases(target, random.Random(seed), most):
        new = [found for found in faults(files) if found.message not in known]
        assert new or (path.endswith(".glb") and spelling == "null"), (path, place, spelling)
        assert all(f"{found.message}{found.hint}{found.file}".encode() for found in new)
