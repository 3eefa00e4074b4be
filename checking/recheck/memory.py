"""The cache of what the last export found in a pack, and what each result depends on. Losing it costs only time."""

import json
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from ...model.game.fields import Json
from ...model.game.layout import BOOKKEEPING
from ...pack.io.disk import Staging, digest, read_if_there

_FILE = f"{BOOKKEEPING}/checked"


@dataclass(frozen=True)
class Verdict:
    """What `check` said of one asset."""

    findings: list[dict[str, str]]
    needs: list[str]
    """The subjects that the result depends on. See `changes`."""
    taken: list[str]
    named: list[str]
    outline: Json | None
    """The fields that checks between assets look at. None if the definition cannot be read."""
    has_model: bool
    undecoded: list[str]
    """The asset's GLBs and clips that were not decoded, because the export had just validated them."""


@dataclass
class Memory:
    context: str = ""
    """Identifies the add-on's code and the mod for which this cache is valid."""
    signatures: dict[str, str] = field(default_factory=dict)
    names: dict[str, str] = field(default_factory=dict)
    """For each lang key, the files that have it."""
    results: dict[str, str] = field(default_factory=dict)
    """For each recipe's file, the item that it gives."""
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    """By the file that the game finds the asset by."""
    of_models: dict[str, list[dict[str, str]]] = field(default_factory=dict)
    """For each undecoded asset, what its export found."""
    between: list[dict[str, str]] = field(default_factory=list)
    """The findings that do not belong to any one asset."""

    @classmethod
    def read(cls, pack: Path, context: str) -> "Memory":
        """Load the cache, unless it is damaged or outdated.

        Its first line is a digest of the rest and of the context."""
        seal, _, text = (read_if_there(pack / _FILE) or b"").partition(b"\n")
        if seal != _seal(text, context):
            return cls(context)
        saved = json.loads(text)
        return cls(**saved | {"verdicts": {path: Verdict(**verdict) for path, verdict in saved["verdicts"].items()}})

    def save(self, pack: Path, staging: Staging) -> None:
        text = json.dumps(self, default=vars).encode()
        with suppress(OSError):  # the pack itself is already written
            staging.replace_files({pack / _FILE: _seal(text, self.context) + b"\n" + text})


def _seal(text: bytes, context: str) -> bytes:
    return digest(ascii(context).encode() + text).encode()
