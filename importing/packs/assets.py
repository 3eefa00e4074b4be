"""One asset from the files of a pack: its definition, and all that the definition leads to."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import product

from ...formats.glb.reader import Model
from ...model.asset import Asset
from ...model.errors import TiedUpError
from ...model.game import layout
from ...model.game.clip_names import CONTEXTS
from ...model.game.fields import Json
from ...model.game.generations import BIPED_GENERATION, CLASSIC_GENERATION, GENERATIONS, Generation
from ...model.game.locations import BUILT_IN_NAMESPACES, Location
from ...model.game.motions import BIPED_KEYS
from ...model.game.standards import is_player
from ...model.kinds import KINDS, Kind
from ...model.material import Material
from ...model.mesh import Mesh
from ...model.problems import Problem, Remark
from ...model.rig import Rig
from ...model.rule_ids import RuleId
from ...rigging.borrowing import borrowing
from .biped_clips import context_from_clip, with_clip_files
from .inventory import with_icon, with_names, with_recipe
from .pack_index import PackIndex, location_in
from .remarks import idle_for_the_validator, unreadable_glb, with_remarks


def asset_at(path: str) -> Asset | None:
    """The asset that the game finds by this file, with only what the path says of it."""

    def found(kind: Kind, location: Location, generation: Generation) -> Asset:
        namespace, name = location.namespace, location.path
        return Asset(kind, name, namespace=namespace, generation=generation, file=path, from_pack=True, has_model=False)

    for (kind, traits), generation in product(KINDS.items(), GENERATIONS.values()):
        if not traits.has_roles and (location := traits.file_kind(generation).location(path)):
            return found(kind, location, generation)
    # On the biped a context is only a clip.
    if clip := layout.CLIP.location(path):
        folder, _, name = clip.path.partition("/")
        if folder == KINDS[Kind.CONTEXT].clip_folder and name in CONTEXTS:
            return found(Kind.CONTEXT, replace(clip, path=name), BIPED_GENERATION)
    return None


def read_asset(asset: Asset, index: PackIndex) -> Asset:
    """Fill in what `asset_at` gave. Raises TiedUpError if its definition cannot be read; the rest is remarks."""
    first = len(index.json_remarks)
    asset = _read_files(asset, index)
    return with_remarks(asset, *index.json_remarks[first:])


def _read_files(asset: Asset, index: PackIndex) -> Asset:
    index.taken.add(asset.file)
    if not asset.traits.definition and asset.generation.clips_in_glb:
        asset = _with_glb(asset, asset.file, index)
        return replace(asset, generation=generation_of(asset.rig))
    if not asset.traits.definition:
        return context_from_clip(asset, index)
    asset = replace(asset, definition=index.take_json(asset.file).value)
    if asset.traits.has_seats:
        asset = replace(asset, generation=stated_generation(asset.definition))
    asset = with_recipe(asset, index)
    model = location_in(asset.definition.get("model"))
    if not index.has_assets and not (model and model.namespace in BUILT_IN_NAMESPACES):
        problem = Problem(
            "The pack has this definition but no assets/ folder, so it exists in the game and draws nothing.",
            "Ship both halves, or have every player install the assets/ half.",
        )
        return with_remarks(replace(asset, borrows_icon=True), Remark(RuleId.PACK_HALF, problem))
    asset = _with_models(asset, index)
    asset = with_names(with_icon(with_remarks(asset, *_other_references(asset, index)), index), index)
    if asset.has_model and not asset.generation.clips_in_glb:
        asset = with_clip_files(with_remarks(asset, *idle_for_the_validator(asset)), index)
    return _with_borrowed_clips(asset, index) if asset.has_model else asset


def _with_borrowed_clips(asset: Asset, index: PackIndex) -> Asset:
    """Only classic reads `animation_source`. `_other_references` reports one that is absent or broken."""
    source = location_in(asset.definition.get("animation_source"))
    if source and asset.traits.is_worn and asset.generation.clips_in_glb and source.file() in index.files:
        with suppress(TiedUpError):
            return borrowing(asset, index.model(source.file()).rig)
    return asset


def with_model(asset: Asset, model: Model) -> Asset:
    seats = model.seats if asset.traits.has_seats else ()
    return with_remarks(replace(asset, rig=model.rig, mesh=model.mesh, seats=seats, has_model=True), *model.remarks)


def generation_of(rig: Rig) -> Generation:
    return next(generation for generation in GENERATIONS.values() if generation.standard is rig.standard)


def stated_generation(definition: Json) -> Generation:
    """The generation that a definition's own fields suggest."""
    asset = Asset(Kind.ITEM, "", definition)
    if any("sit_animation" in seat for seat in asset.seat_definitions):
        return BIPED_GENERATION
    if "seats" in definition or "animation_bones" in definition:
        return CLASSIC_GENERATION
    in_a_category = re.search("models/gltf/.+/", asset.value("model", str) or "")
    has_bindings = not set(BIPED_KEYS).isdisjoint(asset.value("animations", dict) or ())
    return BIPED_GENERATION if in_a_category or has_bindings or "components" in definition else CLASSIC_GENERATION


