"""The dummies that wear an item in its icon, where its parts alone would not say what it is."""

import numpy as np

from ..model.transforms import Array
from ..surfaces.ramps import LUMA
from .signs import Ground, Stance, drawings

_DRAWN = drawings("""
head               trunk             shins             legs
................   ................  ................  ................
................   ......NNNN......  .cccc......cccc.  ...WWWWWWWWWW...
....11111111....H  ......NNNN......  .cccc......cccc.  ...WWWWWWWWWW...
...1444443330...H  .ssSSSSSSSSSSss.  .cccc......cccc.  ...pppppppppp...
...1443333320...B  .ssSSSSSSSSSSss.  .cccc......cccc.  ..ppppp..ppppp..
...1433333320...B  .ssSSSSSSSSSSss.  .cccc......cccc.  ..tttt....tttt..
...1303333020...E  .ssCCCCCCCCCCss.  .aaaa......aaaa.  ..tttt....tttt..
...1303333020...E  ...CCCCCCCCCC...  .aaaa......aaaa.  ..tttt....tttt..
...1333333320...O  ...RRRRRRRRRR...  .aaaa......aaaa.  ..kkkk....kkkk..
...1333333320...O  ...RRRRRRRRRR...  .oooo......oooo.  ..kkkk....kkkk..
...1333333320...M  ...RRRRRRRRRR...  .oooo......oooo.  ..cccc....cccc..
...1333113320...M  ...WWWWWWWWWW...  .oooo......oooo.  ..aaaa....aaaa..
...1233333220...J  ...WWWWWWWWWW...  ooooo......ooooo  ..aaaa....aaaa..
....00000000....J  ...PPPPPPPPPP...  ooooo......ooooo  .ooooo....ooooo.
................   ...PPPPPPPPPP...  ................  .ooooo....ooooo.
................   ................  ................  ................
""") | drawings("""
upper              whole             lying
.....111111.....H  ......HHHH......  ................
.....133330.....B  ......EEEE......  ...........ooooo
.....103300.....E  ......OOOO......  ...........ooooo
.....133320.....M  ......MMMM......  .............aaa
..sssSNNNNSsss..   ..sssSNNNNSsss..  .............aaa
.ssssSSSSSSssss.   .uuusSSSSSSsuuu.  .......hhh...ccc
.uuu.SSSSSS.uuu.   .uuu.CCCCCC.uuu.  .......www...ccc
.uuu.CCCCCC.uuu.   .eee.RRRRRR.eee.  11111.eeww...cccH
.eee.CCCCCC.eee.   .www.WWWWWW.www.  13330.eee....kkkB
.eee.RRRRRR.eee.   .hhh.pppppp.hhh.  10330uuu.....kkkE
.www.RRRRRR.www.   ....ttt..ttt....  13330sSCRWWptkkkO
.www.WWWWWW.www.   ....ttt..ttt....  13330NSCRWWptkkkM
.fff.WWWWWW.fff.   ....kkk..kkk....  00000NSCRWWptkkkJ
.hhh.pppppp.hhh.   ....ccc..ccc....  .....NSCRWWptkk.
.....pppppp.....   ....aaa..aaa....  ................
................   ...oooo..oooo...  ................
""")
_CLOSE = [Ground(_DRAWN[name], is_close=True) for name in ("head", "trunk")]
_CLOSE += [Ground(_DRAWN[name]) for name in ("shins", "legs", "upper")]
_WHOLE, _LYING = Ground(_DRAWN["whole"]), Ground(_DRAWN["lying"], sag=(-1, 0))
_PALE, _DARK = np.array([(208, 204, 198), (84, 86, 104)])
_LIGHT = 150


def dummies(stance: Stance) -> list[Ground]:
    """The dummies to try, from the closest view to the whole figure."""
    return [*_CLOSE, *[_LYING] * (stance is Stance.LYING), _WHOLE]


def dummy_colour(worn: Array) -> Array:
    """One plain colour, pale or dark, from which the colours (parts, 3) that it wears stand out."""
    return _DARK if np.median(worn @ LUMA) > _LIGHT else _PALE
