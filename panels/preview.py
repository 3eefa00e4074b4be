"""The game preview."""

from bpy.types import Context, Scene

from ..model.game.clip_names import SITUATIONS, ClipName, situation_of
from ..model.game.generations import GENERATIONS
from ..model.game.standards import CLASSIC, LIMBS
from ..playback.pose.layers import STAND_IN
from ..scene.data.access import Icon, scene_of
from ..scene.data.assets import SceneAsset, assets_of
from ..scene.data.fields import label_of
from ..scene.jobs import game_preview
from ..scene.jobs.game_preview import State
from .base import AssetPanel, Layout, button, paragraph

_BY_THE_GAME = {"clip": "", "variant": 0}
"""Arguments that let the game choose the clip again. Each change that may remove the chosen clip passes them."""


class TIEDUP_PT_preview(AssetPanel):
    bl_label = "Game Preview"
    needs_settings = False

    def draw_asset(self, layout: Layout, context: Context, asset: SceneAsset) -> None:
        scene = scene_of(context)
        state = game_preview.state_of(scene)
        if state is None:
            button(layout, "preview", text="Preview in Viewport", icon="HIDE_OFF")
            button(layout, "contact_sheet", text="Contact Sheet…", icon="IMAGE_DATA")
            return
        button(layout, "leave_preview", icon="LOOP_BACK", depress=True)
        _draw_player(layout, scene, state)
        if not state.action:
            _draw_motion(layout, state)
        _draw_result(layout, context, state)


def _draw_player(layout: Layout, scene: Scene, state: State) -> None:
    grid = _section(layout, "Player")
    for arms, name in (("WIDE", "Steve"), ("SLIM", "Alex")):
        _choice(grid, state, name, arms == state.arms, arms=arms)
    if items := [asset for asset in assets_of(scene) if asset.traits.is_worn]:
        grid = _section(layout, "Worn")
        for item in items:
            worn = " ".join(sorted(set(state.worn) ^ {item.id}))
            _choice(grid, state, item.title, item.id in state.worn, worn=worn, action="", **_BY_THE_GAME)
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
    return {"worn": " ".join(state.worn)} | {name: getattr(state, name) for name in kept}
