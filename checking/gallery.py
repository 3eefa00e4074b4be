"""A web page that shows a finished pack to players."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import numpy as np

from ..exporting.mod.facts import ModFacts
from ..formats import gson, png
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
from ..model.names import unused
from ..pack.io import disk
from ..pack.io.outputs import is_ours, save_outputs, still_valid
from ..pack.project.project_file import Project
from ..pack.update.plan import DEFAULT_DESCRIPTION
from ..preview import gallery_pages as pages
from ..preview.drawings import Progress, content_key, draw_all
from ..preview.gallery_pictures import Drawing, close_up, cover, moving_pictures, portrait
from ..preview.sheet import slot_icon
from .player_words import clip_in_words, facts_of, how_to_install, title_of
from .sheet import as_seen, drawable

PAGE, TEXT, PICTURES = "index.html", "index.md", "pictures"
COVER = f"{PICTURES}/cover.png"


def write_gallery(
    pack: Path,
    folder: Path,
    facts: ModFacts | None = None,
    project: Project | None = None,
    progress: Progress | None = None,
) -> list[str]:
    """Write the page, draw the pictures that have changed, and remove those that it no longer uses.

    Returns a sentence for each backup."""
    disk.require_folder(folder)
    taken = [name for name in (PAGE, TEXT) if (folder / name).exists()]
    has_page = pages.MARK.encode() in (disk.read_if_there(folder / PAGE) or b"")
    if taken and not (has_page or is_ours(folder / TEXT)):
        raise TiedUpError(f"{folder} has an {taken[0]} that is not a gallery's. Choose another folder.")
    project = Project() if project is None else project
    contents, assets = drawable(pack, facts, project)
    if not (assets := [asset for asset in assets if asset.kind is not Kind.LIBRARY]):
        raise TiedUpError(f"There is nothing to show players in {pack}. It has only clip libraries.")
    limits.SHEET_ASSETS.enforce(len(assets), "The pack")
    maker = _Maker([asset for asset in assets if asset.kind is Kind.CONTEXT], _recipes(contents.extra_files))
    with np.errstate(all="ignore"):  # a broken file may hold any number
        entries = [maker.entry(*family) for family in _families(assets)]
    portraits = [entry.portrait for entry in [entry for entry in entries if entry.icons] or entries]
    keys = maker.keys | {COVER: content_key([maker.keys[name] for name in portraits])}
    pictures = maker.files | still_valid(folder, keys)
    missing = {name: drawing for name, drawing in maker.drawings.items() if name not in pictures}
    pictures |= zip(missing, draw_all(list(missing.values()), progress), strict=True)
    pictures[COVER] = pictures.get(COVER) or cover([pictures[name] for name in portraits])
    about = (
        project.version and f"Version {project.version}",
        project.creator and f"by {project.creator}",
        project.licence and f"Licence: {project.licence}",
    )
    generations = project.targets or sorted({asset.generation.name for asset in assets if asset.traits.is_worn})
    has_data = any(asset.traits.has_seats or asset.recipe for asset in assets) or any(
        path.startswith("data/") for path in contents.extra_files
    )
    page = pages.Page(
        contents.description if contents.description not in ("", DEFAULT_DESCRIPTION) else contents.namespace,
        " · ".join(filter(None, ("A pack for TiedUp!, on Minecraft 1.20.1", *about))),
        project.description,
        project.download,
        COVER,
        [how_to_install(name, len(generations) > 1, has_data) for name in generations or [assets[0].generation.name]],
        entries,
    )
    texts = {PAGE: pages.as_html(page), TEXT: pages.as_markdown(page)}
    files = pictures | {name: text.encode(errors="replace") for name, text in texts.items()}
    return save_outputs(folder, files, whole_subfolder=PICTURES, keys=keys)


def _families(assets: Sequence[Asset]) -> list[list[Asset]]:
    """Group the assets that have the same shape and clips, since a pack does not mark variants.

    The shortest id comes first."""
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
    drawings: dict[str, Callable[[], bytes]] = field(default_factory=dict)
    """The pictures that take time, by their names."""
    keys: dict[str, str] = field(default_factory=dict)
    """What each of those is made from."""
    _asset_keys: dict[Asset, str] = field(default_factory=dict)
    _stems: set[str] = field(default_factory=set)

    def entry(self, asset: Asset, *variants: Asset) -> pages.Entry:
        family, moving = (asset, *variants), moving_pictures(asset, self.contexts)
        facts, close_ups, icons = facts_of(asset), [], []
        for member in family:
            if variants or asset.traits.is_worn:
                own = "; ".join(f"{key}: {text}" for key, text in facts_of(member).items() if facts.get(key) != text)
                picture = self._planned(member, "close_up", close_up)
                close_ups.append(pages.Illustration(member.display_name, picture, own))
            if (icon := slot_icon(member)) is not None:
                icons.append(pages.Illustration(member.display_name, self._kept(member, "icon", png.encode(icon))))
        return pages.Entry(
            title_of(asset),
            facts,
            " · ".join(dict.fromkeys(name for name in asset.translations.values() if name != asset.display_name)),
            self._planned(asset, "portrait", portrait),
            [pages.Illustration(clip_in_words(label), self._planned(asset, label, draw)) for label, draw in moving],
            close_ups,
            [grid for member in family for grid in self._grids(member, is_named=bool(variants))],
            icons,
        )

    def _kept(self, asset: Asset, label: str, data: bytes) -> str:
        self.files[name := self._name(asset, label)] = data
        return name

    def _planned(self, asset: Asset, label: str, draw: Drawing) -> str:
        drawn, contexts = as_seen(asset), self.contexts if asset.traits.is_worn else ()
        if asset not in self._asset_keys:
            self._asset_keys[asset] = content_key(drawn, contexts)
        name = self._name(asset, label)
        self.drawings[name], self.keys[name] = (
            partial(draw, drawn, contexts),
            content_key(self._asset_keys[asset], draw),
        )
        return name

    def _name(self, asset: Asset, label: str) -> str:
        folders = (as_id(part).strip(".") or "_" for part in (asset.namespace, *asset.id.split("/")))
        self._stems.add(stem := unused("/".join((PICTURES, *folders, slug(label)[:60])), self._stems))
        return f"{stem}.png"

    def _grids(self, item: Asset, is_named: bool) -> Iterator[pages.Recipe]:
        for recipe in filter(None, (item.recipe, *self.more_recipes.get(str(item.location), ()))):
            form = to_form(recipe)
            cells = [in_words(cell) if cell else "" for cell in form.cells]
            caption = "Recipe" + f" for {item.display_name}" * is_named + f" (makes {form.count})" * (form.count > 1)
            if any(cells):
                yield pages.Recipe(caption, [cells[start : start + SIDE] for start in range(0, SIDE * SIDE, SIDE)])
