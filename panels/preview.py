"""Try On: the game preview, and the figure that wears things."""

import bpy
from bpy.types import Context, Scene

from ..model.game.clip_names import SITUATIONS, ClipName, situation_of
from ..model.game.generations import GENERATIONS
from ..model.game.standards import CLASSIC, LIMBS
from ..playback.pose.armour import Armour
from ..playback.pose.layers import STAND_IN
from ..scene.data.access import Icon, present, scene_of
from ..scene.data.assets import SceneAsset, assets_of
from ..scene.data.fields import label_of
from ..scene.data.preferences import preferences
from ..scene.data.project import project
from ..scene.jobs import game_preview, other_files
from ..scene.jobs.game_preview import State
from ..scene.read.skins import shared_skin
from .base import AssetPanel, Layout, Popover, button, faint_label, paragraph

_BY_THE_GAME = {"clip": "", "variant": 0}
"""Arguments that let the game choose the clip again. Each change that may remove the chosen clip passes them."""


class TIEDUP_PT_preview(AssetPanel):
    bl_label = "Try On"
    bl_options = set()
    needs_settings = False

    def draw_asset(self, layout: Layout, context: Context, asset: SceneAsset) -> None:
        scene = scene_of(context)
        state = game_preview.state_of(scene)
        if state is None:
            row = layout.row(align=True)
            button(row, "preview", icon="HIDE_OFF")
            button(row, "contact_sheet", text="", icon="IMAGE_DATA")
            row.popover("TIEDUP_PT_figure", text="Figure", icon="USER")
            return
        button(layout, "leave_preview", icon="LOOP_BACK", depress=True)
        _draw_player(layout, scene, state)
        if not state.action:
            _draw_motion(layout, state)
        _draw_result(layout, context, state)


class TIEDUP_PT_figure(Popover):
    """The figure's arms and its skin"""

    bl_label = "Figure"

    def draw_asset(self, layout: Layout, context: Context, asset: SceneAsset) -> None:
        if asset.collection:
            layout.row().prop(asset.settings, "arms", expand=True)
        if own := preferences():
            layout.prop(own, "skin")
        if project().skin:
            faint_label(layout, f"Here the project's is worn: {project().skin}")
        if isinstance(problem := shared_skin(), str):
            column = layout.column()
            column.alert = True
            paragraph(column, context, problem, width=self.text_width())
        if asset.collection:
            layout.template_ID(asset.settings, "skin", open="image.open", text="Asset's Skin")


class TIEDUP_MT_other_files(bpy.types.Menu):
    """Wear an item from another file of the project"""

    bl_label = "From Another File"

    def draw(self, context: Context) -> None:
        layout, state, files = present(self.layout), game_preview.state_of(scene_of(context)), other_files.files()
        for path in files:
            arguments = (_arguments(state) if state else {}) | {"file": str(path), "action": "", **_BY_THE_GAME}
            name = path.relative_to(project().folder).as_posix() if path.is_relative_to(project().folder) else path.name
            button(layout, "preview", arguments, text=name, icon="FILE_BLEND", translate=False)
        if not files:
            layout.label(
                text="The project has no other file" if project() else "Press Share Settings first, under Pack"
            )


def _families(scene: Scene) -> list[dict[str, str]]:
    """For each item that can be worn, its name and those of its variants, by id."""
    items = (asset for asset in assets_of(scene) if asset.traits.is_worn)
    own = [dict(zip(item.ids, (item.title, *item.variant_names), strict=True)) for item in items]
    others = (
        {item.id: item.display_name} | {variant.id: variant.name for variant in item.variants}
        for item in other_files.known_items()
    )
    return [*own, *(family for family in others if all(family.keys().isdisjoint(mine) for mine in own))]


