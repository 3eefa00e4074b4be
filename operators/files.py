"""Export, install and import."""

from dataclasses import replace
from pathlib import Path
from typing import ClassVar

import bpy
from bpy.props import BoolProperty, EnumProperty, StringProperty
from bpy.types import Context, Event

from ..exporting import bedrock, mod
from ..exporting.options import Options
from ..importing.importers import SUFFIXES, importer_for
from ..importing.request import Request
from ..model.errors import TiedUpError
from ..model.kinds import MODELS, Kind
from ..model.names import counted, listed
from ..model.problems import Severity
from ..pack.update.output import is_zip
from ..scene.data import modes
from ..scene.data.access import present, scene_of, window_manager
from ..scene.data.assets import SceneAsset, active_asset, all_assets, assets_of
from ..scene.data.compat import BLEND_RELATIVE
from ..scene.data.options import mod_path, resolved, target_of
from ..scene.data.preferences import preferred_path
from ..scene.data.project import namespace_of
from ..scene.edit import lifecycle
from ..scene.jobs import export, game_preview
from ..scene.jobs.importing import import_file
from ..scene.jobs.packs import pack_of
from ..scene.jobs.session import SESSION
from ..scene.read.asset import read_asset
from ..scene.read.checks.missing_links import MissingLinks, why_no_asset
from ..scene.read.meshes.locators import read_locators
from ..scene.read.named_files import named_files
from .base import Action, AssetAction, Status


class _Exporting(Action):
    """Also tells of an error elsewhere in the pack, which does not stop the export."""

    def execute(self, context: Context) -> Status:
        status = super().execute(context)
        errors = [finding for finding in SESSION.of_pack if finding.severity is Severity.ERROR]
        if errors and "FINISHED" in status:
            self.report({"WARNING"}, f"The pack has {counted(len(errors), 'error')}. {errors[0].message}")
        return status


class TIEDUP_OT_export(AssetAction, _Exporting):
    """Check this asset and, if it has no error, write it into the pack"""

    bl_idname = "tiedup.export"
    bl_label = "Validate & Export"
    bl_options = set()

    directory: StringProperty(
        name="Directory",
        description="The pack's folder, or a .zip. Empty: the pack's Output",
        subtype="DIR_PATH",
        options={"SKIP_SAVE"} | BLEND_RELATIVE,
    )
    everything: BoolProperty(
        name="All Assets", description="Every asset of the scene, not just the active one", options={"SKIP_SAVE"}
    )
    browse: BoolProperty(name="Browse", description="Ask for the folder", options={"HIDDEN", "SKIP_SAVE"})

    @classmethod
    def description(cls, context: Context, properties: "TIEDUP_OT_export") -> str:  # type: ignore[override]
        return "Check every asset, and write those with no error into the pack" if properties.everything else ""

    def invoke(self, context: Context, _event: Event) -> Status:
        if not self.browse:
            return self.execute(context)
        output = pack_of(scene_of(context)).output
        self.directory = f"{output.with_suffix('') if is_zip(output) else output}/"
        window_manager().fileselect_add(self)
        return {"RUNNING_MODAL"}

    def run(self, context: Context, asset: SceneAsset) -> str:
        scene, output = scene_of(context), resolved(self.directory) if self.directory else None
        return export.export_assets(assets_of(scene) if self.everything else [asset], pack_of(scene), output)


class _PackAction(_Exporting):
    """Works on the whole pack, so the scene that is showing need not hold an asset."""

    @classmethod
    def poll(cls, context: Context) -> bool:
        reason = cls.why_disabled() if active_asset(context) or all_assets() else why_no_asset()
        cls.poll_message_set(reason)
        return not reason

    @classmethod
    def why_disabled(cls) -> str:
        return ""


