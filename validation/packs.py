"""Rules about a pack and its files. Readers, writers and `pack_files` report them."""

from ..model.kinds import EVERY_KIND
from .framework import ERROR, NOTE, WARNING, rule

for _id, _severity, _summary in (
    ("glb.structure", (ERROR, WARNING), "A GLB is damaged, or has what the game's own validator reports"),
    ("pack.mcmeta", (ERROR, WARNING), "`pack.mcmeta` is absent or invalid; a warning for another `pack_format`"),
    ("pack.reference", ERROR, "A file is named and is not there"),
    ("pack.duplicate-id", (ERROR, NOTE), "Two assets have one id; a note when an export replaces another file's"),
    ("pack.json", ERROR, "A JSON file in the pack is broken"),
    ("pack.unreadable", ERROR, "A file cannot be read, or is past a limit"),
    ("pack.half", WARNING, "A definition is without its `assets/`, or a model is named by no definition"),
    ("pack.folder", WARNING, "A file is where the mod will not look"),
    ("pack.icon", WARNING, "There is no icon"),
    ("pack.lang", (WARNING, NOTE), "The name's key has no lang entry; a note for a biped asset with no key"),
    ("pack.dev-assets", WARNING, "A file is named like one of Epic Fight's, which may not be shipped"),
    ("pack.backup", WARNING, "A file that was in the export's way has been kept as a backup"),
    ("pack.structure", NOTE, "A structure replaces one of the mod's own"),
):
    rule(_id, _severity, _summary, kinds=EVERY_KIND, needs_model=False)
