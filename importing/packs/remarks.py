"""Remarks that the readers of packs and of single files share."""

from collections.abc import Iterator
from dataclasses import replace

from ...model.asset import Asset
from ...model.errors import TiedUpError
from ...model.game.clip_names import IDLE, ClipName
from ...model.problems import Problem, Remark
from ...model.rule_ids import RuleId
from ...validation.pack.pack_files import unreadable


def with_remarks(asset: Asset, *remarks: Remark) -> Asset:
    return replace(asset, remarks=(*asset.remarks, *remarks))


def unreadable_glb(error: TiedUpError, path: str) -> Remark:
    message = str(error) if path in str(error) else f"{path} cannot be read. {error}"
    problem = Problem(message, "Export it again, or restore it from a backup.")
    return Remark(unreadable(error, RuleId.GLB_STRUCTURE).rule, problem)


def idle_for_the_validator(asset: Asset) -> Iterator[Remark]:
    """Report a biped GLB with no Idle. On classic, `clip.no-idle` does that."""
    names = [ClipName.parse(name).base for rig in (asset.rig, *asset.seats) for name in rig.clip_names]
    if asset.rig.name and IDLE not in names and not asset.definition.get("animation_source"):
        problem = Problem(
            "The GLB has no clip named Idle, which the game's validator asks for on the biped too.",
            "Add an Idle of one key, at rest.",
        )
        yield Remark(RuleId.GLB_STRUCTURE, problem)
