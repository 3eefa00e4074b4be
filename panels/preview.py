"""The game preview."""

from typing import Any

from bpy.types import Context

from ..model.game.clip_names import SITUATIONS
from ..model.game.standards import LIMBS
from ..scene.data.access import scene_of
from ..scene.data.assets import SceneAsset, assets_of
from ..scene.data.fields import label_of
from ..scene.jobs import game_preview
from .base import AssetPanel, Layout, button, paragraph


class TIEDUP_PT_preview(AssetPanel):
    bl_label = "Game Preview"
    needs_settings = False

    def draw_asset(self, layout: Layout, context: Context, asset: SceneAsset) -> None:
        state = game_preview.state_of(scene_of(context))
        if state is None:
            button(layout, "preview", text="Preview in Viewport", icon="HIDE_OFF")
            button(layout, "contact_sheet", text="Contact Sheet…", icon="IMAGE_DATA")
            return
        now = {"situation": state.situation, "worn": " ".join(state.worn), "seat": state.seat}

        def choice(grid: Layout, text: str, chosen: bool, **change: Any) -> None:
            button(grid, "preview", now | change, text=text, depress=chosen, translate=False)

        def section(title: str) -> Layout:
            layout.label(text=title)
            return layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True)

        button(layout, "leave_preview", icon="LOOP_BACK", depress=True)
        grid = section("Situation")
        for key, situation in SITUATIONS.items():
            choice(grid, situation.label, key == state.situation, situation=key)
        grid = section("Worn")
        for item in (other for other in assets_of(scene_of(context)) if other.traits.is_worn):
            choice(grid, item.title, item.id in state.worn, worn=" ".join(set(state.worn) ^ {item.id}))
        if seats := game_preview.seats_in(scene_of(context)):
            grid = section("Seat")
            for seat in seats:
                choice(grid, seat, seat == state.seat, seat="" if seat == state.seat else seat)
        column = layout.box().column(align=True)
        for limb in LIMBS:
            split = column.split(factor=0.3)
            split.label(text=label_of(limb))
            split.label(text=state.holders.get(limb, "The game"), translate=False)
        for remark in state.remarks:
            paragraph(layout.box(), context, remark)
