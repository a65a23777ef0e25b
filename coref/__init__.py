"""Coreference: the span ranker, clustering, corpus readers and metrics."""
