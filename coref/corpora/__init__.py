"""Reading and writing coreference corpora."""

from coref.corpora.formats import read_corpus

__all__ = ["read_corpus"]
