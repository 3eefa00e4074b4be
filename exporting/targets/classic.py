"""The generation of the artist's guide: 11 bones, and clips inside the GLB."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from ...model.asset import Asset
from ...model.game.assumptions import animation_bones_key
from ...model.game.clip_names import IDLE, TEMPLATES
from ...model.game.fields import Json, without
from ...model.game.generations import CLASSIC_GENERATION
from ...model.game.motions import BIPED_KEYS
from ...model.game.regions import limbs_of
from ...model.game.standards import BIPED, CLASSIC
from ...model.mesh import Mesh
from ...model.names import listed
from ...model.problems import Remark
from ...model.rig import Clip
from ...rigging.retarget import FILLERS, retarget_seat, retargeted
from .base import Destination, Target, glb_files, is_weighted, unsupported

_SEAT_CLIP = "sit_animation"


class Classic(Target):
    generation = CLASSIC_GENERATION

    def with_template(self, asset: Asset) -> Asset:
        """The game reads the template itself, so the jar's clips serve previews and rules, and are never written."""
        return self.facts.with_template(asset)

    def adapt(self, asset: Asset) -> Asset:
        definition, dropped = _without_biped_fields(asset)
        if asset.traits.is_worn:
            definition = {"animation_bones": animation_bones(asset, self.facts.templates)} | definition
        remarks = [*asset.remarks, *_lost_motion(asset)]
        if asset.traits.has_roles:
            message = f"Classic has no synced actions, so {asset.id} is left out."
            remarks = [
                *asset.remarks,
                unsupported(message, "Export for the biped, or mute this if the pack serves both."),
            ]
        if dropped:
            hint = "Export for the biped, or mute this if the same scene serves both."
            remarks.append(unsupported(f"Classic has no place for {listed(dropped)}; left out.", hint))
        return replace(asset, definition=definition, remarks=tuple(remarks))

    def model_files(self, asset: Asset) -> dict[str, bytes]:
        if asset.traits.has_roles:
            return {}
        # Unless the mod's own rig is known, an artist's classic one is as likely to be right as the assumed one.
        skeleton = self.facts.skeleton(CLASSIC)
        if asset.traits.has_seats:
            seats = (
                retarget_seat(seat, CLASSIC, skeleton) if skeleton or seat.standard is not CLASSIC else seat
                for seat in asset.seats
            )
            asset = replace(asset, seats=tuple(seats))
        elif skeleton or asset.rig.standard is not CLASSIC:
            asset = retargeted(asset, CLASSIC, skeleton)
        return dict(glb_files(asset))

    def destinations(self, game: Path, world: Path | None) -> list[Destination]:
        resources = Destination(
            game / "resourcepacks", ("assets",), "turn it on under Options > Resource Packs once, then press F3+T"
        )
        return [resources, Destination(world / "datapacks", ("data",), "type /reload")] if world else [resources]


def animation_bones(asset: Asset, templates: Mapping[str, tuple[str, ...]]) -> dict[str, list[str]]:
    """The limbs that each clip drives, its variants taken together."""
    if source := asset.value("animation_source", str):
        names = templates.get(source) or TEMPLATES.get(source, (IDLE,))
        return {animation_bones_key(name): limbs_of(asset.regions) for name in names}
    rig = asset.game_rig
    driven: dict[str, list[str]] = {}
    for clip in rig.clips:
        bones = driven.setdefault(animation_bones_key(clip.parsed.base), [])
        if not rig.forces_no_pose(clip):
            bones += clip.tracks
    return {key: rig.standard.limbs(bones) for key, bones in driven.items()}


def _without_biped_fields(asset: Asset) -> tuple[Json, list[str]]:
    """The definition, and the fields that were set in it but had to go."""
    definition, dropped = asset.definition, []
    for key in BIPED_KEYS:
        if (asset.value("animations", dict) or {}).get(key):
            dropped.append(f"animations.{key}")
        definition = without(definition, f"animations.{key}")
    if any(_SEAT_CLIP in seat for seat in asset.seat_definitions):
        seats = [without(seat, _SEAT_CLIP) if isinstance(seat, dict) else seat for seat in definition["seats"]]
        definition = definition | {"seats": seats}
        dropped.append(f"a seat's {_SEAT_CLIP}")
    return definition, dropped


def _lost_motion(asset: Asset) -> Iterator[Remark]:
    meshes = asset.meshes if asset.traits.is_worn else ()
    for rig in (rig.as_player for rig in asset.player_rigs if rig.standard is BIPED):
        lost = {clip.name: joints for clip in rig.clips if (joints := _lost_joints(clip, meshes))}
        if lost:
            joints = [name for name in BIPED.skeleton.names if any(name in lost_here for lost_here in lost.values())]
            yield unsupported(
                f"Classic has no bone for {listed(joints)}, moved by {listed(lost)} of {rig.name}. The limbs end up "
                "where they were, but those joints' own motion is left out.",
                "Keep to the root, chest, head, arms, hands, thighs and legs, or export for the biped.",
            )


def _lost_joints(clip: Clip, meshes: tuple[Mesh, ...]) -> list[str]:
    """The biped joints whose motion no classic bone can show."""
    lost = [joint for joint in clip.moved if joint not in BIPED.counterpart.values()]
    # Elbows and knees only fill a bend, and a trunk that turns in one place is one piece, unless a mesh says otherwise.
    lost = [joint for joint in lost if joint != "Torso" and (joint not in FILLERS or is_weighted(meshes, joint))]
    bent = "Chest" in clip.moved and ("Torso" in clip.moved or is_weighted(meshes, "Torso"))
    return [*lost, "Torso"] if bent else lost
