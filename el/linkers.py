"""Opens a linker by its name. Only the ELQ linkers load a model."""

from el.links import Linker
from el.tagme import TagmeLinker
from indexes.knowledge_base import KnowledgeBase


def open_linker(
    name: str, kb: KnowledgeBase, *, threshold: float | None = None, device: str = "auto"
) -> Linker:
    """`tagme`, `elq` or `elq-plain`. Each has a threshold of its own by default."""
    if name == "tagme":
        return TagmeLinker(kb, threshold=threshold)
    from el.elq.biencoder import BiEncoder, PlainElqLinker
    from el.elq.linker import ElqLinker

    if name == "elq-plain":
        return PlainElqLinker(BiEncoder.open(kb, device=device), threshold=threshold)
    return ElqLinker.open(kb, device=device, threshold=threshold)
