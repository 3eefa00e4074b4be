"""What the mod's own files have settled, and what is still assumed."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np

from ...formats.efjson import Format
from ...formats.glb.reader import read_glb
from ...model.asset import Asset
from ...model.errors import TiedUpError
from ...model.game.assumptions import ASSUMPTIONS
from ...model.game.clip_names import TEMPLATES
from ...model.game.constructor import Constructor
from ...model.game.fields import SOUNDS
from ...model.game.generations import Generation
from ...model.game.standards import STANDARDS, Standard
from ...model.names import listed
from ...model.rig import Rig
from ...model.skeleton import Skeleton
from ...model.transforms import near, unit
from ...rigging.borrowing import borrowing
from ...rigging.rest_pose import rest_pose_of, segments


@dataclass(frozen=True, eq=False)
class Rest:
    """One of the mod's own player rigs."""

    skeleton: Skeleton
    """Every bone of its standard."""
    file: str
    guessed: tuple[str, ...] = ()
    """The bones that the file lacked, which stand as the standard has them."""


@dataclass(frozen=True)
class Status:
    """Whether one assumption is confirmed, for the panel."""

    subject: str
    confirmed: bool
    detail: str
    """What was found or, failing that, what is assumed."""


@dataclass(frozen=True, eq=False)
class ModFacts:
    """What was learnt from the mod's files. Anything that was not found is None or empty."""

    generation: Generation | None = None
    rests: Mapping[str, Rest] = field(default_factory=dict)
    """By the name of the standard."""
    constructor: Constructor | None = None
    clip_format: Format | None = None
    found_sounds: tuple[str, ...] = ()
    found_templates: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    template_glbs: Mapping[str, bytes] = field(default_factory=dict, repr=False)
    """The files of `found_templates`. One is only read when an item names it."""
    context_files: Mapping[str, bytes] = field(default_factory=dict, repr=False)
    """The mod's own context clips, as emotes or biped clips, by the context's name."""

    def __bool__(self) -> bool:
        return any(vars(self).values())

    @property
    def sounds(self) -> tuple[str, ...]:
        return self.found_sounds or SOUNDS

    @property
    def templates(self) -> Mapping[str, tuple[str, ...]]:
        """The names of each template's clips, by its location."""
        return self.found_templates or TEMPLATES

    def with_template(self, item: Asset) -> Asset:
        """The item with the clips of the mod's template that it names, unless it has found them elsewhere."""
        data = self.template_glbs.get(item.value("animation_source", str))
        if data and item.traits.is_worn and not item.borrowed_clips:
            with suppress(TiedUpError):  # with a damaged template, the item is as it is without the jar
                return borrowing(item, _rig_in(data))
        return item

    def skeleton(self, standard: Standard) -> Skeleton | None:
        rest = self.rests.get(standard.name)
        return rest.skeleton if rest else None

    def applied_to(self, generation: Generation) -> Generation:
        """The generation with the mod's own sounds and rest poses, for the rules to use."""
        return replace(generation, sounds=self.sounds, rests=tuple(rest.skeleton for rest in self.rests.values()))

    def statuses(self) -> dict[str, Status]:
        """Each of ASSUMPTIONS, by its key."""
        found = {f"{name}-rest": _described(rest, STANDARDS[name]) for name, rest in self.rests.items()}
        if self.constructor:
            found["constructor"] = self.constructor.command("<id>")
        if self.clip_format:
            found["clip-format"] = str(self.clip_format)
        if self.found_sounds:
            found["sounds"] = listed(self.found_sounds)
        if self.found_templates:
            found["templates"] = listed(location.rpartition("/")[2] for location in self.found_templates)
        confirmed = found.keys() - {f"{name}-rest" for name, rest in self.rests.items() if rest.guessed}
        return {
            key: Status(
                assumption.subject.replace("`", ""),
                key in confirmed,
                found.get(key, assumption.choice.replace("`", "")),
            )
            for key, assumption in ASSUMPTIONS.items()
        }


@lru_cache(maxsize=8)
def _rig_in(glb: bytes) -> Rig:
    return read_glb(glb).rig


def _described(rest: Rest, standard: Standard) -> str:
    rest_pose = rest_pose_of(rest.skeleton, standard)
    ahead = unit(rest_pose.figure[:3, 1])
    axis = int(np.abs(ahead).argmax())
    hanging = all(near(rest_pose.pieces[upper], rest_pose.figure) for upper, _ in segments(standard) if "Arm" in upper)
    text = f"Arms {'down' if hanging else 'out'}, facing {'+' if ahead[axis] > 0 else '-'}{'XYZ'[axis]}"
    return f"{text}, from {rest.file}" + (f", which lacks {listed(rest.guessed)}" if rest.guessed else "")
