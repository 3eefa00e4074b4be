"""What the caller of an export may overrule."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Options:
    """An empty field leaves the choice to the file."""

    namespace: str = ""
    target: str = ""
    mod: str = ""
    fix: bool = False
    project: str = ""
    """The `tiedup.toml` that the command has found."""
