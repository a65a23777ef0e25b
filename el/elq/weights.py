"""Where ELQ's weights are, and the folder of each part within them."""

import os
from pathlib import Path

ENTITY_ENCODER, MENTION_TUNING, MENTION_HEADS, SCORER = "entities", "tuning", "mentions", "scorer"


def find_weights(explicit: Path | None = None) -> Path:
    """`explicit`, else `$COREFLINK_ELQ`, else the weights that ship with the package."""
    named = explicit or os.environ.get("COREFLINK_ELQ")
    return Path(named) if named else Path(__file__).parents[1] / "weights"
