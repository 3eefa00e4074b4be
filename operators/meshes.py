"""Binding, weights, UVs and tints."""

import bpy
from bpy.props import BoolProperty, EnumProperty, IntProperty, StringProperty
from bpy.types import Context, Object

from ..model.errors import TiedUpError
from ..model.kinds import MODELS, WORN
from ..model.names import counted, listed
from ..scene.data import attachment, modes
from ..scene.data.access import mesh_of, view_layer
from ..scene.data.assets import SceneAsset, refreshed
from ..scene.data.part_settings import is_part
from ..scene.data.records import record_of
from ..scene.edit import fields
from ..scene.edit.clips import rebase
from ..scene.edit.derived import slim, sources
from ..scene.edit.linked import why_linked
from ..scene.edit.materials import tint, unwrapping
from ..scene.edit.meshes import attach, weights
from ..scene.edit.parts.rebuilding import kept_as_parts
from ..scene.read.derived.sources import may_have_source
from .base import AssetEdit, OnSelection, meshes_in_edit_mode, selected_meshes


def _meshes_being_edited(context: Context) -> list[Object]:
    return meshes_in_edit_mode() or list(filter(None, [view_layer().objects.active]))


class TIEDUP_OT_attach(OnSelection):
    """Bind the selected meshes or curves to the rig with new weights, and add UVs and a material if they have none"""

    bl_idname = "tiedup.attach"
    bl_label = "Attach"
    adopts = False
    changes_rigs = False

    mode: EnumProperty(
        name="Mode",
        description="How the weights are shared out",
        items=[
            ("RIGID", "Rigid", "Each loose part follows one bone, as metal does"),
            ("FLEXIBLE", "Flexible", "Blend across joints, and along a chain or rope between two limbs"),
        ],
    )
    in_pose: BoolProperty(
        name="Fit in Pose",
        description="It was modelled on the posed figure, and stays there. Unset: whichever figure it fits better",
        options={"SKIP_SAVE"},
    )

    @classmethod
    def description(cls, context: Context, properties: "TIEDUP_OT_attach") -> str:  # type: ignore[override]
        return properties.bl_rna.properties["in_pose"].description if properties.in_pose else cls.__doc__ or ""

    def question(self, context: Context, asset: SceneAsset) -> str:
        painted = [obj.name for obj in selected_meshes() if asset.rig and attach.has_weights(asset, obj)]
        return f"Replace the weights of {listed(painted)}?" if painted else ""

    def run(self, context: Context, asset: SceneAsset) -> str:
        is_set = self.properties.is_property_set
        flexible, in_pose = (
            self.mode == "FLEXIBLE" if is_set("mode") else None,
            self.in_pose if is_set("in_pose") else None,
        )
        with kept_as_parts(asset):
            attached = attach.attach(asset, selected_meshes(), flexible, in_pose)
        fields.follow_hitbox(asset)
        fields.give_first_regions(refreshed(asset))
        modes.select_only(attached)
        is_posed = all(record_of(obj).pose for obj in attached)
        if is_posed:  # so that the Adjust Last Operation panel shows the choice, and can undo it
            self.in_pose = True
        done = f"Attached {listed(obj.name for obj in attached)}" + " to the posed figure" * is_posed
        return done + rebase.follow_mesh(asset)


class TIEDUP_OT_edit_source(OnSelection):
    """Show the curve or modifiers that the selected mesh was made from. Attach it again when you have changed it"""

    bl_idname = "tiedup.edit_source"
    bl_label = "Edit Source"
    adopts = False

    @classmethod
    def why_disabled(cls, context: Context, asset: SceneAsset) -> str:
        has_source = any(map(may_have_source, selected_meshes()))
        reason = "" if has_source else "Select a mesh that was attached as a curve or with modifiers"
        return super().why_disabled(context, asset) or reason or why_linked(*selected_meshes())

    def run(self, context: Context, asset: SceneAsset) -> str:
        shown = sources.show(asset, selected_meshes())
        return f"Edit {listed(obj.name for obj in shown)}, then press Update Parts"


