"""A pack of many files: its settings file, its release and its gallery."""

import bpy
from bpy.props import BoolProperty, StringProperty
from bpy.types import Context, Event

from ..checking.gallery import PAGE
from ..pack.project.project_file import FILE
from ..scene.data.access import scene_of, window_manager
from ..scene.data.compat import BLEND_RELATIVE
from ..scene.data.options import resolved
from ..scene.data.project import project
from ..scene.jobs import export
from ..scene.jobs.project import release, start_project
from .base import Action, Status


class TIEDUP_OT_create_project(Action):
    """Write these settings to a tiedup.toml, which all the .blend files in and below its folder then share"""

    bl_idname = "tiedup.create_project"
    bl_label = "Share Settings"
    bl_options = set()

    directory: StringProperty(
        name="Directory",
        description="The pack's own folder. Empty: that of this file",
        subtype="DIR_PATH",
        options={"SKIP_SAVE"} | BLEND_RELATIVE,
    )

    def invoke(self, context: Context, _event: Event) -> Status:
        if not bpy.data.filepath:
            return self.execute(context)
        self.directory = f"{resolved('//')}/"
        window_manager().fileselect_add(self)
        return {"RUNNING_MODAL"}

    def perform(self, context: Context) -> str:
        return f"Wrote {start_project(scene_of(context), resolved(self.directory) if self.directory else None)}"


class TIEDUP_OT_release(Action):
    """Build every saved file of the project afresh for each target, and write the zips to dist"""

    bl_idname = "tiedup.release"
    bl_label = "Release"
    bl_options = set()

    replace: BoolProperty(
        name="Replace",
        description="Make a released version again, with other content. Its zips are kept as backups",
        options={"SKIP_SAVE"},
    )

    @classmethod
    def poll(cls, context: Context) -> bool:
        cls.poll_message_set(f"A release needs a {FILE} with no fault. Press Share Settings")
        return bool(project())

    def invoke(self, context: Context, event: Event) -> Status:
        if not bpy.data.is_dirty:
            return self.execute(context)
        message = "This file has unsaved changes, which the release will not have"
        return window_manager().invoke_confirm(self, event, message=message, confirm_text="Release", icon="WARNING")

    def perform(self, context: Context) -> str:
        return release(self.replace)


class TIEDUP_OT_gallery(Action):
    """Export every asset, and write a web page with pictures of the pack"""

    bl_idname = "tiedup.gallery"
    bl_label = "Gallery"
    bl_options = set()

    directory: StringProperty(
        name="Directory",
        description="The page's folder. Empty: gallery, in the project's folder or beside this file",
        subtype="DIR_PATH",
        options={"SKIP_SAVE"} | BLEND_RELATIVE,
    )

    def perform(self, context: Context) -> str:
        usual = project().path("gallery") if project() else resolved("//gallery")
        folder = resolved(self.directory) if self.directory else usual
        self.warn(export.draw_gallery(scene_of(context), folder))
        page = folder / PAGE
        if self.options.is_invoke:
            bpy.ops.wm.url_open(url=page.absolute().as_uri())
        return f"Wrote {page}"
