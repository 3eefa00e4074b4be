"""The line in a biped clip that tells the mod which Java class to build from it."""

import re
from dataclasses import dataclass

from ..errors import FormatError
from .assumptions import ARMATURE_ARGUMENT, CLIP_CLASS

POSE_CLASS, GAIT_CLASS = "StaticAnimation", "MovementAnimation"
USUAL_BLEND = "0.15"

_BLEND, _LOOPS, _ID = "F", "Z", "java.lang.String"
_ARGUMENT = r"[^#,()]+#[\w.$]+"
_COMMAND = re.compile(rf"\(({_ARGUMENT}(?:,{_ARGUMENT})*)\)#([\w.$]+)")


@dataclass(frozen=True)
class Constructor:
    """The constructor command of one clip, used as the pattern for the commands of all other clips."""

    arguments: tuple[tuple[str, str], ...]
    """Each value with its Java type."""
    clip_class: str

    @classmethod
    def parse(cls, text: str) -> "Constructor":
        """From a command, which may have been pasted with spaces, quotes or its key."""
        found = _COMMAND.search("".join(text[:2000].split()))
        pairs = [argument.partition("#") for argument in found[1].split(",")] if found else []
        if not found or not {_LOOPS, _ID} <= {kind for _, _, kind in pairs}:
            raise FormatError(
                f"{text[:80]!r} is not a clip constructor. Copy the invocation_command from one of the mod's clips; "
                f"it looks like {ASSUMED_CONSTRUCTOR.command('tiedup:idle')}."
            )
        return cls(tuple((value, kind) for value, _, kind in pairs), found[2])

    @property
    def class_name(self) -> str:
        return self.clip_class.rpartition(".")[2]

    @property
    def loops(self) -> bool:
        return next(value for value, kind in self.arguments if kind == _LOOPS) == "true"

    def with_usual_blend(self) -> "Constructor":
        return Constructor(self._stating({_BLEND: USUAL_BLEND}), self.clip_class)

    def command(self, clip_id: str, loops: bool = True, gait: bool = False) -> str:
        arguments = self._stating({_LOOPS: str(loops).lower(), _ID: clip_id})
        name = GAIT_CLASS if gait else POSE_CLASS if self.class_name == GAIT_CLASS else self.class_name
        return f"({','.join(map('#'.join, arguments))})#{self.clip_class.removesuffix(self.class_name)}{name}"

    def _stating(self, values: dict[str, str]) -> tuple[tuple[str, str], ...]:
        """The arguments, with a new value for the first of each given type."""
        left = dict(values)
        return tuple((left.pop(kind, value), kind) for value, kind in self.arguments)


ASSUMED_CONSTRUCTOR = Constructor.parse(
    f"({USUAL_BLEND}#{_BLEND},true#{_LOOPS},id#{_ID},{ARMATURE_ARGUMENT})#{CLIP_CLASS}"
)
