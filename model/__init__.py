"""The asset types. Depends on nothing else in the add-on."""
