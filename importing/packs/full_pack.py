"""A whole pack: its assets, the files that are left over, and the faults that involve several files."""

from collections.abc import Iterator, Mapping
from contextlib import suppress

from ...formats import efjson, jsonfile
from ...model.asset import Asset
from ...model.errors import TiedUpError
from ...model.game import layout
from ...model.game.constructor import ASSUMED_CONSTRUCTOR, Constructor
from ...model.game.fields import lookup
from ...model.game.locations import BUILT_IN_NAMESPACES, Location
from ...model.game.recipes import RESULT, choices_of
from ...model.problems import Problem, Remark
from ...model.rule_ids import RuleId
from ...validation.catalogue import finding
from ...validation.framework import Finding
from ...validation.pack import across_pack
from ...validation.pack.pack_files import MCMETA_HINT, check_dev_assets, check_extra_files, unreadable
from .assets import asset_at, read_asset
from .contents import Contents, failed
from .pack_index import PackIndex, location_in


def read_pack(files: Mapping[str, bytes]) -> Contents:
    index = PackIndex(files)
    if layout.MCMETA not in files and not index.namespaces:
        problem = Problem("This is not a pack: it has no pack.mcmeta, no assets/ and no data/.", MCMETA_HINT)
        return failed(Remark(RuleId.PACK_MCMETA, problem), layout.MCMETA)
    found = [asset for path in files if (asset := asset_at(path))]
    assets, findings = [], []
    for asset in found:
        try:
            assets.append(read_asset(asset, index))
        except TiedUpError as error:
            findings.append(finding(index.lose(unreadable(error, RuleId.PACK_JSON)), asset.id, asset.file))
    rest, unread = _unclaimed_files(index)
    findings += [*unread, *_findings_between(index, found, assets, rest)]
    if set(index.object(layout.MCMETA) or ()) <= {"pack"}:  # an export writes nothing else
        rest.pop(layout.MCMETA, None)
    return Contents(
        tuple(assets),
        tuple(findings),
        tuple(index.lost),
        _plain_text(lookup(index.object(layout.MCMETA), "pack.description")),
        _without_names(rest, index),
        _constructor(index),
    )


def pack_findings(index: PackIndex, found: list[Asset], assets: list[Asset]) -> list[Finding]:
    """The findings that belong to no single asset. `found` is from `asset_at`; `assets` are those that were read."""
    rest, unread = _unclaimed_files(index)
    return [*unread, *_findings_between(index, found, assets, rest)]


def _findings_between(
    index: PackIndex, found: list[Asset], assets: list[Asset], rest: Mapping[str, bytes]
) -> Iterator[Finding]:
    if layout.MCMETA not in index.files:
        problem = Problem("There is no pack.mcmeta, so the game skips the pack.", MCMETA_HINT)
        yield finding(Remark(RuleId.PACK_MCMETA, problem), file=layout.MCMETA)
    yield from _duplicates(assets)
    yield from check_extra_files(rest, {str(asset.location) for asset in found if asset.traits.definition}, index.files)
    yield from check_dev_assets(sorted(index.taken))
    yield from _recipes_without_an_item(index, found)
    yield from across_pack.duplicate_recipes(index.recipes)
    yield from across_pack.twins(list(rest), index.object)
    yield from across_pack.missing_names(index.lang, assets)
    yield from across_pack.stray_names(index.lang, assets) if len(assets) == len(found) else ()
    yield from across_pack.mixed_settings(found)
    # While a definition or its model's path is broken, a model that seems unused is likely that one's.
    if len(assets) == len(found) and all(asset.has_model or _is_borrowed(asset) for asset in assets):
        yield from _unused_models(index, rest)


def _constructor(index: PackIndex) -> str:
    """The constructor of the pack's clips. It has probably been tried in the game, which our own guess has not."""
    for path in sorted(filter(layout.CLIP.holds, index.taken)):
        with suppress(TiedUpError):
            command = efjson.read_header(index.files[path]).command
            is_ours = Constructor.parse(command).command("") == ASSUMED_CONSTRUCTOR.command("")
            return "" if is_ours else command
    return ""


