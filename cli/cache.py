"""Skips a `.blend` whose content, other inputs and options are those of its last build."""

import contextlib
import hashlib
import json
import os
import time
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from ..exporting.options import Options
from ..model.game.fields import Json
from ..pack.code_version import own_code
from ..pack.io.disk import digest, read_if_there
from ..pack.io.folders import contents_of
from ..pack.project.project_file import FILE, RELEASES
from ..pack.update.ledger import LEDGER, Ledger, source_name
from ..pack.update.source import Built, Source
from ..validation.framework import Finding

if TYPE_CHECKING:
    from ..exporting.mod.facts import ModFacts


def mod_files(options: Options) -> list[Path]:
    """What `options.mod` stands for: of a game's folder, only the jar."""
    if not options.mod:
        return []
    from ..exporting.mod import find_jar  # slow to import, and an unchanged rebuild is mostly imports

    return [find_jar(options.mod) or Path(options.mod)]


def mod_facts(options: Options) -> "ModFacts | None":
    if not options.mod:
        return None
    from ..exporting.mod import learn

    return learn(options.mod)


def _seal(stamp: Json) -> str:
    """A checksum of a stamp's other entries, by which a damaged stamp is noticed."""
    return digest(json.dumps(stamp | {"seal": None}, sort_keys=True).encode())


def _folder_of(blend: Path) -> str:
    """What `//` means in the file. Blender does not resolve links."""
    return os.path.normpath(blend.absolute().parent)


def _disguised(path: str) -> str:
    """A digest in place of a path. People share a pack with its ledger, which must not reveal the artist's folders."""
    return digest(os.fsencode(path))


def _relative(path: str, folder: str) -> str:
    return os.path.relpath(path, folder) if Path(path).drive == Path(folder).drive else path


def _inputs_from(stamp: Json, folder: str) -> dict[str, str]:
    """The fingerprints by path, for a file that is now in this folder. Raises LookupError if they cannot be told."""
    if _disguised(folder) != stamp["folder"] and not stamp["is_portable"]:
        raise LookupError(folder)
    return {os.path.normpath(Path(folder, path)): found for path, found in stamp["inputs"].items()}


class Cache:
    """Create it before the build starts: it notes the time, to notice files that change during the build."""

    def __init__(self, pack: Path, options: Options, blender: str) -> None:
        self._started = time.time_ns()
        self._pack = pack.resolve()
        self._prefix = f"{pack.absolute()}{os.sep}"
        self._ledger_bytes = read_if_there(pack / LEDGER)
        self._ledger = Ledger.read(pack)
        self._digests: dict[Path, str] = {}
        mod = [self._fingerprint(path) for path in mod_files(options)]
        shared = [
            self._fingerprint(Path(options.project).with_name(name)) for name in (FILE, RELEASES) if options.project
        ]
        self._options = asdict(options) | {"project": shared, "mod": mod, "code": own_code(), "blender": blender}

    def recall(self, blend: Path) -> Source | None:
        """The file's last build, read back from the pack; None if anything on either side has changed."""
        try:
            stamp = self._ledger.builds[source_name(str(blend), self._pack)]
            if stamp["seal"] != _seal(stamp) or stamp["pack"] not in ("", _disguised(self._prefix)):
                return None
            if (stamp["options"], stamp["name"], stamp["blend"]) != (
                self._options,
                blend.name,
                self._fingerprint(blend),
            ):
                return None
            inputs = _inputs_from(stamp, _folder_of(blend))
            if any(self._fingerprint(Path(path)) != found for path, found in inputs.items()):
                return None
            built = [self._read_back(*names) for *names, _ in stamp["built"]]
            if [own.digest for own in built] != [known for *_, known in stamp["built"]]:
                return None
            findings = [
                Finding.from_json(finding | {"file": finding["file"] or str(blend)}) for finding in stamp["findings"]
            ]
            keeps, description, is_empty = stamp["keeps"], stamp["description"], stamp["is_empty"]
            return Source(str(blend), built, findings, keeps, description, list(inputs), is_empty=is_empty, stamp=stamp)
        except (LookupError, TypeError, ValueError, AttributeError, OSError):
            return None

    def stamp(self, source: Source) -> None:
        """Mark a fresh build so that the pack's ledger caches it.

        It is not cached if an input changed during the build, or if a finding contains one of the artist's paths."""
        blend = Path(source.path)
        folder = _folder_of(blend)
        stamp: Json = {
            "options": self._options,
            "name": blend.name,  # which gives an asset made by hand its id
            "folder": _disguised(folder),
            "blend": self._fingerprint(blend),
            "inputs": {_relative(path, folder): self._fingerprint(Path(path)) for path in source.inputs},
            "is_portable": source.is_portable and not self._pack_inputs(source),
            "pack": _disguised(self._prefix) if self._pack_inputs(source) else "",
            "built": [
                (built.key, built.title, built.namespace, built.id, built.muted, built.digest) for built in source.built
            ],
            "keeps": source.keeps,
            "is_empty": source.is_empty,
            "description": source.description,
            # The same file may be given by another path next time.
            "findings": [
                finding.to_json() | ({"file": ""} if finding.file == source.path else {}) for finding in source.findings
            ],
        }
        said = [text for finding in stamp["findings"] for text in finding.values()]
        names_a_place = any(place in text for text in said for place in (folder, *source.inputs))
        if not (source.has_unknown_inputs or names_a_place or self.is_outdated(source)):
            source.stamp = stamp | {"seal": _seal(stamp)}

    def is_outdated(self, source: Source) -> bool:
        """Whether the file or one of its inputs has changed since this run began."""
        return any(self._is_touched(Path(path)) for path in (source.path, *source.inputs))

    def has_outdated_pack_input(self, source: Source) -> bool:
        """The same, for the inputs that are files of the pack itself."""
        return any(self._is_touched(Path(path)) for path in self._pack_inputs(source))

    def _pack_inputs(self, source: Source) -> list[str]:
        return [path for path in source.inputs if path.startswith(self._prefix)]

    def is_overtaken(self) -> bool:
        """Whether another export has written to the pack since this run began."""
        return read_if_there(self._pack / LEDGER) != self._ledger_bytes

    def _read_back(self, key: str, title: str, namespace: str, asset_id: str, muted: list[str]) -> Built:
        owner = self._ledger.owners[key]
        files = {path: read_if_there(self._pack / path) or b"" for path in owner.files}
        return Built(key, files, owner.lang, title, owner.origin, namespace, asset_id, muted)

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
        files = list(contents_of(path))
        links = [link for link in (*files, *path.parents) if os.path.islink(link)]  # noqa: PTH114  (never raises)
        # A file that has just been removed shows in its folder's time.
        times = [when for file in files for when in _times(file.stat) or _times(file.parent.stat)]
        times += [when for link in links for when in _times(link.lstat)]
        return any(self._started < when <= time.time_ns() for when in times)


def _times(stat: Callable[[], os.stat_result]) -> tuple[int, ...]:
    try:
        found = stat()
    except OSError:
        return ()
    return found.st_mtime_ns, found.st_ctime_ns