class TIEDUP_OT_assign_to_bone(AssetEdit):
    """Give the selected vertices wholly to one bone"""

    bl_idname = "tiedup.assign_to_bone"
    bl_label = "Assign Selection to Bone"
    kinds = MODELS
    adopts = False
    changes_rigs = False

    bone: StringProperty(name="Bone", description="The bone that they will follow")

    @classmethod
    def why_disabled(cls, context: Context, asset: SceneAsset) -> str:
        obj = view_layer().objects.active
        is_bound = obj and obj.type == "MESH" and asset.rig and attachment.is_deformed_by(obj, asset.rig)
        return super().why_disabled(context, asset) or ("" if is_bound else "Select vertices of an attached mesh")

    def question(self, context: Context, asset: SceneAsset) -> str:
        painted = any(map(weights.selection_has_weights, _meshes_being_edited(context)))
        return f"Replace the selection's weights with {self.bone}?" if painted else ""

    def stays_in_edit_mode(self) -> bool:
        """A part of furniture is rebuilt on its new bone, which Edit Mode's undo could not take back."""
        return not (self.asset(bpy.context).traits.has_seats and any(map(is_part, self.objects)))

    def perform(self, context: Context) -> str:
        self.objects = _meshes_being_edited(context)
        return super().perform(context)

    def run(self, context: Context, asset: SceneAsset) -> str:
        bound = [obj for obj in self.objects if attachment.is_deformed_by(obj, asset.require_rig())]
        with kept_as_parts(asset):
            count = sum(weights.assign_selection(asset, obj, self.bone) for obj in bound)
        return f"Gave {counted(count, 'vertex', 'vertices')} to {self.bone}"


class TIEDUP_OT_normalize_weights(AssetEdit):
    """Make each vertex's weights sum to 1, on at most four standard bones"""

    bl_idname = "tiedup.normalize_weights"
    bl_label = "Normalize Weights"
    kinds = MODELS
    adopts = False
    changes_rigs = False

    def run(self, context: Context, asset: SceneAsset) -> str:
        return f"Normalized {counted(weights.normalize(asset), 'vertex', 'vertices')}"


class TIEDUP_OT_suggest_regions(AssetEdit):
    """Choose the regions from where the mesh sits and what its clips move"""

    bl_idname = "tiedup.suggest_regions"
    bl_label = "Suggest Regions"
    kinds = WORN

    def run(self, context: Context, asset: SceneAsset) -> str:
        return f"The regions are {listed(fields.suggest_regions(asset))}"


class TIEDUP_OT_make_tintable(AssetEdit):
    """Let players dye the selected faces or, outside Edit Mode, the selected meshes' active materials"""

    bl_idname = "tiedup.make_tintable"
    bl_label = "Make Tintable"
    kinds = MODELS
    adopts = False
    changes_rigs = False

    channel: IntProperty(
        name="Channel", description="The number of the channel to add to. 0: a new one", min=0, options={"SKIP_SAVE"}
    )

    @classmethod
    def description(cls, context: Context, properties: "TIEDUP_OT_make_tintable") -> str:  # type: ignore[override]
        return "Add the selected faces or meshes to this channel" if properties.channel else cls.__doc__ or ""

    def stays_in_edit_mode(self) -> bool:
        return self.has_faces  # otherwise a material is changed in place

    def perform(self, context: Context) -> str:
        self.objects = meshes_in_edit_mode()
        self.has_faces = any(mesh_of(obj).total_face_sel for obj in self.objects)
        return super().perform(context)

    def run(self, context: Context, asset: SceneAsset) -> str:
        selected = list(filter(None, dict.fromkeys([view_layer().objects.active, *selected_meshes()])))
        name = tint.make_tintable(asset, selected, self.objects, self.channel)
        if self.options.is_invoke:
            modes.show_materials()
        return f"Added to {name}" if self.channel else f"Made {name}"


class TIEDUP_OT_pixel_unwrap(OnSelection):
    """Unwrap the selected meshes onto whole texels, with a new texture that keeps their paint"""

    bl_idname = "tiedup.pixel_unwrap"
    bl_label = "Pixel Unwrap"
    adopts = False
    changes_rigs = False

    density: IntProperty(
        name="Texels a Block",
        description="16 matches Minecraft's own",
        default=unwrapping.DENSITY,
        min=1,
        soft_max=128,
        max=1024,
    )

    def run(self, context: Context, asset: SceneAsset) -> str:
        meshes = [obj for obj in selected_meshes() if obj.type == "MESH"]
        if not meshes:
            raise TiedUpError("Only a mesh can be unwrapped. Attach makes one of a curve.")
        side = unwrapping.pixel_unwrap(asset, meshes, self.density)
        return f"Unwrapped onto {side} × {side} texels"


class TIEDUP_OT_make_slim(AssetEdit):
    """Add copies of the meshes on the arms that fit 3-pixel arms. Each follows its mesh until you edit it"""

    bl_idname = "tiedup.make_slim"
    bl_label = "Make Slim Variant"
    kinds = WORN

    def question(self, context: Context, asset: SceneAsset) -> str:
        return "Make the slim meshes afresh? Yours stay as hidden backups" if slim.artists_meshes(asset) else ""

    def run(self, context: Context, asset: SceneAsset) -> str:
        return f"Made {counted(slim.make_slim_variant(asset), 'slim mesh', 'slim meshes')}. Choose Alex to see it"
