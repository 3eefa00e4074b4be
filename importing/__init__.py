"""Files to assets: packs, glTF models, Blockbench's models and motions."""
