"""A pack's page, as HTML and as Markdown. Everything that comes from the pack is escaped here."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape
from urllib.parse import quote

from .gallery_pictures import LARGE, SMALL

MARK = '<meta name="generator" content="TiedUp Blender">'
"""By which a later run knows the page for its own."""

_STYLE = """
:root { color-scheme: light dark; --card: #fff; --page: #eef1f4; --stage: #cfd9e2; --quiet: #55616c; }
@media (prefers-color-scheme: dark) { :root { --card: #22272e; --page: #16191d; --stage: #46525f; --quiet: #a5b1bd; } }
body { font: 16px/1.5 system-ui, sans-serif; background: var(--page); max-width: 68rem;
  margin: 0 auto; padding: 1.5rem; }
h1, h2, h3, p, figure { margin: 0; overflow-wrap: anywhere; }
h3 { font-size: .8rem; letter-spacing: .06em; text-transform: uppercase; color: var(--quiet); margin: 1.1rem 0 .4rem; }
p, figcaption { color: var(--quiet); }
nav { display: flex; flex-wrap: wrap; gap: .2rem 1rem; margin-top: .6rem; }
article { display: grid; grid-template-columns: minmax(0, 2fr) minmax(0, 3fr); gap: 1.5rem; align-items: start;
  background: var(--card); border-radius: 12px; padding: 1.25rem; margin: 1.25rem 0; }
@media (max-width: 44rem) { article { grid-template-columns: minmax(0, 1fr); } }
img { display: block; width: 100%; height: auto; background: var(--stage); border-radius: 8px; }
.row { display: grid; grid-template-columns: repeat(auto-fill, minmax(8rem, 1fr)); gap: .6rem; }
figcaption { font-size: .85rem; text-align: center; }
table { border-spacing: 3px; }
td { width: 5.5rem; height: 2.8rem; background: var(--page); border-radius: 4px; text-align: center; font-size: .8rem; }
"""


@dataclass(frozen=True)
class Figure:
    caption: str
    path: str


@dataclass(frozen=True)
class Recipe:
    caption: str
    rows: Sequence[Sequence[str]]


@dataclass(frozen=True)
class Entry:
    title: str
    facts: str
    other_names: str
    portrait: str
    moving: Sequence[Figure]
    variants: Sequence[Figure]
    """The asset itself first."""
    recipes: Sequence[Recipe]


def as_html(title: str, byline: str, entries: Sequence[Entry]) -> str:
    links = "".join(f'<a href="#asset-{n}" dir="auto">{escape(entry.title)}</a>' for n, entry in enumerate(entries))
    lines = [
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">',
        MARK,
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{escape(title)}</title>\n<style>{_STYLE}</style>",
        f'<header><h1 dir="auto">{escape(title)}</h1><p>{escape(byline)}</p><nav>{links}</nav></header>',
        *(line for number, entry in enumerate(entries) for line in _article(number, entry)),
        "</html>\n",
    ]
    return "\n".join(lines)


def _article(number: int, entry: Entry) -> Iterator[str]:
    yield f'<article id="asset-{number}">{_image(Figure(entry.title, entry.portrait), LARGE)}<div>'
    yield f"<h2><bdi>{escape(entry.title)}</bdi></h2><p>{escape(entry.facts)}</p>"
    if entry.other_names:
        yield f"<p><bdi>{escape(entry.other_names)}</bdi></p>"
    for heading, figures in (
        ("Variants" if entry.variants[1:] else "Up close", entry.variants),
        ("In motion", entry.moving),
    ):
        if figures:
            yield f'<h3>{heading}</h3><div class="row">'
            for figure in figures:
                caption = f'<figcaption dir="auto">{escape(figure.caption)}</figcaption>'
                yield f"<figure>{_image(figure, SMALL)}{caption}</figure>"
            yield "</div>"
    for recipe in entry.recipes:
        rows = ("".join(f"<td>{escape(cell)}</td>" for cell in row) for row in recipe.rows)
        yield f"<h3>{escape(recipe.caption)}</h3><table>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"
    yield "</div></article>"


def _image(figure: Figure, side: int) -> str:
    return (
        f'<img src="{quote(figure.path)}" alt="{escape(figure.caption)}" width="{side}" height="{side}" loading="lazy">'
    )


def as_markdown(title: str, byline: str, entries: Sequence[Entry]) -> str:
    blocks = [f"# {_text(title)}", _text(byline)]
    for entry in entries:
        blocks += [f"## {_text(entry.title)}", _text(entry.facts), _text(entry.other_names)]
        blocks.append(_linked(Figure(entry.title, entry.portrait)))
        for figures in (entry.variants, entry.moving):
            for row in (figures[start : start + 3] for start in range(0, len(figures), 3)):
                blocks.append(_table([[_text(figure.caption) for figure in row], list(map(_linked, row))]))
        for recipe in entry.recipes:
            blocks += [
                f"**{_text(recipe.caption)}**",
                _table([[""] * 3, *([_text(cell) for cell in row] for row in recipe.rows)]),
            ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _text(words: str) -> str:
    """Markdown's own signs get a backslash. Some sites show that before `<` and `&`, so those become entities."""
    return escape(re.sub(r"([\\`*_\[\]#|~!$]|^[-+=]|(?<=^\d)[.)])", r"\\\1", " ".join(words.split())), quote=False)


def _linked(figure: Figure) -> str:
    return f"![{_text(figure.caption)}]({quote(figure.path)})"


def _table(rows: Sequence[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (rows[0], [":-:"] * len(rows[0]), *rows[1:]))
