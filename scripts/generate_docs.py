"""Rewrites the manual's tables from the code. Each stands between `<!-- generated: NAME -->` and `<!-- end -->`.

uv run scripts/generate_docs.py
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

import bpy

import tiedup_blender
from tiedup_blender import operators
from tiedup_blender.model import limits
from tiedup_blender.model.game import clip_names, fields
from tiedup_blender.model.game.assumptions import ASSUMPTIONS
from tiedup_blender.model.game.generations import GENERATIONS
from tiedup_blender.model.kinds import Kind
from tiedup_blender.parts.part import Part
from tiedup_blender.parts.table import PART_KINDS
from tiedup_blender.scene import properties
from tiedup_blender.scene.data.access import present
from tiedup_blender.scene.data.fields import switch_of
from tiedup_blender.templates.starters import starters_of
from tiedup_blender.validation.catalogue import RULES
from tiedup_blender.validation.framework import Rule

DOCS = Path(__file__).parent.parent / "docs"
_FIXES = {"F": "yes", "f": "optional"}
_PREVIEW = "Preview: "


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "".join("| " + " | ".join(str(cell).replace("|", "\\|") for cell in line) + " |\n" for line in lines)


def codes(names: Iterable[object]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def grouped(pairs: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    """The values of each key, with the keys in the order in which they first come."""
    groups: dict[str, list[str]] = {}
    for key, value in pairs:
        groups.setdefault(key, []).append(value)
    return groups


def rules() -> str:
    def row(rule: Rule) -> list[str]:
        only = "".join(f" ({name})" for name in rule.targets if len(rule.targets) < len(GENERATIONS))
        fix = ", ".join(_FIXES[letter] for letter in rule.buttons if letter in _FIXES)
        return [f"`{rule.id}`{only}", rule.title, ", ".join(rule.severities), rule.summary, fix]

    subjects = grouped((name.partition(".")[0], name) for name in RULES)
    rows = (row(RULES[name]) for names in subjects.values() for name in names)
    return table(("Rule", "Title", "Level", "Fires when", "Fix"), rows)


def definition(own: Sequence[fields.Field], like_an_items: Sequence[fields.Field] = ()) -> str:
    """Rows that `like_an_items` would give too are not repeated."""

    def row(field: fields.Field) -> tuple[str, str, str]:
        names = filter(None, (field.attribute, switch_of(field)))
        holder = "derived" if field.derived else codes(name for name in names if name != field.path.split(".")[-1])
        bounds = "" if field.low is None else f"from {field.low:g}" + (f" to {field.high:g}" if field.high else "")
        return f"`{field.path}`" + f" ({holder})" * bool(holder), codes(field.choices) or bounds, field.help

    known = set(map(row, like_an_items))
    same = codes(field.path for field in own if row(field) in known)
    rows = [cells for cells in map(row, own) if cells not in known]
    return table(("Field", "Values", "Meaning"), [(same, "", "As for an item")] * bool(same) + rows)


def assumptions(of_the_preview: bool) -> str:
    chosen = (each for each in ASSUMPTIONS.values() if each.subject.startswith(_PREVIEW) is of_the_preview)
    subjects = {each.subject.removeprefix(_PREVIEW): each for each in chosen}
    rows = ((subject[0].upper() + subject[1:], each.choice, each.reason) for subject, each in subjects.items())
    return table(("Subject", "What the add-on does", "Why"), rows)


def _shown(props: Iterable[bpy.types.Property]) -> Iterator[bpy.types.Property]:
    """Those that the add-on declares. In 5.3, the `name` that every group inherits passes for one."""
    own = (prop for prop in props if prop.is_runtime and not prop.description.startswith("Unique name used"))
    return (prop for prop in own if not prop.is_hidden and not prop.identifier.endswith("_toggles"))


def _signature(prop: bpy.types.Property) -> str:
    values = prop.enum_items.keys() if isinstance(prop, bpy.types.EnumProperty) else ()
    return f"`{prop.identifier}`" + (f" ({', '.join(values)})" if 0 < len(values) <= 8 else "")


def operator_table() -> str:
    """Each has the first sentence of its tooltip."""
    names = [cls.bl_idname.partition(".")[2] for cls in operators.classes() if issubclass(cls, bpy.types.Operator)]
    kinds = {name: getattr(bpy.ops.tiedup, name).get_rna_type() for name in names}  # type: ignore[attr-defined]
    rows = [
        (f"`{name}`", ", ".join(map(_signature, _shown(rna.properties))), rna.description.partition(". ")[0])
        for name, rna in kinds.items()
    ]
    return table(("Operator", "Arguments", "Does"), rows)


def property_tables() -> str:
    def described(prop: bpy.types.Property) -> str:
        if not isinstance(prop, bpy.types.PointerProperty | bpy.types.CollectionProperty) or not present(
            prop.fixed_type
        ).identifier.startswith("TIEDUP"):
            return str(prop.description)
        if prop.identifier in ("item", "furniture", "seat"):
            return "The definition's [fields](definitions.md)"
        if prop.identifier == "more_recipes":
            return "A list, each like `recipe`"
        inner = ", ".join(map(_signature, _shown(present(prop.fixed_type).properties)))
        return f"{'A list, each with' if prop.type == 'COLLECTION' else 'Has'} {inner}"

    return "\n".join(
        table(
            (f"On `{owner.__name__.lower()}.tiedup`", "Holds"),
            ((_signature(prop), described(prop)) for prop in _shown(group.bl_rna.properties)),  # type: ignore[attr-defined]
        )
        for owner, group in properties.OWNERS.items()
    )


def part_table() -> str:
    def labelled(name: str, label: str) -> str:
        return label if label.lower().replace(" ", "_") == name else f"{label} (`{name}`)"

    def row(kind: type[Part]) -> list[str]:
        declared = ((name, setting.label) for name, (_, setting) in kind.declared().items())
        own = (labelled(name, label) for name, label in declared if name not in Part.common())
        forms = ", ".join(form.value.label for form in kind.forms())
        return [kind.__name__, forms, ", ".join(own), ", ".join(kind.assets)]

    return table(("Part", "Choices", "Settings", "For"), map(row, PART_KINDS.values()))


def situations() -> str:
    alike = grouped((codes(own.chain), own.label) for own in clip_names.SITUATIONS.values())
    return table(("Situation", "The game tries, in order"), (("; ".join(own), chain) for chain, own in alike.items()))


def limit_table() -> str:
    declared = (limit for limit in vars(limits).values() if isinstance(limit, limits.Limit))
    scopes = grouped((limit.scope, f"{limit.most:,} {limit.unit}") for limit in declared)
    return table(("For", "At most"), ((scope, "; ".join(most)) for scope, most in scopes.items()))


TABLES: dict[str, Callable[[], str]] = {
    "rules": rules,
    "item-fields": partial(definition, fields.ITEM_FIELDS),
    "furniture-fields": partial(definition, fields.FURNITURE_FIELDS, fields.ITEM_FIELDS),
    "seat-fields": partial(definition, fields.SEAT_FIELDS),
    "operators": operator_table,
    "parts": part_table,
    "starters": lambda: (
        f"- Items: {codes(starters_of(Kind.ITEM))}\n- Furniture: {codes(starters_of(Kind.FURNITURE))}\n"
    ),
    "properties": property_tables,
    "situations": situations,
    "limits": limit_table,
    "assumptions": partial(assumptions, of_the_preview=False),
    "preview-assumptions": partial(assumptions, of_the_preview=True),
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
