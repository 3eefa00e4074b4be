"""Messages for a file that cannot be imported: what it is, and what to do instead."""

from pathlib import Path

from ..model.errors import FormatError

MODELS = "Import takes a pack, .glb, .gltf, .bbmodel, Bedrock geometry or a Java model"
MOTIONS = "Import Motion takes .bvh, .fbx, .glb, .gltf, an emote or an Epic Fight clip"
AS_MOTION = "To put it on an item, press Import Motion, under Clips, or run tiedup import with --onto"

_THROUGH_BLENDER = "Bring it in with Blender's own importer, and press Attach"
_ITS_MODEL = "Import the model that it belongs to"
_BY_START = (
    ((b"\x89PNG", b"\xff\xd8\xff", b"GIF8"), "a picture", _ITS_MODEL),
    ((b"PK\x03\x04", b"Rar!", b"7z\xbc\xaf"), "an archive", "Unpack it first"),
    ((b"BLENDER",), "a Blender file", "Use File > Append"),
    (
        (b"<lz>",),
        "a compressed Blockbench project",
        "Open it in Blockbench, and save it again with File > Save Project",
    ),
    ((b"version https://git-lfs",), "a Git LFS pointer", "Run git lfs pull"),
    ((b"<!DOCTYPE", b"<!doctype", b"<html"), "a web page", "Download the raw file"),
)
_BY_SUFFIX = (
    ((".blend", ".blend1"), "a Blender file", "Use File > Append"),
    ((".bvh",), "a motion", AS_MOTION),
    ((".fbx",), "an FBX file", f"Bring its model in with Blender's own importer and press Attach. {AS_MOTION}"),
    ((".obj", ".stl", ".ply", ".dae", ".usd", ".usdz", ".abc"), "a model in another format", _THROUGH_BLENDER),
    ((".jem", ".jpm", ".java", ".tcn"), "an entity model", "Open it in Blockbench, and save it as a project"),
    ((".emotecraft",), "an emote in Emotecraft's binary form", "Export it as JSON from Emotecraft"),
    ((".tga", ".bmp", ".webp", ".psd"), "a picture", _ITS_MODEL),
    ((".bin", ".mtl"), "a part of a model", _ITS_MODEL),
    ((".nbt", ".schem", ".schematic", ".litematic"), "a structure of blocks", "It can go out among the Extra Files"),
)


def refuse_by_content(path: Path, data: bytes, taken: str = MODELS) -> None:
    """Raise FormatError if a file that should be text begins like something else."""
    for starts, what, advice in _BY_START:
        if data.startswith(starts):
            raise FormatError(f"{path.name} is {what}. {advice}. {taken}.")


def refusal(path: Path, data: bytes, taken: str = MODELS) -> FormatError:
    """The error for a file that no importer can read."""
    by_start = ((what, advice) for starts, what, advice in _BY_START if data.startswith(starts))
    by_suffix = ((what, advice) for suffixes, what, advice in _BY_SUFFIX if path.suffix.lower() in suffixes)
    what, advice = next(by_start, None) or next(
        by_suffix, ("empty" if not data else "not a kind of file that is known", "")
    )
    return FormatError(". ".join(filter(None, (f"{path.name} is {what}", advice, taken))) + ".")
