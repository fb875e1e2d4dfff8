"""The engine: plans, the operators that run them, and the life cycle of an investigation."""
