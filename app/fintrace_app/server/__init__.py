"""Serves the workbench on one port."""