def _with_models(asset: Asset, index: PackIndex) -> Asset:
    path, remarks = _glb_named(asset, "model", index, "the model is invisible")
    slim_path, slim_remarks = _glb_named(asset, "slim_model", index, "it is invisible on slim arms")
    asset = with_remarks(asset, *remarks, *slim_remarks)
    if not path:
        return asset
    asset = _in_generation_of_its_bones(_with_glb(asset, path, index))
    if slim_path and asset.traits.is_worn:
        slim = _with_glb(asset, slim_path, index)
        has_own = asset.has_model and slim.mesh is not asset.mesh
        asset = replace(
            asset, slim_mesh=_with_shared_materials(slim.mesh, asset.mesh) if has_own else None, remarks=slim.remarks
        )
    return asset


def _glb_named(asset: Asset, field: str, index: PackIndex, effect: str) -> tuple[str, list[Remark]]:
    """The path of the GLB that a field names, if the pack has it."""
    text = asset.value(field, str) or ""
    location = location_in(text)
    if location and location.file() in index.files and text.endswith(".glb"):
        index.named.add(location.file())
        return location.file(), []
    if not location or not text.endswith(".glb") or (location.namespace in BUILT_IN_NAMESPACES and ":" in text):
        return "", []
    if field == "animation_source" and ":" in text and location.namespace not in index.namespaces:
        return "", []  # another pack's
    return "", [index.missing(field, location, location.file(), effect)]


def _with_glb(asset: Asset, path: str, index: PackIndex) -> Asset:
    index.taken.add(path)
    if index.is_validated(path):
        return asset
    try:
        return with_model(asset, index.model(path))
    except TiedUpError as error:
        return with_remarks(asset, index.lose(unreadable_glb(error, path)))


def _in_generation_of_its_bones(asset: Asset) -> Asset:
    """Set the asset's generation by its skeleton, with a remark if an item's folder disagrees."""
    rig = next(iter(asset.player_rigs), Rig())
    generation = generation_of(rig)
    if not is_player(rig.skeleton.names) or generation is asset.generation:
        return asset
    settled = replace(asset, generation=generation)
    if asset.traits.has_seats:
        return settled
    problem = Problem(
        f"The model is on the {generation.name} skeleton, and that generation of the mod does not look for "
        f"definitions under {asset.generation.item_file.half}/.",
        f"Move it to {settled.main_file}.",
    )
    return with_remarks(settled, Remark(RuleId.PACK_FOLDER, problem))


def _with_shared_materials(slim: Mesh, wide: Mesh) -> Mesh:
    """The slim mesh with the wide one's materials, where they are the same."""

    def look(material: Material) -> tuple[object, ...]:
        texture = material.texture
        return material.name, texture and (texture.png if texture.pixels is None else texture.pixels.tobytes())

    same = {look(material): material for material in wide.materials}
    return replace(slim, materials=tuple(same.get(look(material), material) for material in slim.materials))


def _other_references(asset: Asset, index: PackIndex) -> Iterator[Remark]:
    """Remarks on the files that the asset refers to but does not own."""
    path, remarks = _glb_named(asset, "animation_source", index, "it has no clips")
    yield from remarks
    if path and not index.is_validated(path):
        try:
            index.model(path)
        except TiedUpError as error:
            yield unreadable_glb(error, path)
    texture = location_in(asset.definition.get("texture"))
    if texture and texture.namespace not in BUILT_IN_NAMESPACES:
        paths = (texture.file(), layout.TEXTURE.path(texture))
        if not any(candidate in index.files for candidate in paths):
            yield index.missing("texture", texture, paths[0], "the model shows as a missing texture")
