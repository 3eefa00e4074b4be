"""From format 1 to 2: one record for every derived mesh, and a saved bare texture under the artist's paint.

Format 1 kept a part's record in `part.built`, a slim copy's in custom properties, and a source's in `attached.shape`.
Its earliest files knew a source only by its name. The fingerprints and the colours here are those of format 1, and must
never change."""

import json
import zlib
from collections import defaultdict
from collections.abc import MutableMapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, cast

import bpy
import numpy as np
from bpy.types import Material, Object

from ...formats import png
from ...model.errors import TiedUpError
from ...model.game.standards import CLASSIC
from ...model.transforms import PIXEL, apply, near
from ...surfaces import bare
from ...surfaces.ramps import ramp_of
from ..data import attachment
from ..data.access import mesh_of
from ..data.assets import SceneAsset, all_assets, is_asset
from ..data.part_settings import hosts_of, is_part
from ..data.records import Fingerprint, as_saved, next_order, record_of
from ..data.saved import asset_settings, material_settings, object_settings
from ..read.clips.idle import classic_idle
from ..read.derived.fingerprints import fingerprint, piece_of
from ..read.derived.sources import SOURCE_SUFFIX, fitted_pose, shape_in_pose
from ..read.materials import images
from ..read.materials.nodes import Way, analyse
from ..read.meshes.geometry import ScenePiece, array, read_weights
from ..read.meshes.resting import resting_pieces
from ..read.parts.state import Outcome
from ..read.parts.surroundings import Surroundings

_RAMPS = {
    "LEATHER": "2E1A14 4A2A1B 633A22 74462A 855433 B58A58",
    "IRON": "22252C 3A3F4A 4E5461 626977 868E9D C9CFD9",
    "GOLD": "6B3A0E A5650F D1931A E9B62C F8D957 FFF6B5",
    "ROPE": "54391E 7A5A30 977542 B39158 CBAD72 E0C892",
    "CLOTH": "7F7768 A59C8A C0B8A5 D0C9B7 DBD5C5 EAE6D9",
    "WOOD": "4C371E 6B4E2A 8C6A3A A07C46 B18D54 C29F64",
}
_LUMA = np.array([0.299, 0.587, 0.114])
_INK = (22, 22, 22)
_SLIM_KEY, _SLIM_RECORD = "tiedup_slim_key", "tiedup_slim_copy"
_UNSEEN = 0.03 * PIXEL
_OUT_OF_DATE = Fingerprint.of_text("")


def migrate() -> bool:
    """Convert all data of format 1. Returns False if some must wait until it is put into a scene or an asset."""
    for material in bpy.data.materials:
        if material_settings(material).surface in _RAMPS and not material_settings(material).bare:
            _save_bare(material)
    collections = [own for own in bpy.data.collections if is_asset(own) and asset_settings(own).format_version < 2]
    if collections or any(map(_is_old, bpy.data.objects)):
        for asset in all_assets():
            if asset.rig and not asset.is_newer:
                with suppress(TiedUpError):  # a model that is too large to read, which the findings say
                    _sources(asset)
                    _slim_copies(asset)
                    _parts(asset)
            if asset.collection in collections:
                for row, own_id in zip(asset.settings.variants, asset.variant_ids, strict=False):
                    row.former_ids = own_id
                asset.settings.format_version = 2
                collections.remove(asset.collection)
        return not collections and not any(map(_is_old, bpy.data.objects))
    return True


def _raw(holder: object) -> MutableMapping[str, Any]:
    """What an object or a group has saved, under names that are no longer declared."""
    return cast(MutableMapping[str, Any], holder)


def _is_old(obj: Object) -> bool:
    return _SLIM_RECORD in _raw(obj) or "built" in _raw(object_settings(obj).part) or _is_unrecorded_source(obj)


def _is_unrecorded_source(obj: Object) -> bool:
    return SOURCE_SUFFIX in obj.name and object_settings(obj).role == "HELPER" and not record_of(obj).had_result