def _is_borrowed(asset: Asset) -> bool:
    return (asset.value("model", str) or "").startswith(tuple(f"{namespace}:" for namespace in BUILT_IN_NAMESPACES))


def _unclaimed_files(index: PackIndex) -> tuple[dict[str, bytes], list[Finding]]:
    rest, findings = {}, []
    for path in (path for path in index.files if path not in index.taken):
        try:
            rest[path] = index.files[path]
        except TiedUpError as error:
            findings.append(finding(index.lose(Remark(RuleId.PACK_UNREADABLE, Problem(str(error)))), file=path))
    return rest, findings


def _duplicates(assets: list[Asset]) -> Iterator[Finding]:
    first: dict[tuple[str, str], Asset] = {}
    for asset in assets:
        stated = asset.value("id", str) if asset.traits.has_seats else None
        # A context is found by its file's name alone, whatever the namespace.
        name = asset.id if asset.traits.has_fixed_id else stated or str(asset.location)
        other = first.setdefault(("" if asset.traits.definition else asset.kind, name), asset)
        if other is not asset:
            problem = Problem(
                f"{other.file} and {asset.file} have one id, {name}, so one hides the other.",
                "Give one of them another id, or remove it.",
            )
            yield finding(Remark(RuleId.PACK_DUPLICATE_ID, problem), asset.id, asset.file)


def _recipes_without_an_item(index: PackIndex, assets: list[Asset]) -> Iterator[Finding]:
    defined = {asset.location for asset in assets if asset.traits.is_worn}
    furniture = {asset.location for asset in assets if asset.traits.has_seats}
    namespaces = {asset.namespace for asset in assets} - set(BUILT_IN_NAMESPACES)
    for path, recipe in index.recipes.items():
        for result in dict.fromkeys(location_in(lookup(choice, RESULT)) for choice in choices_of(recipe)):
            if result in furniture and result not in defined:
                problem = Problem(
                    f"The recipe gives {result}, which is furniture. A tiedup_item can only be an item that is worn.",
                    "Remove the recipe. The mod documents none for furniture.",
                )
                yield finding(Remark(RuleId.RECIPE_RESULT, problem), file=path)
            elif result and result.namespace in namespaces and result not in defined:
                problem = Problem(
                    f"The recipe gives {result}, which the pack does not define.",
                    "An item's id is its namespace and the name of its definition's file.",
                )
                yield finding(Remark(RuleId.PACK_REFERENCE, problem), file=path)


def _unused_models(index: PackIndex, rest: Mapping[str, bytes]) -> Iterator[Finding]:
    for path in rest:
        model = layout.GLB.location(path)
        if model and model.namespace not in BUILT_IN_NAMESPACES and path not in index.named:
            location = Location(model.namespace, path.split("/", 2)[2])
            problem = Problem(
                f"No definition names {location}, so the game never shows it.",
                "Add its definition, which may be in the pack's other half, or remove the file.",
            )
            yield finding(Remark(RuleId.PACK_HALF, problem), file=path)


def _without_names(files: dict[str, bytes], index: PackIndex) -> dict[str, bytes]:
    files = dict(files)
    for path, entries in index.lang.items():
        others = {
            key: text
            for key, text in entries.items()
            if key not in index.name_keys and isinstance(text, str | int | float)
        }
        if not others:
            del files[path]
        elif others != entries:
            files[path] = jsonfile.encode(others)
    return files


def _plain_text(component: object) -> str:
    """The words of a Minecraft text component, without their formatting."""
    if isinstance(component, dict):
        return _plain_text([component.get("text"), component.get("extra")])
    if isinstance(component, list):
        return "".join(map(_plain_text, component))
    return component if isinstance(component, str) else ""
