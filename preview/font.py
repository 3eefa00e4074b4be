"""A small bitmap font for labels: printable ASCII, 7 px above the line and 2 below."""

import unicodedata

import numpy as np

from ..model.transforms import Array

HEIGHT = 9

# From the space on, in ASCII's order. A glyph is its rows from the top, each a digit in base 32 whose bits are the
# pixels. Blank columns are trimmed, and missing rows are blank.
_GLYPHS = """
0 1111101 55 0avava 4fke5u4 pp248jj ciiclid 11 1222221 2111112 0525 044v44 00000012 00007 0000001 1122244 6999996
2622227 691248f e11611e 999f111 f8e1196 68e9996 f122444 6996996 6999716 0001001 00010012 012421 00f0f 042124 e116404
ehnlnge ehhhvhh uhhuhhu fgggggf uhhhhhu f88e88f f88e888 fggjhhf hhhvhhh 7222227 1111196 hiksihh 888888f hrllhhh
hpljhhh ehhhhhe uhhhugg ehhhhhe3 uhhhuih fgge11u v444444 hhhhhhe hhhaaa4 hhhllla hha4ahh hhhe444 v1248gv 3222223
4422211 3111113 25 0000000f 21 0061797 88e999e 0078887 1179997 0069f87 3474444 007999716 88e9999 1011111 101111112
889aca9 2222221 00ullll 00e9999 0069996 00e999e88 007999711 0056444 007861e 0474443 0099997 00hhaa4 00hhlla 0099699
009999716 00f168f 3224223 11111111 6221226 0005a
"""
_FOLDED = str.maketrans(
    dict(zip("ØøŁłĐđÐðı×–—‘’“”«»", 'OoLlDdDdix--\'\'""""', strict=True))
    | {"ß": "ss", "Æ": "AE", "æ": "ae", "Œ": "OE", "œ": "oe", "Þ": "Th", "þ": "th"}
)


def _glyph(code: str) -> Array:
    """(HEIGHT, width) booleans, with the gap to the next letter."""
    rows = np.array([int(digit, 32) for digit in code.ljust(HEIGHT, "0")])
    pixels = rows[:, None] >> np.arange(4, -1, -1) & 1 > 0
    inked = np.flatnonzero(pixels.any(0))
    return np.pad(pixels[:, inked[0] : inked[-1] + 1] if len(inked) else pixels[:, :2], ((0, 0), (0, 1)))


_BY_LETTER = {chr(number): _glyph(code) for number, code in enumerate(_GLYPHS.split(), ord(" "))}


def folded(text: str) -> str:
    """The text in the font's letters: accents dropped, and `?` for what has no likeness."""
    letters = unicodedata.normalize("NFKD", " ".join(text.split())).translate(_FOLDED)
    return "".join(letter if letter in _BY_LETTER else "?" for letter in letters if not unicodedata.combining(letter))


def lettering(text: str, widest: int) -> Array:
    """(HEIGHT, width) booleans: one line, cut short with dots if it would be wider than `widest` pixels."""
    glyphs = [_BY_LETTER[letter] for letter in folded(text[:widest]) or " "]
    ends = np.cumsum([glyph.shape[1] for glyph in glyphs])
    if ends[-1] > widest:
        dots = np.tile(_BY_LETTER["."], 3)
        glyphs = [*glyphs[: np.searchsorted(ends, widest - dots.shape[1], "right")], dots]
    return np.hstack(glyphs)
