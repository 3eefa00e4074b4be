"""The pose that the mod's rules give, shown on copies. The artist's own objects are only hidden meanwhile."""

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field, replace

import bpy
from bpy.types import Collection, Object, Scene

from ...exporting.options import Options
from ...exporting.targets.base import Target
from ...exporting.targets.biped import Biped
from ...exporting.tidy import tidied
from ...exporting.variants import as_asset
from ...importing.motions.contexts import mods_contexts
from ...model.asset import Asset
from ...model.errors import TiedUpError
from ...model.game.generations import BIPED_GENERATION, CLASSIC_GENERATION
from ...model.game.standards import BIPED, CLASSIC, LIMBS, PLAYER_SIZE
from ...model.kinds import Kind
from ...model.material import Texture
from ...model.names import listed
from ...model.rig import Rig
from ...pack.io.files import open_files
from ...playback.pose import actions
from ...playback.pose.armour import Armour
from ...playback.pose.layer_stack import repeated
from ...playback.pose.layers import context_name, seats_of
from ...playback.pose.viewing import Cast, View, view
from ...preview.override import with_override
from ...rigging.retarget import retarget_mesh, retarget_seat
from ...validation.catalogue import validate
from ...validation.framework import ERROR
from ..data import modes
from ..data.access import view_layer
from ..data.assets import SceneAsset, active_asset, assets_of
from ..data.options import resolved, target_of
from ..data.project import extra_files_of, project
from ..data.saved import PREVIEW, object_settings
from ..edit import bodies, copies
from ..edit.clips import clip_list
from ..read.asset import read_asset
from ..read.clips.borrowed import with_clip_source
from ..read.skins import shared_skin, skin_of
from ..write.asset import all_or_nothing, datablocks, write_model, write_rig
from ..write.bodies import add_figure, with_mitre_bones
from . import bookmark, other_files

SEAT_MARK = "/"
"""Separates a piece of furniture's id from its seat's, as in `chair/main`."""


@dataclass(frozen=True)
class Request:
    """What to show: the arguments of `tiedup.preview`."""

    situation: str
    worn: list[str]
    seat: str = ""
    clip: str = ""
    variant: int = 0
    arms: str = "WIDE"
    game_size: bool = False
    action: str = ""
    """A synced action, whose players are shown in place of all the rest."""
    armour: list[str] = field(default_factory=list)
    """Names of members of `Armour`."""


@dataclass(frozen=True)
class State(Request):
    """Kept on the preview's collection, as the bookmark is, so that undo and saving cannot strand hidden objects."""

    generation: str = CLASSIC_GENERATION.name
    holders: dict[str, str] = field(default_factory=dict)
    free: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    clips: list[str] = field(default_factory=list)
    variants: list[int] = field(default_factory=list)
    playing: list[str] = field(default_factory=list)


def _collection_of(scene: Scene) -> Collection | None:
    return next((collection for collection in scene.collection.children_recursive if collection.get(PREVIEW)), None)


def is_previewing(scene: Scene) -> bool:
    return _collection_of(scene) is not None


def state_of(scene: Scene) -> State | None:
    collection = _collection_of(scene)
    return State(**json.loads(collection[PREVIEW])) if collection else None


def enter(scene: Scene, request: Request) -> State:
    """Show the items with these ids on one player. A preview that is showing gives way."""
    target, skin = target_of(scene, Options()), skin_of(active_asset(bpy.context))
    if request.action:
        return _enter_action(scene, target, request, skin)
    missing: list[str] = []
    cast = _cast(scene, target, request, missing)
    seen = view(cast, request.situation, request.clip, request.variant)
    outcome = seen.outcome
    hidden = (f"The seat hides {item.display_name}." for item in outcome.hidden)
    state = State(
        **asdict(replace(request, worn=[item.id for item in cast.worn])),
        generation=target.generation.name,
        holders=dict(outcome.holders),
        free=outcome.free,
        remarks=[*outcome.conflicts, *outcome.notes, *hidden, *missing],
        clips=seen.clips,
        variants=seen.variants,
        playing=seen.playing,
    )
    posed = _posed_rig(cast, seen, request.game_size)
    _show(scene, state, lambda collection: _write(scene, collection, cast, seen, posed, request, skin))
    return state


