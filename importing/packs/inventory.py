"""What a pack holds for an asset in the inventory: its icon, its names and its recipe."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePosixPath

from ...exporting.derive import sprite_model
from ...formats.glb.materials import png_texture
from ...model.asset import Asset
from ...model.errors import TiedUpError
from ...model.game import layout
from ...model.game.fields import Json, lookup
from ...model.game.locations import BUILT_IN_NAMESPACES, Location
from ...model.problems import Problem, Remark, Severity
from ...model.rule_ids import RuleId
from .pack_index import PackIndex, location_in
from .remarks import with_remarks

_NO_TEXTURE = "the inventory shows the purple and black of a missing texture"


def with_icon(asset: Asset, index: PackIndex) -> Asset:
    """An icon in the form that an export writes becomes the asset's own. Any other stays among the extra files."""
    if asset.definition.get("icon") is None:
        message = "There is no icon, so the inventory shows a placeholder or, in later builds, a missing texture."
        return with_remarks(
            asset, Remark(RuleId.PACK_ICON, Problem(message, "Add an icon field, with its model and a 16 × 16 PNG."))
        )
    asset = replace(asset, borrows_icon=True)
    if not (icon := location_in(asset.definition["icon"])):
        return asset
    model_path, sprite_path = layout.ITEM_MODEL.path(icon), layout.TEXTURE.path(icon)
    if model_path not in index.files:
        ours = _is_own(icon, index) and not icon.path.endswith(".json")
        return with_remarks(asset, index.missing("icon", icon, model_path, _NO_TEXTURE)) if ours else asset
    model = index.object(model_path) or {}
    if absent := list(_missing_textures(model, model_path, index)):
        return with_remarks(asset, *absent)
    is_sprite = model in (sprite_model(icon), sprite_model(icon, "item/generated"))
    if not is_sprite or sprite_path not in index.files:
        return asset
    try:
        sprite = png_texture(index.files[sprite_path])
    except TiedUpError as error:
        problem = Problem(f"The icon {sprite_path} cannot be read. {error}", "Save it again as a PNG.")
        return with_remarks(asset, Remark(RuleId.PACK_UNREADABLE, problem))
    index.taken |= {model_path, sprite_path}
    return replace(asset, icon=sprite, borrows_icon=False)


def _is_own(location: Location, index: PackIndex) -> bool:
    """Whether it should be in this pack. An icon may also come from the game or another mod."""
    return location.namespace in index.namespaces and location.namespace not in BUILT_IN_NAMESPACES


def _missing_textures(model: Json, path: str, index: PackIndex) -> Iterator[Remark]:
    textures = model.get("textures")
    if isinstance(textures, dict):
        for key, value in textures.items():
            texture = location_in(value)
            if texture and _is_own(texture, index) and layout.TEXTURE.path(texture) not in index.files:
                yield index.missing(f"{key} of {path}", texture, layout.TEXTURE.path(texture), _NO_TEXTURE)


def with_names(asset: Asset, index: PackIndex) -> Asset:
    key = asset.value("translation_key", str)
    if not key:
        if asset.generation.clips_in_glb:
            return asset
        message = "There is no translation_key, so every language shows the display_name."
        return with_remarks(
            asset, Remark(RuleId.PACK_LANG, Problem(message, "Add one, with its lang entry.", severity=Severity.NOTE))
        )
    names = {
        PurePosixPath(path).stem: entries[key]
        for path, entries in index.lang.items()
        if isinstance(entries.get(key), str)
    }
    index.name_keys.add(key)
    english = layout.LANG.path(Location(asset.namespace, layout.DEFAULT_LANGUAGE))
    is_broken = english in index.files and english not in index.lang
    if layout.DEFAULT_LANGUAGE not in names and not is_broken:
        problem = Problem(
            f"The translation_key {key} has no English entry, so players may see the key in place of a name.",
            f'Add "{key}" to {english}.',
        )
        asset = with_remarks(asset, Remark(RuleId.PACK_LANG, problem))
    if names.get(layout.DEFAULT_LANGUAGE) == asset.display_name:
        del names[layout.DEFAULT_LANGUAGE]
    return replace(asset, translations=names)


def with_recipe(asset: Asset, index: PackIndex) -> Asset:
    """The recipe that gives the asset. An export writes it under the asset's id, so that name must be its or free."""
    usual = layout.RECIPE.path(asset.location)
    candidates = {usual: index.object(usual)} if usual in index.files else index.recipes
    for path, recipe in candidates.items():
        if lookup(recipe, "result.tiedup_item") == str(asset.location):
            index.taken.add(path)
            return replace(asset, recipe=recipe)
    return asset
