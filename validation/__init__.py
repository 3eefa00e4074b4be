"""The rules, one module for each subject, and their findings."""
