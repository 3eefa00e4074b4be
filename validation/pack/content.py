"""Checks on the mod's other content in a pack, as far as its formats are known."""

from collections.abc import Iterator, Mapping
from contextlib import suppress

from ...formats import png
from ...formats.numbers import is_number
from ...model.errors import TiedUpError
from ...model.game import content, layout
from ...model.game.fields import Json, lookup
from ...model.game.locations import BUILT_IN_NAMESPACES, MOD_NAMESPACE, Location, is_location
from ...model.game.vanilla_blocks import VANILLA_BLOCKS
from ...model.names import listed, near_miss
from ...model.problems import Problem, Remark
from ...model.rule_ids import RuleId
from ..framework import WARNING

Files = Mapping[str, bytes]
_SKIN_SIZE = 64


def content_remarks(path: str, value: object, files: Files) -> Iterator[Remark]:
    """Check one content file. `value` is its JSON, and `files` are all the files of its pack."""
    checks = {layout.SKIN: _skin, layout.DIALOGUE: _dialogue, layout.ROOM_THEME: _theme, layout.SYNCED_ACTION: _action}
    kind = layout.kind_of(path)
    if kind is layout.NPC_NAMES and isinstance(value, list):
        return
    if kind in (*checks, layout.NPC_NAMES, layout.MOD_DATA) and not isinstance(value, dict):
        yield _fault(path, "is not a JSON object, in braces", "See the mod's own file of that kind.")
    elif kind in checks and isinstance(value, dict):
        yield from checks[kind](path, value, files)


def _fault(path: str, fault: str, hint: str) -> Remark:
    return Remark(RuleId.PACK_CONTENT, Problem(f"{path} {fault}, so the mod cannot use it.", hint))


def _doubt(path: str, fault: str, hint: str) -> Remark:
    return Remark(RuleId.PACK_CONTENT, Problem(f"{path} {fault}.", hint, severity=WARNING))


def _absent(path: str, named: object, file: str) -> Remark:
    return Remark(
        RuleId.PACK_REFERENCE,
        Problem(f"{path} needs {named}, but the pack has no {file}.", "Correct the name, or add the file."),
    )


def _skin(path: str, skin: Json, files: Files) -> Iterator[Remark]:
    folders, skin_id = path.split("/")[3:-1], skin.get("id")
    if len(folders) != 1:
        yield _doubt(
            path, "is not directly in a type's folder, so it is not found", "Move it to a folder such as skins/damsel/."
        )
        return
    if not isinstance(skin_id, str) or not skin_id:
        yield _fault(path, "has no id", 'Add one, such as "id": "ann".')
        return
    if not isinstance(skin.get("hasSlimArms", False), bool):
        yield _doubt(path, "has neither true nor false as hasSlimArms", "Write it without quotes.")
    if str(skin.get("gender", "female")).lower() not in ("male", "female"):
        yield _doubt(
            path, f"has the gender {skin['gender']!r}, which the mod reads as female", "It knows male and female."
        )
    stated = skin.get("texture", f"{MOD_NAMESPACE}:textures/entity/{folders[0]}/{skin_id}.png")
    if not is_location(stated):
        yield _fault(
            path,
            f"has the texture {stated!r}, which is no location",
            "It is like mypack:textures/entity/damsel/ann.png.",
        )
    elif (texture := Location.parse(stated)).file() in files:
        with suppress(TiedUpError):  # a damaged picture has a finding of its own
            width, height = png.size_of(files[texture.file()])
            if width != height or width % _SKIN_SIZE:
                yield _doubt(
                    path, f"has a texture of {width} × {height} px, which does not fit the figure", "A skin is 64 × 64."
                )
    elif "texture" not in skin:
        yield _doubt(
            path, f"names no texture, and the pack has no {texture.file()}", "Add that file, unless the mod has it."
        )
    elif texture.namespace not in BUILT_IN_NAMESPACES:
        yield _absent(path, f"the texture {texture}", texture.file())


