"""The one table of what can be imported. The operator, its file browser and the command all go by it."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..formats.bedrock.document import holds_geometry, read_top
from ..formats.cursor import Cursor
from ..model import limits
from ..model.asset import Asset
from ..model.errors import FormatError, TiedUpError
from ..model.kinds import DEFINITION_FOLDERS
from ..model.rig import FPS
from ..model.rule_ids import RuleId
from ..pack.io.files import read_file
from ..validation.catalogue import finding
from ..validation.framework import WARNING
from .blockbench.geometry import import_geometry
from .blockbench.java import import_java
from .blockbench.project import import_project
from .editable import editable
from .gltf import import_gltf
from .packs import Contents, read_in_place, read_path
from .refusals import AS_MOTION, refusal, refuse_by_content
from .request import Request
from .totals import enforce_totals


@dataclass(frozen=True)
class Imported:
    assets: list[Asset]
    notes: list[str] = field(default_factory=list)
    """Sentences for the artist, on what was inferred, changed or left out."""
    pack: Contents | None = None
    """None for a model on its own."""


@dataclass(frozen=True)
class Importer:
    read: Callable[[Request], Imported]
    suffixes: tuple[str, ...]
    """The suffixes that the file browser shows, and that can be dropped on the window."""
    other_suffixes: tuple[str, ...] = ()
    """Suffixes that are not offered, but that this importer is the best one to read or refuse."""
    has_options: bool = False
    """Whether to ask the artist for the choices of a Request."""


def _alone(asset: Asset, notes: list[str]) -> Imported:
    return Imported([asset], notes)


def _other_kinds(assets: list[Asset], request: Request) -> list[str]:
    others = [asset for asset in assets if request.kind and asset.traits.has_mesh and asset.kind is not request.kind]
    return [f"{asset.display_name} comes in as {asset.kind}, which is what its rig makes it." for asset in others[:1]]


def _from_contents(contents: Contents, request: Request) -> Imported:
    enforce_totals(contents.assets, FPS, request.path.name)
    assets = editable(contents, decode=request.decode_image)
    return Imported(assets, [*_other_kinds(assets, request), *_misread(contents)], contents)


def _misread(contents: Contents) -> list[str]:
    """The warnings about values that may have been misread: nulls, garbled text and huge numbers."""
    own = (finding(remark) for asset in contents.assets for remark in asset.remarks)
    findings = (*own, *contents.findings)
    return [found.message for found in findings if (found.rule, found.severity) == (RuleId.PACK_JSON, WARNING)]


def _read_pack(request: Request) -> Imported:
    return _from_contents(read_path(request.path), request)


def _read_gltf(request: Request) -> Imported:
    """A pack's own GLB, such as a context, is read as the game reads it."""
    if contents := read_in_place(request.path):
        return replace(_from_contents(contents, request), pack=None)
    asset, notes = import_gltf(request)
    return _alone(asset, [*_other_kinds([asset], request), *notes])


def _top_of(path: Path) -> Cursor:
    data = read_file(path, limits.JSON_SIZE)
    refuse_by_content(path, data)
    try:
        return read_top(data, path.name)
    except FormatError as error:
        if path.suffix.lower() in JSON_MODEL.suffixes:
            raise
        raise refusal(path, data) from error


def _read_json_model(request: Request) -> Imported:
    """What the file holds says which format it is in, whatever its suffix."""
    top = _top_of(request.path)
    if not holds_geometry(top):
        if top["meta"] and (top["outliner"] or top["elements"] or top["cubes"] or top["meta"]["model_format"]):
            return _alone(*import_project(request, top))
        if top["asset"] and top["nodes"]:
            return _read_gltf(request)
        if top["elements"] or top["parent"] or top["loader"]:
            return _alone(*import_java(request, top))
        if top["emote"] or isinstance(top["animation"].value, list):
            raise FormatError(f"{request.path.name} is a motion, not a model. {AS_MOTION}.")
    return _alone(*import_geometry(request, top))


JSON_MODEL = Importer(_read_json_model, (".json", ".bbmodel"), has_options=True)
GLTF = Importer(_read_gltf, (".glb", ".gltf"))
PACK = Importer(_read_pack, (".zip", ".mcmeta"), (".jar",))
IMPORTERS = (JSON_MODEL, GLTF, PACK)
SUFFIXES = tuple(suffix for importer in IMPORTERS for suffix in importer.suffixes)


def importer_for(path: Path) -> Importer:
    """Any other file is tried as JSON, and that reader's error says what kind of file it really is."""
    suffix = path.suffix.lower()
    named = next((row for row in IMPORTERS if suffix in (*row.suffixes, *row.other_suffixes)), JSON_MODEL)
    is_in_a_pack = suffix != ".bbmodel" and not DEFINITION_FOLDERS.keys().isdisjoint(path.parts)
    return PACK if path.is_dir() or (is_in_a_pack and named is JSON_MODEL) else named


def read(request: Request) -> Imported:
    if not request.path.exists():
        raise TiedUpError(f"Cannot open {request.path}: there is no such file.")
    importer = importer_for(request.path)
    with limits.budget(for_pack=importer is PACK):
        imported = importer.read(request)
    if request.animation and importer is not JSON_MODEL:
        imported.notes.append(f"{request.animation.name} was not used: it goes with Blockbench's and Bedrock's models.")
    return imported
