"""Reading and writing coreference corpora."""

from coref.corpora.conll2012 import format_conll2012
from coref.corpora.corefud_writer import format_corefud
from coref.corpora.formats import read_corpus

__all__ = ["format_conll2012", "format_corefud", "read_corpus"]
