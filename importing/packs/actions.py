"""A pack's synced actions as assets, for drawing. The checks and an import take them for extra files."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

from ...formats.efjson import read_clip
from ...model.asset import Asset
from ...model.errors import TiedUpError
from ...model.game import layout
from ...model.game.content import ROLES
from ...model.game.fields import lookup
from ...model.game.generations import BIPED_GENERATION
from ...model.game.standards import BIPED
from ...model.kinds import Kind
from ...model.rig import Rig
from ...templates.starters.clip_sets import FACING_THE_FIRST
from .pack_index import PackIndex, location_in


def read_actions(files: Mapping[str, bytes]) -> Iterator[Asset]:
    """A pack does not say where the players stand, so two are placed as in a new action."""
    index = PackIndex(files)
    for path in files:
        location = layout.SYNCED_ACTION.location(path)
        roles = lookup(index.object(path), "roles") if location else None
        if location and isinstance(roles, list) and len(roles) in ROLES:
            first, *others = (_player(*pair, index) for pair in zip(ROLES[len(roles)], roles, strict=True))
            yield Asset(
                Kind.ACTION,
                location.path,
                {"display_name": location.path.replace("_", " ").title()},
                first,
                seats=tuple(replace(other, placement=FACING_THE_FIRST) for other in others),
                namespace=location.namespace,
                generation=BIPED_GENERATION,
                file=path,
                from_pack=True,
            )


def _player(name: str, role: object, index: PackIndex) -> Rig:
    """At rest if its clip is the mod's own, or cannot be read. The checks report the latter."""
    rig = Rig(name, BIPED.skeleton)
    location = location_in(lookup(role, "clip"))
    if location and (path := layout.CLIP.path(location)) in index.files:
        with suppress(TiedUpError):
            return replace(rig, clips=(read_clip(index.take_standard_json(path), BIPED.skeleton, "Action", path),))
    return rig
