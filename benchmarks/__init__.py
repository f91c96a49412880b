"""Measures foregone beside its peers, and checks every answer that it times."""
