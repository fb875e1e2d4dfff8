"""Immutable graph snapshots: how they are built, stored, searched by name and walked."""
