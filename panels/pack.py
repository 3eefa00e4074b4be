"""The pack's settings, and what is known of the mod."""

from bpy.types import Context

from ..model.errors import TiedUpError
from ..pack.project.project_file import Project
from ..scene.data import options
from ..scene.data.access import scene_of
from ..scene.data.assets import SceneAsset
from ..scene.data.preferences import draw_game_folders, preferences
from ..scene.data.project import project, require_project
from ..scene.data.saved import pack_settings
from ..scene.jobs.packs import SETTINGS, lender_of
from ..scene.jobs.session import SESSION
from .base import AssetPanel, Layout, Popover, button, paragraph


def _draw_project(box: Layout, context: Context, shared: Project) -> None:
    row = box.row(align=True)
    row.label(text=f"From {shared.folder.name}/{shared.file.name}", icon="PROPERTIES", translate=False)
    row.operator("wm.path_open", text="", icon="GREASEPENCIL", emboss=False).filepath = str(shared.file)
    column = box.column(align=True)
    for key, value in ({"output": "out"} | shared.stated).items():
        text = value if isinstance(value, str) else ", ".join(value)
        paragraph(column, context, f"{key.replace('_', ' ').title()}: {text}", faint=True)


class TIEDUP_PT_pack(AssetPanel):
    bl_label = "Pack"
    needs_settings = False

    def draw_asset(self, layout: Layout, context: Context, asset: SceneAsset) -> None:
        if lender := lender_of(scene_of(context)):
            text = f"Until something is set here, this scene exports to the pack of the scene {lender.name}."
            paragraph(layout, context, text, faint=True)
        try:
            shared = require_project()
        except TiedUpError as error:
            shared = Project()
            paragraph(layout.box(), context, str(error))
        if shared:
            _draw_project(layout.box(), context, shared)
        overruled = {*shared.stated, "target" if shared.targets else ""}
        if shared and not pack_settings(scene_of(context)).is_property_set("output"):
            overruled.add("output")
        for name in (name for name in SETTINGS if name not in overruled):
            layout.prop(pack_settings(scene_of(context)), name)
        if not shared:
            button(layout, "create_project", text="Share Settings…", icon="PROPERTIES")
        column = layout.column(align=True)
        button(column, "export_client_zip", text="Client Zip…", icon="FILE_ARCHIVE")
        button(column, "release", icon="CHECKMARK")
        button(column, "gallery", icon="RENDERLAYERS")
        if asset.collection:
            button(column, "blockbench_template", text="Blockbench Template…", icon="MESH_CUBE")


class TIEDUP_PT_install(Popover):
    """Put the pack into your game"""

    bl_label = "Game"

    def draw_asset(self, layout: Layout, context: Context, asset: SceneAsset) -> None:
        if not project().namespace:
            layout.prop(pack_settings(lender_of(scene_of(context)) or scene_of(context)), "namespace")
        if preferences():
            draw_game_folders(layout)
        row = layout.row()
        row.scale_y = 1.3
        button(row, "install", icon="PACKAGE")
        if SESSION.installed:
            paragraph(layout, context, SESSION.installed, width=self.text_width())


class TIEDUP_PT_mod(AssetPanel):
    bl_label = "The Mod"
    bl_parent_id = "TIEDUP_PT_pack"
    needs_settings = False

    def draw_asset(self, layout: Layout, context: Context, asset: SceneAsset) -> None:
        if settings := preferences():
            layout.prop(settings, "mod")
        layout.prop(pack_settings(scene_of(context)), "constructor")
        button(layout, "match_mod", icon="FILE_REFRESH")


class TIEDUP_PT_assumptions(AssetPanel):
    bl_label = "Confirmed and Assumed"
    bl_parent_id = "TIEDUP_PT_pack"
    needs_settings = False

    def draw_asset(self, layout: Layout, context: Context, asset: SceneAsset) -> None:
        statuses = options.facts(scene_of(context)).statuses().values()
        for status in (
            known for known in statuses if not known.subject.startswith("Preview")
        ):  # no pack depends on those
            column = layout.column(align=True)
            column.label(text=status.subject, icon="CHECKMARK" if status.confirmed else "QUESTION")
            paragraph(column, context, f"{'Confirmed' if status.confirmed else 'Assumed'}: {status.detail}", faint=True)
