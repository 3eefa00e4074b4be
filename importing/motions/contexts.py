"""The mod's own contexts, where its jar has them in a format that can be read."""

from collections.abc import Iterable
from contextlib import suppress

from ...exporting.mod.facts import ModFacts
from ...model.asset import Asset
from ...model.errors import TiedUpError
from ...model.kinds import Kind
from ...model.rig import FPS
from ...templates.motion.keys import player
from ...templates.motion.postures import POSTURE_LIMBS
from .files import read_json_motion
from .playable import Wanted, clip_of


def mods_contexts(facts: ModFacts, names: Iterable[str]) -> list[Asset]:
    """Read the named contexts from the jar. One that is missing or unreadable is left out, so our stand-in plays."""
    contexts = []
    for name in (name for name in names if name in facts.context_files):
        with suppress(TiedUpError):
            motion = read_json_motion(facts.context_files[name], name, "", [])
            clip = clip_of(motion, Wanted(name, FPS, POSTURE_LIMBS, loops=True), [])
            contexts.append(Asset(Kind.CONTEXT, name, rig=player(clip)))
    return contexts