def _draw_worn(layout: Layout, scene: Scene, state: State) -> None:
    """A variant takes the place of its item, and of the item's other variants."""
    column = layout.column(align=True)
    grid = _section(column, "Worn")
    for family in _families(scene):
        for own, name in family.items():
            worn = set(state.worn).difference(family) | ({own} - set(state.worn))
            _choice(grid, state, name, own in state.worn, worn=" ".join(sorted(worn)), action="", **_BY_THE_GAME)
    column.menu("TIEDUP_MT_other_files", icon="FILE_BLEND")
    grid = _section(layout, "Armour", columns=4)
    for piece in Armour:
        _choice(grid, state, piece.value, piece.name in state.armour, armour=set(state.armour) ^ {piece.name})


def _draw_player(layout: Layout, scene: Scene, state: State) -> None:
    row = layout.row(align=True)
    for arms, name in (("WIDE", "Steve"), ("SLIM", "Alex")):
        _choice(row, state, name, arms == state.arms, arms=arms)
    _draw_worn(layout, scene, state)
    if seats := game_preview.seats_in(scene):
        grid = _section(layout, "Seat")
        for seat in seats:
            taken = seat == state.seat
            _choice(grid, state, seat, taken, seat="" if taken else seat, action="", **_BY_THE_GAME)
    if actions := [asset for asset in assets_of(scene) if asset.traits.has_roles]:
        grid = _section(layout, "Synced Action")
        for action in actions:
            shown = action.id == state.action
            _choice(grid, state, action.title, shown, action="" if shown else action.id, **_BY_THE_GAME)
    if state.seat:
        icon: Icon = "CHECKBOX_HLT" if state.game_size else "CHECKBOX_DEHLT"
        arguments = _arguments(state) | {"game_size": not state.game_size}
        button(layout, "preview", arguments, text="Player at 15/16 Size", icon=icon)


def _draw_motion(layout: Layout, state: State) -> None:
    grid = _section(layout, "Situation")
    for key, situation in SITUATIONS.items():
        _choice(grid, state, situation.label, key == state.situation, situation=key, **_BY_THE_GAME)
    playing = [ClipName.parse(name) for name in state.playing]
    if state.clips:
        grid = _section(layout, "Clip")
        plays = {state.clip, *state.playing, *(name.base for name in playing if state.variants)}
        for clip in state.clips:
            _choice(grid, state, clip, clip in plays, clip=clip, variant=0, situation=situation_of(clip))
    if state.variants:
        grid = _section(layout, "Variant", columns=4)
        chosen = state.variant or state.variants[0]
        for number in state.variants:
            _choice(grid, state, str(number or "Plain"), number == chosen, variant=number)


def _draw_result(layout: Layout, context: Context, state: State) -> None:
    generation = GENERATIONS[state.generation]
    layout.label(text=f"What Moves Each Limb ({generation.label})")
    column = layout.box().column(align=True)
    nobody = "Minecraft" if generation.standard is CLASSIC else "Nothing"
    for limb in LIMBS:
        holder = nobody if limb in state.free else state.holders.get(limb, nobody)
        split = column.split(factor=0.28)
        split.label(text=label_of(limb))
        split.label(text=holder.removeprefix("Context ") if holder.endswith(STAND_IN) else holder, translate=False)
    for remark in state.remarks:
        paragraph(layout.box(), context, remark)


def _section(layout: Layout, title: str, columns: int = 2) -> Layout:
    column = layout.column(align=True)
    column.label(text=title)
    return column.grid_flow(row_major=True, columns=columns, even_columns=True, align=True)


def _choice(grid: Layout, state: State, text: str, chosen: bool, **change: object) -> None:
    button(grid, "preview", _arguments(state) | change, text=text, depress=chosen, translate=False)


def _arguments(state: State) -> dict[str, object]:
    """The operator's arguments that would show the same preview again."""
    kept = ("situation", "seat", "clip", "variant", "arms", "game_size", "action")
    return {"worn": " ".join(state.worn), "armour": set(state.armour)} | {name: getattr(state, name) for name in kept}
