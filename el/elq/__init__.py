"""ELQ (Li et al. 2020): a bi-encoder that finds mentions and their entities in one pass."""
