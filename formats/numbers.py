"""Checks the numbers that are read from a file, and rounds those that are written."""

import math
from typing import TypeGuard

import numpy as np
from numpy.typing import ArrayLike

from ..model.transforms import Array


def is_number(value: object, largest: float = math.inf) -> TypeGuard[float]:
    """Whether a JSON value is a number. Python would count true and false too."""
    return isinstance(value, (int, float)) and type(value) is not bool and abs(value) <= largest


def rounded(values: ArrayLike, digits: int = 4) -> Array:
    """Without negative zeros or arithmetic noise, which would change a file from one numpy to another."""
    return np.round(np.asarray(values, float), digits) + 0.0
