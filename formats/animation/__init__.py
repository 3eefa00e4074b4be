"""Keyframes as Blockbench, Bedrock and GeckoLib have them."""
