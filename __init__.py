"""TiedUp Blender: make, check and export packs for the TiedUp! Minecraft mod.

Nothing is imported here, so that the parts that need no Blender load without it.
"""


def register() -> None:
    from . import registration

    registration.register()


def unregister() -> None:
    from . import registration

    registration.unregister()
