"""Turns a pack's finished assets into ones that an artist can edit, and that export to the same pack again."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from ...formats import png
from ...model.asset import Asset
from ...model.errors import TiedUpError
from ...model.game.clip_ids import USE_MARK
from ...model.game.clip_names import IDLE
from ...model.game.fields import defaults
from ...model.game.regions import limbs_of
from ...model.game.standards import FURNITURE_ARMATURE, PLAYER_ARMATURE
from ...model.kinds import KINDS, Kind
from ...model.material import Material
from ...model.mesh import LEAST_WEIGHT, Mesh
from ...model.rig import Clip, Rig
from ...model.rule_ids import RuleId
from ...model.skeleton import Bone, Skeleton
from ...model.transforms import Y_UP, Array
from ...preview.icon import draw_icon
from ...rigging.body import fitted_hitbox
from ..defaults import as_furniture_clips, with_main_seat
from ..packs import Contents
from ..request import ImageDecoder, decode_png
from .fields import without_derived
from .mesh import welded
from .variants import with_variants

_FRAME = "frame"
_NO_MODEL = (RuleId.PACK_REFERENCE, RuleId.PACK_HALF)


def editable(contents: Contents, notes: list[str] | None = None, decode: ImageDecoder = decode_png) -> list[Asset]:
    """Raises TiedUpError if there is nothing to import, or if part of the pack could not be read."""
    if contents.unreadable:
        raise TiedUpError(contents.unreadable[0])
    if not contents.assets:
        raise TiedUpError("The pack has no item, furniture or context to import.")
    return with_variants([_editable(asset, [] if notes is None else notes, decode) for asset in contents.assets])


def _editable(asset: Asset, notes: list[str], decode: ImageDecoder) -> Asset:
    _require_model(asset)
    if asset.traits.is_worn and not asset.rig.skeleton and asset.file.lower().endswith((".glb", ".gltf")):
        definition = defaults(KINDS[Kind.FURNITURE].fields) | {"display_name": asset.display_name}
        asset = replace(asset, kind=Kind.FURNITURE, definition=definition | {"hitbox": fitted_hitbox(asset.mesh)})
    if asset.traits.has_seats:
        asset = _completed_furniture(asset, notes)
    elif not asset.rig.skeleton:
        asset = replace(asset, rig=Rig(PLAYER_ARMATURE, asset.generation.standard.skeleton, source=PLAYER_ARMATURE))
    if not asset.generation.clips_in_glb:
        asset = _as_keyed(asset)
    asset = without_derived(asset)
    if asset.icon and asset.mesh and asset.icon.png == _drawn_icon(asset, decode):  # it should follow the model
        asset = replace(asset, icon=None)
    return replace(
        asset,
        rig=_plainly_named(asset.rig),
        seats=tuple(map(_plainly_named, asset.seats)),
        mesh=welded(asset.mesh),
        slim_mesh=welded(asset.slim_mesh) if asset.slim_mesh else None,
        remarks=(),
    )


def _drawn_icon(asset: Asset, decode: ImageDecoder) -> bytes:
    """The icon that an export would draw. Blender's decoder is used, since pypng takes minutes on a large texture."""

    def decoded(material: Material) -> Material:
        file = material.texture and material.texture.pixels is None and material.texture.png
        with suppress(TiedUpError):
            return replace(material, texture=decode(file)) if file else material
        return material

    mesh = replace(asset.mesh, materials=tuple(map(decoded, asset.mesh.materials)))
    return png.encode(draw_icon(replace(asset, mesh=mesh)))


def _require_model(asset: Asset) -> None:
    if not asset.has_model:
        causes = (remark.problem.message for remark in asset.remarks if remark.rule in _NO_MODEL)
        cause = next(causes, "Its model is not with it; import the whole pack, or the GLB.")
        raise TiedUpError(f"{asset.file} cannot be imported. {cause}")
    if asset.traits.has_mesh and not asset.mesh and not asset.rig.skeleton:
        raise TiedUpError(f"{asset.file} has no faces and no armature to import.")
    if not all(np.isfinite(mesh.positions).all() and np.isfinite(mesh.uvs).all() for mesh in asset.meshes):
        raise TiedUpError(f"{asset.file} cannot be imported: its model has a position or UV that is not a number.")


def _completed_furniture(asset: Asset, notes: list[str]) -> Asset:
    """Furniture with what a foreign model lacks: a bone for every vertex, and a seat."""
    rig, mesh = asset.rig, asset.mesh
    loose = ~(mesh.weights > LEAST_WEIGHT).any(1)
    if (loose.any() or not rig.skeleton) and _FRAME not in rig.skeleton:
        upright = Bone(_FRAME, None, Y_UP.T, 0.25)
        rig = replace(rig, skeleton=Skeleton((upright, *rig.skeleton)))
    if loose.any():
        mesh = _on_frame(mesh, loose)
    rig = replace(rig, name=rig.name or FURNITURE_ARMATURE, source=rig.source or FURNITURE_ARMATURE)
    if asset.seats or asset.seat_definitions:
        return replace(asset, rig=rig, mesh=mesh)
    clips = tuple(as_furniture_clips(rig.clips, notes))
    return with_main_seat(replace(asset, rig=replace(rig, name=FURNITURE_ARMATURE, clips=clips), mesh=mesh), notes)


def _on_frame(mesh: Mesh, loose: Array) -> Mesh:
    bones = tuple(dict.fromkeys((*mesh.bones, _FRAME)))
    joints, weights = mesh.joints.copy(), mesh.weights.copy()
    joints[loose, 0], weights[loose, 0] = bones.index(_FRAME), 1
    pieces = tuple(replace(piece, bound=True) for piece in mesh.pieces)
    return replace(mesh, joints=joints, weights=weights, bones=bones, pieces=pieces)


def _as_keyed(asset: Asset) -> Asset:
    """A biped asset's clips without what an export adds to them, and with the Idle that a scene must have."""
    if asset.traits.has_seats:
        return asset
    rig = asset.rig
    sources = {clip.source for clip in rig.clips}
    owned = limbs_of(asset.regions)
    clips = []
    for clip in rig.clips:
        if clip.source.rpartition(USE_MARK)[0] not in sources:  # else it is a copy, made for a second use
            limbs = {*owned, *rig.standard.limbs(clip.moved)}
            resting = set(rig.standard.skeleton.names) - set(rig.standard.bones(limbs))
            clips.append(
                replace(clip, tracks={bone: track for bone, track in clip.tracks.items() if bone not in resting})
            )
    if asset.traits.is_worn and not any(clip.parsed.base == IDLE for clip in clips):
        clips.insert(0, Clip(IDLE))
    return replace(asset, rig=replace(rig, clips=tuple(clips)))


def _plainly_named(rig: Rig) -> Rig:
    return replace(rig, clips=tuple(replace(clip, source=clip.name, prefixed=True) for clip in rig.clips))
