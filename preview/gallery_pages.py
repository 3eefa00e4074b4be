"""A pack's page, as HTML and as Markdown. Everything that comes from the pack is escaped here."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from urllib.parse import quote

from .gallery_pictures import LARGE, SMALL

MARK = '<meta name="generator" content="TiedUp Blender">'
"""Marks a page as generated, so that a later run may replace it."""

_STYLE = """
:root { color-scheme: light dark; --card: #fff; --page: #eef1f4; --stage: #cfd9e2; --quiet: #55616c; }
@media (prefers-color-scheme: dark) { :root { --card: #22272e; --page: #16191d; --stage: #46525f; --quiet: #a5b1bd; } }
body { font: 16px/1.5 system-ui, sans-serif; background: var(--page); max-width: 68rem; margin: 0 auto;
  padding: clamp(.6rem, 3vw, 1.5rem); overflow-wrap: anywhere; }
h1, h2, h3, p, figure, dl, dd, ol { margin: 0; }
h1 { font-size: clamp(1.8rem, 6vw, 2.8rem); line-height: 1.15; margin-top: 1rem; }
h3 { font-size: .8rem; letter-spacing: .06em; text-transform: uppercase; color: var(--quiet); margin: 1.1rem 0 .4rem; }
header, section, article { background: var(--card); border-radius: 12px; padding: clamp(.8rem, 3vw, 1.25rem);
  margin-bottom: 1.25rem; }
img { display: block; width: 100%; height: auto; background: var(--stage); border-radius: 8px; }
.cover { height: clamp(9rem, 32vw, 22rem); object-fit: contain; }
.about { font-size: 1.1rem; max-width: 44rem; margin-top: .8rem; white-space: pre-line; }
.quiet, dt, figcaption { color: var(--quiet); }
.download { display: inline-block; margin-top: 1rem; padding: .7rem 2rem; border-radius: 8px; background: #1f7a3d;
  color: #fff; font-weight: 600; text-decoration: none; }
nav { display: grid; grid-template-columns: repeat(auto-fill, minmax(5.5rem, 1fr)); gap: .8rem .4rem;
  margin-top: .8rem; }
nav a { color: inherit; font-size: .85rem; line-height: 1.2; text-align: center; text-decoration: none; }
nav a:hover { text-decoration: underline; }
nav img { width: 64px; padding: 6px; margin: 0 auto .3rem; background: #8b8b8b; image-rendering: pixelated; }
.ways { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(20rem, 100%), 1fr)); gap: 0 2rem; }
.ways h3 { font-size: 1rem; letter-spacing: 0; text-transform: none; }
ol { padding-left: 1.4rem; }
article { display: grid; grid-template-columns: minmax(0, 2fr) minmax(0, 3fr); gap: 1.25rem; align-items: start; }
@media (max-width: 44rem) { article { grid-template-columns: minmax(0, 1fr); } }
dl { display: grid; grid-template-columns: max-content 1fr; gap: .1rem 1.2rem; margin-top: .5rem; }
.row { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(8rem, 30%), 1fr)); gap: .6rem; }
figcaption { font-size: .85rem; line-height: 1.3; text-align: center; margin-top: .2rem; }
small { display: block; }
table { border-spacing: 3px; }
td { width: 5.5rem; height: 2.8rem; background: var(--page); border-radius: 4px; text-align: center; font-size: .8rem; }
"""


@dataclass(frozen=True)
class Illustration:
    caption: str
    path: str
    note: str = ""


@dataclass(frozen=True)
class Recipe:
    caption: str
    rows: Sequence[Sequence[str]]


@dataclass(frozen=True)
class Entry:
    title: str
    facts: Mapping[str, str]
    other_names: str
    portrait: str
    moving: Sequence[Illustration]
    variants: Sequence[Illustration]
    """The asset itself first."""
    recipes: Sequence[Recipe]
    icons: Sequence[Illustration]


@dataclass(frozen=True)
class Install:
    when: str
    """How a player knows that these steps are for their version of the mod."""
    steps: Sequence[str]


@dataclass(frozen=True)
class Page:
    title: str
    byline: str
    description: str
    download: str
    """An http or https address, or nothing."""
    cover: str
    installs: Sequence[Install]
    entries: Sequence[Entry]


def as_html(page: Page) -> str:
    lines = [
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">',
        MARK,
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f'<meta name="description" content="{escape(page.description or page.byline)}">',
        f"<title>{escape(page.title)}</title>\n<style>{_STYLE}</style>",
        *_introduction(page),
        *(line for number, entry in enumerate(page.entries) for line in _article(number, entry)),
        "</html>\n",
    ]
    return "\n".join(lines)


def _introduction(page: Page) -> Iterator[str]:
    yield f'<header><img class="cover" src="{quote(page.cover)}" alt="">'
    yield f'<h1><bdi>{escape(page.title)}</bdi></h1><p class="quiet">{escape(page.byline)}</p>'
    if page.description:
        yield f'<p class="about" dir="auto">{escape(page.description)}</p>'
    if page.download:
        yield f'<a class="download" href="{escape(page.download)}">Download</a>'
    yield "</header>"
    if links := [
        f'<a href="#asset-{number}" dir="auto"><img src="{quote(icon.path)}" alt="">{escape(icon.caption)}</a>'
        for number, entry in enumerate(page.entries)
        for icon in entry.icons
    ]:
        yield f"<section><h2>In the pack</h2><nav>{''.join(links)}</nav></section>"
    yield '<section><h2>How to install</h2><div class="ways">'
    for way in page.installs:
        steps = "".join(f"<li>{escape(step)}</li>" for step in way.steps)
        yield f"<div><h3>{escape(way.when)}</h3><ol>{steps}</ol></div>"
    yield "</div></section>"


def _article(number: int, entry: Entry) -> Iterator[str]:
    portrait = Illustration(entry.title, entry.portrait)
    yield f'<article id="asset-{number}">{_image(portrait, LARGE)}<div>'
    yield f"<h2><bdi>{escape(entry.title)}</bdi></h2>"
    if entry.other_names:
        yield f'<p class="quiet"><bdi>{escape(entry.other_names)}</bdi></p>'
    yield f"<dl>{''.join(f'<dt>{escape(key)}</dt><dd>{escape(text)}</dd>' for key, text in entry.facts.items())}</dl>"
    for heading, figures in (
        ("Variants" if entry.variants[1:] else "Up close", entry.variants),
        ("In motion", entry.moving),
    ):
        if figures:
            yield f'<h3>{heading}</h3><div class="row">'
            for picture in figures:
                note = picture.note and f"<small>{escape(picture.note)}</small>"
                caption = f'<figcaption dir="auto">{escape(picture.caption)}{note}</figcaption>'
                yield f"<figure>{_image(picture, SMALL)}{caption}</figure>"
            yield "</div>"
    for recipe in entry.recipes:
        rows = ("".join(f"<td>{escape(cell)}</td>" for cell in row) for row in recipe.rows)
        yield f"<h3>{escape(recipe.caption)}</h3><table>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"
    yield "</div></article>"


def _image(picture: Illustration, side: int) -> str:
    path, caption = quote(picture.path), escape(picture.caption)
    return f'<img src="{path}" alt="{caption}" width="{side}" height="{side}" loading="lazy">'


def as_markdown(page: Page) -> str:
    blocks = [_linked(Illustration("", page.cover)), f"# {_text(page.title)}", _text(page.byline)]
    blocks += map(_text, re.split(r"\n\s*\n", page.description))
    blocks.append(page.download and f"**[Download]({quote(page.download, safe=':/?#@!$&*+,;=%')})**")
    blocks += [" ".join(_linked(icon) for entry in page.entries for icon in entry.icons), "## How to install"]
    for way in page.installs:
        blocks += [f"**{_text(way.when)}**", "\n".join(f"{n}. {_text(step)}" for n, step in enumerate(way.steps, 1))]
    for entry in page.entries:
        facts = "\n".join(f"- **{_text(key)}:** {_text(text)}" for key, text in entry.facts.items())
        blocks += [f"## {_text(entry.title)}", _text(entry.other_names), facts]
        blocks.append(_linked(Illustration(entry.title, entry.portrait)))
        for figures in (entry.variants, entry.moving):
            for row in (figures[start : start + 3] for start in range(0, len(figures), 3)):
                blocks.append(_table([list(map(_caption, row)), list(map(_linked, row))]))
        for recipe in entry.recipes:
            blocks += [
                f"**{_text(recipe.caption)}**",
                _table([[""] * 3, *([_text(cell) for cell in row] for row in recipe.rows)]),
            ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _text(words: str) -> str:
    """Markdown's own signs get a backslash. Some sites show that before `<` and `&`, so those become entities."""
    return escape(re.sub(r"([\\`*_\[\]#|~!$]|^[-+=]|(?<=\d)[.)](?= ))", r"\\\1", " ".join(words.split())), quote=False)


def _caption(picture: Illustration) -> str:
    return _text(f"{picture.caption} ({picture.note})" if picture.note else picture.caption)


def _linked(picture: Illustration) -> str:
    return f"![{_text(picture.caption)}]({quote(picture.path)})"


def _table(rows: Sequence[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (rows[0], [":-:"] * len(rows[0]), *rows[1:]))
