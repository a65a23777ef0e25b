"""Finds the files of a pretrained encoder: in a folder, in the hub's cache, or by download."""

import os
import sys
from pathlib import Path

from textcore.errors import CoreflinkError

_FILES = ["config.json", "tokenizer.json", "model.safetensors"]
# The shipped weights are differences from these, so a change upstream must not reach them.
_PINNED = {
    "distilbert/distilroberta-base": ("fb53ab8802853c8e4fbdbcd0529f21fc6f459b2b", "330 MB"),
    "FacebookAI/roberta-large": ("722cf37b1afa9454edce342e7895e588b6ff1d59", "1.4 GB"),
    "sentence-transformers/all-MiniLM-L6-v2": ("1110a243fdf4706b3f48f1d95db1a4f5529b4d41", "90 MB"),
}


def model_folder(name: str) -> Path:
    """A folder that holds `name`'s config, tokenizer and weights. Only first use downloads."""
    folders = [Path(name)]
    if local_models := os.environ.get("COREFLINK_MODELS"):
        folders.append(Path(local_models) / Path(name).name)
    for folder in folders:
        if (folder / "config.json").is_file():
            return _complete(folder)

    from huggingface_hub.constants import HF_HUB_CACHE

    revision, size = _PINNED.get(name, (None, None))
    if revision:
        # The cache's layout is documented, and the client that reads it is slow to import.
        folder = Path(HF_HUB_CACHE, f"models--{name.replace('/', '--')}", "snapshots", revision)
        if all((folder / file).is_file() for file in _FILES):
            return folder

    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        cached = [try_to_load_from_cache(name, file, revision=revision) for file in _FILES]
    except ValueError:
        raise CoreflinkError(f"the encoder {name} is neither a folder nor a hub name") from None
    if all(isinstance(path, str) for path in cached):
        return Path(str(cached[0])).parent
    note = f"{size}, first use only" if size else "first use only"
    print(f"Downloading the encoder {name} from Hugging Face ({note})", file=sys.stderr)
    try:
        paths = [hf_hub_download(name, file, revision=revision) for file in _FILES]
    except Exception as error:  # The hub client passes on its HTTP library's own errors.
        raise CoreflinkError(
            f"cannot download the encoder {name} ({type(error).__name__}); put its "
            f"{', '.join(_FILES)} (revision {revision or 'main'}) in DIR/{Path(name).name} "
            "and set COREFLINK_MODELS=DIR"
        ) from None
    return Path(paths[0]).parent


def _complete(folder: Path) -> Path:
    for file in _FILES:
        if not (folder / file).is_file():
            raise CoreflinkError(f"the encoder folder {folder} has no {file}")
    return folder
