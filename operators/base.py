"""Base classes for the operators: the active asset, a reason when disabled, and errors as one line."""

from contextlib import nullcontext
from typing import ClassVar

import bpy
from bpy.types import Context, Event, Object

from ..model.errors import TiedUpError
from ..model.kinds import EVERY_KIND, MODELS, Kind
from ..scene.data import attachment, modes
from ..scene.data.access import Status, view_layer, window_manager
from ..scene.data.assets import SceneAsset, active_asset, active_rig
from ..scene.edit.derived.slim import kept_following
from ..scene.edit.derived.sources import reported_backups
from ..scene.edit.lifecycle import adopted
from ..scene.edit.linked import cut_links, why_linked
from ..scene.edit.materials.brushes import follow_picture
from ..scene.edit.materials.shown_variant import own_materials
from ..scene.migrations import migrate
from ..scene.read.checks.missing_links import why_no_asset


def choices(descriptions: dict[str, str]) -> list[tuple[str, str, str]]:
    """Enum items that show their own names."""
    return [(name, name, description) for name, description in descriptions.items()]


def meshes_in_edit_mode() -> list[Object]:
    return [obj for obj in view_layer().objects if obj and obj.type == "MESH" and obj.mode == "EDIT"]


def selected_meshes() -> list[Object]:
    """Curves and text too, but no reference body."""
    return [
        obj for obj in view_layer().objects.selected if attachment.is_geometry(obj) and not attachment.is_reference(obj)
    ]


class Action(bpy.types.Operator):
    bl_options = {"REGISTER", "UNDO"}

    def perform(self, context: Context) -> str:
        """Do the work, and give a line for the status bar."""
        raise NotImplementedError

    def warn(self, sentences: list[str]) -> None:
        for sentence in sentences:
            self.report({"WARNING"}, sentence)

    def execute(self, context: Context) -> Status:
        try:
            migrate()
            with own_materials():
                message = self.perform(context)
        except TiedUpError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        finally:
            modes.redraw()
        if message:
            self.report({"INFO"}, message)
        return {"FINISHED"}


class AssetAction(Action):
    """Looks at the active asset."""

    kinds: ClassVar[tuple[Kind, ...]] = EVERY_KIND

    @classmethod
    def poll(cls, context: Context) -> bool:
        asset = active_asset(context)
        reason = cls.why_disabled(context, asset) if asset else why_no_asset()
        cls.poll_message_set(reason)
        return not reason

    @classmethod
    def why_disabled(cls, context: Context, asset: SceneAsset) -> str:
        """Why the button is disabled; empty if it is not."""
        return "" if asset.kind in cls.kinds else f"This is not for {asset.traits.noun}"

    @staticmethod
    def asset(context: Context) -> SceneAsset:
        asset = active_asset(context)
        assert asset
        return asset

    def run(self, context: Context, asset: SceneAsset) -> str:
        raise NotImplementedError

    def perform(self, context: Context) -> str:
        return self.run(context, self.asset(context))


class AssetEdit(AssetAction):
    """Changes the active asset, as one undo step."""

    adopts: ClassVar[bool] = True
    """Whether a scene made by hand must first be given settings."""
    changes_rigs: ClassVar[bool] = True
    """False if it leaves the armatures and their lists of clips alone, and so works where those are linked."""
    changes_any_mesh: ClassVar[bool] = True
    """False if it looks after the slim copies of what it changes, so that the others need not be compared."""

    @classmethod
    def why_disabled(cls, context: Context, asset: SceneAsset) -> str:
        if asset.is_newer:
            return "A newer TiedUp Blender saved this asset. Update the add-on to edit it"
        return why_linked(asset.collection, *(asset.rigs if cls.changes_rigs else ())) or super().why_disabled(
            context, asset
        )

    def perform(self, context: Context) -> str:
        edited = {obj: obj.data for obj in meshes_in_edit_mode()}
        try:
            with modes.object_mode():
                asset = self.asset(context)
                with (
                    adopted(asset) if self.adopts else nullcontext(asset) as editable,
                    cut_links(editable) as warnings,
                    kept_following(editable) if self.changes_any_mesh else nullcontext(),
                    reported_backups(editable) as backups,
                ):
                    message = self.run(context, editable)
        except TiedUpError:
            if edited:
                modes.set_mode("EDIT")
            raise
        follow_picture()
        for warning in (*warnings, *backups):
            self.report({"WARNING"}, warning)
        # Edit Mode's undo cannot take back a mesh that was made single-user. Another tool may have deleted the mesh.
        unchanged = (obj.data == data and obj in view_layer().objects.selected[:] for obj, data in edited.items())
        if edited and self.stays_in_edit_mode() and all(unchanged):
            modes.set_mode("EDIT")
        return message

    def stays_in_edit_mode(self) -> bool:
        """Edit Mode's undo steps hold the mesh and any new datablocks, but no change to other data."""
        return False

    def question(self, context: Context, asset: SceneAsset) -> str:
        """What to ask before going ahead, if the artist's work would be replaced."""
        return ""

    def invoke(self, context: Context, event: Event) -> Status:
        if question := self.question(context, self.asset(context)):
            return window_manager().invoke_confirm(self, event, message=question, icon="WARNING")
        return self.execute(context)

    @staticmethod
    def rig(context: Context, asset: SceneAsset) -> Object:
        return active_rig(context, asset) or asset.require_rig()


class OnSelection(AssetEdit):
    kinds = MODELS

    @classmethod
    def why_disabled(cls, context: Context, asset: SceneAsset) -> str:
        reason = "" if selected_meshes() else "Select a mesh that is no reference body"
        return super().why_disabled(context, asset) or reason
