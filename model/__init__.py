"""The asset types, and the mod's vocabulary as data. Depends on nothing else in the add-on."""
