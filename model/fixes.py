"""What a Fix button does, as data. `scene.edit.fixes` applies each.

Objects, clips and materials are named by their `source`. A class's docstring is the button's tooltip and the line that
reports the fix, with the fields filled in, so it says whatever is lost.
"""

from dataclasses import dataclass
from typing import Any

from .names import listed


@dataclass(frozen=True)
class _Described:
    @property
    def description(self) -> str:
        fields = {key: listed(value) if isinstance(value, tuple) else value for key, value in vars(self).items()}
        return (self.__doc__ or "").format(**fields)


@dataclass(frozen=True)
class RenameRig(_Described):
    """Rename {rig} to {name}"""

    rig: str
    name: str


@dataclass(frozen=True)
class RenameBone(_Described):
    """Rename the bone {bone} to {name}, with its weights and keys"""

    rig: str
    bone: str
    name: str


@dataclass(frozen=True)
class RestoreBones(_Described):
    """Give {rig} the standard {bones}, each under its standard parent"""

    rig: str
    bones: tuple[str, ...]


@dataclass(frozen=True)
class BindMesh(_Described):
    """Bind {part} to the rig"""

    part: str


@dataclass(frozen=True)
class AddUVs(_Described):
    """Unwrap {part}"""

    part: str


@dataclass(frozen=True)
class MoveOntoBody(_Described):
    """Scale {parts} by {scale:g} and move it onto the body"""

    parts: tuple[str, ...]
    scale: float
    offset: tuple[float, ...]


@dataclass(frozen=True)
class DeformLast(_Described):
    """Move the Armature modifier of {part} to the end of its stack"""

    part: str


@dataclass(frozen=True)
class PlainSkinning(_Described):
    """Give {parts} one Armature modifier with the default settings, to show what the game will"""

    parts: tuple[str, ...]


@dataclass(frozen=True)
class StraightenBones(_Described):
    """Set {bones} to one segment, to show what the game will"""

    rig: str
    bones: tuple[str, ...]


@dataclass(frozen=True)
class EvenOutScale(_Described):
    """Give {objects} the same scale on every axis"""

    objects: tuple[str, ...]


@dataclass(frozen=True)
class TakeIn(_Described):
    """Attach {part} to the rig with new weights, so that it is exported"""

    part: str


@dataclass(frozen=True)
class MakeSlimVariant(_Described):
    """Add a copy of the mesh that fits 3-pixel arms"""


@dataclass(frozen=True)
class WeighLooseVertices(_Described):
    """Give each unweighted vertex to the nearest bone"""


@dataclass(frozen=True)
class FoldWeights(_Described):
    """Move the weights of {bones} to the nearest standard parent"""

    bones: tuple[str, ...]


@dataclass(frozen=True)
class NormalizeWeights(_Described):
    """Make each vertex's weights sum to 1, dropping all but its four strongest"""


@dataclass(frozen=True)
class SwapSides(_Described):
    """Give the weights of {part} to the bones on its own side"""

    part: str


@dataclass(frozen=True)
class RenameMaterial(_Described):
    """Rename the material {material} to {name}"""

    material: str
    name: str


@dataclass(frozen=True)
class MakeGrey(_Described):
    """Give {material} a grey copy of its texture, and its colour as the tint; the original is kept"""

    material: str


@dataclass(frozen=True)
class AddRestClip(_Described):
    """Add the clip {name} to {rig}, with the keys of its unnamed action if it plays one"""

    rig: str
    name: str


@dataclass(frozen=True)
class RenameClip(_Described):
    """Rename the clip {clip} to {name}"""

    rig: str
    clip: str
    name: str


@dataclass(frozen=True)
class RenumberClips(_Described):
    """Number the variants of {rig} from 1"""

    rig: str


@dataclass(frozen=True)
class SetClipsAside(_Described):
    """Leave {clips} out of the export; the keys stay in the file as a backup action"""

    rig: str
    clips: tuple[str, ...]


@dataclass(frozen=True)
class DropObjectKeys(_Described):
    """Remove the armature object's own keys from {clip}; a backup action keeps them"""

    rig: str
    clip: str


@dataclass(frozen=True)
class DropBoneKeys(_Described):
    """Remove the keys of {bones} from {clip}; a backup action keeps them"""

    rig: str
    clip: str
    bones: tuple[str, ...]


@dataclass(frozen=True)
class MoveKeys(_Described):
    """Give the keys of {bone} in {clip} to {name}"""

    rig: str
    clip: str
    bone: str
    name: str


@dataclass(frozen=True)
class KeepFirstFrame(_Described):
    """Cut {clip} down to its first frame; a backup action keeps the rest"""

    rig: str
    clip: str


@dataclass(frozen=True)
class ConvertRotationKeys(_Described):
    """Key {bones} in {clip} again in the bone's own rotation mode; a backup action keeps the old keys"""

    rig: str
    clip: str
    bones: tuple[str, ...]


@dataclass(frozen=True)
class CloseLoop(_Described):
    """Make {clip} end on its first pose; a backup action keeps the old ending"""

    rig: str
    clip: str


@dataclass(frozen=True)
class Retime(_Described):
    """Stretch {clip} to {frames} frames; a backup action keeps the old timing"""

    rig: str
    clip: str
    frames: int


@dataclass(frozen=True)
class SetField(_Described):
    """Set {path} to {value}"""

    path: str
    """Dotted, as in the definition."""
    value: Any
    """None leaves the field out."""
    seat: str = ""
    """The seat's rig, for a field of a seat."""


@dataclass(frozen=True)
class SetId(_Described):
    """Change the id to {id}"""

    id: str


@dataclass(frozen=True)
class SetNamespace(_Described):
    """Change the pack's namespace to {namespace}"""

    namespace: str


@dataclass(frozen=True)
class RenameSeat(_Described):
    """Make {rig} the seat {id}"""

    rig: str
    id: str


@dataclass(frozen=True)
class LeaveOut(_Described):
    """Keep {parts} in the scene, but out of the export"""

    parts: tuple[str, ...]


ClipFix = (
    AddRestClip
    | RenameClip
    | RenumberClips
    | SetClipsAside
    | DropObjectKeys
    | DropBoneKeys
    | MoveKeys
    | KeepFirstFrame
    | ConvertRotationKeys
    | CloseLoop
    | Retime
)
Fix = (
    RenameRig
    | RenameBone
    | RestoreBones
    | BindMesh
    | AddUVs
    | MoveOntoBody
    | DeformLast
    | PlainSkinning
    | StraightenBones
    | EvenOutScale
    | TakeIn
    | MakeSlimVariant
    | WeighLooseVertices
    | FoldWeights
    | NormalizeWeights
    | SwapSides
    | RenameMaterial
    | MakeGrey
    | SetField
    | SetId
    | SetNamespace
    | RenameSeat
    | LeaveOut
    | ClipFix
)
"""mypy refuses a class that is missing here, and one here that `scene.edit.fixes` does not handle."""
