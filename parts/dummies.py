"""The dummies that wear an item in its icon, where its parts alone would not say what it is."""

import numpy as np

from ..model.transforms import Array
from ..surfaces.icon_tones import EMPTY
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
_COLOURS = np.array(
    [[(212, 168, 136), (140, 96, 68)], [(104, 164, 168), (196, 200, 204)], [(100, 112, 164), (150, 170, 200)]]
)
"""For the skin, the shirt and the trousers: the usual colour, and another."""
_UNLIKE = 70


def dummies(stance: Stance) -> list[Ground]:
    """The dummies to try, from the closest view to the whole figure."""
    return [*_CLOSE, *[_LYING] * (stance is Stance.LYING), _WHOLE]


def dummy_colours(ground: Ground, worn: Array) -> list[tuple[Array, Array]]:
    """The colour of its skin, its shirt and its trousers, each with its pixels. They are unlike the colours worn,
    except in a garment's close-up, where little of it shows."""
    shirt = ground.limbs["body"] & (ground.heights < 23) | ground.limbs["rightArm"] & (ground.heights > 20)
    trousers = ground.limbs["rightLeg"] & (ground.heights > 4)
    clarity = np.abs(_COLOURS[:, :, None] - worn).sum(3).min(2).clip(max=_UNLIKE)
    colours = _COLOURS[np.arange(len(_COLOURS)), clarity.argmax(1) * (not ground.is_garment)]
    return list(zip(colours, (ground.tones != EMPTY, shirt, trousers), strict=True))
