"""Takes a part or a mesh out of its asset."""

from bpy.types import Object

from ...data import modes
from ...data.assets import SceneAsset, refreshed
from ...data.part_settings import hosts_of, is_part
from ...data.records import is_slim_copy, source_of
from ...read.derived.slim import family_key
from ...read.parts.state import Outcome, is_edited, parts_of
from ...read.parts.surroundings import Surroundings
from .. import copies, sharing
from ..derived import slim
from . import claims, rebuilding


def listed_meshes(asset: SceneAsset) -> list[Object]:
    """What the list of parts shows: all that is exported, but for the slim copies."""
    return [obj for obj in asset.meshes if not is_slim_copy(obj)]


def _slim_copies(asset: SceneAsset, going: list[Object]) -> list[Object]:
    """The copies of these meshes alone. One that the artist has edited stays, as does one that a duplicate shares."""
    staying = {family_key(obj) for obj in listed_meshes(asset) if obj not in going}
    keys = {family_key(obj) for obj in going} - staying
    with slim.slim_copies(asset) as found:
        return [copy for copy in found.following if family_key(copy) in keys]


def remove(asset: SceneAsset, obj: Object) -> list[str]:
    """Remove it with the parts that are fixed to it, and settle those that lay on it. Returns the names that went.

    A fixed part that the artist has reshaped stays, and so does the source of an attached mesh, which is shown."""
    going = [obj]
    for host in going:
        fixed = (part for part in parts_of(asset) if host in hosts_of(part) and part not in going)
        going += [part for part in fixed if not is_edited(part)]
    for own in going:
        sharing.require_editable(asset, own)
    names, source = [own.name for own in going], source_of(obj)
    regions = {region for own in filter(is_part, going) for region in Outcome.of(own).regions}
    slim_copies = _slim_copies(asset, going)
    copies.delete([sharing.own_object(asset, own) for own in (*going, *slim_copies)])
    asset = refreshed(asset)
    if asset.traits.is_worn:
        claims.give_up_regions(Surroundings(asset), regions)
    rebuilding.update_all(asset)
    modes.select_only([source] if source else listed_meshes(refreshed(asset))[-1:] or asset.rigs[:1])
    return names
