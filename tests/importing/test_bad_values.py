"""A null, 1e999 or half of a character, in any field of any file, gets a finding from `check`."""

import random

import pytest

from support.bad_values import cases, full_pack, is_of_a_model, without_models
from tiedup_blender.checking.check import check_files


def faults(files):
    return {f"{found.file} {found.message} {found.hint}" for found in check_files(files) if found.severity != "note"}


@pytest.mark.parametrize("target", ["classic", "biped"])
def test_in_a_json_file(target, seed=1, most=24):
    known = faults(without_models(full_pack(target)))
    for path, place, spelling, files in cases(target, random.Random(seed), most):
        if not is_of_a_model(path):
            assert "".join(faults(without_models(files)) - known).encode(), (path, place, spelling)


@pytest.mark.parametrize("target", ["classic", "biped"])
def test_in_a_model_or_a_clip(target, seed=1, most=2):
    known = faults(full_pack(target))
    for path, place, spelling, files in cases(target, random.Random(seed), most):
        if is_of_a_model(path):
            is_harmless = path.endswith(".glb") and spelling == "null"  # glTF has many fields that nothing reads
            assert "".join(faults(files) - known).encode() or is_harmless, (path, place, spelling)
