"""The one table of what can be imported. The operator, its file browser and the command all go by it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from ..model.asset import Asset
from ..model.errors import TiedUpError
from ..model.kinds import DEFINITION_FOLDERS, Kind
from ..model.rule_ids import RuleId
from ..validation.catalogue import finding
from ..validation.framework import WARNING
from .blockbench.geometry import import_geometry
from .blockbench.textures import ImageLoader, load_png
from .editable import editable
from .packs import Contents, read_path


@dataclass(frozen=True)
class Request:
    """A file, and the artist's choices for it. Each importer takes those that apply to it."""

    path: Path
    kind: Kind | None = None
    texture: Path | None = None
    geometry: str = ""
    load_image: ImageLoader = load_png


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
    """Those that the file browser shows, and that can be dropped on the window."""
    other_suffixes: tuple[str, ...] = ()
    """Those that are not offered, but that this importer is the best one to read or refuse."""
    has_options: bool = False
    """Whether to ask the artist for the choices of a Request."""


def _read_pack(request: Request) -> Imported:
    contents = read_path(request.path)
    assets = editable(contents)
    others = [asset for asset in assets if request.kind and asset.traits.has_mesh and asset.kind is not request.kind]
    notes = [f"{asset.display_name} comes in as {asset.kind}, which is what its rig makes it." for asset in others]
    return Imported(assets, [*notes[:1], *_misread(contents)], contents)


def _misread(contents: Contents) -> list[str]:
    """What may have come in otherwise than it was meant: nulls, garbled text and huge numbers."""
    own = (finding(remark) for asset in contents.assets for remark in asset.remarks)
    findings = (*own, *contents.findings)
    return [found.message for found in findings if (found.rule, found.severity) == (RuleId.PACK_JSON, WARNING)]


def _read_glb(request: Request) -> Imported:
    read = _read_pack(request)
    return Imported(read.assets, read.notes)


def _read_geometry(request: Request) -> Imported:
    kind = request.kind or Kind.FURNITURE
    asset, notes = import_geometry(request.path, kind, request.texture, request.geometry, request.load_image)
    return Imported([asset], notes)


GEOMETRY = Importer(_read_geometry, (".json",), has_options=True)
GLB = Importer(_read_glb, (".glb",), (".gltf",))
PACK = Importer(_read_pack, (".zip", ".mcmeta"), (".jar",))
IMPORTERS = (GEOMETRY, GLB, PACK)
SUFFIXES = tuple(suffix for importer in IMPORTERS for suffix in importer.suffixes)


def importer_for(path: Path) -> Importer:
    """Any other file is treated as geometry. That reader's error says what kind of file it really is."""
    suffix = path.suffix.lower()
    named = next((row for row in IMPORTERS if suffix in (*row.suffixes, *row.other_suffixes)), GEOMETRY)
    is_in_a_pack = not DEFINITION_FOLDERS.keys().isdisjoint(path.parts)
    return PACK if path.is_dir() or (is_in_a_pack and named is GEOMETRY) else named


def read(request: Request) -> Imported:
    if not request.path.exists():
        raise TiedUpError(f"Cannot open {request.path}: there is no such file.")
    return importer_for(request.path).read(request)
