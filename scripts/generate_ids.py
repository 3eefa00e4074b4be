"""Rewrites Minecraft 1.20.1's ids of items, blocks and sounds in model/game/, from npm's `minecraft-data`.

npm pack minecraft-data@3.117.0
uv run scripts/generate_ids.py minecraft-data-3.117.0.tgz
"""

import json
import sys
import tarfile
import textwrap
from pathlib import Path

FOLDER = Path(__file__).parent.parent / "model" / "game"
_LISTS = {"items": "1.20/items.json", "blocks": "1.20/blocks.json", "sounds": "1.20.1/sounds.json"}
_MODULE = '''"""The ids of Minecraft 1.20.1's {kind}, without `minecraft:`, from PrismarineJS's minecraft-data (MIT).

Do not edit: scripts/generate_ids.py writes this file.
"""

_IDS = """
{ids}
"""
VANILLA_{name} = tuple(_IDS.split())
'''

if __name__ == "__main__":
    with tarfile.open(sys.argv[1]) as archive:
        for kind, path in _LISTS.items():
            file = archive.extractfile(f"package/minecraft-data/data/pc/{path}")
            assert file
            ids = textwrap.fill(" ".join(sorted(entry["name"] for entry in json.load(file))), 120)
            text = _MODULE.format(kind=kind, ids=ids, name=kind.upper())
            (FOLDER / f"vanilla_{kind}.py").write_text(text, encoding="utf-8")
