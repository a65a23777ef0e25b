"""Choices that the commands list without loading a model."""

LINKERS = ("auto", "tagme", "elq")
