"""The interface behind which the two generations differ."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from ...formats.glb.writer import write_glb
from ...model.asset import Asset
from ...model.game.generations import Generation
from ...model.game.locations import Location
from ...model.mesh import LEAST_WEIGHT, Mesh
from ...model.problems import Problem, Remark
from ...model.remembered import once_for_each
from ...model.rig import Rig
from ...model.rule_ids import RuleId
from ..derive import completed, in_field_order
from ..mod.facts import ModFacts


@dataclass(frozen=True)
class Destination:
    """A folder of the game that takes a pack, or one half of it."""

    folder: Path
    halves: tuple[str, ...]
    afterwards: str
    """What to press in the game."""


class Target(ABC):
    generation: Generation

    def __init__(self, facts: ModFacts | None = None) -> None:
        self.facts = facts or ModFacts()
        self.generation = self.facts.applied_to(self.generation)

    def define(self, asset: Asset) -> Asset:
        """The asset with the definition that would be written, for the rules to judge. It may have any error."""
        asset = replace(self.with_template(asset), generation=self.generation)
        asset = self.adapt(replace(asset, definition=completed(asset)))
        return replace(asset, definition=in_field_order(asset, asset.definition))

    @abstractmethod
    def with_template(self, asset: Asset) -> Asset:
        """The asset with the clips that this generation plays for one of the mod's templates, if it names one."""

    @abstractmethod
    def adapt(self, asset: Asset) -> Asset:
        """Add the fields of this generation, take out those that it has no place for, and remark on what is lost."""

    @abstractmethod
    def model_files(self, asset: Asset) -> dict[str, bytes]:
        """The GLBs and clips, by path, of an asset that is defined, free of errors and tidied."""

    @abstractmethod
    def destinations(self, game: Path, world: Path | None) -> list[Destination]:
        """Where this generation reads packs, given the game's folder and perhaps a world's."""


def unsupported(message: str, hint: str) -> Remark:
    return Remark(RuleId.TARGET_UNSUPPORTED, Problem(message, hint))


def is_weighted(meshes: Iterable[Mesh], bone: str) -> bool:
    return any(bone in mesh.bones and (mesh.weights_on([bone]) > LEAST_WEIGHT).any() for mesh in meshes)


def glb_files(asset: Asset) -> Iterator[tuple[str, bytes]]:
    """The asset's GLB and that of its slim variant, where its definition says they are."""
    if not asset.traits.definition:
        yield asset.main_file, write_glb(asset.rig, asset.mesh)
        return
    for field, mesh in zip(("model", "slim_model"), asset.meshes, strict=False):
        yield Location.parse(asset.definition[field]).file(), _glb(mesh, asset.rig, asset.seats)


@once_for_each
def _glb(mesh: Mesh, rig: Rig, seats: tuple[Rig, ...]) -> bytes:
    """Variants with the same textures have the same file."""
    return write_glb(rig, mesh, seats)
