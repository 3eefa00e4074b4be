"""A web page with pictures of finished files, for a mod's page."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from ..exporting.mod.facts import ModFacts
from ..formats import gson
from ..formats.recipe import to_form
from ..importing.editable.variants import has_same_clips
from ..model import limits
from ..model.asset import Asset
from ..model.errors import TiedUpError
from ..model.game import layout
from ..model.game.fields import Json, lookup
from ..model.game.ingredients import in_words
from ..model.game.locations import as_id, slug
from ..model.game.recipes import RESULT, SIDE
from ..model.kinds import Kind
from ..model.names import counted, listed, unused
from ..pack.io import disk
from ..pack.io.outputs import is_ours, save_outputs
from ..pack.project.project_file import Project
from ..pack.update.plan import DEFAULT_DESCRIPTION
from ..preview import gallery_pages as pages
from ..preview.gallery_pictures import close_up, moving_pictures, portrait
from .sheet import drawable

PAGE, TEXT, PICTURES = "index.html", "index.md", "pictures"


def write_gallery(pack: Path, folder: Path, facts: ModFacts | None = None, project: Project | None = None) -> list[str]:
    """Pictures that an earlier page had, and this one has not, are removed. Returns a sentence for each backup."""
    disk.require_folder(folder)
    taken = [name for name in (PAGE, TEXT) if (folder / name).exists()]
    has_page = pages.MARK.encode() in (disk.read_if_there(folder / PAGE) or b"")
    if taken and not (has_page or is_ours(folder / TEXT)):
        raise TiedUpError(f"{folder} has an {taken[0]} that is not a gallery's. Choose another folder.")
    contents, assets = drawable(pack, facts)
    limits.SHEET_ASSETS.enforce(len(assets), "The pack")
    maker = _Maker([asset for asset in assets if asset.kind is Kind.CONTEXT], _recipes(contents.extra_files))
    with np.errstate(all="ignore"):  # a broken file may hold any number
        entries = [maker.entry(*family) for family in _families(assets)]
    project = project or Project()
    title = contents.description if contents.description not in ("", DEFAULT_DESCRIPTION) else contents.namespace
    facts_of_pack = (
        project.version and f"Version {project.version}",
        project.creator and f"by {project.creator}",
        project.licence,
    )
    byline = " · ".join(filter(None, ("A pack for TiedUp!", *facts_of_pack)))
    texts = {PAGE: pages.as_html(title, byline, entries), TEXT: pages.as_markdown(title, byline, entries)}
    files = maker.files | {name: text.encode(errors="replace") for name, text in texts.items()}
    return save_outputs(folder, files, whole_subfolder=PICTURES)


def _families(assets: Sequence[Asset]) -> list[list[Asset]]:
    """Assets of one shape and motion, which a pack does not say are variants. The one with the shortest id leads."""
    alike: dict[object, list[list[Asset]]] = {}
    for asset in sorted(assets, key=lambda asset: (list(Kind).index(asset.kind), len(asset.id), asset.id)):
        shape = np.unique(asset.mesh.positions.round(4) + 0.0, axis=0).tobytes() if asset.mesh else id(asset)
        candidates = alike.setdefault((asset.kind, shape, asset.value("animation_source", str)), [])
        if family := next((family for family in candidates if has_same_clips(family[0], asset)), None):
            family.append(asset)
        else:
            candidates.append([asset])
    families = (family for candidates in alike.values() for family in candidates)
    return sorted(families, key=lambda family: (list(Kind).index(family[0].kind), family[0].display_name.casefold()))


def _recipes(files: Mapping[str, bytes]) -> dict[str, list[Json]]:
    """The recipes beyond each item's first, by the item."""
    found: dict[str, list[Json]] = {}
    for path in filter(layout.RECIPE.holds, files):
        with suppress(TiedUpError):  # the checks report it
            recipe = gson.read_object(files[path], layout.RECIPE.parser, path).value
            found.setdefault(str(lookup(recipe, RESULT)), []).append(recipe)
    return found


@dataclass
class _Maker:
    contexts: Sequence[Asset]
    more_recipes: Mapping[str, list[Json]]
    files: dict[str, bytes] = field(default_factory=dict)
    _stems: set[str] = field(default_factory=set)

    def entry(self, asset: Asset, *variants: Asset) -> pages.Entry:
        family, moving = (asset, *variants), moving_pictures(asset, self.contexts)
        close_ups = [
            pages.Figure(member.display_name, self._kept(member, "close_up", close_up(member, self.contexts)))
            for member in family
            if variants or asset.traits.is_worn
        ]
        return pages.Entry(
            asset.display_name,
            _facts(asset),
            " · ".join(dict.fromkeys(asset.translations.values())),
            self._kept(asset, "portrait", portrait(asset, self.contexts)),
            [pages.Figure(shown.label, self._kept(asset, shown.label, shown.file)) for shown in moving],
            close_ups,
            [grid for member in family for grid in self._grids(member, is_named=bool(variants))],
        )

    def _kept(self, asset: Asset, label: str, data: bytes) -> str:
        folders = (as_id(part).strip(".") or "_" for part in (asset.namespace, *asset.id.split("/")))
        self._stems.add(stem := unused("/".join((PICTURES, *folders, slug(label)[:60])), self._stems))
        self.files[f"{stem}.png"] = data
        return f"{stem}.png"

    def _grids(self, item: Asset, is_named: bool) -> Iterator[pages.Recipe]:
        for recipe in filter(None, (item.recipe, *self.more_recipes.get(str(item.location), ()))):
            form = to_form(recipe)
            cells = [in_words(cell) if cell else "" for cell in form.cells]
            caption = "Recipe" + f" for {item.display_name}" * is_named + f" (makes {form.count})" * (form.count > 1)
            if any(cells):
                yield pages.Recipe(caption, [cells[start : start + SIDE] for start in range(0, SIDE * SIDE, SIDE)])


def _facts(asset: Asset) -> str:
    facts = [asset.traits.noun.removeprefix("an ").removeprefix("a ").capitalize()]
    facts += [f"worn on the {listed(region.lower() for region in asset.regions)}"] if asset.regions else []
    facts += [counted(len(asset.seats), "seat")] if asset.traits.has_seats else []
    facts += ["dyeable"] if asset.value("tint_channels", dict) else []
    return " · ".join([*facts, str(asset.location)])
