"""The span ranker's settings, and the label sets that fix the order of its outputs."""

from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import Any

from coref.mentions import ENTITY_TYPES, GENDERS, KINDS, NUMBERS, ROLES
from coref.options import LINKING_SCHEMES, SCHEMES
from textcore.categories import CATEGORIES
from textcore.encoder.runner import Encoder

CHANNELS = (*SCHEMES, "name")
"""What a span can be: a mention under each scheme, or a bare name."""
NAME_CHANNEL = CHANNELS.index("name")
ATTRIBUTES: dict[str, tuple[str, ...]] = {
    "kind": KINDS,
    "entity_type": ENTITY_TYPES,
    "gender": GENDERS,
    "number": NUMBERS,
    "role": ROLES,
    "category": CATEGORIES,
    "speech": ("silent", "speaking"),
}
_BOUNDS = list(accumulate(map(len, ATTRIBUTES.values()), initial=0))
ATTRIBUTE_COLUMNS = {name: slice(*_BOUNDS[n : n + 2]) for n, name in enumerate(ATTRIBUTES)}
"""Where each attribute's values stand when all are side by side."""
TAGS = tuple(
    "other NN NNS NNP NNPS IN DT JJ JJR JJS PRP PRP$ RB VB VBD VBP VBZ VBN VBG CC CD TO MD UH WDT "
    "WRB WP RP POS EX , . : HYPH".split()
)
RELATIONS = tuple(
    "other punct case det nsubj root amod advmod obj obl nmod conj cc mark compound aux cop advcl "
    "nmod:poss xcomp acl:relcl flat acl discourse ccomp parataxis nsubj:pass nummod appos expl "
    "iobj nmod:desc vocative".split()
)

WIDTH_EDGES = [2, 3, 4, 5, 7, 10, 16, 25]
GIVEN_LOGIT = 4.0
"""The score, in every channel, of a span that is known to be a mention."""
HOPELESS = -4.0
"""A pair with a lower coarse score is not looked at further, except in training."""
CHECKPOINT_KIND, TUNING_FOLDER, EMBEDDER_FOLDER = "span-ranker", "encoder", "words"


def proposing_channels(scheme: str) -> list[int]:
    """Under a scheme without singletons, GUM's fuller labels propose spans as well."""
    return [CHANNELS.index(name) for name in (scheme, "gum")[: 1 + (scheme in LINKING_SCHEMES)]]


@dataclass(frozen=True, kw_only=True)
class RankerConfig:
    encoder: str = "distilbert/distilroberta-base"
    encoder_layers: tuple[int, ...] = (3, 4, 5)
    encoder_width: int = 768
    tuned_encoder: bool = False
    """Whether the model's folder also holds its changes to the encoder."""
    static: bool = False
    """Whether it holds static word vectors and a character CNN, in place of an encoder."""
    scheme: str = "ontonotes"
    """Which of `LINKING_SCHEMES` it annotates in."""
    window_size: int = 384
    width: int = 384
    recurrent_layers: int = 1
    recurrent_width: int | None = None
    """Of each direction, where that is not half of `width`."""
    span_width: int = 160
    pair_width: int = 192
    max_span_words: int = 40
    spans_per_word: float = 0.4
    max_antecedents: int = 32
    input_dropout: float = 0.3
    dropout: float = 0.2

    @classmethod
    def from_saved(cls, record: dict[str, Any]) -> "RankerConfig":
        return cls(**{**record, "encoder_layers": tuple(record["encoder_layers"])})

    def tuning_in(self, folder: Path) -> Path | None:
        """Where the model in `folder` keeps its changes to the encoder."""
        return folder / TUNING_FOLDER if self.tuned_encoder else None

    def open_encoder(self, tuning: Path | None, device: str) -> Encoder:
        """The encoder whose states the ranker reads."""
        return Encoder(self.encoder, layers=self.encoder_layers, tuning=tuning, device=device)
