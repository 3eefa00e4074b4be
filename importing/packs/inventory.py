"""What a pack holds for an asset in the inventory: its icon, its names and its recipe."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import PurePosixPath

from ...exporting.derive import sprite_model
from ...formats import gson
from ...formats.glb.materials import png_texture
from ...model.asset import Asset
from ...model.errors import TiedUpError
from ...model.game import layout
from ...model.game.fields import Json, lookup
from ...model.game.locations import BUILT_IN_NAMESPACES, Location, is_location
from ...model.game.recipes import RESULT
from ...model.problems import Problem, Remark, Severity
from ...model.rule_ids import RuleId
from ...validation.pack import models
from ...validation.pack.sprites import NO_TEXTURE, sprites_of, stitching_problems
from .pack_index import PackIndex, location_in
from .remarks import with_remarks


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
        if ours:
            return with_remarks(asset, index.missing("icon", icon, model_path, NO_TEXTURE))
        return with_remarks(asset, *_remarks(models.vanilla_model_problems("icon", icon, asset.namespace, index.files)))
    model = index.object(model_path) or {}
    if absent := list(_dead_ends(icon, index)):
        return with_remarks(asset, *absent)
    is_sprite = model in (sprite_model(icon), sprite_model(icon, "item/generated"))
    is_animated = layout.TEXTURE_META.path(icon) in index.files
    if not is_sprite or is_animated or sprite_path not in index.files:
        return asset
    try:
        sprite = png_texture(index.files[sprite_path])
    except TiedUpError:  # it stays among the extra files, and is reported with them
        return asset
    index.take_json(model_path)
    index.taken.add(sprite_path)
    unstitched = stitching_problems(model, model_path, index.atlas, index.files)
    asset = with_remarks(asset, *(Remark(RuleId.PACK_TEXTURE, problem) for problem in unstitched))
    return replace(asset, icon=sprite, borrows_icon=False)


def _is_own(location: Location, index: PackIndex) -> bool:
    """Whether an icon's file should be in this pack. An icon may also come from the game or another mod."""
    return location.namespace in index.namespaces and location.namespace not in BUILT_IN_NAMESPACES


def _remarks(problems: Iterable[Problem]) -> Iterator[Remark]:
    return (Remark(RuleId.PACK_MODEL, problem) for problem in problems)


def _dead_ends(icon: Location, index: PackIndex) -> Iterator[Remark]:
    """Follow an icon's model through its parents to its textures."""
    chain, parent = models.lineage(icon, index.object)
    if not chain:  # a broken file is reported with the extra files
        return
    for path, model in chain.items():
        yield from _missing_textures(model, path, index)
    if parent and (path := layout.ITEM_MODEL.path(parent)) not in index.files and is_location(str(parent)):
        subject = f"parent of {list(chain)[-1]}"
        if _is_own(parent, index):
            yield from _remarks([index.missing(subject, parent, path, NO_TEXTURE).problem])
        yield from _remarks(models.vanilla_model_problems(subject, parent, icon.namespace, index.files))
    yield from _remarks(models.dead_ends(chain, parent, index.files))


def _missing_textures(model: Json, path: str, index: PackIndex) -> Iterator[Remark]:
    for key, sprite in sprites_of(model):
        paths = [layout.TEXTURE.path(texture) for texture in (*index.atlas.textures_of(sprite), sprite)]
        if _is_own(sprite, index) and not index.atlas.makes(sprite) and not any(file in index.files for file in paths):
            yield index.missing(f"{key} of {path}", sprite, paths[0], NO_TEXTURE)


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
        PurePosixPath(path).stem: gson.as_text(entries[key])
        for path, entries in index.lang.items()
        if isinstance(entries.get(key), str | int | float)
    }
    index.name_keys.add(key)
    english = layout.LANG.path(Location(asset.namespace, layout.DEFAULT_LANGUAGE))
    is_broken = english in index.files and (english not in index.lang or key in index.lang[english])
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
    """The recipe that gives the item. Of several, that is the one under the item's id, or else the first."""
    usual = layout.RECIPE.path(asset.location)
    gives_it = lookup(index.object(usual), RESULT) == str(asset.location)
    path = usual if gives_it else index.recipes_by_result.get(str(asset.location))
    name = layout.RECIPE.location(path or "")
    if not path or not name or not asset.traits.is_worn:
        return asset
    stated = "" if path == usual else name.path if name.namespace == asset.namespace else str(name)
    return replace(asset, recipe=index.take_json(path).value, recipe_name=stated)
