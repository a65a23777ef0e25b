"""Words, offsets, transformer encoding, checkpoints and the training loop."""
