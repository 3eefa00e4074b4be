"""Minecraft's ids and resource locations, and the paths in a pack that they stand for."""

import hashlib
import re
import unicodedata
from dataclasses import dataclass
from typing import TypeGuard

from ..errors import TiedUpError

MOD_NAMESPACE = "tiedup"
BUILT_IN_NAMESPACES = ("minecraft", MOD_NAMESPACE)
DEFAULT_NAMESPACE = "mypack"

# Windows cannot hold a file by these names, or one that ends in a dot.
_SEGMENT = re.compile(r"(?!(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$))[a-z0-9_-](?:[a-z0-9_.-]{0,126}[a-z0-9_-])?")
_LONGEST_ID = 64

# Letters that Unicode does not take apart into a Latin letter and a mark.
_LETTERS = "а б в г д е ж з и к л м н о п р с т у ф х ц ч ш щ ъ ы ь э ю я є і ґ æ œ ø đ ð ł þ ı"
_LATIN = "a,b,v,g,d,e,zh,z,i,k,l,m,n,o,p,r,s,t,u,f,kh,ts,ch,sh,shch,,y,,e,yu,ya,ye,i,g,ae,oe,o,d,d,l,th,i"
_TO_LATIN = str.maketrans(dict(zip(_LETTERS.split(), _LATIN.split(","), strict=True)))


def is_namespace(text: str) -> bool:
    return bool(_SEGMENT.fullmatch(text))


def is_path(text: str) -> bool:
    """Whether this is a valid id or path. A valid one cannot lead outside its folder."""
    return all(map(is_namespace, text.split("/")))


def is_location(text: object) -> TypeGuard[str]:
    if not isinstance(text, str):
        return False
    location = Location.parse(text)
    return is_namespace(location.namespace) and is_path(location.path)


def require_namespace(text: str) -> str:
    if not is_namespace(text):
        raise TiedUpError(
            f"{text!r} is not a valid namespace: use lower-case letters, digits, _, - and ., as in {slug(text)!r}."
        )
    return text


def slug(name: str) -> str:
    """A valid id for any display name. Letters with no Latin spelling give a digest, so names stay apart."""
    letters = unicodedata.normalize("NFKD", name).casefold().translate(_TO_LATIN)
    letters = "".join(letter for letter in letters if not unicodedata.combining(letter) and letter not in "'’")
    words = re.findall(r"[a-z0-9]+", letters)
    if any(letter.isalnum() and not letter.isascii() for letter in letters):
        words.append(hashlib.sha256(letters.encode(errors="replace")).hexdigest()[:6])
    text = "_".join(words)[:_LONGEST_ID].strip("_") or "unnamed"
    return text if is_path(text) else f"{text}_"


def as_id(name: str) -> str:
    """The name itself if it is already an id."""
    return name if is_namespace(name) else slug(name)


def corrected(text: str) -> str:
    """The valid location or path nearest to a malformed one."""
    namespace, colon, path = text.strip().replace("\\", "/").rpartition(":")
    segments = [".".join(map(as_id, filter(None, segment.lower().split(".")))) for segment in path.split("/")]
    return (as_id(namespace.lower()) + colon if colon else "") + ("/".join(filter(None, segments)) or "unnamed")


@dataclass(frozen=True)
class Location:
    namespace: str
    path: str

    @classmethod
    def parse(cls, text: str) -> "Location":
        namespace, colon, path = text.partition(":")
        return cls(namespace, path) if colon else cls("minecraft", text)

    def __str__(self) -> str:
        return f"{self.namespace}:{self.path}"

    def file(self) -> str:
        """The path in a pack, for a location that has its folder and suffix, such as a definition's `model`."""
        return f"assets/{self.namespace}/{self.path}"
