"""Finished packs as dictionaries of files, to be spoilt and then saved."""

import json
import zipfile

from tiedup_blender.exporting.build import build
from tiedup_blender.exporting.targets import target_for

MCMETA = {"pack": {"pack_format": 15, "description": "Test pack"}}


def recipe(item="test:cuffs", **changes):
    shape = {"pattern": ["S S", " S "], "key": {"S": {"item": "minecraft:string"}}}
    return {"type": "tiedup:bondage_item_crafting", **shape, "result": {"tiedup_item": item}} | changes


def pack_of(*assets, target="classic"):
    """Files by path: JSON as its value, and the rest as bytes."""
    files = {"pack.mcmeta": json.loads(json.dumps(MCMETA))}
    for asset in assets:
        (built,), findings = build(asset, target_for(target))
        assert built, findings
        files |= {path: json.loads(data) if path.endswith(".json") else data for path, data in built.files.items()}
        for path, entries in built.lang.items():
            files.setdefault(path, {}).update(entries)
    return files


def encoded(files):
    return {path: data if isinstance(data, bytes) else json.dumps(data).encode() for path, data in files.items()}


def save(files, path):
    """As a zip or as a folder, by the path's ending."""
    if path.suffix == ".zip":
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, data in encoded(files).items():
                archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    else:
        for name, data in encoded(files).items():
            (path / name).parent.mkdir(parents=True, exist_ok=True)
            (path / name).write_bytes(data)
    return path
