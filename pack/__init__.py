"""A pack on disk: opening its files, the ledger, and writing that loses nothing."""
