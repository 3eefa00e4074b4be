"""Rules about how an item fits the player, in every situation that its wearer can be in."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from ...model import fixes
from ...model.asset import Asset
from ...model.kinds import EVERY_KIND, WORN
from ...model.names import counted, listed
from ...model.problems import Moment, Problem, Vertices
from ...model.remembered import once_for_each
from ...model.transforms import Array
from ...playback.fit import hidden_by_skin
from ...playback.fit.body_zones import TOUCHING, BodyBox, Worn, worn_meshes
from ...playback.fit.stretch import LONGEST, SHORTEST, elastic_edges, worst_stretch
from ..animation.frames import CANNOT_POSE, is_whole_player, moment_of, situations, when
from ..framework import NOTE, Cost, rule
from ..model.meshes import BROKEN_MESH
from . import floor

MISPLACED = ("mesh.unbound", "mesh.off-body", "weights.unweighted", "weights.wrong-side")
fit_rule = partial(rule, kinds=WORN, unless=(*CANNOT_POSE, *BROKEN_MESH, *MISPLACED), cost=Cost.HEAVY)


@once_for_each
def _fittings(item: Asset) -> list[tuple[Worn, hidden_by_skin.HiddenIslands]]:
    return (
        [(worn, hidden_by_skin.hidden_islands(worn)) for worn in worn_meshes(item)] if is_whole_player(item.rig) else []
    )


def _objects(worn: Worn, vertices: Array) -> list[str]:
    return [piece.name for piece in worn.mesh.pieces if vertices[piece.start : piece.stop].any()]


def _place(worn: Worn, box: BodyBox) -> str:
    """Words for a place on the body, such as "the slim player's left arm"."""
    limb = "trunk" if box.limb == "body" else box.limb.replace("Arm", " arm").replace("Leg", " leg")
    return f"the {'slim ' * worn.slim}player's {limb}"


def _in_idle(item: Asset) -> Moment | None:
    return moment_of(item, situations(item)[0], 0)


def _all_objects(found: Sequence[tuple[Worn, Array]]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for worn, vertices in found for name in _objects(worn, vertices)))


@fit_rule("fit.sunk", NOTE, "A loose part is all but hidden inside the body", buttons="Sf")
def parts_are_outside_the_body(item: Asset) -> Iterator[Problem]:
    if sunk := [(worn, hidden) for worn, hidden in _fittings(item) if hidden.sunk.any()]:
        found = [(worn, np.isin(worn.islands, hidden.numbers[hidden.sunk])) for worn, hidden in sunk]
        names, (worn, hidden) = _all_objects(found), sunk[0]
        deepest = np.where(hidden.sunk, hidden.heights, np.inf).argmin()
        zone = worn.zones[hidden.zones[deepest]]
        count = int(hidden.sunk.sum())
        yield Problem(
            f"{counted(count, 'loose part')} of {listed(names)} cannot be seen{' in Idle' * zone.in_idle}: "
            f"{'it' if count == 1 else 'the deepest'} is {abs(hidden.heights[deepest]):.1f} px inside "
            f"{_place(worn, zone.box)}.",
            hint="Make it larger or move it out, to half a pixel above the skin. If nobody is to see it, delete it.",
            select=Vertices(worn.mesh, found[0][1]),
            fix=fixes.PushOut(names, sunk=True),
            moment=_in_idle(item),
        )


@fit_rule(
    "fit.skin",
    NOTE,
    "Faces lie on the skin or its outer layer, or between them, so they flicker or are covered",
    buttons="Sf",
)
def faces_clear_the_skin(item: Asset) -> Iterator[Problem]:
    lying = [(worn, *found) for worn, hidden in _fittings(item) if (found := _on_the_skin(worn, hidden))]
    if lying:
        names = _all_objects([(worn, vertices) for worn, vertices, _, _ in lying])
        worn, vertices, box, height = lying[0]
        if height <= TOUCHING:
            outcome = "on the skin, so they flicker, or its outer layer covers them"
        elif height >= box.layer - TOUCHING:
            outcome = f"{box.layer:g} px above the skin, just where its outer layer is, so they flicker"
        else:
            outcome = f"only {height:.2f} px above the skin, so its outer layer covers them"
        yield Problem(
            f"At {_place(worn, box)}, faces of {listed(names)} lie {outcome}.",
            hint="Most skins have a second layer, 0.25 px out and 0.5 px on the head. Keep a little further out.",
            select=Vertices(worn.mesh, vertices),
            fix=fixes.PushOut(names, sunk=False),
            moment=_in_idle(item),
        )


def _on_the_skin(worn: Worn, hidden: hidden_by_skin.HiddenIslands) -> tuple[Array, BodyBox, float] | None:
    """A mask of the vertices of faces that lie on the skin, and the box and the height of the largest patch."""
    contacts = hidden_by_skin.contacts(worn, hidden)
    vertices = np.zeros(len(worn.positions), bool)
    for contact in contacts:
        vertices[worn.mesh.triangles[contact.triangles]] = True
    if (covered := ~hidden.sunk).any():
        vertices |= np.isin(worn.islands, hidden.numbers[covered])
    if contacts:
        largest = max(contacts, key=lambda contact: round(contact.area, 3))
        return vertices, largest.zone.box, float(np.median(largest.heights))
    if covered.any():
        return vertices, worn.zones[hidden.zones[covered][0]].box, float(hidden.heights[covered][0])
    return None


@fit_rule(
    "fit.stretch",
    NOTE,
    f"In some situation an edge is under {SHORTEST} or over {LONGEST} times its length in Idle, other than across an "
    "elbow or knee",
    buttons="S",
)
def edges_keep_their_length(item: Asset) -> Iterator[Problem]:
    elastic = [(worn, edges) for worn, _ in _fittings(item) if len(edges := elastic_edges(worn))]
    stretches = [(worn, found) for worn, edges in elastic if (found := worst_stretch(worn, edges, situations(item)))]
    if stretches:
        names = _all_objects([(worn, stretch.vertices) for worn, stretch in stretches])
        worn, stretch = stretches[0]
        before, after = stretch.lengths
        yield Problem(
            f"{when(stretch.wearing, stretch.sample)}, an edge of {listed(names)} goes from {before:.3g} px to "
            f"{after:.3g} px, {stretch.factor:.2g} times its length in Idle, so it looks like rubber"
            f"{' on a slim player' * worn.slim}.",
            hint="Keep the limbs that it joins as far apart in every clip, or weight each piece to one bone. "
            "Try On shows each situation.",
            select=Vertices(worn.mesh, stretch.vertices),
            moment=moment_of(item, stretch.wearing, stretch.sample),
        )


@fit_rule(
    "fit.floor",
    NOTE,
    "In some situation the figure is over a pixel further under the floor than it is with no item",
    kinds=EVERY_KIND,
    buttons="Sf",
    unless=(*CANNOT_POSE, "clip.torso", "seat.place"),
)
def figure_stays_on_the_floor(asset: Asset) -> Iterator[Problem]:
    return floor.of_item(asset) if asset.traits.is_worn else floor.of_own_clips(asset)
