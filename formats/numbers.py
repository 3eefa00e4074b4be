"""Numbers as a file gives them, and as one should hold them."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..model.transforms import Array


def is_number(value: Any, largest: float = math.inf) -> bool:
    """Whether a JSON value is a number. Python would count true and false too."""
    return type(value) in (int, float) and abs(value) <= largest


def rounded(values: ArrayLike, digits: int = 4) -> Array:
    """Without negative zeros or arithmetic noise, which would change a file from one numpy to another."""
    return np.round(np.asarray(values, float), digits) + 0.0
