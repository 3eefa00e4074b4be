"""An asset's settings as the fields of its definition."""

from dataclasses import replace

from bpy.types import Object

from ...formats import jsonfile
from ...formats.recipe import RecipeForm, to_recipe
from ...model.asset import Asset
from ...model.errors import TiedUpError
from ...model.game import recipes
from ...model.game.fields import COMPONENTS, SEAT_FIELDS, Json, merged
from ...model.game.locations import BUILT_IN_NAMESPACES, Location
from ...model.game.standards import LIMBS, SEAT_PREFIX
from ...model.material import Texture
from ...model.problems import Problem, Remark
from ...model.rule_ids import RuleId
from ..data.assets import SceneAsset
from ..data.fields import UNSET, values_of
from ..data.saved import object_settings
from ..data.saved_types import AssetSettings, BindingSettings, ObjectSettings, RecipeSettings, VariantSettings
from .materials import images


def stated_fields(source: SceneAsset) -> Json:
    """What the properties of a managed item or piece of furniture say."""
    settings = source.settings
    definition: Json = values_of(source.stated, source.traits.fields) | {"display_name": source.title}
    # A sprite of our own must not take the place of the game's or the mod's, whose name is left from borrowing it.
    if settings.icon_mode != "MODEL" and Location.parse(definition.get("icon", "")).namespace in BUILT_IN_NAMESPACES:
        definition.pop("icon", None)
    if not source.traits.is_worn:
        return definition
    values = definition.pop("components", {})
    if components := {name: values.get(name, {}) for name in COMPONENTS if name in settings.components}:
        definition["components"] = components
    if settings.use_animation_bones:
        rows = settings.animation_bones
        definition["animation_bones"] = {
            row.name.strip(): [limb for limb in LIMBS if limb in row.limbs] for row in rows
        }
    animations: Json = {
        row.name.strip(): row.clip.strip() for row in settings.aliases if row.name.strip() and row.clip.strip()
    }
    if motions := {row.name.strip().upper(): _binding(row) for row in settings.bindings if row.name.strip()}:
        animations["living_motions"] = motions
    return merged(definition, {"animations": animations}) if animations else definition


def _binding(row: BindingSettings) -> Json:
    binding = {"animation": row.clip.strip(), "mode": row.mode, "joints": row.joints.replace(",", " ").split()}
    return {key: value for key, value in binding.items() if value not in ("", "AUTO", [])}


def seat_fields(seat: Object, furniture: Json, remarks: list[Remark]) -> Json:
    settings = object_settings(seat)
    entry = {"id": settings.seat_id, "armature": SEAT_PREFIX + settings.seat_id} | values_of(settings.seat, SEAT_FIELDS)
    if not entry.get("lockable", furniture.get("lockable")) and not settings.seat.is_property_set("locked_difficulty"):
        del entry["locked_difficulty"]
    return with_other_fields(entry, settings, seat.name, remarks)


def other_fields(settings: AssetSettings | ObjectSettings | VariantSettings, subject: str = "Other Fields") -> Json:
    return jsonfile.parse_fields(settings.other_fields, subject)


def with_other_fields(
    definition: Json, settings: AssetSettings | ObjectSettings | VariantSettings, owner: str, remarks: list[Remark]
) -> Json:
    try:
        return merged(definition, other_fields(settings, f"Other Fields of {owner}"))
    except TiedUpError as error:
        remarks.append(Remark(RuleId.DEFINITION_FIELD, Problem(str(error), 'Write it as {"key": value}, or empty it.')))
        return definition


def with_recipe(source: SceneAsset, asset: Asset, remarks: list[Remark]) -> Asset:
    settings = source.settings.recipe
    try:
        recipe = recipe_of(settings, asset.location) if source.traits.is_worn else None
        more = [
            (recipe_name_of(row) or f"{asset.id}_{number}", further)
            for number, row in enumerate(source.settings.more_recipes, 2)
            if recipe and (further := recipe_of(row, asset.location))
        ]
    except TiedUpError as error:
        remarks.append(Remark(RuleId.RECIPE_SHAPE, Problem(str(error), "Correct it, or empty it.")))
        return asset
    return replace(asset, recipe=recipe, recipe_name=recipe_name_of(settings), more_recipes=tuple(more))


def recipe_name_of(settings: RecipeSettings) -> str:
    return settings.file_name.strip().removesuffix(".json")


def recipe_of(settings: RecipeSettings, item: Location) -> Json | None:
    """Raises TiedUpError if one of its lines of JSON is broken."""
    if not settings.enabled:
        return None
    form = RecipeForm(
        [getattr(settings, f"cell_{index}") for index in range(recipes.SIDE**2)],
        settings.count,
        settings.group,
        "" if settings.category == UNSET else settings.category,
        settings.conditions,
        settings.nbt,
        settings.other_fields,
        settings.spelling,
    )
    return to_recipe(form, item)


def translations_of(settings: AssetSettings | VariantSettings) -> dict[str, str]:
    """`pt-BR` is how people write what Minecraft calls `pt_br`."""
    rows = settings.translations
    return {row.name.strip().lower().replace("-", "_"): row.text.strip() for row in rows if row.text.strip()}


def override_of(settings: AssetSettings, owner: str, remarks: list[Remark]) -> Texture | None:
    if images.is_readable(settings.texture_image):
        return images.read_texture(settings.texture_image)
    if settings.texture_image:
        problem = Problem(f"The image for the texture of {owner} cannot be read.", "Open it again, or clear it.")
        remarks.append(Remark(RuleId.MATERIAL_IMAGE_MISSING, problem))
    return None


def icon_of(settings: AssetSettings | VariantSettings, owner: str, remarks: list[Remark]) -> Texture | None:
    """The artist's own picture, if that is what they chose."""
    if settings.icon_mode != "IMAGE":
        return None
    if images.is_readable(settings.icon_image):
        return images.read_texture(settings.icon_image)
    message = f"The image for the icon of {owner} {'cannot be read' if settings.icon_image else 'is not chosen'}."
    remarks.append(Remark(RuleId.MATERIAL_IMAGE_MISSING, Problem(message, "Open one under Icon, or let it be drawn.")))
    return None
