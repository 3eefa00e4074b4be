"""What one `.blend` contributes to a pack."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ...model.game.fields import Json
from ...validation.framework import Finding
from ..io import disk
from .ledger import source_name

EXTRAS_KEY = "extra files"
"""Starts the key of a folder of extra files."""


@dataclass(frozen=True)
class Built:
    """What one owner puts into a pack: an asset, or a folder of extra files."""

    key: str
    """The same for a later build of the same thing, which replaces this one."""
    files: dict[str, bytes]
    lang: dict[str, dict[str, str]] = field(default_factory=dict)
    """Entries by the path of their lang file, which all owners share."""
    title: str = ""
    origin: str = ""
    """Its collection's name, or EXTRAS_KEY. It tells an asset whose id has changed from a new one."""
    namespace: str = ""
    """Empty for an asset that replaces one of the mod's in any namespace."""
    id: str = ""
    """Empty for extra files."""
    muted: Sequence[str] = ()
    """The rules whose warnings and notes the artist does not want for it."""

    @property
    def is_extras(self) -> bool:
        return self.origin == EXTRAS_KEY

    @property
    def digest(self) -> str:
        files = {path: disk.digest(data) for path, data in self.files.items()}
        return disk.digest(json.dumps([files, self.lang], sort_keys=True).encode())

    @property
    def full_id(self) -> str:
        return f"{self.namespace}:{self.id}" if self.namespace else self.id


@dataclass
class Source:
    path: str
    built: list[Built] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    keeps: list[str] | None = None
    """The keys and origins of the assets that the file still holds but did not build this time.

    Its other earlier assets are removed from the pack. With None, nothing is removed."""
    description: str = ""
    inputs: list[str] = field(default_factory=list)
    """The other files and folders that it was built from, as the `.blend` names them: links are not resolved."""
    is_portable: bool = True
    """Whether it names them all relative to itself."""
    has_unknown_inputs: bool = False
    """Whether it may read files that are not among `inputs`, and so must be built every time."""
    is_empty: bool = False
    """Whether the file holds no asset at all."""
    targets: list[str] = field(default_factory=list)
    """The generation of each asset that was built. The cache does not keep it."""
    stamp: Json | None = None
    """Set by `cache` if the same input may skip the next build."""
    _names: dict[Path, str] = field(default_factory=dict, compare=False, repr=False)

    def name_in(self, pack: Path) -> str:
        """What this pack's ledger calls it."""
        if pack not in self._names:  # resolving a path is slow enough to show in an unchanged rebuild
            self._names[pack] = source_name(self.path, pack)
        return self._names[pack]

    def to_plain(self) -> Json:
        """In built-in types only, for another process."""
        findings = [finding.to_json() for finding in self.findings]
        return vars(self) | {"built": [vars(built) for built in self.built], "findings": findings}

    @classmethod
    def from_plain(cls, plain: Json) -> "Source":
        source = cls(**plain)
        source.built = [Built(**built) for built in plain["built"]]
        source.findings = [Finding.from_json(finding) for finding in plain["findings"]]
        return source
