"""Builds the extension's zip and its repository's index into dist/, and leaves its wheels in wheels/ for batch.py.

python scripts/build_extension.py [-o DIR]
"""

import argparse
import hashlib
import json
import shutil
import subprocess
import sys
import tempfile
import tomllib
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
MANIFEST = "blender_manifest.toml"
INDEX = "index.json"
IN_BLENDER = ("bpy", "numpy")


def fetch_wheels(requirements: list[str]) -> list[Path]:
    """Pure-Python builds only, so that one zip serves every platform and Blender."""
    folder = ROOT / "wheels"
    with tempfile.TemporaryDirectory() as scratch:
        options = ["--only-binary=:all:", "--platform", "any", "--python-version", "3.11", "--dest", scratch]
        subprocess.run([sys.executable, "-m", "pip", "download", "--quiet", *options, *requirements], check=True)
        shutil.rmtree(folder, ignore_errors=True)
        shutil.copytree(scratch, folder, copy_function=shutil.copyfile)
    folder.chmod(0o755)
    return sorted(folder.glob("*.whl"))


def build(output: Path) -> Path:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    wheels = fetch_wheels(
        [requirement for requirement in project["project"]["dependencies"] if not requirement.startswith(IN_BLENDER)]
    )
    folders = [ROOT.joinpath(*name.split(".")[1:]) for name in project["tool"]["setuptools"]["packages"]]
    files = [ROOT / "LICENSE", *wheels, *(file for folder in folders for file in folder.glob("*.py"))]
    contents = {file.relative_to(ROOT).as_posix(): file.read_bytes() for file in files}
    manifest = (ROOT / MANIFEST).read_text(encoding="utf-8")
    listed = json.dumps([f"./wheels/{wheel.name}" for wheel in wheels], indent=2)
    contents[MANIFEST] = manifest.replace("wheels = []", f"wheels = {listed}").encode()

    output.mkdir(parents=True, exist_ok=True)
    path = output / "{id}-{version}.zip".format(**tomllib.loads(manifest))
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in sorted(contents.items()):
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    (output / INDEX).write_text(json.dumps(index_of(tomllib.loads(manifest), path), indent=2) + "\n", encoding="utf-8")
    return path


def index_of(manifest: dict[str, object], archive: Path) -> dict[str, object]:
    """The listing of an extension repository that holds just this zip, beside it. Blender looks there for updates."""
    data = archive.read_bytes()
    entry = {key: value for key, value in manifest.items() if key != "wheels"} | {
        "archive_url": f"./{archive.name}",
        "archive_size": len(data),
        "archive_hash": f"sha256:{hashlib.sha256(data).hexdigest()}",
    }
    return {"version": "v1", "blocklist": [], "data": [entry]}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Build the extension's zip.")
    parser.add_argument("-o", "--output", type=Path, default=ROOT / "dist")
    print(build(parser.parse_args().output))
