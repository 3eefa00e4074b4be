"""Links: a chain, a rope, a strap or a bar from one part to another, or hanging free from one."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from itertools import product

import numpy as np

from ...model.errors import TiedUpError
from ...model.kinds import MODELS
from ...model.transforms import Array, cross, placing, unit
from ...surfaces.icon_tones import EMPTY, SIDE, neighbours
from ...surfaces.ramps import Tone
from ...surfaces.table import Surface
from .. import settings
from ..anchors import Anchor, Host, Side, facing
from ..hanging import Arc, dangling, hung, straight, taut
from ..lines import BREADTH, Line
from ..part import Built, Part
from ..settings import Form, Setting, setting
from ..shapes import Solid, box, fine, hoop, on, rectangle
from ..signs import Ground, Point, Sign, pixel_at
from ..support import Layer, Obstacles, Support

_EYE = 0.625
"""How far above its host's face a link begins."""
_MOST_ROUTES = 6
_STRAP = 0.375
_DEEPEST_BAR = 0.75
_SHORTEST = 2.5
"""Ends that are closer leave no room for a link to be seen, so other sides are preferred."""
_LEAD = 7
"""The length of a lead in an icon."""
_UP = np.array([0.0, 0, 1])


class LinkForm(Enum):
    CHAIN = Form("Chain", "Chain", Surface.IRON, usual={"width": 1})
    ROPE = Form("Rope", "Rope", Surface.ROPE, usual={"width": 1})
    STRAP = Form("Strap", "Strap", Surface.LEATHER)
    BAR = Form("Bar", "Bar", Surface.IRON, usual={"width": 0.75})


