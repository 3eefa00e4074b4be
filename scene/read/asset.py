"""An asset of the scene as the model's Asset."""

from dataclasses import replace

import bpy
from bpy.types import Object

from ...model.asset import Asset
from ...model.fixes import RenameMaterial
from ...model.game.fields import Json, defaults
from ...model.game.locations import Location
from ...model.material import Material, next_tint_channel
from ...model.mesh import Mesh, join
from ...model.names import listed
from ...model.problems import Problem, Remark
from ...model.rig import Rig
from ...model.rule_ids import RuleId
from ...model.transforms import IDENTITY
from ...rigging import body
from ...rigging.slim import narrowed
from ...rigging.spaces import carried
from ..data import attachment
from ..data.assets import SceneAsset
from ..data.project import creator_of, project
from ..data.saved import object_settings
from . import definition as definitions
from .checks.as_shown import differences
from .checks.membership import membership_remarks
from .checks.stray_keys import action_remarks
from .derived.slim import SlimCopies
from .derived.sources import stale_remarks
from .detail import Detail
from .furniture.seats import settled
from .meshes.modifiers import modifier_remarks
from .meshes.resting import resting_pieces
from .meshes.skinned import read_meshes
from .parts.staleness import stale_parts
from .parts.state import with_settings
from .rigs import read_rigs
from .space import space_in, world_of_rig
from .variants import read_variants


def read_asset(source: SceneAsset, namespace: str = "", detail: Detail = Detail.FULL) -> Asset:
    remarks: list[Remark] = []
    if detail is Detail.FULL and bpy.context.mode == "SCULPT":  # which holds strokes on a Multires until it is left
        bpy.ops.ed.flush_edits()
    rig, *seats = read_rigs(source, detail, remarks)
    mesh, slim = read_geometry(source, rig, detail, remarks)
    world = world_of_rig(source) if source.rig else IDENTITY
    space = space_in(source, world) if source.rig else IDENTITY
    if space is not IDENTITY:
        rig, mesh, slim = carried(rig, space), mesh.transformed(space), slim and slim.transformed(space)
    seats = [settled(seat, space) for seat in seats]
    namespace = namespace or source.namespace
    asset = Asset(source.kind, source.id, {}, rig, mesh, slim, tuple(seats), namespace, file=bpy.data.filepath)
    asset = replace(asset, is_approximate=detail is Detail.APPROXIMATE)
    if source.traits.definition:
        asset = replace(asset, definition=_definition(source, asset, remarks))
    elif source.traits.has_roles:
        stated = {"priority": source.settings.priority}
        asset = replace(asset, definition=definitions.with_other_fields(stated, source.settings, source.title, remarks))
    if source.collection:
        asset = _with_settings(source, asset, remarks)
    else:
        remarks.append(_inference(asset))
    if source.traits.has_mesh and source.rig:
        remarks += membership_remarks(source)
        if detail is Detail.FULL:
            remarks += differences(source, asset, world, space)
            remarks += (*stale_remarks(source), *stale_parts(source))
    return _with_project(replace(asset, remarks=(*remarks, *action_remarks(source))))


def _with_project(asset: Asset) -> Asset:
    shared = project()
    variants = (
        replace(variant, project_fields=shared.fields_for(asset.kind, Location(asset.namespace, variant.id)))
        for variant in asset.variants
    )
    fields = shared.fields_for(asset.kind, asset.location)
    return replace(asset, muted=asset.muted.union(shared.mute), project_fields=fields, variants=tuple(variants))


def read_geometry(source: SceneAsset, rig: Rig, detail: Detail, remarks: list[Remark]) -> tuple[Mesh, Mesh | None]:
    """The mesh for wide arms and, if it is another, that for slim arms."""
    if not source.rig:
        return Mesh(), None
    with resting_pieces(source, source.meshes) as pieces:
        copies = SlimCopies(source, pieces)
        following, followed = copies.following, copies.followed
        pieces = [piece for piece in pieces if piece.owner not in following]
        meshes, found = read_meshes(source.scene, pieces, source.rig, rig.skeleton, detail)
        if detail is Detail.FULL:
            found += copies.stale_remarks()
        fits = [object_settings(piece.owner).fit if source.traits.is_worn else "BOTH" for piece in pieces]
    if source.traits.is_worn:
        meshes = [
            _on_standard_bone(mesh, piece.owner, source.rig, rig) for mesh, piece in zip(meshes, pieces, strict=True)
        ]
    if detail is Detail.FULL:
        meshes = [with_settings(mesh, piece.owner) for mesh, piece in zip(meshes, pieces, strict=True)]
    if source.traits.has_mesh:  # otherwise the mesh is not exported, and `context.mesh` says so
        remarks += found + [remark for obj in source.meshes for remark in modifier_remarks(obj)]
    wide = [mesh for mesh, fit in zip(meshes, fits, strict=True) if fit != "SLIM"]
    slim = [
        narrowed(mesh, rig) if piece.owner in followed else mesh
        for mesh, piece, fit in zip(meshes, pieces, fits, strict=True)
        if fit != "WIDE" or piece.owner in followed
    ]
    return join(wide), (join(slim) or None) if slim != wide else None


