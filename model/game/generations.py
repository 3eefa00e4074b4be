"""The two generations of the mod, as far as their definitions and layout differ. `exporting.targets` writes each."""

from dataclasses import dataclass

from ..skeleton import Skeleton
from . import layout
from .fields import SOUNDS
from .standards import BIPED, CLASSIC, Standard


@dataclass(frozen=True, eq=False)
class Generation:
    name: str
    label: str
    description: str
    standard: Standard
    item_file: layout.FileKind
    item_model: str
    """The path of an item's GLB, with a placeholder for its id."""
    required: tuple[str, ...]
    """The fields that an item must have."""
    lenient: bool
    """Whether regions ignore case, a tint's `#` is optional, and a GLB may list only the joints that it uses."""
    clips_in_glb: bool
    sounds: tuple[str, ...] = SOUNDS
    """The ids that the mod registers."""
    rests: tuple[Skeleton, ...] = ()
    """The rest poses of the mod's own rigs, where its jar has shown them."""


CLASSIC_GENERATION = Generation(
    name="classic",
    label="Classic",
    description="The 11-bone PlayerArmature, with clips inside the GLB",
    standard=CLASSIC,
    item_file=layout.CLASSIC_ITEM,
    item_model="models/gltf/{}.glb",
    required=("type", "display_name", "model", "regions", "pose_priority", "escape_difficulty", "animation_bones"),
    lenient=False,
    clips_in_glb=True,
)
BIPED_GENERATION = Generation(
    name="biped",
    label="Biped",
    description="The 20-joint biped, with clips as EF-JSON and definitions under data/",
    standard=BIPED,
    item_file=layout.BIPED_ITEM,
    item_model="models/gltf/items/{}.glb",
    required=("type", "display_name", "model", "regions"),
    lenient=True,
    clips_in_glb=False,
)
GENERATIONS = {generation.name: generation for generation in (CLASSIC_GENERATION, BIPED_GENERATION)}
