"""Binding, weights, UVs and tints."""

from bpy.props import BoolProperty, EnumProperty, IntProperty, StringProperty
from bpy.types import Context, Object

from ..model.errors import TiedUpError
from ..model.kinds import MODELS, WORN
from ..model.names import counted, listed
from ..scene.data import attachment, modes
from ..scene.data.access import view_layer
from ..scene.data.assets import SceneAsset
from ..scene.edit import attach, fields, slim, surfaces, tint, weights
from .base import AssetEdit


def _selected(context: Context) -> list[Object]:
    objects = view_layer().objects.selected
    return [obj for obj in objects if attachment.is_geometry(obj) and not attachment.is_reference(obj)]


def _in_edit_mode(context: Context) -> list[Object]:
    return [obj for obj in view_layer().objects if obj.type == "MESH" and obj.mode == "EDIT"]


def _meshes_being_edited(context: Context) -> list[Object]:
    return _in_edit_mode(context) or list(filter(None, [view_layer().objects.active]))


class _OnSelection(AssetEdit):
    kinds = MODELS

    @classmethod
    def why_disabled(cls, context: Context, asset: SceneAsset) -> str:
        return super().why_disabled(context, asset) or (
            "" if _selected(context) else "Select a mesh that is no reference body"
        )


class TIEDUP_OT_attach(_OnSelection):
    """Bind the selected meshes or curves to the rig with new weights, and add UVs and a material if they have none"""

    bl_idname = "tiedup.attach"
    bl_label = "Attach to Body"
    adopts = False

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
        description="It was modelled on the posed figure: carry it back to rest, to look the same in this pose",
        options={"SKIP_SAVE"},
    )

    @classmethod
    def description(cls, context: Context, properties: "TIEDUP_OT_attach") -> str:  # type: ignore[override]
        return properties.bl_rna.properties["in_pose"].description if properties.in_pose else cls.__doc__ or ""

    def question(self, context: Context, asset: SceneAsset) -> str:
        painted = [obj.name for obj in _selected(context) if asset.rig and attach.has_weights(asset, obj)]
        return f"Replace the weights of {listed(painted)}?" if painted else ""

    def run(self, context: Context, asset: SceneAsset) -> str:
        attached = attach.attach(asset, _selected(context), self.mode == "FLEXIBLE", self.in_pose)
        modes.select_only(attached)
        return f"Attached {listed(obj.name for obj in attached)}"


class TIEDUP_OT_assign_to_bone(AssetEdit):
    """Give the selected vertices wholly to one bone"""

    bl_idname = "tiedup.assign_to_bone"
    bl_label = "Assign Selection to Bone"
    kinds = MODELS
    adopts = False
    stays_in_edit_mode = True

    bone: StringProperty(name="Bone", description="The bone that they will follow")

    @classmethod
    def why_disabled(cls, context: Context, asset: SceneAsset) -> str:
        obj = view_layer().objects.active
        is_bound = obj and obj.type == "MESH" and asset.rig and attachment.is_deformed_by(obj, asset.rig)
        return super().why_disabled(context, asset) or ("" if is_bound else "Select vertices of an attached mesh")

    def question(self, context: Context, asset: SceneAsset) -> str:
        painted = any(map(weights.selection_has_weights, _meshes_being_edited(context)))
        return f"Replace the selection's weights with {self.bone}?" if painted else ""

    def perform(self, context: Context) -> str:
        self.objects = _meshes_being_edited(context)
        return super().perform(context)

    def run(self, context: Context, asset: SceneAsset) -> str:
        bound = [obj for obj in self.objects if attachment.is_deformed_by(obj, asset.require_rig())]
        count = sum(weights.assign_selection(asset, obj, self.bone) for obj in bound)
        return f"Gave {counted(count, 'vertex', 'vertices')} to {self.bone}"


class TIEDUP_OT_normalize_weights(AssetEdit):
    """Make each vertex's weights sum to 1, on at most four standard bones"""

    bl_idname = "tiedup.normalize_weights"
    bl_label = "Normalize Weights"
    kinds = MODELS
    adopts = False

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
    """Let players dye the selected faces or, outside Edit Mode, the active material. Its texture is kept"""

    bl_idname = "tiedup.make_tintable"
    bl_label = "Make Tintable"
    kinds = MODELS
    adopts = False

    def perform(self, context: Context) -> str:
        self.objects = _in_edit_mode(context)
        return super().perform(context)

    def run(self, context: Context, asset: SceneAsset) -> str:
        name = tint.make_tintable(asset, view_layer().objects.active, self.objects)
        if self.options.is_invoke:
            modes.show_materials()
        return f"Made {name}"


class TIEDUP_OT_pixel_unwrap(_OnSelection):
    """Unwrap the selected meshes onto whole texels, with a new texture to paint. The old UVs and materials are kept"""

    bl_idname = "tiedup.pixel_unwrap"
    bl_label = "Pixel Unwrap"
    adopts = False

    density: IntProperty(
        name="Texels a Block",
        description="16 matches Minecraft's own",
        default=surfaces.DENSITY,
        min=1,
        soft_max=128,
        max=1024,
    )

    def question(self, context: Context, asset: SceneAsset) -> str:
        painted = [obj.name for obj in _selected(context) if surfaces.is_painted(obj)]
        return f"Give {listed(painted)} a blank texture?" if painted else ""

    def run(self, context: Context, asset: SceneAsset) -> str:
        meshes = [obj for obj in _selected(context) if obj.type == "MESH"]
        if not meshes:
            raise TiedUpError("Only a mesh can be unwrapped. Attach to Body makes one of a curve.")
        side = surfaces.pixel_unwrap(meshes, self.density)
        return f"Unwrapped onto {side} × {side} texels"


class TIEDUP_OT_make_slim(AssetEdit):
    """Add editable copies of the meshes on the arms that fit 3-pixel arms"""

    bl_idname = "tiedup.make_slim"
    bl_label = "Make Slim Variant"
    kinds = WORN

    def run(self, context: Context, asset: SceneAsset) -> str:
        return f"Added {counted(slim.make_slim_variant(asset), 'slim mesh', 'slim meshes')}. Choose Alex to see it"
