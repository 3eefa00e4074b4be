"""What a `.blend` gives for a pack, made without Blender."""

from pathlib import Path

from tiedup_blender.pack.update.source import Built, Source

from .folders import put


def named(asset_id, text="Name"):
    """An item of one tiny file and one name, for tests of writing alone."""
    files = {f"assets/test/tiedup_items/{asset_id}.json": text.encode()}
    return Built(f"asset test:{asset_id}", files, {"assets/test/lang/en_us.json": {asset_id: text}}, id=asset_id)


def source(path, *built, **fields):
    """The file is made too, since the export notices when one is gone."""
    if not Path(path).exists():
        put(Path(path), b"")
    return Source(str(path), list(built), keeps=[], **fields)


def ids(files):
    return sorted(Path(path).stem for path in files if "/tiedup_" in path)
