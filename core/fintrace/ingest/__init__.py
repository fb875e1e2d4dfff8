"""Readers that turn users' files into sources (see `fintrace.graph.sources`)."""
