"""Geometry on skeletons: posing, retargeting, rest poses, weights, slim arms and unwrapping."""
