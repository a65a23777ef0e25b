"""Finds the files of a pretrained encoder: in a folder, in the hub's cache, or by download."""

import os
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from textcore.errors import CoreflinkError
from textcore.files import atomic_path, cache_dir

CONFIG, TOKENIZER, WEIGHTS = _FILES = ("config.json", "tokenizer.json", "model.safetensors")


@dataclass(frozen=True, kw_only=True)
class _Pin:
    revision: str
    size: str
    sha256: Mapping[str, str]


# The shipped weights are differences from these, so a change upstream must not reach them.
_PINNED = {
    "distilbert/distilroberta-base": _Pin(
        revision="fb53ab8802853c8e4fbdbcd0529f21fc6f459b2b",
        size="330 MB",
        sha256={
            CONFIG: "c89c71e1352d0d95f0cc3da0b4d1d22b64c2be0bbdaa36cd9be451d6c781b4fa",
            TOKENIZER: "847bbeab6174d66a88898f729d52fa8d355fafe1bea101cf960dd404581df70e",
            WEIGHTS: "2b11ca9cf3d2cbb44cc1a93ad96aedc2894231ae6e33e2d2268c3d7b1ff97663",
        },
    ),
    "FacebookAI/roberta-base": _Pin(
        revision="e2da8e2f811d1448a5b465c236feacd80ffbac7b",
        size="500 MB",
        sha256={
            CONFIG: "ef0185e2aae6e06c5f105a285006952c340e20c7dbf43c86ec82601b13fc45e9",
            TOKENIZER: "847bbeab6174d66a88898f729d52fa8d355fafe1bea101cf960dd404581df70e",
            WEIGHTS: "5bde1d28afb363d0103324efeb5afc8b2b397fe5e04beabb9b1ef355255ade81",
        },
    ),
    "FacebookAI/roberta-large": _Pin(
        revision="722cf37b1afa9454edce342e7895e588b6ff1d59",
        size="1.4 GB",
        sha256={
            CONFIG: "82ba49810e6441735e696033ac2512ee09da555507b2917ac3865b202d592cc3",
            TOKENIZER: "847bbeab6174d66a88898f729d52fa8d355fafe1bea101cf960dd404581df70e",
            WEIGHTS: "047c85f0b96269cd62e6f732644f067004eebd95af5b5d35965ae2528f13bf38",
        },
    ),
    "sentence-transformers/all-MiniLM-L6-v2": _Pin(
        revision="1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
        size="90 MB",
        sha256={
            CONFIG: "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41",
            TOKENIZER: "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
            WEIGHTS: "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
        },
    ),
}


def model_folder(name: str) -> Path:
    """A folder that holds `name`'s config, tokenizer and weights. Only first use downloads."""
    if own := _own_folder(name):
        return own
    if name not in _PINNED:
        return _from_hub(name, None)
    # The hub's client takes a fifth of a second to import, so its answer is kept.
    note = cache_dir() / "encoders" / f"{_PINNED[name].revision}.path"
    if note.is_file() and _is_complete(folder := Path(os.fsdecode(note.read_bytes()))):
        return folder
    folder = _from_hub(name, _PINNED[name]).absolute()
    with atomic_path(note) as scratch:
        scratch.write_bytes(os.fsencode(folder))
    return folder


def pinned_checksums(name: str) -> Mapping[str, str]:
    """The SHA-256 of each of `model_folder(name)`'s files, if they are a pinned download."""
    return _PINNED[name].sha256 if name in _PINNED and not _own_folder(name) else {}


def _own_folder(name: str) -> Path | None:
    folders = [Path(name)]
    if local_models := os.environ.get("COREFLINK_MODELS"):
        folders.append(Path(local_models) / Path(name).name)
    for folder in folders:
        if (folder / CONFIG).is_file():
            if missing := [file for file in _FILES if not (folder / file).is_file()]:
                raise CoreflinkError(f"the encoder folder {folder} has no {missing[0]}")
            return folder
    return None


def _is_complete(folder: Path) -> bool:
    return all(os.path.isfile(folder / file) for file in _FILES)


def _from_hub(name: str, pin: _Pin | None) -> Path:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    revision = pin.revision if pin else None
    try:
        cached = [try_to_load_from_cache(name, file, revision=revision) for file in _FILES]
    except ValueError:
        raise CoreflinkError(f"the encoder {name} is neither a folder nor a hub name") from None
    if all(isinstance(path, str) for path in cached):
        return Path(str(cached[0])).parent
    note = f"{pin.size}, first use only" if pin else "first use only"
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
