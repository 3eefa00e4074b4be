"""Errors caused by the input. Their text is one line, written for the artist."""


class TiedUpError(Exception):
    """Shown as it is, never with a traceback."""


class FormatError(TiedUpError):
    """A file's content is not what its format allows."""


class LimitError(TiedUpError):
    """The input is past one of the limits in `limits`."""
