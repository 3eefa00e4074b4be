"""Khronos's glTF validator, which `npm install` in tests/ provides."""

import json
import shutil
import subprocess
import tempfile
from pathlib import Path

HERE = Path(__file__).parent
AVAILABLE = bool(shutil.which("node")) and (HERE.parent / "node_modules" / "gltf-validator").is_dir()
ACCEPTED = {"NODE_SKINNED_MESH_NON_ROOT"}  # Blender's own files, which the mod expects, have it too


def complaints(files):
    """What the validator holds against each GLB of {name: bytes} that it does not accept."""
    with tempfile.TemporaryDirectory() as folder:
        for index, data in enumerate(files.values()):
            Path(folder, str(index)).write_bytes(data)
        report = json.loads(subprocess.check_output(["node", HERE / "khronos.mjs", folder]))
    found = {name: [m for m in report[str(i)] if m["code"] not in ACCEPTED] for i, name in enumerate(files)}
    return {name: messages for name, messages in found.items() if messages}