class TIEDUP_OT_install(_PackAction):
    """Export every asset, and put the pack where the game reads it"""

    bl_idname = "tiedup.install"
    bl_label = "Install to Game"
    bl_options = set()

    @classmethod
    def why_disabled(cls) -> str:
        return "" if preferred_path("game_folder") else "Choose a Game Folder first"

    def perform(self, context: Context) -> str:
        return export.install_to_game(scene_of(context))


class TIEDUP_OT_match_mod(Action):
    """Read the mod's jar again, and learn from it what would otherwise be assumed"""

    bl_idname = "tiedup.match_mod"
    bl_label = "Match the Mod"
    bl_options = set()

    def perform(self, context: Context) -> str:
        mod.forget()
        if not mod_path():
            raise TiedUpError("No jar was found. Set the Mod, or a Game Folder that has it in mods.")
        statuses = target_of(scene_of(context), Options()).facts.statuses().values()
        confirmed = listed(status.subject for status in statuses if status.confirmed)
        return f"Read {Path(mod_path()).name}. Confirmed: {confirmed or 'nothing'}"


class _SaveAs(Action):
    """Writes one file, which the browser asks for."""

    bl_options = set()
    suffix: ClassVar[str]

    filepath: StringProperty(name="File", description="Where to write", subtype="FILE_PATH", options=BLEND_RELATIVE)
    check_existing: BoolProperty(
        name="Check Existing", description="Warn before overwriting", default=True, options={"HIDDEN"}
    )

    def stem(self, context: Context) -> str:
        return namespace_of(pack_of(scene_of(context)).scenes[0])

    @property
    def path(self) -> Path:
        if not self.filepath.strip():
            raise TiedUpError("Name the file to write.")
        path = resolved(self.filepath)
        return path if path.name.lower().endswith(self.suffix) else path.with_name(path.stem + self.suffix)

    def invoke(self, context: Context, _event: Event) -> Status:
        self.filepath = str(resolved(f"//{self.stem(context)}{self.suffix}"))
        window_manager().fileselect_add(self)
        return {"RUNNING_MODAL"}


class TIEDUP_OT_export_client_zip(_SaveAs, _PackAction):
    """Export every asset, and zip the assets/ half, which is all that the players of a server need"""

    bl_idname = "tiedup.export_client_zip"
    bl_label = "Export Client Zip"
    suffix = ".zip"

    def stem(self, context: Context) -> str:
        return f"{super().stem(context)}_client"

    def perform(self, context: Context) -> str:
        export.export_client_zip(scene_of(context), self.path)
        return f"Wrote {self.path}"


class TIEDUP_OT_contact_sheet(_SaveAs, _PackAction):
    """Export every asset, and draw the pack's files on the player from three sides"""

    bl_idname = "tiedup.contact_sheet"
    bl_label = "Draw Contact Sheet"
    suffix = ".png"

    def perform(self, context: Context) -> str:
        self.warn(export.draw_sheet(scene_of(context), self.path))
        return f"Wrote {self.path}"


class _SaveGeometry(_SaveAs):
    suffix = ".geo.json"

    def save(self, geometry: bytes, image: bytes) -> str:
        model = self.path
        texture, backups = bedrock.save_geometry(model, geometry, image, map(Path, named_files().paths))
        self.warn(backups)
        if texture != (usual := bedrock.usual_texture(model)):
            self.report({"WARNING"}, f"{usual.name} is your own picture, so this model's texture is {texture.name}.")
        return f"Wrote {model} and {texture}"


class TIEDUP_OT_export_bedrock(_SaveGeometry, AssetAction):
    """Write this asset as Bedrock geometry with its texture, for Blockbench"""

    bl_idname = "tiedup.export_bedrock"
    bl_label = "Export Bedrock Geometry"
    kinds = MODELS

    def stem(self, context: Context) -> str:
        return self.asset(context).id

    def run(self, context: Context, asset: SceneAsset) -> str:
        if problems := MissingLinks().of_asset(asset):
            raise TiedUpError(problems[0].message)
        return self.save(*bedrock.export_geometry(replace(read_asset(asset), locators=read_locators(asset))))


