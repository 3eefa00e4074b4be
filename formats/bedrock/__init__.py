"""Bedrock geometry, the model format that Blockbench saves."""
