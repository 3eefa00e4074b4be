"""A definition's fields into an asset's settings. What no property can hold is kept under Other Fields."""

import json
from collections.abc import Iterable

from bpy.types import Object

from ...formats.recipe import to_form
from ...model.asset import Asset
from ...model.game.fields import COMPONENTS, SEAT_FIELDS, Field, Json, lookup, without
from ...model.game.locations import slug
from ...model.game.motions import LIVING_MOTIONS, MODES
from ...model.game.standards import LIMBS
from ...model.material import from_hex
from ...model.variants import Variant
from ..data.assets import SceneAsset
from ..data.fields import UNSET, editable, set_value
from ..data.group_types import Group, Rows, T
from ..data.saved import object_settings
from ..data.saved_types import AssetSettings, ObjectSettings, RecipeSettings, VariantSettings
from .materials import write_image


def write_settings(target: SceneAsset, asset: Asset) -> None:
    assert not asset.is_approximate
    settings = target.settings
    follows_name = asset.traits.definition and asset.id == slug(asset.display_name)
    settings.asset_id = "" if follows_name else asset.id
    if not asset.traits.definition:
        return
    rest = _write_fields(target.stated, asset.traits.fields, asset.definition)
    if asset.traits.is_worn:
        rest = _write_components(settings, asset, _write_animations(settings, rest))
        _write_recipe(settings.recipe, asset)
    # Seats and tints live on their armatures and materials.
    set_other_fields(settings, {key: inner for key, inner in rest.items() if key not in ("seats", "tint_channels")})
    _write_inventory(settings, asset, asset.borrows_icon)
    for variant in asset.variants:
        _write_variant(settings.variants.add(), variant)


def _write_variant(row: VariantSettings, variant: Variant) -> None:
    """Add a row for an imported variant.

    Its id is fixed, and does not follow its name, since worlds know it by that id."""
    row.name, row.asset_id, row.icon = variant.name, variant.id, variant.borrowed_icon
    if variant.difficulty is not None:
        row.use_difficulty, row.difficulty = True, variant.difficulty
    for channel, text in variant.tints.items():
        add_row(row.tints, name=channel, colour=from_hex(text))
    _write_recipe(row.recipe, variant)
    _write_inventory(row, variant, bool(variant.borrowed_icon))
    set_other_fields(row, variant.other_fields)


def _write_inventory(settings: AssetSettings | VariantSettings, asset: Asset | Variant, borrows_icon: bool) -> None:
    if asset.icon:
        settings.icon_mode, settings.icon_image = "IMAGE", write_image(f"{asset.id} icon", asset.icon)
    elif borrows_icon:
        settings.icon_mode = "MODEL"
    for language, text in asset.translations.items():
        add_row(settings.translations, name=language, text=text)


def write_seat(seat: Object, entry: Json) -> None:
    rest = _write_fields(object_settings(seat).seat, SEAT_FIELDS, entry)
    set_other_fields(
        object_settings(seat), {key: value for key, value in rest.items() if key not in ("id", "armature")}
    )


def set_other_fields(settings: AssetSettings | ObjectSettings | VariantSettings, fields: Json) -> None:
    settings.other_fields = json.dumps(fields, ensure_ascii=False) if fields else ""


def add_row(rows: Rows[T], **values: object) -> T:
    row = rows.add()
    for name, value in values.items():
        setattr(row, name, value)
    return row


def _write_fields(group: Group, fields: Iterable[Field], definition: Json) -> Json:
    """Store the fields that have a property, and return the rest of the definition."""
    for field in editable(fields):
        value = lookup(definition, field.path)
        if value is not None and set_value(group, field, value):
            definition = without(definition, field.path)
    return definition


def _write_components(settings: AssetSettings, asset: Asset, rest: Json) -> Json:
    settings.components = {name for name in COMPONENTS if asset.value(f"components.{name}", dict) is not None}
    for name in settings.components:
        if lookup(rest, f"components.{name}") == {}:
            rest = without(rest, f"components.{name}")
    return rest


def _write_animations(settings: AssetSettings, rest: Json) -> Json:
    bones = rest.get("animation_bones")
    if isinstance(bones, dict) and all(isinstance(v, list) and all(x in LIMBS for x in v) for v in bones.values()):
        settings.use_animation_bones = True
        for name, limbs in bones.items():
            add_row(settings.animation_bones, name=name, limbs=set(limbs))
        rest = without(rest, "animation_bones")
    motions = lookup(rest, LIVING_MOTIONS)
    if isinstance(motions, dict):
        for motion, entry in motions.items():
            clip, mode, joints = (lookup(entry, key) for key in ("animation", "mode", "joints"))
            if (
                isinstance(clip, str)
                and mode in (None, *MODES)
                and isinstance(joints, list | None)
                and motion.isidentifier()
            ):
                add_row(
                    settings.bindings,
                    name=motion,
                    clip=clip,
                    mode=mode or "AUTO",
                    joints=", ".join(map(str, joints or ())),
                )
                for key in ("animation", "mode", "joints"):
                    rest = without(rest, f"{LIVING_MOTIONS}.{motion}.{key}")
    animations = rest.get("animations")
    if isinstance(animations, dict):
        for name, clip in animations.items():
            if isinstance(clip, str) and "." not in name:
                add_row(settings.aliases, name=name, clip=clip)
                rest = without(rest, f"animations.{name}")
    return rest


def _write_recipe(settings: RecipeSettings, asset: Asset | Variant) -> None:
    if asset.recipe:
        form = to_form(asset.recipe)
        settings.enabled, settings.file_name, settings.count = True, asset.recipe_name, form.count
        settings.group, settings.conditions, settings.nbt = form.group, form.conditions, form.nbt
        settings.other_fields, settings.spelling = form.other_fields, form.spelling
        cells = {f"cell_{index}": cell for index, cell in enumerate(form.cells)}
        for name, value in (cells | {"category": form.category or UNSET}).items():
            setattr(settings, name, value)