class TIEDUP_OT_blockbench_template(_SaveGeometry):
    """Write the player as Bedrock geometry with its skin, to model against in Blockbench"""

    bl_idname = "tiedup.blockbench_template"
    bl_label = "Blockbench Template"

    def stem(self, context: Context) -> str:
        return "player_template"

    def perform(self, context: Context) -> str:
        return self.save(*bedrock.player_template())


class TIEDUP_OT_import_file(Action):
    """Bring in a pack (its folder, zip or pack.mcmeta) or a model (glTF, .bbmodel, Bedrock, Java) as editable assets"""

    bl_idname = "tiedup.import_file"
    bl_label = "Import TiedUp"
    bl_options = {"UNDO"}

    filepath: StringProperty(
        name="File", description="What to import", subtype="FILE_PATH", options={"SKIP_SAVE"} | BLEND_RELATIVE
    )
    filter_glob: StringProperty(
        name="Filter",
        description="The files to show",
        default=";".join(f"*{suffix}" for suffix in SUFFIXES),
        options={"HIDDEN"},
    )
    kind: EnumProperty(
        name="Model As",
        description="What a model becomes. A pack says for itself",
        items=[
            ("AUTO", "Automatic", "An item if it is a glTF model on the player's bones, and otherwise furniture", 2),
            ("FURNITURE", "Furniture", "Its bones become the frame, and a seat is added", 0),
            ("ITEM", "Item", "Humanoid and armour bones are mapped to the player's", 1),
        ],
        default="AUTO",
        options={"SKIP_SAVE"},
    )
    texture: StringProperty(
        name="Texture", description="The model's image. Empty: look beside it", options={"SKIP_SAVE"}
    )
    geometry: StringProperty(
        name="Geometry", description="Its identifier. Empty: the file's first", options={"SKIP_SAVE"}
    )
    animation: StringProperty(
        name="Animation",
        description="A Bedrock or GeckoLib .animation.json. Empty: the one with the model's name",
        options={"SKIP_SAVE"},
    )

    @property
    def has_options(self) -> bool:
        return importer_for(resolved(self.filepath)).has_options

    def invoke(self, context: Context, _event: Event) -> Status:
        if self.filepath:  # dropped on the window
            return window_manager().invoke_props_dialog(self) if self.has_options else self.execute(context)
        window_manager().fileselect_add(self)
        return {"RUNNING_MODAL"}

    def draw(self, context: Context) -> None:
        layout = present(self.layout)
        layout.use_property_split = True
        for name in ("kind", "texture", "geometry", "animation"):
            layout.prop(self, name)

    def perform(self, context: Context) -> str:
        if not self.filepath.strip():
            raise TiedUpError("Name the file to import.")
        game_preview.leave(scene_of(context))
        modes.set_mode("OBJECT")
        texture, animation = (resolved(path) if path.strip() else None for path in (self.texture, self.animation))
        kind = None if self.kind == "AUTO" else Kind(self.kind.lower())
        request = Request(resolved(self.filepath), kind, texture, self.geometry, animation)
        assets, notes = import_file(scene_of(context), request, bpy.data.filepath)
        if len(assets) == len(assets_of(scene_of(context))):
            lifecycle.hide_startup_cube(scene_of(context))
            if self.options.is_invoke:
                lifecycle.look_at(assets[0])
        for note in notes:
            self.report({"WARNING"}, note)
        return f"Imported {listed(asset.title for asset in assets)}"


class TIEDUP_FH_import(bpy.types.FileHandler):
    bl_idname = "TIEDUP_FH_import"
    bl_label = "TiedUp Asset"
    bl_import_operator = TIEDUP_OT_import_file.bl_idname
    bl_file_extensions = ";".join(SUFFIXES)

    @classmethod
    def poll_drop(cls, context: Context) -> bool:
        return context.area is not None and context.area.type in ("VIEW_3D", "OUTLINER")
