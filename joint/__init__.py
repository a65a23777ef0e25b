"""Coreference and entity linking together."""
