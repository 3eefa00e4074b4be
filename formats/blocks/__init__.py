"""Blockbench projects and Java models, which share their axes and their box faces."""
