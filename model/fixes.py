"""What a Fix button does, as data. `scene.edit.fixes` applies each.

Objects, clips and materials are named by their `source`. A class's docstring is the button's tooltip and the line that
reports the fix, with the fields filled in, so it says whatever is lost.

A field with `compare=False` lists where a fault was seen. A quick check may see it in fewer places than a full one, and
still offers the same fix.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import ClassVar

from .names import listed


@dataclass(frozen=True)
class _Described:
    by_choice: ClassVar[bool] = False
    """True if it changes the look in a way that the artist may not want. Fix All and `--fix` leave it alone."""

    @property
    def description(self) -> str:
        fields = {key: listed(value) if isinstance(value, tuple) else value for key, value in vars(self).items()}
        return (self.__doc__ or "").format(**fields)


@dataclass(frozen=True)
class _ByChoice(_Described):
    by_choice = True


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
    """Bind {mesh} to the rig"""

    mesh: str


@dataclass(frozen=True)
class AddUVs(_Described):
    """Unwrap {mesh}"""

    mesh: str


@dataclass(frozen=True)
class FlipFaces(_Described):
    """Turn the inside-out faces of {mesh} outward"""

    mesh: str


@dataclass(frozen=True)
class SnapAlpha(_ByChoice):
    """Make each texel of {material} solid, or clear if it is all but clear; the original picture is kept"""

    material: str


@dataclass(frozen=True)
class MoveOntoBody(_Described):
    """Scale {meshes} by {scale:g} and move it onto the body"""

    meshes: tuple[str, ...]
    scale: float
    offset: tuple[float, ...]


@dataclass(frozen=True)
class DeformLast(_Described):
    """Move the Armature modifier of {mesh} to the end of its stack"""

    mesh: str


@dataclass(frozen=True)
class PlainSkinning(_Described):
    """Give {meshes} one Armature modifier with the default settings, to show what the game will"""

    meshes: tuple[str, ...]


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
    """Attach {mesh} to the rig with new weights, so that it is exported"""

    mesh: str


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
    """Give the weights of {mesh} to the bones on its own side"""

    mesh: str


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
class PlayClipAs(_ByChoice):
    """Rename the clip {clip} to {name}, which the mod plays"""

    rig: str
    clip: str
    name: str
    clips: Mapping[str, str] = field(compare=False, hash=False)
    """The source of each clip that the artist may choose instead, by its name."""
    names: tuple[str, ...] = field(compare=False)
    """The names that it may be given."""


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
class RetargetClip(_Described):
    """Carry the motion of {clip} over from {armature}; the old action stays in the file"""

    rig: str
    clip: str
    armature: str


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
class KeepShut(_Described):
    """Hold {bones} shut in Shake, which is added if there is none; a backup action keeps any old keys"""

    rig: str
    clips: tuple[str, ...] = field(compare=False)
    bones: tuple[str, ...] = field(compare=False)


@dataclass(frozen=True)
class RemoveScale(_Described):
    """Key the player's bones at their own size in {clips}; a backup action keeps the old keys"""

    rig: str
    clips: tuple[str, ...] = field(compare=False)


@dataclass(frozen=True)
class RemoveTwist(_Described):
    """Keep only the bend of {bones} in {clips}; a backup action keeps the old keys"""

    rig: str
    clips: tuple[str, ...] = field(compare=False)
    bones: tuple[str, ...] = field(compare=False)


@dataclass(frozen=True)
class RemoveOffset(_Described):
    """Put {bones} back on the joint in {clips}; a backup action keeps the old keys"""

    rig: str
    clips: tuple[str, ...] = field(compare=False)
    bones: tuple[str, ...] = field(compare=False)
    are_lower: bool
    """Tells the fix for forearms and shins from that for other bones, since `bones` is not compared."""


@dataclass(frozen=True)
class KeyBodyInstead(_Described):
    """Turn the whole figure in {clips}, and the thighs back if they are held; a backup action keeps the old keys"""

    rig: str
    clips: tuple[str, ...] = field(compare=False)
    free_legs: bool
    """True if the fix may add keys for the thighs to a clip that has none for them."""


@dataclass(frozen=True)
class MoveSeatInstead(_Described):
    """Move {rig} itself by its Idle's offset, and take that out of its clips; backup actions keep the old keys"""

    rig: str


@dataclass(frozen=True)
class RebaseClips(_ByChoice):
    """Carry {clips} over to the present Idle, with the same movement; a backup action keeps the old keys"""

    rig: str
    clips: tuple[str, ...]


