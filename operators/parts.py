"""Ready-made parts and surfaces."""

from typing import Any, ClassVar

from bpy.props import BoolProperty, EnumProperty, FloatProperty
from bpy.types import Context, Object

from ..model.designs import PartKind
from ..model.errors import TiedUpError
from ..model.kinds import MODELS, WORN
from ..model.names import listed
from ..scene.data import modes
from ..scene.data.access import present, view_layer
from ..scene.data.assets import SceneAsset
from ..scene.edit import sharing
from ..scene.edit.derived import updating
from ..scene.edit.materials import fill
from ..scene.edit.parts import new_parts, part_meshes
from ..scene.read.derived.sources import meshes_by_source
from ..scene.read.parts.settings import design_of, is_edited, is_part
from ..templates.parts.catalogue import BANDS, HARDWARE, LINKS, SHELLS, form_items
from ..templates.surfaces import SURFACES, surface_items
from .base import AssetEdit, OnSelection, selected_meshes


def _surface() -> Any:
    return EnumProperty(
        name="Surface",
        description="What it is made of. Unset: what such a part usually is",
        items=surface_items(),
        options={"SKIP_SAVE"},
    )


def _active_first() -> list[Object]:
    return list(filter(None, dict.fromkeys([view_layer().objects.active, *selected_meshes()])))


class _AddPart(AssetEdit):
    kinds = WORN

    surface: _surface()

    def add(self, asset: SceneAsset, surface: str) -> Object:
        raise NotImplementedError

    def run(self, context: Context, asset: SceneAsset) -> str:
        made = self.add(asset, self.surface if self.properties.is_property_set("surface") else "")
        self.surface = design_of(made).surface  # for the Adjust Last Operation panel
        modes.select_only([made])
        return f"Added {made.name}"


class _AddCovering(_AddPart):
    part_kind: ClassVar[PartKind]

    together: BoolProperty(
        name="Round Both", description="One piece round both limbs, as they are in Idle", options={"SKIP_SAVE"}
    )

    def add(self, asset: SceneAsset, surface: str) -> Object:
        return new_parts.add_covering(asset, self.part_kind, self.on, surface, self.together)  # type: ignore[attr-defined]


class TIEDUP_OT_add_band(_AddCovering):
    """Add a strap, cuffs or coils of rope, fitted to the figure, bound and textured"""

    bl_idname = "tiedup.add_band"
    bl_label = "Add Band"
    part_kind = "BAND"

    on: EnumProperty(name="Place", description="What it goes round", items=form_items(BANDS), default="WRISTS")


class TIEDUP_OT_add_shell(_AddCovering):
    """Add a covering for a piece of the body, fitted, bound and textured"""

    bl_idname = "tiedup.add_shell"
    bl_label = "Add Shell"
    part_kind = "SHELL"

    on: EnumProperty(name="Place", description="What it covers", items=form_items(SHELLS))


class _AddFixture(_AddPart):
    @classmethod
    def why_disabled(cls, context: Context, asset: SceneAsset) -> str:
        has_part = any(obj in asset.meshes for obj in _active_first())
        return super().why_disabled(context, asset) or (
            "" if has_part else "Select a band, a shell or an attached mesh"
        )


class TIEDUP_OT_add_link(_AddFixture):
    """Join two selected parts, or the two sides of a pair. It hangs as it should in Idle, clear of the body"""

    bl_idname = "tiedup.add_link"
    bl_label = "Add Link"

    kind: EnumProperty(name="Kind", description="What joins them", items=form_items(LINKS))
    slack: FloatProperty(
        name="Slack",
        description="How much longer it is than the straight way between its ends. A bar has none",
        subtype="PIXEL",
        default=3,
        min=0,
        max=24,
        options={"SKIP_SAVE"},
    )

    def add(self, asset: SceneAsset, surface: str) -> Object:
        return new_parts.add_link(asset, self.kind, surface, self.slack, selected_meshes() or _active_first())


class TIEDUP_OT_add_hardware(_AddFixture):
    """Put a buckle, a ring, a padlock or studs on the active part"""

    bl_idname = "tiedup.add_hardware"
    bl_label = "Add Hardware"

    kind: EnumProperty(name="Kind", description="What to put on it", items=form_items(HARDWARE))

    def add(self, asset: SceneAsset, surface: str) -> Object:
        return new_parts.add_hardware(asset, self.kind, surface, _active_first())


class _OnActivePart(AssetEdit):
    kinds = WORN

    @classmethod
    def why_disabled(cls, context: Context, asset: SceneAsset) -> str:
        obj = view_layer().objects.active
        is_chosen = obj and is_part(obj) and obj in asset.meshes
        return super().why_disabled(context, asset) or ("" if is_chosen else "Select a ready-made part")

    @staticmethod
    def part() -> Object:
        return present(view_layer().objects.active)


class TIEDUP_OT_rebuild_part(_OnActivePart):
    """Build the active part afresh from its settings. What you have reshaped or painted on it is lost"""

    bl_idname = "tiedup.rebuild_part"
    bl_label = "Rebuild"

    def question(self, context: Context, asset: SceneAsset) -> str:
        return f"Lose what you have reshaped or painted on {self.part().name}?" if is_edited(self.part()) else ""

    def run(self, context: Context, asset: SceneAsset) -> str:
        part_meshes.rebuild(asset, self.part())
        return f"Rebuilt {self.part().name}"


class TIEDUP_OT_keep_as_mesh(_OnActivePart):
    """Make the active part an ordinary mesh. It loses its settings, and is never rebuilt or called out of date"""

    bl_idname = "tiedup.keep_as_mesh"
    bl_label = "Keep as Mesh"

    def run(self, context: Context, asset: SceneAsset) -> str:
        new_parts.keep_as_mesh(sharing.own_object(asset, self.part()))
        return f"{self.part().name} is an ordinary mesh now"


class TIEDUP_OT_update_parts(AssetEdit):
    """Rebuild the parts and attached sources that are out of date, and hide the sources. Parts that you edited stay"""

    bl_idname = "tiedup.update_parts"
    bl_label = "Update Parts"
    kinds = MODELS
    adopts = False

    def run(self, context: Context, asset: SceneAsset) -> str:
        edited = [mesh for source, mesh in meshes_by_source(asset).items() if source in selected_meshes()]
        done = updating.update_parts(asset)
        if edited:
            modes.select_only(edited)
        for problem in done.problems:
            self.report({"WARNING"}, problem)
        outcomes = (("Rebuilt", done.rebuilt), ("Kept your edited", done.kept))
        said = [f"{verb} {listed(obj.name for obj in objects)}" for verb, objects in outcomes if objects]
        return ". ".join(said) or ("" if done.problems else "Every part is up to date")


class TIEDUP_OT_fill_surface(OnSelection):
    """Paint the selected meshes as pixel art that follows their faces. Their old materials stay in the file"""

    bl_idname = "tiedup.fill_surface"
    bl_label = "Fill Surface"
    adopts = False
    changes_rigs = False

    surface: EnumProperty(name="Surface", description="What they are made of", items=surface_items())

    def run(self, context: Context, asset: SceneAsset) -> str:
        meshes = [obj for obj in selected_meshes() if obj.type == "MESH"]
        if not meshes:
            raise TiedUpError("Only a mesh can be painted. Attach makes one of a curve.")
        names = listed(obj.name for obj in meshes)
        fill.fill_surface(asset, meshes, self.surface)
        return f"Painted {names} as {SURFACES[self.surface].name}"
