import itertools

import numpy as np
import pytest

from tiedup_blender.model import remembered
from tiedup_blender.model.rig import Clip


@pytest.fixture
def count(monkeypatch):
    """Gives a new number for each input that is not remembered."""
    monkeypatch.setattr(remembered, "_results", [])
    numbers = itertools.count()
    return lambda inputs: remembered.recall(inputs, lambda: next(numbers))


def inputs():
    arrays = [np.zeros(4), np.zeros((2, 2)), np.zeros(4, np.int64), -np.zeros(4)]
    nested = [[1, 2], [12], [[1], 2], [[1, 2]], ["1,2"], {1: 2}, {2: 1}, Clip("Idle"), Clip("Idle", fps=24)]
    return [None, 0, 0.0, False, "0", "", b"", b"0", [b"1", b"2"], [b"12", b""], *arrays, *nested]


def test_inputs_are_told_apart_by_content_alone(count):
    assert list(map(count, inputs())) == list(map(count, inputs())) == list(range(len(inputs())))


def test_an_input_of_unknown_content_is_refused(count):
    with pytest.raises(TypeError):
        count([object()])


def test_the_least_recently_used_is_forgotten_first(count):
    for number in range(200):
        count("often"), count(number)
    assert count("often") == 0
    assert count(0) == 201


def test_a_huge_result_is_not_kept(count, monkeypatch):
    monkeypatch.setattr(remembered, "_MOST_BYTES", 2**20)
    first, second = (remembered.recall("huge", lambda: np.zeros(2**18)) for _ in range(2))
    assert first is not second
