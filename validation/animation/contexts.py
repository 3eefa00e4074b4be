"""Rules about context clips, which replace the mod's own postures."""

from collections.abc import Iterator

from ...model import fixes
from ...model.asset import Asset
from ...model.game.clip_names import CONTEXTS, IDLE
from ...model.kinds import Kind, kinds_where
from ...model.names import listed, near_miss
from ...model.problems import ClipKeys, Problem
from ..framework import ERROR, NOTE, WARNING, rule

_CONTEXTS = (Kind.CONTEXT,)
_CLIPS_ALONE = kinds_where(lambda traits: not traits.has_mesh)


@rule("context.name", WARNING, "The name is not one of the 16, so it replaces nothing", kinds=_CONTEXTS, buttons="f")
def name_is_known(context: Asset) -> Iterator[Problem]:
    if context.id not in CONTEXTS:
        nearest = str(near_miss(context.id, CONTEXTS, 0))
        yield Problem(
            f"The mod has no context called {context.id}, so this one replaces nothing.",
            hint=f"The nearest is {nearest}.",
            fix=fixes.ReplaceContext(nearest),
        )


@rule("context.mesh", WARNING, "An asset that is only clips has a mesh", kinds=_CLIPS_ALONE, buttons="F")
def has_no_mesh(context: Asset) -> Iterator[Problem]:
    if context.mesh:
        pieces = tuple(piece.name for piece in context.mesh.pieces)
        yield Problem(
            f"{context.traits.noun.capitalize()} has only clips, so {listed(pieces)} will not be seen in the game.",
            hint="Remove the mesh, or make it an item of its own.",
            fix=fixes.LeaveOut(pieces),
        )


@rule(
    "context.clips",
    (ERROR, WARNING),
    "A context, library or action has no clip; a warning for several where only the first plays",
    kinds=_CLIPS_ALONE,
    buttons="F",
    unless=("rig.missing",),
)
def has_one_clip(context: Asset) -> Iterator[Problem]:
    rig = context.rig
    if not rig.clips:
        yield Problem(
            f"The {context.kind} has no clip, so there is nothing to play.",
            hint="Add one, and key it.",
            fix=fixes.AddRestClip(rig.source, IDLE),
        )
    elif context.traits.has_one_clip and (rest := rig.clips[1:]):
        yield Problem(
            f"The {context.kind} plays only {rig.clips[0].name}, its first clip, not {listed(c.name for c in rest)}.",
            hint=f"Make {context.traits.noun} of its own for each.",
            fix=fixes.SetClipsAside(rig.source, tuple(clip.source for clip in rest)),
            severity=WARNING,
        )


@rule("context.bones", NOTE, "A context drives the arms or the head", kinds=_CONTEXTS, buttons="S")
def keeps_to_body_and_legs(context: Asset) -> Iterator[Problem]:
    rig = context.game_rig
    upper = rig.standard.bones(["leftArm", "rightArm", "head"])
    for clip in rig.clips[:1]:
        if bones := tuple(bone for bone in clip.tracks if bone in upper):
            yield Problem(
                f"{clip.name} drives {listed(bones)}, which any item worn there will override.",
                hint="A context usually keys only the body and the legs.",
                select=ClipKeys(rig.source, clip.source, bones),
            )
