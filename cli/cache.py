"""Skips a `.blend` whose content, other inputs and options are those of its last build."""

import contextlib
import hashlib
import json
import time
from dataclasses import asdict
from functools import cache
from pathlib import Path

from .. import __file__ as package_file
from ..exporting.options import Options
from ..pack.disk import digest, read_if_there
from ..pack.folders import contents_of
from ..pack.ledger import Ledger, source_name
from ..pack.source import Built, Source
from ..validation.framework import Finding


def mod_files(options: Options) -> list[Path]:
    """What `options.mod` stands for: of a game's folder, only the jar."""
    if not options.mod:
        return []
    from ..exporting.mod import find_jar  # slow to import, and an unchanged rebuild is mostly imports

    return [find_jar(options.mod) or Path(options.mod)]


@cache
def _own_code() -> str:
    """A digest of the add-on's source, since a checkout changes without changing its version number."""
    root = Path(package_file).parent
    folders = sorted(file.parent for file in root.glob("*/__init__.py"))
    return digest(b"".join(file.read_bytes() for folder in folders for file in sorted(folder.rglob("*.py"))))


def _content_digest(built: Built) -> str:
    files = {path: digest(data) for path, data in built.files.items()}
    return digest(json.dumps([files, built.lang], sort_keys=True).encode())


class Cache:
    """Create it before the build starts: it notes the time, to notice files that change during the build."""

    def __init__(self, pack: Path, options: Options, blender: str) -> None:
        self._started = time.time_ns()
        self._pack = pack.resolve()
        self._ledger = Ledger.read(pack)
        self._digests: dict[Path, str] = {}
        mod = [self._fingerprint(path) for path in mod_files(options)]
        self._options = asdict(options) | {"mod": mod, "code": _own_code(), "blender": blender}

    def recall(self, blend: Path) -> Source | None:
        """The file's last build, read back from the pack; None if anything on either side has changed."""
        try:
            stamp = self._ledger.builds[source_name(str(blend), self._pack)]
            inputs = {(self._pack / path).resolve(): found for path, found in stamp["inputs"].items()}
            if (stamp["options"], stamp["blend"]) != (self._options, self._fingerprint(blend)):
                return None
            if any(self._fingerprint(path) != found for path, found in inputs.items()):
                return None
            built = [self._read_back(*names) for *names, _ in stamp["built"]]
            if list(map(_content_digest, built)) != [known for *_, known in stamp["built"]]:
                return None
            findings = [
                Finding.from_json(finding | {"file": finding["file"] or str(blend)}) for finding in stamp["findings"]
            ]
            keeps = None if stamp["keeps"] is None else list(map(str, stamp["keeps"]))
            return Source(str(blend), built, findings, keeps, str(stamp["description"]), list(map(str, inputs)), stamp)
        except (LookupError, TypeError, ValueError, AttributeError, OSError):
            return None

    def stamp(self, source: Source) -> None:
        """Mark a fresh build so that the pack's ledger remembers it, unless an input changed while it was built."""
        stamp = {
            "options": self._options,
            "blend": self._fingerprint(Path(source.path)),
            "inputs": {source_name(path, self._pack): self._fingerprint(Path(path)) for path in source.inputs},
            "built": [
                (built.key, built.title, built.namespace, built.id, _content_digest(built)) for built in source.built
            ],
            "keeps": source.keeps,
            "description": source.description,
            # The same file may be given by another path next time.
            "findings": [
                finding.to_json() | ({"file": ""} if finding.file == source.path else {}) for finding in source.findings
            ],
        }
        if not any(self._is_touched(Path(path)) for path in (source.path, *source.inputs)):
            source.stamp = stamp

    def _read_back(self, key: str, title: str, namespace: str, asset_id: str) -> Built:
        owner = self._ledger.owners[key]
        files = {path: read_if_there(self._pack / path) or b"" for path in owner.files}
        return Built(key, files, owner.lang, title, owner.origin, namespace, asset_id)

    def _fingerprint(self, path: Path) -> str:
        """A digest of a file's content, or of a folder's names and contents. Each is read once in a run."""
        if path not in self._digests:
            self._digests[path] = "absent"
            with contextlib.suppress(OSError):
                if path.is_dir():
                    files = (entry for entry in contents_of(path) if entry.is_file())
                    listing = [(entry.relative_to(path).as_posix(), self._fingerprint(entry)) for entry in files]
                    self._digests[path] = digest(ascii(listing).encode())
                elif path.is_file():
                    with path.open("rb") as file:
                        self._digests[path] = hashlib.file_digest(file, "sha256").hexdigest()
        return self._digests[path]

    def _is_touched(self, path: Path) -> bool:
        """Whether it changed during the build. Only Blender knows a file's inputs, so they cannot be hashed before."""
        for file in contents_of(path):
            # A file that has just been removed shows in its folder's time.
            for nearest in (file, file.parent):
                with contextlib.suppress(OSError):
                    stat = nearest.stat()
                    if any(self._started < when <= time.time_ns() for when in (stat.st_mtime_ns, stat.st_ctime_ns)):
                        return True
                    break
        return False
