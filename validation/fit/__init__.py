"""Rules about how an asset and its player fit together."""
