"""An asset from one file outside any pack, with what the file cannot say inferred."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from ...exporting.targets import target_for
from ...formats import gson, jsonfile
from ...formats.efjson import read_clip
from ...formats.glb.reader import Model, read_glb
from ...model.asset import Asset
from ...model.errors import FormatError, LimitError
from ...model.game import layout
from ...model.game.clip_names import CONTEXTS
from ...model.game.fields import ITEM_TYPE, Json
from ...model.game.locations import BUILT_IN_NAMESPACES, DEFAULT_NAMESPACE, as_id
from ...model.game.recipes import CONDITIONAL
from ...model.game.standards import BIPED, PLAYER_ARMATURE, SEAT_PREFIX, is_player
from ...model.kinds import DEFINITION_FOLDERS, KINDS, Kind
from ...model.problems import Problem, Remark
from ...model.rig import Rig
from ...model.rule_ids import RuleId
from ...pack.io.files import read_file
from ...rigging.body import fitted_hitbox, suggest_regions
from ...validation.catalogue import finding
from ...validation.pack.json_files import all_remarks, without_echoes
from ...validation.pack.pack_files import check_extra_files, recipe_remarks, unreadable
from ..defaults import first_definition
from .assets import asset_at, generation_of, stated_generation, with_model
from .biped_clips import filled_out
from .contents import Contents, failed
from .pack_index import location_in
from .remarks import idle_for_the_validator, unreadable_glb, with_remarks


def read_single_file(path: Path) -> Contents:
    is_json = path.suffix.lower() == ".json"
    try:
        data = read_file(path)
        if is_json:
            return _read_single_json(data, path)
        return Contents((from_model(read_glb(data), path),))
    except (FormatError, LimitError) as error:
        return failed(unreadable(error, RuleId.PACK_JSON) if is_json else unreadable_glb(error, path.name), str(path))


def _read_single_json(data: bytes, path: Path) -> Contents:
    not_an_asset = f"{path.name} is not the definition of an item or of furniture"
    if in_pack := _path_in_pack(path):
        findings = tuple(replace(found, file=str(path)) for found in check_extra_files({in_pack: data}))
        return Contents(findings=findings, unreadable=(f"{not_an_asset}.",))
    reading = gson.read_object(data, layout.Parser.UNKNOWN, path.name)
    value = reading.value
    if _is_definition(value):
        return Contents((with_remarks(_from_definition(value, path), *all_remarks(reading, path.name)),))
    is_recipe = "result" in value or value.get("type") == CONDITIONAL
    if not is_recipe and "animation" not in value:
        problem = Problem(f"{not_an_asset}.", "A definition has a display_name, a model, and regions or seats.")
        return failed(Remark(RuleId.PACK_UNREADABLE, problem), str(path))
    remarks = all_remarks(gson.read(data, (layout.RECIPE if is_recipe else layout.CLIP).parser, path.name), path.name)
    if is_recipe:
        remarks += recipe_remarks(value)
    else:
        read_clip(jsonfile.encode(value), BIPED.skeleton, path.stem, path.name)
    findings = tuple(without_echoes([finding(remark, file=str(path)) for remark in remarks]))
    return Contents(findings=findings, unreadable=(f"{not_an_asset}, but a {'recipe' if is_recipe else 'clip'}.",))


def _path_in_pack(path: Path) -> str | None:
    """The end of the path, if it is that of a kind of pack file that only its place can tell, such as a lang file."""
    parts = path.absolute().parts
    endings = ("/".join(parts[-count:]) for count in range(3, len(parts)))
    kinds = (layout.LANG, layout.TAG, layout.ATLAS, layout.RECIPE)
    return next((ending for ending in endings if layout.kind_of(ending) in kinds), None)


def _is_definition(value: Json) -> bool:
    return value.get("type") == ITEM_TYPE or not value.keys().isdisjoint({"display_name", "model", "regions", "seats"})


def _from_definition(definition: Json, path: Path) -> Asset:
    looks_like_furniture = "seats" in definition or ("id" in definition and not definition.keys() & {"type", "regions"})
    kind = DEFINITION_FOLDERS.get(path.parent.name, Kind.FURNITURE if looks_like_furniture else Kind.ITEM)
    placed = asset_at("/".join(path.absolute().parts[-4:])) if KINDS[kind].is_worn else None
    own = (location.namespace for key in ("id", "model") if (location := location_in(definition.get(key))))
    return Asset(
        kind,
        as_id(path.stem),
        definition,
        namespace=next((namespace for namespace in own if namespace not in BUILT_IN_NAMESPACES), DEFAULT_NAMESPACE),
        generation=placed.generation if placed else stated_generation(definition),
        file=str(path),
        from_pack=True,
        has_model=False,
    )


def from_model(model: Model, path: Path, is_furniture: bool = False) -> Asset:
    asset_id = as_id(path.stem)
    if asset_id in CONTEXTS and not model.mesh:
        kind = Kind.CONTEXT
    else:
        kind = Kind.FURNITURE if is_furniture or model.seats or _is_foreign(model.rig) else Kind.ITEM
    asset = with_model(Asset(kind, asset_id, file=str(path), from_pack=True), model)
    asset = replace(asset, generation=generation_of(next(iter(asset.player_rigs), Rig())))
    if not asset.traits.definition:
        return asset
    if not asset.generation.clips_in_glb:
        asset = with_remarks(asset, *idle_for_the_validator(asset))
        asset = replace(asset, rig=filled_out(asset.rig)) if KINDS[kind].is_worn else asset
    asset = replace(asset, definition=first_definition(kind, path.stem) | _inferred(asset))
    return replace(asset, definition=target_for(asset.generation.name).define(asset).definition)


def _is_foreign(rig: Rig) -> bool:
    names = rig.skeleton.names
    return rig.name != PLAYER_ARMATURE and not is_player(names) and not all(name in BIPED.skeleton for name in names)


def _inferred(asset: Asset) -> Json:
    measurable = bool(asset.mesh) and bool(np.isfinite(asset.mesh.positions).all())
    if asset.traits.is_worn:
        return {"regions": (measurable and suggest_regions(asset.mesh, asset.rig)) or ["TORSO"]}
    seats = [{"id": seat.seat_id, "armature": SEAT_PREFIX + seat.seat_id} for seat in asset.seats]
    return {"seats": seats} | ({"hitbox": fitted_hitbox(asset.mesh)} if measurable else {})
