"""How much the add-on takes before it refuses."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from .errors import LimitError

MEGABYTE = 1024 * 1024
PACK_FACTOR = 4
"""The budget for a whole pack is this many times that for one import."""
LEAST_POSES = 20
"""Each bone of each clip counts as at least this many poses, to cover the cost of making its curves."""


@dataclass(frozen=True)
class Limit:
    most: int
    unit: str
    scope: str

    def enforce(self, amount: float, subject: str) -> None:
        """Raise LimitError if `subject` has too much. Call it before the work that the amount would cost."""
        if not amount <= self.most:  # so that what is not a number is refused too
            shown = f"{amount:,.10g}" if amount < 1e15 else "an absurd number of"
            raise LimitError(f"{subject} has {shown} {self.unit}; the limit is {self.most:,} {self.unit} {self.scope}.")

    def enforce_bytes(self, size: int, subject: str) -> None:
        """The same, for a limit in MB."""
        self.enforce(-(-size * 10 // MEGABYTE) / 10, subject)


class Total(Limit):
    """A limit on the sum over one import. A small file can name its data many times, or ask for hours of frames."""

    def spend(self, amount: float, subject: str) -> None:
        """Add to the sum of the open `budget`, if there is one. Call it before the work that the amount would cost."""
        if (account := _ACCOUNT.get()) is None:
            return
        account.spent[self] += amount
        if not account.spent[self] <= (most := self.most * account.factor):
            whole = "one pack" if account.factor > 1 else self.scope
            raise _OverBudgetError(
                f"{subject} is too much to import: the limit is {most:,} {self.unit} for {whole}. "
                "Split it, or leave some of it out."
            )


class _OverBudgetError(Exception):
    """Raised inside a `budget`, which converts it to LimitError.

    It is no TiedUpError, because readers may catch those and carry on."""


@dataclass
class _Account:
    factor: int
    spent: defaultdict[Total, float] = field(default_factory=lambda: defaultdict(float))


_ACCOUNT: ContextVar[_Account | None] = ContextVar("budget", default=None)


@contextmanager
def budget(for_pack: bool = False, afresh: bool = False) -> Iterator[None]:
    """Add up all that is spent inside, and raise LimitError as soon as a Total is passed.

    Within another budget it is part of that one. With `afresh`, it has that one's size and counts from zero."""
    outer = _ACCOUNT.get()
    if outer and not afresh:
        yield
        return
    token = _ACCOUNT.set(_Account(outer.factor if outer else PACK_FACTOR if for_pack else 1))
    try:
        yield
    except _OverBudgetError as error:
        raise LimitError(str(error)) from None
    finally:
        _ACCOUNT.reset(token)


def spend_on_clip(frames: float, bones: int, subject: str) -> None:
    IMPORT_CLIPS.spend(1, subject)
    IMPORT_POSES.spend(max(frames, LEAST_POSES) * bones, subject)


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
ARCHIVE_RATIO = Limit(100, "times its packed size", "a zip that unpacks to over 64 MB")
SHEET_ASSETS = Limit(500, "assets", "a contact sheet")
NODE_DEPTH = Limit(1024, "levels of nodes", "a glTF file")

_ONE_IMPORT = "one model or motion"
IMPORT_TRIANGLES = Total(1_000_000, "triangles", _ONE_IMPORT)
IMPORT_TEXELS = Total(100_000_000, "texels", _ONE_IMPORT)
IMPORT_POSES = Total(1_000_000, "keyed bone poses", _ONE_IMPORT)
IMPORT_CLIPS = Total(2000, "clips", _ONE_IMPORT)
IMPORT_RIGS = Total(250, "armatures", _ONE_IMPORT)
IMPORT_OBJECTS = Total(10_000, "objects and materials", _ONE_IMPORT)
IMPORT_DATA = Total(256, "MB of data", _ONE_IMPORT)
IMPORT_MOLANG = Total(200_000_000, "steps of Molang", _ONE_IMPORT)