def _dialogue(path: str, dialogue: Json, _files: Files) -> Iterator[Remark]:
    _, namespace, _, *rest = path.split("/")
    if namespace != MOD_NAMESPACE or len(rest) != 3 or rest[0] != layout.DEFAULT_LANGUAGE:
        place = f"data/{MOD_NAMESPACE}/dialogue/{layout.DEFAULT_LANGUAGE}/<personality>/<category>.json"
        yield _doubt(path, "is not where the mod reads dialogue", f"Move it to {place}.")
    shape = 'An entry is like {"id": "idle.greeting", "variants": [{"text": "Hello.", "weight": 10}]}.'
    if not isinstance(entries := dialogue.get("entries"), list):
        yield _fault(path, "has no list of entries", shape)
        return
    for number, entry in enumerate(entries):
        variants = lookup(entry, "variants")
        if not isinstance(lookup(entry, "id"), str):
            yield _doubt(path, f"has no id in entries[{number}], so that line is never said", shape)
        elif not isinstance(variants, list) or not variants:
            yield _doubt(path, f"has no variants in entries[{number}], so that line is never said", shape)
        elif not all(isinstance(lookup(one, "text"), str) and is_number(lookup(one, "weight")) for one in variants):
            yield _doubt(
                path,
                f"has a variant without a text or a weight in entries[{number}], so that line is never said",
                shape,
            )


def _theme(path: str, theme: Json, _files: Files) -> Iterator[Remark]:
    shape = (
        'A palette is like {"default": [{"block": "minecraft:stone"}]}, and wall_shell and wall_accent are block ids.'
    )
    if missing := [key for key in (*content.PALETTES, *content.THEME_BLOCKS) if key not in theme]:
        yield _fault(path, f"lacks {listed(missing)}", shape)
        return
    blocks = [theme[key] for key in content.THEME_BLOCKS]
    for key, conditions in content.PALETTES.items():
        palette = theme[key]
        if (
            not isinstance(palette, dict)
            or not palette
            or not all(isinstance(row, list) and row for row in palette.values())
        ):
            yield _fault(path, f"has no list of blocks for each condition of {key}", shape)
            continue
        blocks += [lookup(entry, "block") for row in palette.values() for entry in row]
        if "default" not in palette or palette.keys() - set(conditions):
            yield _doubt(
                path,
                f"has the conditions {listed(palette)} in {key}",
                f"It needs default, and knows {listed(conditions)}.",
            )
    if not all(map(is_location, blocks)):
        yield _fault(path, "has a block that is not an id", shape)
        return
    for block in dict.fromkeys(map(Location.parse, blocks)):
        if block.namespace == "minecraft" and block.path not in VANILLA_BLOCKS:
            yield _doubt(
                path,
                f"names the block {block}, which Minecraft lacks",
                f"The nearest is {near_miss(block.path, VANILLA_BLOCKS, 0)}.",
            )
    if not (is_number(weight := theme.get("weight", 1)) and 1 <= weight <= content.HEAVIEST_THEME):
        yield _doubt(path, f"has the weight {weight!r}", f"The mod keeps it from 1 to {content.HEAVIEST_THEME}.")


def _action(path: str, action: Json, files: Files) -> Iterator[Remark]:
    ticks, roles = action.get("duration_ticks", 0), action.get("roles")
    if not is_number(ticks) or ticks < 1:
        yield _fault(path, "has no duration_ticks of 1 or more", "An action that only plays clips has 1.")
    if not is_number(gate := action.get("proximity_gate", 0)) or gate < 0:
        yield _fault(path, "has no distance as its proximity_gate", "An action that only plays clips has 0.")
    if action.get("priority", content.PRIORITIES[0]) not in content.PRIORITIES:
        yield _doubt(
            path, f"has the unknown priority {action['priority']!r}", f"Epic Fight has {listed(content.PRIORITIES)}."
        )
    names = sorted(str(lookup(role, "role")) for role in roles) if isinstance(roles, list) else []
    if not isinstance(roles, list) or tuple(names) not in content.ROLES.values():
        hint = 'They are a list of {"role", "clip"}: self alone, or initiator with target.'
        yield _fault(path, f"has {'the roles ' + listed(names) if names else 'no roles'}", hint)
        return
    for role in roles:
        if not is_location(clip := role.get("clip")):
            yield _fault(path, f"has no clip's id for {role['role']}", "It is like mypack:actions/nod/self.")
        elif (own := Location.parse(clip)).namespace not in (*BUILT_IN_NAMESPACES, "epicfight") and layout.CLIP.path(
            own
        ) not in files:
            yield _absent(path, f"the clip {own}", layout.CLIP.path(own))
