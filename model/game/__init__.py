"""The mod's and Minecraft's vocabulary as data: fields, regions, clip names, skeletons and pack paths."""
