"""One file for each kind of part. `parts/table.py` lists them."""
