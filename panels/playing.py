"""Which of an item's clips plays when, in each generation of the mod."""

import bpy
from bpy.types import Context

from ..model.game.clip_names import SITUATIONS, playing
from ..model.game.fields import ITEM_FIELDS
from ..model.game.motion_table import BOUND_MOTIONS, MOTIONS, motions_in_words
from ..model.game.motions import alike
from ..model.kinds import WORN
from ..model.names import listed
from ..scene.data import options
from ..scene.data.access import present, scene_of
from ..scene.data.assets import SceneAsset, active_asset
from ..scene.data.cliplist import listed_clips
from ..scene.jobs.session import SESSION
from .base import AssetPanel, Layout, button, draw_fields, entries, paragraph


class _UnderSituations(AssetPanel):
    bl_parent_id = "TIEDUP_PT_situations"
    kinds = WORN


class TIEDUP_PT_situations(AssetPanel):
    bl_label = "What Plays When"
    kinds = WORN

    def draw_asset(self, layout: Layout, context: Context, asset: SceneAsset) -> None:
        draw_fields(layout, asset.stated, ITEM_FIELDS, "animation_source")
        names = [clip.name for clip in listed_clips(asset.rig)] if asset.rig else []
        if source := asset.settings.item.animation_source.strip():
            names = list(options.facts(scene_of(context)).templates.get(source, ()))
            if (read := SESSION.outlines.get(asset.anchor.session_uid)) and read.borrowed_clips:
                names = read.played_rig.clip_names
        column = layout.column(align=True)
        first_with_chain = {situation.chain: key for key, situation in reversed(SITUATIONS.items())}
        for key, situation in SITUATIONS.items():
            if key != first_with_chain[situation.chain]:
                continue
            split = column.split(factor=0.52)
            split.label(text=situation.label)
            split.label(text=", ".join(playing(key, names)) or ("From the source" if source else "Nothing"))


class TIEDUP_MT_override_motion(bpy.types.Menu):
    """Choose the clip, the mode or the joints of one motion yourself"""

    bl_label = "Override a Motion"

    def draw(self, context: Context) -> None:
        layout = present(self.layout)
        asset = active_asset(context)
        overridden = {row.name.strip().upper() for row in asset.settings.bindings} if asset else set()
        for name in BOUND_MOTIONS:
            row = layout.row()
            row.enabled = name not in overridden
            text = f"{name}: {MOTIONS[name].when}"
            button(row, "add_row", {"rows": "bindings", "name": name}, text=text, translate=False)
        layout.separator()
        button(layout, "add_row", {"rows": "bindings"}, text="Another of the Mod's Motions")


class TIEDUP_PT_bindings(_UnderSituations):
    bl_label = "Biped Motions"

    def draw_asset(self, layout: Layout, context: Context, asset: SceneAsset) -> None:
        groups = alike(SESSION.bindings(asset))
        for group in groups:
            first, column = group[0], layout.column(align=True)
            row = column.row()
            row.label(text=first.clip.name if first.clip else first.animation, icon="ACTION", translate=False)
            mode = row.row()
            mode.alignment = "RIGHT"
            mode.label(text=first.mode.replace("_", " ").title())
            paragraph(column, context, motions_in_words([binding.motion for binding in group]), faint=True)
        if SESSION.findings(asset) is None:
            paragraph(layout, context, "Validate to see what each motion plays.", faint=True)
        elif not groups:
            paragraph(layout, context, "The item holds no limb, so no motion is bound.", faint=True)
        for index, entry in enumerate(asset.settings.bindings):
            box = layout.box()
            row = box.row(align=True)
            row.prop(entry, "name")
            button(row, "remove_row", {"rows": "bindings", "index": index}, text="", icon="REMOVE")
            for name in ("clip", "mode", "joints"):
                box.prop(entry, name)
        layout.menu("TIEDUP_MT_override_motion", icon="ADD")
        draw_fields(layout, asset.stated, ITEM_FIELDS, "animations.")


class TIEDUP_PT_overrides(_UnderSituations):
    bl_label = "Classic Overrides"

    def draw_asset(self, layout: Layout, context: Context, asset: SceneAsset) -> None:
        settings = asset.settings
        layout.use_property_split = False
        layout.prop(settings, "use_animation_bones")
        if settings.use_animation_bones:
            for row, entry in entries(layout, settings.animation_bones, "animation_bones"):
                row.prop(entry, "name", text="")
                row.prop_menu_enum(entry, "limbs", text=listed(sorted(entry.limbs), 2) or "No limbs")
            button(layout, "add_row", {"rows": "animation_bones"}, text="Add Clip", icon="ADD")
        layout.label(text="Animations: " + ("by these names" if settings.aliases else "auto"))
        for row, alias in entries(layout, settings.aliases, "aliases"):
            row.prop(alias, "name", text="", placeholder="name")
            row.prop(alias, "clip", text="", placeholder="clip")
        button(layout, "add_row", {"rows": "aliases"}, text="Map a Name", icon="ADD")
