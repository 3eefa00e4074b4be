"""The one place where classic and biped differ."""

from dataclasses import replace

from ...model.errors import TiedUpError
from ...model.game.constructor import Constructor
from ...model.names import listed
from ..mod import learn
from ..mod.facts import ModFacts
from .base import Target
from .biped import Biped
from .classic import Classic

TARGETS: dict[str, type[Target]] = {Classic.generation.name: Classic, Biped.generation.name: Biped}


def target_for(name: str = "", mod: str = "", constructor: str = "") -> Target:
    """The target called `name`; with no name, that of the mod's jar, or else classic.

    `mod` is the path of a jar, folder, GLB or clip to learn from, and `constructor` a typed clip constructor, which
    overrules the mod's. Raises TiedUpError if any of the three is no good.
    """
    facts = learn(mod) if mod else ModFacts()
    if constructor.strip():
        facts = replace(facts, constructor=Constructor.parse(constructor))
    name = name or (facts.generation or Classic.generation).name
    if name not in TARGETS:
        raise TiedUpError(f"There is no target {name!r}; the targets are {listed(TARGETS)}.")
    return TARGETS[name](facts)
