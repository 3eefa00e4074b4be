"""A model of groups and faces as an item or a piece of furniture, whichever format it came in."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...formats.animation.bedrock import read_animations
from ...formats.animation.clip_names import short_name
from ...formats.animation.sampling import Animation, clips_of
from ...formats.bedrock import document, shapes, wearable
from ...formats.bedrock.faces import FaceSet
from ...formats.bedrock.geometry import Geometry, distinct_names
from ...formats.bedrock.limbs import anchors_of
from ...model import limits
from ...model.asset import Asset
from ...model.errors import TiedUpError
from ...model.game.clip_names import IDLE
from ...model.game.locations import slug
from ...model.game.standards import CLASSIC, FURNITURE_ARMATURE, PLAYER_ARMATURE
from ...model.kinds import KINDS, Kind
from ...model.material import Material
from ...model.names import counted, listed
from ...model.rig import Clip, Rig
from ...model.transforms import IDENTITY
from ...pack.io.files import read_file
from ...rigging.body import fitted_hitbox, suggest_regions
from ..defaults import as_furniture_clips, first_definition, with_main_seat
from ..request import Request
from .neighbour_files import NeighbourFiles


@dataclass(frozen=True, eq=False)
class GroupedModel:
    geometry: Geometry
    materials: Sequence[Material]
    face_set: Callable[[Geometry], FaceSet]
    """Builds its faces for a geometry, whose groups may have been turned since it was read."""
    animations: Sequence[Animation] = ()
    hidden: Callable[[Geometry], FaceSet] = lambda _: FaceSet()
    """Like `face_set`, for the faces that become helpers."""


def kind_for(request: Request) -> Kind:
    kind = request.kind or Kind.FURNITURE
    if not KINDS[kind].has_mesh:
        raise TiedUpError(f"A model can become an item or furniture; {KINDS[kind].noun} has no model.")
    return kind


def asset_of(model: GroupedModel, request: Request, notes: list[str]) -> Asset:
    kind, name = kind_for(request), document.model_name(request.path)
    limits.IMPORT_OBJECTS.spend(len(model.geometry.groups), request.path.name)
    asset = Asset(kind, slug(name), first_definition(kind, name))
    made = (_as_furniture if KINDS[kind].has_seats else _as_item)(asset, model, request, notes)
    if not made.mesh:
        notes.append("The model has no faces, so it cannot be exported until it is given some.")
    return made


def _as_furniture(asset: Asset, model: GroupedModel, request: Request, notes: list[str]) -> Asset:
    geometry = model.geometry
    limits.BONES.enforce(len(geometry.groups), request.path.name)
    face_set = model.face_set(geometry)
    if request.kind is None and _is_armour(geometry, face_set):
        notes.append("Its bones are named like armour. To wear it, import it again as an item.")
    skeleton = shapes.skeleton_of(geometry)
    mesh = shapes.rigid_mesh(geometry, face_set, model.materials)
    if len((hidden := model.hidden(geometry)).faces):
        asset = replace(asset, helpers=shapes.rigid_mesh(geometry, hidden, model.materials))
    beside = _animations_beside(request, notes) if request.animation or not model.animations else []
    own_names = (document.model_name(request.path), geometry.identifier.removeprefix(document.PREFIX))
    animations = [replace(found, name=short_name(found.name, own_names)) for found in (*model.animations, *beside)]
    clips = clips_of(animations, geometry, notes)
    names = distinct_names(clip.name.replace("|", "_") for clip in clips)
    clips = as_furniture_clips([replace(clip, name=name) for clip, name in zip(clips, names, strict=True)], notes)
    if not any(clip.parsed.base == IDLE for clip in clips):
        clips.insert(0, Clip(IDLE, tracks={skeleton.names[0]: IDENTITY[None]}))
    rig = Rig(FURNITURE_ARMATURE, skeleton, tuple(clips))
    definition, locators = asset.definition | {"hitbox": fitted_hitbox(mesh)}, shapes.locators_of(geometry)
    return with_main_seat(replace(asset, definition=definition, rig=rig, mesh=mesh, locators=locators), notes)


def _animations_beside(request: Request, notes: list[str]) -> list[Animation]:
    """The animations of the file that the artist chose, or else of the one with the model's name."""
    path = request.animation or NeighbourFiles.of(request.path, notes).animation_file()
    if path is None:
        return []
    try:
        animations = read_animations(document.read_top(read_file(path, limits.JSON_SIZE), path.name), notes)
    except TiedUpError as error:
        if request.animation:
            raise
        notes.append(f"An animation file was found but cannot be used. {error}")
        return []
    notes.append(f"Used the animations of {path}.")
    return animations


def _is_armour(geometry: Geometry, face_set: FaceSet) -> bool:
    """Whether all that it draws is on GeckoLib's armour bones, or on bones named after a head."""
    anchors = anchors_of(geometry.groups)
    drawing = [anchors[owner] for owner in np.unique(face_set.owners)]
    names = [geometry.groups[anchor.index].name.casefold() if anchor else "" for anchor in drawing]
    is_headwear = all(anchor and anchor.limb == "head" for anchor in drawing)
    return bool(drawing) and (is_headwear or all(name.startswith(("armor", "armour")) for name in names))


def _as_item(asset: Asset, model: GroupedModel, request: Request, notes: list[str]) -> Asset:
    geometry = wearable.at_rest(model.geometry, notes)
    face_set, locators = wearable.off_the_ground(geometry, model.face_set(geometry), notes)
    rig = Rig(PLAYER_ARMATURE, CLASSIC.skeleton, (Clip(IDLE),))
    mesh = wearable.worn_mesh(geometry, face_set, model.materials, notes)
    if len((hidden := model.hidden(geometry)).faces):
        hidden, _ = wearable.off_the_ground(geometry, hidden, [])
        asset = replace(asset, helpers=wearable.worn_mesh(geometry, hidden, model.materials, []))
    regions = suggest_regions(mesh, rig)
    if regions:
        notes.append(f"The regions proposed are {listed(regions, len(regions))}.")
    if model.animations or request.animation:
        left = f"{counted(len(model.animations), 'animation')}" if model.animations else "animations"
        notes.append(f"An item has no bones of its own, so it comes without the model's {left}.")
    return replace(asset, definition=asset.definition | {"regions": regions}, rig=rig, mesh=mesh, locators=locators)
