"""What the button of each kind of fix says."""

from . import fixes
from .game.fields import field_label
from .names import listed

_LONGEST = 34
"""Letters that fit the button in a sidebar of the usual width."""

LABELS: dict[type, str] = {
    fixes.RenameRig: "Rename to {name}",
    fixes.RenameBone: "Rename to {name}",
    fixes.RestoreBones: "Restore the Bones",
    fixes.BindMesh: "Bind to the Rig",
    fixes.AddUVs: "Unwrap",
    fixes.FlipFaces: "Flip the Faces",
    fixes.SnapAlpha: "Make Solid or Clear",
    fixes.MoveOntoBody: "Scale and Move into Place",
    fixes.DeformLast: "Move Armature Last",
    fixes.PlainSkinning: "Reset Armature Modifier",
    fixes.StraightenBones: "Straighten the Bones",
    fixes.EvenOutScale: "Even Out the Scale",
    fixes.TakeIn: "Attach to the Rig",
    fixes.MakeSlimVariant: "Make Slim Variant",
    fixes.RemakeSlim: "Remake the Slim Mesh",
    fixes.WeighLooseVertices: "Weigh to Nearest Bone",
    fixes.FoldWeights: "Move Weights to Parent",
    fixes.NormalizeWeights: "Normalize Weights",
    fixes.SwapSides: "Swap Left and Right",
    fixes.RenameMaterial: "Rename to {name}",
    fixes.MakeGrey: "Make the Texture Grey",
    fixes.SetBindings: "Set the {key} for Each Motion",
    fixes.SetId: "Change the Id to {id}",
    fixes.ReplaceContext: "Replace {id}",
    fixes.SetVariantId: "Keep the Id {id}",
    fixes.SetNamespace: "Use the Namespace {namespace}",
    fixes.RenameSeat: "Make It the Seat {id}",
    fixes.LeaveOut: "Leave Out of the Export",
    fixes.AddPostures: "Add Postures",
    fixes.PushOut: "Push the Faces Out",
    fixes.SeparateFaces: "Separate the Faces",
    fixes.BringOut: "Bring It Out",
    fixes.UpdateParts: "Update Parts",
    fixes.RebuildPart: "Rebuild the Part",
    fixes.AddRestClip: "Add {name}",
    fixes.RenameClip: "Rename to {name}",
    fixes.PlayClipAs: "Choose a Name",
    fixes.RenumberClips: "Renumber the Variants",
    fixes.SetClipsAside: "Leave Out of the Export",
    fixes.DropObjectKeys: "Remove the Object's Keys",
    fixes.DropBoneKeys: "Remove Those Keys",
    fixes.MoveKeys: "Give the Keys to {name}",
    fixes.RetargetClip: "Retarget the Clip",
    fixes.KeepFirstFrame: "Keep the First Frame",
    fixes.ConvertRotationKeys: "Convert the Keys",
    fixes.CloseLoop: "Close the Loop",
    fixes.Retime: "Retime to {frames} Frames",
    fixes.KeepShut: "Keep It Shut",
    fixes.RemoveScale: "Remove the Scale",
    fixes.RemoveTwist: "Remove the Twist",
    fixes.RemoveOffset: "Put Back on the Joint",
    fixes.KeyBodyInstead: "Turn the Body Instead",
    fixes.MoveSeatInstead: "Move the Seat Instead",
    fixes.RebaseClips: "Carry Over to Idle",
    fixes.LiftFigure: "Lift onto the Floor",
    fixes.RaiseSeat: "Raise the Seat",
    fixes.LowerSeat: "Lower the Seat",
    fixes.FreeSeat: "Move the Seat Clear",
    fixes.CalmLimbs: "Move the Limbs Less",
}
"""Short enough for the sidebar. The fix's fields are filled in."""


def label_of(fix: fixes.Fix) -> str:
    """A fix that is a matter of choice says so."""
    text = _field_change(fix) if isinstance(fix, fixes.SetField) else LABELS.get(type(fix), "Fix").format(**vars(fix))
    return f"Optional: {text}" if fix.by_choice else text


def tooltip_of(fix: fixes.Fix) -> str:
    return fix.description + ". This changes the look, so Fix All leaves it to you" * fix.by_choice


def _field_change(fix: fixes.SetField) -> str:
    name = field_label(fix.path)
    if fix.value is None:
        return f"Clear {name}"
    words = [str(word).title() for word in fix.value] if isinstance(fix.value, list) else [fix.value]
    text = f"Set {name} to {listed(words, 3)}"
    return text if len(text) <= _LONGEST and not isinstance(fix.value, dict) else f"Correct the {name}"
