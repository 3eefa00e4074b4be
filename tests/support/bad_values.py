"""A pack with every kind of JSON file, and ways to put a null, a huge number or half a character in any field of it."""

import json
import struct
from copy import deepcopy
from functools import cache

from . import assets
from .from_pack import encoded, pack_of, recipe

BAD_VALUES = ("null", "1e999", '"a\\ud800"')
"""As JSON spells them."""
_MARK = "put it here"


@cache
def full_pack(target):
    stated = {
        "blocked_regions": ["ARMS"],
        "creator": "Zoë",
        "components": {"lockable": {"lock_resistance": 9}, "shock": {"damage": 2}},
        "movement_style": "hop",
        "movement_modifier": {"speed_multiplier": 0.5},
        "animations": {"on_equip": "Struggle"} if target == "biped" else {"sneak": "Idle"},
    }
    condition = {"type": "forge:not", "value": {"type": "forge:mod_loaded", "modid": "create"}}
    result = {"tiedup_item": "test:cuffs", "count": 2, "nbt": {"Damage": 1}}
    crafted = recipe(group="cuffs", category="misc", conditions=[condition], result=result)
    item = assets.item(stated, recipe=crafted, translations={"fr_fr": "Menottes"})
    files = pack_of(item, assets.furniture(), target=target)
    files["assets/test/lang/en_us.json"]["tooltip.test"] = "Cold"
    single = {"type": "single", "resource": "test:gui/a", "sprite": "test:a"}
    return encoded(
        files
        | {
            "assets/minecraft/atlases/blocks.json": {"sources": [single]},
            "assets/test/models/item/a.json": {"parent": "item/generated", "textures": {"layer0": "test:a"}},
            "assets/test/sounds.json": {"clink": {"sounds": ["minecraft:block/chain/break1"]}},
            "assets/test/textures/gui/a.png": files["assets/test/textures/item/cuffs_icon.png"],
            "assets/test/textures/gui/a.png.mcmeta": {"animation": {"width": 16, "frames": [{"index": 0, "time": 2}]}},
            "data/test/tiedup_npc_names/a.json": {"names": [{"id": "a"}]},
            "data/test/recipes/more.json": {
                "type": "forge:conditional",
                "recipes": [{"conditions": [condition], "recipe": recipe()}],
            },
            "data/test/tags/items/a.json": {"values": ["minecraft:string"]},
        }
    )


def fields_of(value, place=()):
    """The place of every value inside this one; of a list, only the first."""
    for key in value if isinstance(value, dict) else range(len(value[:1])):
        yield (*place, key)
        if isinstance(value[key], dict | list):
            yield from fields_of(value[key], (*place, key))


def with_value(value, place, spelling):
    """The JSON text."""
    holder = value = deepcopy(value)
    for key in place[:-1]:
        holder = holder[key]
    holder[place[-1]] = _MARK
    return json.dumps(value).replace(f'"{_MARK}"', spelling)


def json_of(data):
    return json.loads(data[20 : 20 + struct.unpack_from("<I", data, 12)[0]] if data.startswith(b"glTF") else data)


def spoilt(data, place, spelling):
    """A JSON file or a GLB, with one value changed."""
    text = with_value(json_of(data), place, spelling).encode()
    if not data.startswith(b"glTF"):
        return text
    text += b" " * (-len(text) % 4)
    rest = data[20 + struct.unpack_from("<I", data, 12)[0] :]
    return data[:8] + struct.pack("<II", 20 + len(text) + len(rest), len(text)) + b"JSON" + text + rest


def without_models(files):
    """The pack with the mod's models in place of its own, which is many times quicker to check."""
    kept = {path: data for path, data in files.items() if not is_of_a_model(path)}
    return {path: data.replace(b'"test:models/', b'"tiedup:models/') for path, data in kept.items()}


def is_of_a_model(path):
    return path.endswith(".glb") or "/animmodels/" in path


def cases(target, chance, most):
    """For each file, up to `most` of its fields with a bad value: the path, the field, the value and the pack.

    Files that both targets write alike are left to classic."""
    files = full_pack(target)
    alike = {} if target == "classic" else full_pack("classic")
    for path in (path for path in files if not path.endswith(".png") and files[path] != alike.get(path)):
        every = [(place, spelling) for place in fields_of(json_of(files[path])) for spelling in BAD_VALUES]
        for place, spelling in chance.sample(every, min(most, len(every))):
            yield path, place, spelling, files | {path: spoilt(files[path], place, spelling)}
