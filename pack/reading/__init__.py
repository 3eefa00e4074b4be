"""Finished files as assets: a pack of either generation, a lone GLB or a lone definition."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from ...formats import jsonfile
from ...formats.efjson import read_clip
from ...formats.glb.reader import read_glb
from ...model import layout
from ...model.asset import Asset, Kind
from ...model.errors import FormatError, LimitError, TiedUpError
from ...model.fields import Json, lookup
from ...model.generations import CLASSIC_GENERATION, Generation
from ...model.locations import BUILT_IN_NAMESPACES, DEFAULT_NAMESPACE, Location
from ...model.problems import Problem, Remark
from ...model.standards import BIPED
from ...validation.catalogue import finding
from ...validation.framework import Finding
from ...validation.packs import MCMETA_HINT, check_dev_assets, check_extra_files, recipe_remarks, unreadable
from ..files import Files, open_files, read_file
from .assets import asset_at, read_asset, unreadable_glb
from .lone import from_definition, from_model, is_definition
from .shelf import Shelf, location_in

_NOT_YET_IN_A_PACK = (".glb", ".gltf", ".json")


@dataclass(frozen=True, eq=False)
class Contents:
    assets: tuple[Asset, ...] = ()
    """Each with remarks on the files that it names."""
    findings: tuple[Finding, ...] = ()
    """About the pack, and about files that gave no asset."""
    unreadable: tuple[str, ...] = ()
    """Why, for each file that an import would have to go without."""
    description: str = ""
    extra_files: Mapping[str, bytes] = field(default_factory=dict)
    """The files that belong to no asset, `pack.mcmeta` aside. Lang files are without the assets' names."""

    @property
    def namespace(self) -> str:
        """That of most assets."""
        return Counter([asset.namespace for asset in self.assets] or [DEFAULT_NAMESPACE]).most_common(1)[0][0]

    @property
    def generation(self) -> Generation:
        """That of most assets."""
        return Counter([asset.generation for asset in self.assets] or [CLASSIC_GENERATION]).most_common(1)[0][0]


def read_path(path: str | Path) -> Contents:
    """Raises TiedUpError if the path cannot be opened at all. Any fault in what it holds is a finding or a remark."""
    path = Path(path)
    if path.name == layout.MCMETA and path.is_file():
        path = path.parent
    if path.suffix.lower() in _NOT_YET_IN_A_PACK and not path.is_dir():
        return _read_in_place(path) or _read_lone(path)
    with open_files(path) as files:
        return _read_pack(files)


def _failed(remark: Remark, file: str, asset: str = "") -> Contents:
    return Contents(findings=(finding(remark, asset, file),), unreadable=(remark[1].message,))


def _read_lone(path: Path) -> Contents:
    is_json = path.suffix.lower() == ".json"
    try:
        data = read_file(path)
        if is_json:
            return _read_lone_json(jsonfile.parse_object(data, path.name), data, path)
        return Contents((from_model(read_glb(data), path),))
    except (FormatError, LimitError) as error:
        return _failed(unreadable(error, "pack.json") if is_json else unreadable_glb(error, path.name), str(path))


def _read_lone_json(value: Json, data: bytes, path: Path) -> Contents:
    not_an_asset = f"{path.name} is not the definition of an item or of furniture"
    if "result" in value and not is_definition(value):
        findings = tuple(finding(remark, file=str(path)) for remark in recipe_remarks(value))
        return Contents(findings=findings, unreadable=(f"{not_an_asset}, but a recipe.",))
    if "animation" in value and not is_definition(value):
        read_clip(data, BIPED.skeleton, path.stem, path.name)
        return Contents(unreadable=(f"{not_an_asset}, but a clip.",))
    if not is_definition(value):
        problem = Problem(f"{not_an_asset}.", "A definition has a display_name, a model, and regions or seats.")
        return _failed(("pack.unreadable", problem), str(path))
    return Contents((from_definition(value, path),))


def _read_in_place(path: Path) -> Contents | None:
    """Just this asset, if the file is one by which the game finds an asset in a pack."""
    whole = path.absolute()
    for root in whole.parents if path.is_file() else ():
        asset = asset_at(whole.relative_to(root).as_posix())
        if asset and ((root / layout.MCMETA).is_file() or (root / "assets").is_dir()):
            with open_files(root) as files:
                if asset.file not in files:
                    return None
                shelf = Shelf(files)
                try:
                    return Contents((replace(read_asset(asset, shelf), file=str(path)),), (), tuple(shelf.lost))
                except TiedUpError as error:
                    return _failed(unreadable(error, "pack.json"), str(path), asset.id)
    return None