@dataclass(frozen=True)
class LiftFigure(_ByChoice):
    """Raise the figure onto the floor in {clips}; a backup action keeps the old keys"""

    rig: str
    clips: tuple[str, ...]
    pixels: tuple[tuple[float, ...], ...]
    """For each clip, how far in each frame."""


@dataclass(frozen=True)
class RaiseSeat(_ByChoice):
    """Raise {rig} by {pixels:.1f} px, so that its player is on the floor"""

    rig: str
    pixels: float


@dataclass(frozen=True)
class LowerSeat(_Described):
    """Lower {rig} by {pixels:.1f} px, so that its player rests on what is beneath"""

    rig: str
    pixels: float


@dataclass(frozen=True)
class FreeSeat(_ByChoice):
    """Move {rig} up or sideways, by the shortest way that takes its player out of the frame"""

    rig: str


@dataclass(frozen=True)
class CalmLimbs(_ByChoice):
    """Keep {limbs} nearer to Idle in {clips}, and the rest if need be; a backup action keeps the old keys"""

    rig: str
    clips: tuple[str, ...]
    limbs: tuple[str, ...]


@dataclass(frozen=True)
class AddPostures(_ByChoice):
    """Add clips for sitting, kneeling and sneaking; any that you have keyed stay"""


@dataclass(frozen=True)
class PushOut(_ByChoice):
    """Move the hidden faces of {meshes} out, to just above the skin's outer layer"""

    meshes: tuple[str, ...]
    sunk: bool
    """True for islands inside the body, and False for faces on the skin."""


@dataclass(frozen=True)
class SeparateFaces(_ByChoice):
    """Lift the smaller of two faces that flicker by a twentieth of a pixel, on {meshes}"""

    meshes: tuple[str, ...]


@dataclass(frozen=True)
class BringOut(_ByChoice):
    """Move or widen what is buried of {meshes}, until it stands a quarter of a pixel out"""

    meshes: tuple[str, ...]


@dataclass(frozen=True)
class UpdateParts(_ByChoice):
    """Rebuild the parts that are out of date. A mesh whose source has changed loses edits to its shape and weights"""


@dataclass(frozen=True)
class RebuildPart(_ByChoice):
    """Build {part} afresh from its settings. What you have reshaped or painted on it is lost"""

    part: str


@dataclass(frozen=True)
class RemakeSlim(_ByChoice):
    """Make the slim mesh afresh from the wide one. An edited one stays as a hidden backup"""

    meshes: tuple[str, ...]


@dataclass(frozen=True)
class SetField(_Described):
    """Set {path} to {value}"""

    path: str
    """Dotted, as in the definition."""
    value: object
    """None leaves the field out."""
    seat: str = ""
    """The seat's rig, for a field of a seat."""


@dataclass(frozen=True)
class SetBindings(_Described):
    """Set the {key} of {motions} to {value}"""

    motions: tuple[str, ...]
    key: str
    value: object


@dataclass(frozen=True)
class SetId(_Described):
    """Change the id to {id}"""

    id: str


@dataclass(frozen=True)
class SetVariantId(_Described):
    """Give the variant {variant} the id {id}"""

    variant: str
    """The variant's id before the fix."""
    id: str


@dataclass(frozen=True)
class ReplaceContext(_ByChoice):
    """Change the id to {id}, so that it replaces that context of the mod's for every player"""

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
    """Keep {meshes} in the scene, but out of the export"""

    meshes: tuple[str, ...]


ClipFix = (
    AddRestClip
    | RenameClip
    | PlayClipAs
    | RenumberClips
    | SetClipsAside
    | DropObjectKeys
    | DropBoneKeys
    | MoveKeys
    | RetargetClip
    | KeepFirstFrame
    | ConvertRotationKeys
    | CloseLoop
    | Retime
    | KeepShut
)
PoseFix = RemoveScale | RemoveTwist | RemoveOffset | KeyBodyInstead | MoveSeatInstead | LiftFigure | RaiseSeat
Fix = (
    RenameRig
    | RenameBone
    | RestoreBones
    | BindMesh
    | AddUVs
    | FlipFaces
    | SnapAlpha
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
    | SetBindings
    | SetId
    | SetVariantId
    | ReplaceContext
    | SetNamespace
    | RenameSeat
    | LeaveOut
    | AddPostures
    | LowerSeat
    | FreeSeat
    | CalmLimbs
    | PushOut
    | SeparateFaces
    | BringOut
    | UpdateParts
    | RebuildPart
    | RemakeSlim
    | RebaseClips
    | ClipFix
    | PoseFix
)
"""mypy refuses a class that is missing here, and one here that `scene.edit.fixes` does not handle."""