def _enter_action(scene: Scene, target: Target, request: Request, skin: Texture | None) -> State:
    """Preview a synced action. It is shown on the biped whatever the target is, since only that plays it."""
    source = next((asset for asset in assets_of(scene) if asset.traits.has_roles and asset.id == request.action), None)
    if source is None:
        raise TiedUpError(f"This scene has no synced action {request.action}.")
    roles = actions.roles(_exportable(source, Biped(target.facts)))
    remarks = [] if isinstance(target, Biped) else ["Only the biped plays synced actions, so a classic pack has none."]
    state = State(
        **asdict(Request(request.situation, [], arms=request.arms, action=request.action, armour=request.armour)),
        generation=BIPED_GENERATION.name,
        holders=dict.fromkeys(LIMBS, source.title),
        remarks=remarks + ["The game places the players itself."] * (len(roles) > 1),
    )
    bare = Rig("Preview", BIPED.skeleton)
    clips = actions.played_together([role for role, _ in roles], bare)

    def write(collection: Collection) -> Object:
        figures = []
        for (_, placement), clip in zip(roles, clips, strict=True):
            posed = replace(bare, clips=(clip,), placement=placement)
            figures.append(write_rig(scene, with_mitre_bones(posed), collection))
            add_figure(figures[-1], BIPED, collection, request.arms == "SLIM", skin, _armour(request))
        return figures[0]

    _show(scene, state, write)
    return state


def _show(scene: Scene, state: State, write: Callable[[Collection], Object]) -> None:
    """Hide the artist's objects, and have `write` fill the preview's collection and return the rig to play."""
    leave(scene)
    asset = active_asset(bpy.context)
    mode = modes.current_mode()
    modes.set_mode("OBJECT")
    own = {obj for asset in assets_of(scene) for obj in asset.objects}
    before = datablocks()
    with all_or_nothing():
        collection = bpy.data.collections.new("Game Preview")
        bookmark.keep(scene, own, collection, mode)
        scene.collection.children.link(collection)
        figure = write(collection)
        if isinstance(shared := shared_skin(), Texture) and shared is skin_of(asset):
            for obj in (obj for obj in collection.objects if object_settings(obj).role == "REFERENCE"):
                bodies.follow_shared_skin(obj, state.arms == "SLIM")
    for block in datablocks() - before:
        block[PREVIEW] = True
    collection[PREVIEW] = json.dumps(asdict(state))
    for obj in own.intersection(view_layer().objects):
        obj.hide_set(True)
    for obj in collection.objects:
        obj.hide_select = True
        obj.hide_set(obj.type == "ARMATURE")
    clip_list.play_active(scene, figure)


def _cast(scene: Scene, target: Target, request: Request, missing: list[str]) -> Cast:
    """What takes part, as an export would have it. `missing` gets a sentence for each texture that is not found."""
    assets, standard = assets_of(scene), target.generation.standard

    def exportable(kind: Kind, ids: Sequence[str]) -> list[Asset]:
        chosen = (asset for asset in assets if asset.kind is kind and asset.id in ids)
        return [_with_texture(scene, _exportable(asset, target), missing) for asset in chosen]

    items = [_with_texture(scene, _checked(item, target), missing) for item in _worn(assets, request.worn)]
    if not request.seat:
        names = [context_name(request.situation, items)] if standard is CLASSIC else []
        return Cast(standard, items, exportable(Kind.CONTEXT, names) or mods_contexts(target.facts, names))
    if request.seat not in seats_in(scene):
        raise TiedUpError(f"This scene has no seat {request.seat}. It has {listed(seats_in(scene)) or 'none'}.")
    furniture_id, _, seat_id = request.seat.rpartition(SEAT_MARK)
    furniture = exportable(Kind.FURNITURE, [furniture_id])[0]
    seat = next(other for other in seats_of(furniture) if other.rig.seat_id == seat_id)
    return Cast(standard, items, furniture=furniture, seat=seat)


