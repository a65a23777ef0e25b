"""Trains the scorers that join coreference and linking."""