def _on_standard_bone(mesh: Mesh, obj: Object, rig_object: Object, rig: Rig) -> Mesh:
    """Move an object from an extra bone that no clip moves to its standard ancestor, which moves it the same way."""
    standard = rig.standard.skeleton
    if len(mesh.bones) != 1 or mesh.bones[0] in standard or mesh.bones[0] != attachment.carrying_bone(obj, rig_object):
        return mesh
    for bone in (*mesh.bones, *rig.skeleton.ancestors(mesh.bones[0])):
        if bone in standard:
            return replace(mesh, bones=(bone,))
        if any(bone in clip.moved for clip in rig.clips):
            break
    return mesh


def _definition(source: SceneAsset, asset: Asset, remarks: list[Remark]) -> Json:
    if source.collection:
        definition = definitions.stated_fields(source)
    else:
        definition = defaults(source.traits.fields) | {"display_name": source.title} | _inferred(asset)
    if source.traits.has_seats:
        definition["seats"] = [definitions.seat_fields(seat, definition, remarks) for seat in source.seats]
    elif creator := creator_of(source.scene):
        definition.setdefault("creator", creator)
    tinted = sorted(
        (material for material in asset.materials if material.tintable),
        key=lambda material: (material.name, material.source),
    )
    if tinted:
        definition["tint_channels"] = _tints(tinted, remarks)
    if source.collection:
        definition = definitions.with_other_fields(definition, source.settings, source.title, remarks)
    return definition


def _tints(materials: list[Material], remarks: list[Remark]) -> dict[str, str]:
    """Two materials may share a channel, but it has only one colour."""
    tints: dict[str, str] = {}
    for material in materials:
        colour = material.tint
        if tints.setdefault(material.name, colour) != colour:
            name = next_tint_channel(other.name for other in materials)
            message = (
                f"{material.source} shares the channel {material.name}, so it is {tints[material.name]}, not {colour}."
            )
            fix = RenameMaterial(material.source, name)
            remarks.append(
                Remark(RuleId.TINT_CHANNEL, Problem(message, f"Give both one colour, or call it {name}.", fix=fix))
            )
    return tints


def _inferred(asset: Asset) -> Json:
    if asset.traits.has_seats:
        return {"hitbox": body.fitted_hitbox(asset.mesh)}
    # With no weights to go by, other findings say so; a missing region would only repeat them.
    return {"regions": body.suggest_regions(asset.mesh, asset.rig) or ["TORSO"]}


def _inference(asset: Asset) -> Remark:
    facts = [f"the {asset.kind} {asset.id}"]
    facts += [f"worn on {listed(asset.regions)}"] if asset.regions else []
    facts += [f"with the seats {listed(seat.seat_id for seat in asset.seats)}"] if asset.seats else []
    facts += (
        [f"made of {listed(dict.fromkeys(piece.name for piece in asset.mesh.pieces))}"] if asset.mesh.pieces else []
    )
    facts += [f"playing {listed(asset.rig.clip_names)}"] if asset.rig.clips else []
    hint = "Press Adopt to save this in the file, and to edit its definition."
    return Remark(
        RuleId.SCENE_INFERRED, Problem(f"This scene was made by hand. It is taken as {', '.join(facts)}.", hint)
    )


def _with_settings(source: SceneAsset, asset: Asset, remarks: list[Remark]) -> Asset:
    settings = source.settings
    if source.is_newer:
        message = f"A newer TiedUp Blender saved {source.title}, so settings that this one does not know are left out."
        remarks.append(
            Remark(RuleId.SCENE_NEWER_FORMAT, Problem(message, "Update the add-on. Until then it will not edit it."))
        )
    asset = replace(
        asset,
        icon=definitions.icon_of(settings, source.title, remarks) if source.traits.has_mesh else None,
        override=definitions.override_of(settings, source.title, remarks) if source.traits.is_worn else None,
        variants=read_variants(source, asset.namespace, remarks),
        borrows_icon=settings.icon_mode == "MODEL" and "icon" in asset.definition,
        translations=definitions.translations_of(settings),
        muted=frozenset(settings.muted.keys()),
    )
    return definitions.with_recipe(source, asset, remarks)
