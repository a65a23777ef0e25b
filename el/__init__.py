"""Entity linking: spotting, TAGME, the ELQ bi-encoder and linking metrics."""
