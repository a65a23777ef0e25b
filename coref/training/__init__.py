"""Trains the span ranker on a frozen encoder's cached states, or together with the encoder."""