def _worn(assets: Sequence[SceneAsset], ids: Sequence[str]) -> list[Asset]:
    """The items and variants with these ids: first the scene's, in its order, and then those of other files."""
    found: dict[str, Asset] = {}
    for source in assets:
        if source.traits.is_worn and (wanted := [own for own in source.ids if own in ids and own not in found]):
            found |= dict.fromkeys(wanted, with_clip_source(read_asset(source), source))
    found |= {own: item for own in ids if own not in found and (item := other_files.find(own))}
    if unknown := sorted(set(ids).difference(found)):
        raise TiedUpError(
            f"This scene has no item {listed(unknown)}" + ", and nor has the project" * bool(project()) + "."
        )
    return [
        next((as_asset(item, variant) for variant in item.variants if variant.id == own != item.id), item)
        for own, item in found.items()
    ]


def _exportable(source: SceneAsset, target: Target) -> Asset:
    return _checked(with_clip_source(read_asset(source), source), target, source.title)


def _checked(read: Asset, target: Target, title: str = "") -> Asset:
    asset = target.define(replace(read, variants=()))
    if error := next((finding for finding in validate(asset) if finding.severity is ERROR), None):
        raise TiedUpError(f"{title or asset.display_name or asset.id} cannot be previewed. {error.message}")
    return tidied(asset)


def _with_texture(scene: Scene, asset: Asset, missing: list[str]) -> Asset:
    """The asset with the picture that its `texture` field names, which is looked for in the Extra Files."""
    if not asset.value("texture", str):
        return asset
    folder = extra_files_of(scene)
    try:
        if not folder or asset.override:
            return with_override(asset, {})
        with open_files(resolved(folder)) as files:
            return with_override(asset, files)
    except TiedUpError as error:
        missing.append(f"{asset.display_name} is shown with its own textures. {error}")
        return asset


def _posed_rig(cast: Cast, seen: View, game_size: bool) -> Rig:
    """The generation's own skeleton in the pose, and in its place on the furniture."""
    rig = Rig("Preview", cast.standard.skeleton)
    if cast.seat:
        rig = replace(rig, placement=retarget_seat(replace(cast.seat.rig, clips=()), cast.standard).placement)
    size = PLAYER_SIZE if game_size and cast.seat else 1
    return replace(rig, clips=(seen.outcome.clip(rig, size, seen.furniture_clip),))


def _write(
    scene: Scene, collection: Collection, cast: Cast, seen: View, posed: Rig, request: Request, skin: Texture | None
) -> Object:
    """The furniture, and one rig for the figure and all that it wears, which is returned."""
    if cast.furniture:
        ticks = len(posed.clips[0].times) - 1
        frame = replace(
            cast.furniture.rig, clips=(repeated(seen.furniture_clip, ticks),) if seen.furniture_clip else ()
        )
        write_model(cast.furniture, write_rig(scene, frame, collection), collection)
    rig, slim = write_rig(scene, with_mitre_bones(posed), collection), request.arms == "SLIM"
    for item in (item for item in cast.worn if item not in seen.outcome.hidden):
        mesh = retarget_mesh(item.meshes[-1 if slim else 0], item.rig, cast.standard)
        write_model(replace(item, mesh=mesh, slim_mesh=None), rig, collection)
    add_figure(rig, cast.standard, collection, slim, skin, _armour(request))
    return rig


def _armour(request: Request) -> frozenset[Armour]:
    return frozenset(Armour[name] for name in request.armour)


def leave(scene: Scene) -> None:
    if collection := _collection_of(scene):
        modes.stop_playing()
        modes.set_mode("OBJECT")
        mode = bookmark.go_back(scene, collection)
        for obj in (obj for obj in collection.objects if not obj.get(PREVIEW) and len(obj.users_collection) == 1):
            scene.collection.objects.link(obj)  # the artist added it meanwhile
        copies.delete([collection, *(obj for obj in collection.objects if obj.get(PREVIEW))])
        modes.set_mode(mode)


def seats_in(scene: Scene) -> list[str]:
    return [
        f"{asset.id}{SEAT_MARK}{object_settings(seat).seat_id}"
        for asset in assets_of(scene)
        if asset.traits.has_seats
        for seat in asset.seats
    ]