def _save_bare(material: Material) -> None:
    """Save the texture beneath the artist's paint.

    As in format 1, a texel that is not in its surface's colours counts as paint."""
    base = analyse(material)
    with suppress(TiedUpError):
        if base.way is not Way.IMAGE or not images.is_readable(base.images[0]):
            return
        pixels = png.pixels_of(images.read_texture(base.images[0])).copy()
        tones = ramp_of(_RAMPS[material_settings(material).surface])
        if material.name.startswith("tintable_"):
            greys = np.rint(tones @ _LUMA * max(190, *tones[3].tolist()) / (tones[3] @ _LUMA)).clip(0, 255)
            tones = greys.astype(np.uint8)[:, None].repeat(3, 1)
        is_ink = (pixels[..., :3] == _INK).all(2)
        is_surface = np.any([(pixels[..., :3] == tone).all(2) for tone in tones], 0)
        pixels[~(is_surface | is_ink), :3], pixels[..., 3] = tones[3], np.where(is_ink, bare.INKED, 255)
        material_settings(material).bare = bare.as_text(pixels)


def _sources(asset: SceneAsset) -> None:
    helpers = {obj.name: obj for obj in asset.scene.objects if object_settings(obj).role == "HELPER"}
    claims: dict[Object, list[Object]] = defaultdict(list)
    for mesh in asset.meshes:
        record = record_of(mesh)
        source = record.source or helpers.get(mesh.name + SOURCE_SUFFIX)
        if source and mesh.type == "MESH" and record.made_as == "NONE" and not record_of(source).had_result:
            claims[source].append(mesh)
    for source, meshes in claims.items():  # a copy by Shift+D has the pointer too, and any mesh may have the name
        mesh = min(
            meshes,
            key=lambda own: (
                object_settings(own).fit == "SLIM",
                not record_of(own).source,
                own.name + SOURCE_SUFFIX != source.name,
            ),
        )
        if (
            len(meshes) > 1
            or record_of(mesh).source
            or not any(record_of(own).source == source for own in asset.meshes)
        ):
            _record_source(asset, source, mesh)


def _record_source(asset: SceneAsset, source: Object, mesh: Object) -> None:
    record = record_of(mesh)
    shape = np.array(list(_raw(record).get("shape", [0])), float)
    if shape.any():
        saved = Fingerprint(shape, 1)
    else:  # nothing was recorded, and a source counted as changed only while it was showing
        saved = shape_in_pose(asset, source if source.hide_viewport else mesh, fitted_pose(mesh)).fingerprint
        record.flexible = bool((read_weights(mesh_of(mesh))[1].max(1) < 0.99).any())
    _raw(record).pop("shape", None)
    record.made_as, record.source, record.inputs = "ATTACHED", source, as_saved({"source": saved})
    record_of(source).result, record_of(source).had_result = mesh, True


def _slim_copies(asset: SceneAsset) -> None:
    copies = [obj for obj in asset.meshes if _SLIM_RECORD in _raw(obj)]
    keys = {
        obj: obj.get(_SLIM_KEY) or ((made_from := record_of(obj).source) and made_from.get(_SLIM_KEY))
        for obj in asset.meshes
    }
    wide = [obj for obj, key in keys.items() if key and obj not in copies]
    if not (copies or wide):
        return
    with resting_pieces(asset, [*wide, *copies]) as pieces:
        for copy in copies:
            old, record = copy[_SLIM_RECORD], record_of(copy)
            sources = [obj for obj in wide if keys[obj] == old["key"] and object_settings(obj).fit == "WIDE"]
            own, theirs = ([piece for piece in pieces if piece.owner in owners] for owners in ([copy], sources))
            record.made_as, record.source = "SLIM", next(iter(sources), None)
            record.own = as_saved({"mesh": fingerprint(own)}) if _old_fingerprint(own) == old["own"] else ""
            record.inputs = (
                as_saved({"source": fingerprint(theirs)}) if _old_fingerprint(theirs) == old["source"] else ""
            )
            for slot in range(old["slots"]):
                record.slots.add().material = old["materials"].get(str(slot))
            for obj in sources:
                record_of(obj).result = record_of(obj).result or copy
            del copy[_SLIM_RECORD]
    for obj in wide:
        record_of(obj).had_result = True
        obj.pop(_SLIM_KEY, None)


