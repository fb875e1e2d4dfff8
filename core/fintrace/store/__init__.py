"""The journal, and the DuckDB file that analysts query."""
