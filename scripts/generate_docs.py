"""Rewrites the manual's tables from the code. Each stands between `<!-- generated: NAME -->` and `<!-- end -->`.

uv run scripts/generate_docs.py
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby
from pathlib import Path

import bpy

import tiedup_blender
from tiedup_blender import operators
from tiedup_blender.model import limits
from tiedup_blender.model.game import clip_names, fields
from tiedup_blender.model.game.generations import GENERATIONS
from tiedup_blender.model.kinds import MODELS, Kind
from tiedup_blender.parts.part import Part
from tiedup_blender.parts.table import PART_KINDS
from tiedup_blender.scene import properties
from tiedup_blender.scene.data.access import present
from tiedup_blender.scene.data.fields import switch_of
from tiedup_blender.templates.starters import STARTERS
from tiedup_blender.validation.catalogue import RULES
from tiedup_blender.validation.framework import Rule

DOCS = Path(__file__).parent.parent / "docs"
_BUTTONS = {"S": "Select", "F": "Fix", "f": "Fix by choice"}


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "".join("| " + " | ".join(str(cell).replace("|", "\\|") for cell in line) + " |\n" for line in lines)


def codes(names: Iterable[object]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def rules() -> str:
    def row(rule: Rule) -> list[str]:
        scope = ["all" if len(rule.kinds) == len(Kind) else ", ".join(rule.kinds)]
        scope += [f"({name})" for name in rule.targets if len(rule.targets) < len(GENERATIONS)]
        buttons = ", ".join(_BUTTONS[letter] for letter in rule.buttons)
        return [f"`{rule.id}`", rule.title, ", ".join(rule.severities), rule.summary, " ".join(scope), buttons]

    def subject(rule: Rule) -> str:
        return rule.id.partition(".")[0]

    order = list(dict.fromkeys(map(subject, RULES.values())))
    groups = groupby(sorted(RULES.values(), key=lambda rule: order.index(subject(rule))), subject)
    header = ("Rule", "Title", "Level", "Fires when", "Applies to", "Buttons")
    return "\n".join(f"### {name}\n\n{table(header, map(row, group))}" for name, group in groups)


def definition(own: Sequence[fields.Field]) -> str:
    def row(field: fields.Field) -> list[str]:
        bounds = "" if field.low is None else f"from {field.low:g}" + (f" to {field.high:g}" if field.high else "")
        holder = "" if field.derived else codes(filter(None, (field.attribute, switch_of(field))))
        return [f"`{field.path}`", holder, codes(field.choices) or bounds, field.help]

    return table(("Field", "Property", "Values", "Meaning"), map(row, own))


def _shown(props: Iterable[bpy.types.Property]) -> Iterator[bpy.types.Property]:
    """Those that the add-on declares. In 5.3, the `name` that every group inherits passes for one."""
    own = (prop for prop in props if prop.is_runtime and not prop.description.startswith("Unique name used"))
    return (prop for prop in own if not prop.is_hidden and not prop.identifier.endswith("_toggles"))


def _signature(prop: bpy.types.Property) -> str:
    values = prop.enum_items.keys() if isinstance(prop, bpy.types.EnumProperty) else ()
    return f"`{prop.identifier}`" + (f" ({', '.join(values)})" if 0 < len(values) <= 8 else "")


def operator_table() -> str:
    names = [cls.bl_idname for cls in operators.classes() if issubclass(cls, bpy.types.Operator)]
    kinds = {name: getattr(bpy.ops.tiedup, name.partition(".")[2]).get_rna_type() for name in names}  # type: ignore[attr-defined]
    rows = [
        (f"`{name.partition('.')[2]}`", ", ".join(map(_signature, _shown(rna.properties))), rna.description)
        for name, rna in kinds.items()
    ]
    return table(("Operator", "Arguments", "Does"), rows)


def property_table() -> str:
    def described(prop: bpy.types.Property) -> str:
        if not isinstance(prop, bpy.types.PointerProperty | bpy.types.CollectionProperty) or not present(
            prop.fixed_type
        ).identifier.startswith("TIEDUP"):
            return str(prop.description)
        if prop.identifier in ("item", "furniture", "seat"):
            return "The definition's [fields](definitions.md)"
        inner = ", ".join(map(_signature, _shown(present(prop.fixed_type).properties)))
        return f"{'A list, each with' if prop.type == 'COLLECTION' else 'Has'} {inner}"

    rows = [
        (f"`{owner.__name__.lower()}.tiedup`", _signature(prop), described(prop))
        for owner, group in properties.OWNERS.items()
        for prop in _shown(group.bl_rna.properties)  # type: ignore[attr-defined]
    ]
    return table(("On", "Property", "Holds"), rows)


def part_table() -> str:
    def row(kind: type[Part]) -> list[str]:
        own = {name: setting for name, (_, setting) in kind.declared().items() if name not in Part.common()}
        settings = ", ".join(f"{setting.label} (`{name}`)" for name, setting in own.items())
        forms = ", ".join(form.value.label for form in kind.forms())
        return [kind.__name__, forms, settings, ", ".join(kind.assets)]

    return table(("Part", "Choices", "Settings", "For"), map(row, PART_KINDS.values()))


TABLES: dict[str, Callable[[], str]] = {
    "rules": rules,
    "item-fields": partial(definition, fields.ITEM_FIELDS),
    "furniture-fields": partial(definition, fields.FURNITURE_FIELDS),
    "seat-fields": partial(definition, fields.SEAT_FIELDS),
    "operators": operator_table,
    "parts": part_table,
    "starters": lambda: table(
        ("Starter", "Is"),
        ((f"{own.label} (`{key}`)", own.description) for key, own in STARTERS.items() if own.kind in MODELS),
    ),
    "properties": property_table,
    "situations": lambda: table(
        ("Situation", "The game tries, in order"),
        ((situation.label, codes(situation.chain)) for situation in clip_names.SITUATIONS.values()),
    ),
    "limits": lambda: table(
        ("At most", "For"),
        (
            (f"{limit.most:,} {limit.unit}", limit.scope)
            for limit in vars(limits).values()
            if isinstance(limit, limits.Limit)
        ),
    ),
}


def regenerated(text: str) -> str:
    """The add-on must be registered."""
    pattern = r"(<!-- generated: ([\w-]+) -->\n).*?(<!-- end -->)"
    return re.sub(pattern, lambda found: found[1] + TABLES[found[2]]() + found[3], text, flags=re.DOTALL)


if __name__ == "__main__":
    tiedup_blender.register()
    for page in DOCS.glob("*.md"):
        page.write_text(regenerated(page.read_text(encoding="utf-8")), encoding="utf-8")
    tiedup_blender.unregister()
