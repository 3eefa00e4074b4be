"""Rules about a pack and its files. Readers, writers and `pack_files` report them."""

from ...model.kinds import EVERY_KIND
from ..framework import ERROR, NOTE, WARNING, rule
from .sprites import icon_problems

for _id, _severity, _summary in (
    ("glb.structure", (ERROR, WARNING), "A GLB is damaged, or has what the game's own validator reports"),
    ("pack.mcmeta", (ERROR, WARNING), "`pack.mcmeta` is absent or invalid; a warning for another `pack_format`"),
    ("pack.reference", ERROR, "A file is named and is not there"),
    ("pack.duplicate-id", (ERROR, NOTE), "Two assets have one id; a note when an export replaces another file's"),
    (
        "pack.json",
        (ERROR, WARNING, NOTE),
        "The game's parser refuses a JSON file; a warning for a null, a huge number or garbled text; a note if only "
        "a lenient parser takes one of the mod's files, or an Extra File was rewritten",
    ),
    ("pack.zip", ERROR, "A zip's ending, compression or names are not what the game opens"),
    ("pack.unreadable", ERROR, "A file cannot be read, or is past a limit"),
    ("pack.half", WARNING, "A definition is without its `assets/`, or a model is named by no definition"),
    ("pack.folder", WARNING, "A file is where the mod will not look"),
    ("pack.icon", WARNING, "There is no icon"),
    (
        "pack.model",
        (ERROR, WARNING),
        "Minecraft 1.20.1 refuses a JSON model, or an icon's leads to no parent or texture; a warning for a model or "
        "texture that Minecraft does not seem to have",
    ),
    (
        "pack.lang",
        (WARNING, NOTE),
        "The name's key has no lang entry, a lang key is misspelt, or a language's code never loads; a note for a "
        "biped asset with no key, a name that one language lacks, or a lang key that names nothing",
    ),
    ("pack.dev-assets", WARNING, "A file is named like one of Epic Fight's, which may not be shipped"),
    ("pack.backup", WARNING, "A file that was in the export's way has been kept as a backup"),
    (
        "pack.content",
        (ERROR, WARNING),
        "A skin, dialogue, room theme or synced action breaks its known format; a warning if the mod passes over it",
    ),
    (
        "pack.settings",
        WARNING,
        "Files of one pack disagree on its target or title, their namespaces are a near miss, or a table of "
        "`tiedup.toml` matches no id",
    ),
    ("recipe.duplicate", WARNING, "Two recipes have one grid"),
    ("pack.structure", NOTE, "A structure replaces one of the mod's own"),
):
    rule(_id, _severity, _summary, kinds=EVERY_KIND, needs_model=False)

rule(
    "pack.texture",
    (ERROR, WARNING, NOTE),
    "A model's texture is not stitched, or an animated one is no whole number of frames; a warning for a sprite over "
    "1,024 × 1,024 px; a note for one that is large, not a square power of two, or no sound PNG though it loads",
    needs_model=False,
)(icon_problems)
