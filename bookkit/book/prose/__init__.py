"""The prose check: every number that a reader sees is bound to a claim or to the catalogue."""