@dataclass(frozen=True, kw_only=True)
class Link(Part):
    """Join two selected parts, or the two sides of a pair. On one part that is no pair, it hangs free as a lead"""

    layer, icon, arguments, assets = Layer.FITTING, "LINKED", ("slack",), MODELS

    form: LinkForm = setting(LinkForm.CHAIN, Setting("Kind", "What joins the parts"))
    side: Side = settings.side()
    width: float = settings.width()
    link_size: float = setting(2.25, Setting("Link Size", "The length of one link of the chain", 1.5, 6, step=0))
    slack: float = settings.slack()
    length: float = settings.length()

    def most_hosts(self) -> int:
        return 2

    def settings_in_use(self, ends: int) -> list[str]:
        reach = ["length"] if ends == 1 else ["slack"] * (self.form is not LinkForm.BAR)
        return ["side", "link_size" if self.form is LinkForm.CHAIN else "width", *reach]

    def build(self, support: Support, hosts: Sequence[Host]) -> Built:
        """With two hosts of which one is a pair, each limb of the pair gets a link to the other host."""
        halves = [host.halves(self.side, support.wearer) for host in hosts]
        ends = np.array([_start(anchor) for own in halves for anchors in own for anchor in anchors])
        obstacles = support.obstacles(ends, max(self.slack, self.length))
        if len(hosts) == 1 and len(halves[0]) == 1:
            return self._lead(halves[0][0], support, obstacles)
        starts, stops = halves if len(hosts) > 1 else (halves[0][:1], halves[0][1:])
        solids, anchors = [], []
        for half in range(max(len(starts), len(stops))):
            choices = (zip if len(hosts) == 1 else product)(starts[half % len(starts)], stops[half % len(stops)])
            line = Line(*self._route(choices, obstacles), support.wearer)
            solids += self._along(line)
            # Two links may share the eye of a single part.
            solids += self._eyes(end for end, own in ((line.start, starts), (line.end, stops)) if half < len(own))
            anchors.append(replace(_middle(line, obstacles), half=half))
        return Built(solids, anchors, is_posed=True)

    def sign(self, ground: Ground, hosts: Sequence[Sign]) -> Sign | None:
        """A line that bows if it is slack. A lead hangs straight, and slants where there is no room below."""
        if not hosts:
            return None
        starts, stops = hosts[0].ends, hosts[-1].ends
        bow = np.multiply(ground.sag, min(self.slack * 2, 3.5) * (self.form is not LinkForm.BAR))
        if len(hosts) > 1:
            routes = [(starts[half], stops[half]) for half in (0, -1)]
        elif len(starts) > 1:
            routes = [(starts[0], starts[-1])]
        else:
            row, column = starts[0]
            drop = min(SIDE - 1 - row, _LEAD)
            routes, bow = [(starts[0], (row + drop, column + max(_LEAD - 2 - drop, 0)))], np.zeros(2)
        paths = [_pixels_between(start, stop, bow) for start, stop in routes]
        tones = np.max([self._line(path) for path in paths], 0)
        for host in hosts:
            tones[host.tones != EMPTY] = EMPTY
        row, column = (paths[0][len(paths[0]) // 2] + paths[0][(len(paths[0]) - 1) // 2]) / 2
        return Sign(tones, {Side.FRONT: [(row, column)]}, [(row, column)])

    def _line(self, path: Array) -> Array:
        """A light line with a dark underside. A chain's pixels are light and dark by turns, from its middle outward."""
        tones, from_the_middle = np.full((SIDE, SIDE), EMPTY), np.abs(2 * np.arange(len(path)) + 1 - len(path)) // 2
        is_chain, top = self.form is LinkForm.CHAIN, Tone.BASE + (self.form in (LinkForm.CHAIN, LinkForm.BAR))
        tones[*path.T] = np.where(is_chain & (from_the_middle % 2 == 1), Tone.SHADE, top)
        above, left, _, _ = neighbours(tones != EMPTY)
        is_level = np.ptp(path[:, 1]) >= np.ptp(path[:, 0])
        return np.where((above if is_level else left) & (tones == EMPTY), Tone.DEEP if is_chain else Tone.DARK, tones)

    def _lead(self, choices: Sequence[Anchor], support: Support, obstacles: Obstacles) -> Built:
        """A link that hangs free: from its host's underside, or else from the first side that is not covered."""
        start = min(choices, key=lambda own: (obstacles.gaps(_start(own)) < 0.2, own.side is not Side.BOTTOM))
        arc = dangling(_start(start), start.matrix[:3, 1], self.length, self._radius, obstacles)
        line = Line(arc, start, start, support.wearer)
        tip, along = arc.points[-1], unit(arc.points[-1] - arc.points[-2])
        end = facing(tip, cross(along, line.flat_side), -along)
        solids = [*self._along(line), *self._eyes([start])]
        if self.form in (LinkForm.ROPE, LinkForm.STRAP):  # a loop for the hand
            loop = hoop(rectangle(3, 4, corner=0.875), self._depth + 0.125, 0.75)
            solids += on(start.weights, fine([loop.moved(end @ placing((0, 0, -1.75), (90, 0, 0)))]))
            end = end @ placing((0, 0, -3.5))
        return Built(solids, [Anchor(Side.BOTTOM, end, start.weights)], is_posed=True)

    @property
    def _radius(self) -> float:
        return min((self.link_size * BREADTH if self.form is LinkForm.CHAIN else self.width) / 2, _EYE)

    @property
    def _depth(self) -> float:
        return _STRAP if self.form is LinkForm.STRAP else self.width

    def _route(self, choices: Iterable[tuple[Anchor, Anchor]], obstacles: Obstacles) -> tuple[Arc, Anchor, Anchor]:
        """The two ends between which it hangs best."""
        routes = []
        for start, end in choices:
            distance = float(np.linalg.norm(_start(end) - _start(start)))
            is_buried = obstacles.gaps(np.array([_start(start), _start(end)])).min() < 0
            routes.append(
                (round(distance + 10 * max(_SHORTEST - distance, 0) + 8 * is_buried, 3), distance, start, end)
            )
        best, lowest, slack = None, np.inf, self.slack * (self.form is not LinkForm.BAR)
        for least, distance, start, end in sorted(routes, key=lambda route: route[0])[:_MOST_ROUTES]:
            if least >= lowest:
                break
            arc = self._arc(_start(start), _start(end), obstacles)
            if (cost := round(arc.cost + least - distance - slack, 2)) < lowest:
                best, lowest = (arc, start, end), cost
        assert best
        if self.form is LinkForm.BAR and best[0].sunk > _DEEPEST_BAR:
            raise TiedUpError("The body is in the way of a straight bar. Change the pose or the side, or use a chain.")
        if best[0].length < 0.5:
            raise TiedUpError("Both ends of the link would be in one spot. Move the parts apart, or give it slack.")
        return best

    def _arc(self, start: Array, end: Array, obstacles: Obstacles) -> Arc:
        if self.form is LinkForm.BAR:
            return straight(start, end, self.width / 2, obstacles)
        if not self.slack:
            return taut(start, end, min(self._radius, self._depth / 2), obstacles)
        return hung(start, end, float(np.linalg.norm(end - start)) + self.slack, self._radius, obstacles)

    def _along(self, line: Line) -> list[Solid]:
        if self.form is LinkForm.CHAIN:
            return line.chain(self.link_size)
        if self.form is LinkForm.ROPE:  # it has no eyes, and runs into its hosts
            points = line.arc.points.copy()
            points[0] = line.start.above(0.1)
            points[-1] = points[-1] if line.end is line.start else line.end.above(0.1)
            line = replace(line, arc=replace(line.arc, points=points))
        return [line.tube(self.width, self._depth)]

    def _eyes(self, ends: Iterable[Anchor]) -> list[Solid]:
        side = 0.875 if self.form is LinkForm.CHAIN else self.width + (0.625 if self.form is LinkForm.BAR else 0.25)
        eye = box((side, 1.125, side), (0, 0.4375, 0))
        needy = (end for end in ends if any(end.size) and self.form is not LinkForm.ROPE)
        return fine(replace(eye.moved(end.matrix), weights=end.weights) for end in needy)


def _start(anchor: Anchor) -> Array:
    """Where a link begins: in an eye above a face, or directly at a ring or another link."""
    return anchor.above(_EYE * any(anchor.size))


def _middle(line: Line, obstacles: Obstacles) -> Anchor:
    """Where a padlock or another link hangs from it. It faces the more open side."""
    before, middle, after = line.arc.divided(10)[4:7]
    outward = cross(after - before, _UP)
    outward = unit(outward) if np.linalg.norm(outward) > 0.01 else np.array([0.0, 1, 0])
    outward = max((outward, -outward), key=lambda way: (obstacles.gaps(middle + 2 * way).round(2), way[1]))
    (weights,) = line.weights_at(np.array([0.5]))
    return Anchor(Side.FRONT, facing(middle, outward, _UP), weights)


def _pixels_between(start: Point, stop: Point, bow: Array) -> Array:
    """(pixels, 2): a line that is one pixel wide, and whose middle is `bow` off the straight way."""
    shares = np.linspace(0, 1, 4 * SIDE)[:, None]
    points = pixel_at((1 - shares) * start + shares * stop + 4 * shares * (1 - shares) * bow).clip(0, SIDE - 1)
    path = list(dict.fromkeys(map(tuple, points.tolist())))
    for _ in range(2):  # a pixel in the corner of a step is left out, from each end toward the middle
        for index in range(len(path) // 2 - 1, 0, -1):
            if np.abs(np.subtract(path[index - 1], path[index + 1])).max() <= 1:
                del path[index]
        path.reverse()
    return np.array(path)
