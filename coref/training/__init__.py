"""Trains the span ranker on the cached states of a frozen encoder."""
