from pathlib import Path

from textcore.errors import CoreflinkError


def unpack_starter() -> Path:
    raise CoreflinkError("this installation has no starter KB; name a KB with --kb")
