"""Drawing: inventory icons and contact sheets, with no GPU."""