def _read_pack(files: Files) -> Contents:
    shelf = Shelf(files)
    if layout.MCMETA not in files and not shelf.namespaces:
        problem = Problem("This is not a pack: it has no pack.mcmeta, no assets/ and no data/.", MCMETA_HINT)
        return _failed(("pack.mcmeta", problem), layout.MCMETA)
    found = [asset for path in files if (asset := asset_at(path))]
    assets, failures = [], []
    for asset in found:
        try:
            assets.append(read_asset(asset, shelf))
        except TiedUpError as error:
            failures.append(finding(shelf.lose(unreadable(error, "pack.json")), asset.id, asset.file))
    rest, findings = _untaken(shelf)
    items = {str(asset.location) for asset in found if asset.kind is Kind.ITEM}
    findings += [
        *_mcmeta_findings(files),
        *failures,
        *_duplicates(assets),
        *check_extra_files(rest, items),
        *check_dev_assets(sorted(shelf.taken)),
        *_recipes_of_nothing(shelf, found),
    ]
    # While a definition or its model's path is broken, a model that seems unused is likely that one's.
    if not failures and all(asset.has_model or _is_borrowed(asset) for asset in assets):
        findings += _unused_models(shelf, rest)
    rest.pop(layout.MCMETA, None)
    return Contents(
        tuple(assets),
        tuple(findings),
        tuple(shelf.lost),
        _plain_text(lookup(shelf.object(layout.MCMETA), "pack.description")),
        _without_names(rest, shelf),
    )


def _is_borrowed(asset: Asset) -> bool:
    return (asset.value("model", str) or "").startswith(tuple(f"{namespace}:" for namespace in BUILT_IN_NAMESPACES))


def _untaken(shelf: Shelf) -> tuple[dict[str, bytes], list[Finding]]:
    rest, findings = {}, []
    for path in (path for path in shelf.files if path not in shelf.taken):
        try:
            rest[path] = shelf.files[path]
        except TiedUpError as error:
            findings.append(finding(shelf.lose(("pack.unreadable", Problem(str(error)))), file=path))
    return rest, findings


def _mcmeta_findings(files: Files) -> Iterator[Finding]:
    if files.wrapper:
        problem = Problem(
            f"The whole pack is inside {files.wrapper}, so the game finds no pack.mcmeta and skips it.",
            "Zip or install what that folder holds, so that pack.mcmeta is at the top.",
        )
    elif layout.MCMETA not in files:
        problem = Problem("There is no pack.mcmeta, so the game skips the pack.", MCMETA_HINT)
    else:
        return
    yield finding(("pack.mcmeta", problem), file=layout.MCMETA)


def _duplicates(assets: list[Asset]) -> Iterator[Finding]:
    first: dict[tuple[bool, str], Asset] = {}
    for asset in assets:
        stated = asset.value("id", str) if asset.kind is Kind.FURNITURE else None
        # A context is found by its file's name alone, whatever the namespace.
        name = asset.id if asset.kind is Kind.CONTEXT else stated or str(asset.location)
        other = first.setdefault((asset.kind is Kind.CONTEXT, name), asset)
        if other is not asset:
            problem = Problem(
                f"{other.file} and {asset.file} have one id, {name}, so one hides the other.",
                "Give one of them another id, or remove it.",
            )
            yield finding(("pack.duplicate-id", problem), asset.id, asset.file)


def _recipes_of_nothing(shelf: Shelf, assets: list[Asset]) -> Iterator[Finding]:
    defined = {asset.location for asset in assets}
    namespaces = {location.namespace for location in defined} - set(BUILT_IN_NAMESPACES)
    for path, recipe in shelf.recipes.items():
        result = location_in(lookup(recipe, "result.tiedup_item"))
        if result and result.namespace in namespaces and result not in defined:
            problem = Problem(
                f"The recipe gives {result}, which the pack does not define.",
                "An item's id is its namespace and the name of its definition's file.",
            )
            yield finding(("pack.reference", problem), file=path)


def _unused_models(shelf: Shelf, rest: Mapping[str, bytes]) -> Iterator[Finding]:
    for path in rest:
        half, namespace, folder, *_ = *path.split("/"), "", ""
        is_model = (half, folder) == ("assets", "models") and path.endswith(".glb")
        if is_model and namespace not in BUILT_IN_NAMESPACES and path not in shelf.named:
            location = Location(namespace, path.split("/", 2)[2])
            problem = Problem(
                f"No definition names {location}, so the game never shows it.",
                "Add its definition, which may be in the pack's other half, or remove the file.",
            )
            yield finding(("pack.half", problem), file=path)


def _without_names(files: dict[str, bytes], shelf: Shelf) -> dict[str, bytes]:
    files = dict(files)
    for path, entries in shelf.lang.items():
        others = {key: text for key, text in entries.items() if key not in shelf.name_keys and isinstance(text, str)}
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
