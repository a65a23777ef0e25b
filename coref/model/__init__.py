"""The span-ranking network."""
