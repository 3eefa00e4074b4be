"""The rows of an asset's list of variants."""

from ...model.errors import TiedUpError
from ...model.game.locations import Location
from ...model.material import to_hex
from ...model.problems import Problem, Remark
from ...model.rule_ids import RuleId
from ...model.variants import Variant
from ...surfaces.table import Surface
from ..data.assets import SceneAsset
from ..data.saved_types import VariantSettings
from . import definition


def surface_setting(surface: str) -> str:
    """The property of a row that says what takes a surface's place. With no surface, it is that of other materials."""
    return f"for_{surface.lower() or 'others'}"


def colour_settings(surface: str) -> tuple[str, str]:
    """The properties of a row that say whether it has a colour of its own for a surface, and which."""
    return f"use_colour_{surface_setting(surface)}", f"colour_{surface_setting(surface)}"


def read_variants(source: SceneAsset, namespace: str, remarks: list[Remark]) -> tuple[Variant, ...]:
    rows = zip(source.settings.variants, source.variant_names, source.variant_ids, strict=False)
    return tuple(_variant(source, row, name, Location(namespace, own_id), remarks) for row, name, own_id in rows)


def _variant(source: SceneAsset, row: VariantSettings, name: str, place: Location, remarks: list[Remark]) -> Variant:
    recipe = None
    try:
        recipe = definition.recipe_of(row.recipe, place) if source.traits.is_worn else None
    except TiedUpError as error:
        remarks.append(Remark(RuleId.RECIPE_SHAPE, Problem(f"{name}: {error}", "Correct it, or empty it.")))
    surfaces = ((old, getattr(row, surface_setting(old))) for old in ("", *Surface.__members__))
    colours = ((old, *colour_settings(old)) for old in ("", *Surface.__members__))
    return Variant(
        place.path,
        name,
        definition.translations_of(row),
        {old: new for old, new in surfaces if new in Surface.__members__},
        {tint.name: to_hex(tint.colour) for tint in row.tints},
        row.difficulty if row.use_difficulty else None,
        recipe,
        definition.recipe_name_of(row.recipe),
        definition.icon_of(row, name, remarks),
        row.icon.strip() if row.icon_mode == "MODEL" else "",
        definition.with_other_fields({}, row, name, remarks),
        colours={old: to_hex(getattr(row, colour)) for old, switch, colour in colours if getattr(row, switch)},
    )
