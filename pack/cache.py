"""Skips a `.blend` whose content, other inputs and options are those of its last build."""

import hashlib
from dataclasses import asdict
from functools import cache
from pathlib import Path

from ..validation.framework import Finding
from .build import Built
from .disk import digest, read_if_there
from .extras import EXTRAS_KEY
from .ledger import Ledger, source_name
from .mod import find_jar
from .options import Options
from .source import Source


@cache
def _own_code() -> str:
    """The add-on's version, to the letter: a checkout changes without changing its number."""
    root = Path(__file__).parent.parent
    folders = ("model", "formats", "validation", "pack", "preview", "templates", "scene")
    return digest(b"".join(file.read_bytes() for name in folders for file in sorted((root / name).rglob("*.py"))))


class Cache:
    def __init__(self, pack: Path, options: Options) -> None:
        self.pack = pack
        self.ledger = Ledger.read(pack)
        self._digests: dict[Path, str] = {}
        mod = options.mod and self.fingerprint(find_jar(options.mod) or Path(options.mod))
        self.options = asdict(options) | {"mod": mod, "code": _own_code()}

    def fingerprint(self, path: Path) -> str:
        """Of a file's content, or a folder's names and contents. Each is read once in a run, when first asked for."""
        path = path.resolve()
        if path not in self._digests:
            try:
                if path.is_dir():
                    files = sorted(each for each in path.rglob("*") if each.is_file())
                    listing = [(each.relative_to(path).as_posix(), self.fingerprint(each)) for each in files]
                    self._digests[path] = digest(ascii(listing).encode())
                else:
                    with path.open("rb") as file:
                        self._digests[path] = hashlib.file_digest(file, "sha256").hexdigest()
            except OSError:
                self._digests[path] = "absent"
        return self._digests[path]

    def recall(self, blend: Path) -> Source | None:
        """The file's last build, read back from the pack; None if anything on either side has changed."""
        own = self.fingerprint(blend)  # now, so that a save during the build is seen by the next one
        name = source_name(str(blend), self.pack)
        try:
            stamp = self.ledger.builds[name]
            inputs = {self.pack.resolve() / path: found for path, found in stamp["inputs"].items()}
            if (stamp["options"], stamp["blend"]) != (self.options, own):
                return None
            if any(self.fingerprint(path) != found for path, found in inputs.items()):
                return None
            built = [self._read_back(key, title, name) for key, title in stamp["built"]]
            findings = [Finding.from_json(each | {"file": each["file"] or str(blend)}) for each in stamp["findings"]]
            paths = [str(path.resolve()) for path in inputs]
            return Source(str(blend), built, findings, stamp["keeps"], stamp["description"], paths, stamp)
        except (LookupError, TypeError, ValueError, AttributeError):
            return None

    def _read_back(self, key: str, title: str, source: str) -> Built:
        owner = self.ledger.owners[key]
        files = {path: read_if_there(self.pack / path) or b"" for path in owner.files}
        shared = key.startswith(EXTRAS_KEY)
        if (owner.source != source and not shared) or any(
            [digest(data)] != self.ledger.digests[path] for path, data in files.items()
        ):
            raise ValueError(key)
        return Built(key, files, owner.lang, title, owner.origin)

    def stamp(self, source: Source) -> None:
        """Mark a fresh build so that the pack's ledger remembers it."""
        source.stamp = {
            "options": self.options,
            "blend": self.fingerprint(Path(source.path)),
            "inputs": {source_name(path, self.pack): self.fingerprint(Path(path)) for path in source.inputs},
            "built": [(built.key, built.title) for built in source.built],
            "keeps": source.keeps,
            "description": source.description,
            # The same file may be given by another path next time.
            "findings": [
                each.to_json() | ({"file": ""} if each.file == source.path else {}) for each in source.findings
            ],
        }
