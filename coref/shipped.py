"""Finds a coreference model: one that ships, by its name, or a user's own folder."""

from pathlib import Path

from textcore.errors import CoreflinkError

MODELS = ("default", "large", "fast")
_WEIGHTS = Path(__file__).parent / "weights"


def find_model(model: str | Path | None) -> Path:
    """The model's folder. A folder that has a shipped model's name wins over that model."""
    if model is not None and Path(model).is_dir():
        return Path(model)
    name = "default" if model is None else str(model)
    if name not in MODELS:
        raise CoreflinkError(f"the model {name} is no folder, nor one of {', '.join(MODELS)}")
    return _WEIGHTS / name
