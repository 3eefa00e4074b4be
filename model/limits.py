"""How much the add-on takes before it refuses."""

from dataclasses import dataclass

from .errors import LimitError

MEGABYTE = 1024 * 1024


@dataclass(frozen=True)
class Limit:
    most: int
    unit: str
    scope: str

    def enforce(self, amount: float, subject: str) -> None:
        """Raise LimitError if `subject` has too much. Call it before the work that the amount would cost."""
        if amount > self.most:
            raise LimitError(
                f"{subject} has {amount:,.10g} {self.unit}; the limit is {self.most:,} {self.unit} {self.scope}."
            )

    def enforce_bytes(self, size: int, subject: str) -> None:
        """The same, for a limit in MB."""
        self.enforce(-(-size * 10 // MEGABYTE) / 10, subject)


TRIANGLES = Limit(1_000_000, "triangles", "an asset")
FRAMES = Limit(100_000, "sampled frames", "an asset")
BONES = Limit(256, "bones", "a rig")
MOTION_BONES = Limit(2048, "bones", "a motion's skeleton")
MOTION_POSES = Limit(4_000_000, "bone poses", "a motion, all its frames together")
TEXTURE_SIDE = Limit(8192, "px", "a texture side")
GLB_SIZE = Limit(50, "MB", "a GLB")
JSON_SIZE = Limit(32, "MB", "a JSON file")
JSON_DEPTH = Limit(64, "levels", "a JSON file")
ARCHIVE_ENTRIES = Limit(100_000, "entries", "an archive")
ARCHIVE_SIZE = Limit(2048, "MB", "an archive, unpacked")
SHEET_ASSETS = Limit(500, "assets", "a contact sheet")
