"""Files to assets: packs, GLBs and Blockbench's models."""
