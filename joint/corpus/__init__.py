"""Annotating many documents in constant memory: reading, resuming and writing."""
