"""Trains ELQ: on the links of a dump, then on questions, and last the scorer."""
