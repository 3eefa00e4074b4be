"""Ways to damage a valid file at random."""

from copy import deepcopy

from .from_pack import encoded
from .handmade import Handmade

ODD_VALUES = (
    *(None, True, False, 0, 1, 2, 5, -1, 0.5, 1e30, 10**400, 2**31),
    *("", "x", "a:b", "../..", "\ud800", "\0", "Player_x", "Root", "test:cuffs/idle", "MAT4", "STEP", "CUBICSPLINE"),
    *([], [[]], [None], [0], [0, 0, 0], [0, 0, 0, 0], ["x"], [{}], {}, {"": {}}, {"x": [1]}),
)


def places(value, depth=0):
    """Every container and key; of a long list, only the first few."""
    keys = value if isinstance(value, dict) else range(min(len(value), 14 >> depth // 2))
    for key in keys:
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key], depth + 1)


def with_odd_value(data, chance):
    glb = Handmade(data) if isinstance(data, bytes) else None
    value = glb.doc if glb else deepcopy(data)
    container, key = chance.choice(list(places(value)))
    if chance.random() < 0.15:
        del container[key]
    else:
        container[key] = deepcopy(chance.choice(ODD_VALUES))
    return bytes(glb) if glb else value


def with_odd_bytes(data, chance):
    data = bytearray(encoded({"": data})[""])
    for _ in range(chance.choice((1, 2, 8))):
        start = chance.randrange(len(data) - 4)
        data[start : start + 4] = chance.choice((chance.randbytes(4), b"\xff" * 4, b"\0\0\x80\x7f", bytes(4)))
    return bytes(data[: chance.randrange(len(data))] if chance.random() < 0.1 else data)