def _parts(asset: SceneAsset) -> None:
    """Give each part a record.

    Format 1 fitted every part to the bare body, and each keeps that shape until something changes."""
    saved = {obj: _raw(object_settings(obj).part) for obj in asset.meshes if is_part(obj)}
    old = {obj: json.loads(settings.pop("built")) for obj, settings in saved.items() if "built" in settings}
    around = Surroundings(asset)
    for obj in old:
        record_of(obj).made_as, record_of(obj).order = "PART", next_order(asset.meshes)
    for obj, built in old.items():
        outcome = Outcome(
            built["design"].get("form", ""), is_posed=bool(built["pose"]), hosts=len(built["host_bounds"])
        )
        outcome.save(obj)
        with suppress(TiedUpError):
            made = replace(outcome.after(around.build(obj)), anchors=(), is_posed=outcome.is_posed, form=outcome.form)
            made.save(obj)
        piece = piece_of(obj)
        if built["looks"][:8] == _old_fingerprint([piece]):
            record_of(obj).own = as_saved({"mesh": fingerprint([piece])})
    for obj, built in old.items():
        has_hosts = around.has_hosts(obj)
        inputs = dict(around.inputs(obj)) if has_hosts else {}
        if change := _old_change(around, obj, built) if has_hosts else "settings":
            inputs[change] = _OUT_OF_DATE
            replace(Outcome.of(obj), shape=None).save(obj)
        record_of(obj).inputs = as_saved(inputs)


def _old_change(around: Surroundings, obj: Object, built: dict[str, dict[str, object]]) -> str:
    """The name of the input for which format 1 called a part out of date. Empty if it did not."""
    saved = object_settings(obj).part
    for name, value in built["design"].items():
        now = getattr(saved, saved.kind.lower() if name == "form" else name)
        if (round(now, 4) if isinstance(now, float) else now) != value:
            return "settings"
    for host, bounds in zip(hosts_of(obj), built["host_bounds"], strict=False):
        points = apply((piece := piece_of(host)).matrix, piece.positions)
        if not len(points) or not near(np.array([points.min(0), points.max(0)]), np.array(bounds), _UNSEEN):
            return "mesh 0"
    idle = classic_idle(around.asset, around.asset.require_rig(), around.rig) if built["pose"] else {}
    skinning = CLASSIC.skeleton.skinning(idle)
    is_same = all(near(skinning[bone][:3], np.array(move), _UNSEEN) for bone, move in built["pose"].items())
    return "" if is_same else "pose"


def _old_fingerprint(pieces: Sequence[ScenePiece]) -> str:
    total = 0
    for piece in pieces:
        data, rig = piece.data, attachment.rig_of(piece.owner)
        groups, weights = read_weights(data)
        codes = np.array([*(1 + zlib.crc32(name.encode()) % 1021 for name in piece.groups), 0])
        numbers = [piece.positions, piece.matrix, (codes[groups.clip(max=len(piece.groups))] * weights).sum(1)]
        numbers += [piece.corner_vertices, array(data.polygons, "material_index", np.int32)]
        numbers += [array(data.polygons, "use_smooth", bool), array(data.edges, "use_edge_sharp", bool).sum()]
        numbers += [array(layer.uv, "vector", np.float32, 2) for layer in data.uv_layers]
        for values in numbers:
            total = zlib.crc32(np.rint(np.nan_to_num(np.asarray(values, float)) * 100_000 + 0.13).astype("<i8"), total)
        settings = (
            [(modifier.type, modifier.show_viewport) for modifier in piece.owner.modifiers],
            [(layer.name, layer.active_render) for layer in data.uv_layers],
            data.has_custom_normals,
            rig and attachment.carrying_bone(piece.owner, rig),
        )
        total = zlib.crc32(repr(settings).encode(), total)
    return f"{total:08x}"
