"""The later generation: 20 joints, clips as EF-JSON, and definitions that bind them to motions."""

from dataclasses import replace
from pathlib import Path

from ...formats import efjson, jsonfile
from ...model.asset import Asset
from ...model.game import layout
from ...model.game.assumptions import ACTION_DEFAULTS, CLASSIC_ONLY_FIELDS
from ...model.game.clip_ids import USE_MARK, clip_ids, find_clip, player_rigs, role_of
from ...model.game.clip_names import IDLE, TEMPLATE_FOLDER
from ...model.game.constructor import ASSUMED_CONSTRUCTOR
from ...model.game.fields import Json
from ...model.game.generations import BIPED_GENERATION
from ...model.game.locations import Location
from ...model.game.motions import BIPED_KEYS, LIVING_MOTIONS, ONE_SHOTS, Binding, bindings
from ...model.game.standards import BIPED, SEAT_PREFIX
from ...model.mesh import Mesh
from ...model.rig import Clip, Rig
from ...model.transforms import IDENTITY
from ...rigging.borrowing import borrowing
from ...rigging.retarget import retargeted
from ...templates.motion.stand_ins import stand_in
from .base import Destination, Target, glb_files
from .biped_clips import ClipFile, Use, baked, clip_files, would_freeze
from .biped_remarks import about_clips, about_stand_ins, about_the_source

_TRUNK = "Torso"


class Biped(Target):
    generation = BIPED_GENERATION

    def with_template(self, asset: Asset) -> Asset:
        """The asset with stand-in clips for a template.

        Borrowed clips are written into the pack, so the jar's are never used."""
        source = asset.value("animation_source", str) or ""
        if not (source.startswith(TEMPLATE_FOLDER) and asset.traits.is_worn) or asset.borrowed_clips:
            return asset
        item = borrowing(asset, stand_in(source, asset.regions))
        return replace(item, remarks=(*item.remarks, about_stand_ins(source))) if item.borrowed_clips else item

    def adapt(self, asset: Asset) -> Asset:
        if asset.definition.get("animation_source") and not any(c.parsed.base == IDLE for c in asset.rig.clips):
            # It needs no Idle of its own. If the source is not found, that is a loss to warn of, not an error.
            asset = replace(asset, rig=replace(asset.rig, clips=(*asset.rig.clips, Clip(IDLE))))
        definition = {key: value for key, value in asset.definition.items() if key not in CLASSIC_ONLY_FIELDS}
        if asset.traits.is_worn and isinstance(definition.get("animations", "auto"), dict | str):
            definition["animations"] = _animations(asset)
            if not definition["animations"]:
                del definition["animations"]
        elif asset.traits.has_seats and asset.value("seats", list):
            definition["seats"] = _seats(asset)
        adapted = replace(asset, definition=definition, before_binding=asset.stated)
        return replace(adapted, remarks=(*asset.remarks, *about_the_source(asset), *about_clips(adapted, self.facts)))

    def model_files(self, asset: Asset) -> dict[str, bytes]:
        skeleton = self.facts.skeleton(BIPED) or BIPED.skeleton
        constructor = self.facts.constructor or ASSUMED_CONSTRUCTOR
        clips = clip_files(asset)
        files = {
            layout.CLIP.path(Location.parse(file.id)): efjson.write_clip(
                baked(file, asset.meshes, skeleton),
                skeleton,
                constructor.command(file.id, file.loops, file.is_gait),
                self.facts.clip_format or efjson.Format.ATTRIBUTES,
            )
            for file in clips
        }
        if asset.traits.has_roles:
            roles = [{"role": role_of(asset, file.rig), "clip": file.id} for file in clips]
            files[asset.main_file] = jsonfile.encode(ACTION_DEFAULTS | asset.definition | {"roles": roles})
        if not asset.traits.has_mesh:
            return files
        if asset.traits.has_seats:  # the frame's own clips have no other place than the GLB
            model = retargeted(replace(asset, seats=tuple(map(_with_one_key, asset.seats))), BIPED, skeleton)
        else:
            model = retargeted(replace(asset, rig=_with_one_key(asset.rig)), BIPED, skeleton)
            if any(map(_turns_the_trunk, clips)):
                slim = model.slim_mesh and _off_the_root(model.slim_mesh)
                model = replace(model, mesh=_off_the_root(model.mesh), slim_mesh=slim)
        return dict(glb_files(model)) | files

    def destinations(self, game: Path, world: Path | None) -> list[Destination]:
        packs = game / "config" / "tiedup" / "packs"
        return [Destination(packs, ("assets", "data"), "type /reload and press F3+T")]


def _animations(item: Asset) -> Json:
    """The block with every motion bound, and ids for names. What is malformed stays, for the rules to report."""
    ids = clip_ids(item)
    first_use: dict[Clip, str] = {}

    def resolved(reference: object, use: str) -> object:
        """The id of the file for one use of a clip. Each use needs a file of its own."""
        if not (clip := find_clip(ids, reference)):
            return reference
        return ids[clip] if first_use.setdefault(clip, use) == use else f"{ids[clip]}{USE_MARK}{use}"

    stated = item.value("animations", dict) or {}
    animations = {key: stated[key] for key in BIPED_KEYS if stated.get(key) not in (None, "", {})}
    if isinstance(animations.get("living_motions", {}), dict):
        motions = {
            binding.motion: binding.to_json() | {"animation": resolved(binding.animation, _use_in_id(binding))}
            for binding in bindings(item)
        }
        motions |= {
            key: entry for key, entry in (item.value(LIVING_MOTIONS, dict) or {}).items() if not isinstance(entry, dict)
        }
        animations.pop("living_motions", None)
        animations = {"living_motions": motions, **animations} if motions else animations
    return animations | {key: resolved(animations[key], Use.ONCE) for key in ONE_SHOTS if key in animations}


def _use_in_id(binding: Binding) -> str:
    return Use.of(binding) + ("_still" if would_freeze(binding) else "")


def _seats(furniture: Asset) -> list[object]:
    ids = clip_ids(furniture)
    by_armature = {SEAT_PREFIX + rig.seat_id: rig for rig in player_rigs(furniture)}
    seats = []
    for seat in furniture.definition["seats"]:
        if isinstance(seat, dict) and (rig := by_armature.get(str(seat.get("armature")))):
            own = {clip: ids[clip] for clip in rig.clips}
            if clip := find_clip(own, seat.get("sit_animation") or IDLE):
                seat = seat | {"sit_animation": ids[clip]}
        seats.append(seat)
    return seats


def _with_one_key(rig: Rig) -> Rig:
    """The game's validator wants an Idle in the GLB, though the biped never plays it."""
    idle = next((clip for clip in rig.clips if clip.parsed.base == IDLE), None)
    tracks = {bone: track[:1] for bone, track in idle.tracks.items()} if idle else {rig.standard.root: IDENTITY[None]}
    return replace(rig, clips=(Clip(IDLE, tracks=tracks),))


def _turns_the_trunk(file: ClipFile) -> bool:
    return file.use is Use.OVERLAY and file.rig.standard.root in file.clip.moved


def _off_the_root(mesh: Mesh) -> Mesh:
    """Move the root's weights to the trunk, since an overlay gives the root's turn to the trunk."""
    return mesh.reweighted({bone: bone for bone in mesh.bones} | {BIPED.root: _TRUNK}, mesh.bones)
