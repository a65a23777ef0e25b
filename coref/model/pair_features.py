"""Features of a mention and a candidate antecedent."""

import torch
from torch import Tensor
from torch.nn.functional import one_hot

from coref.model.layers import bucket
from coref.model.spans import split_attributes
from coref.model.table import MentionTable

WORD_EDGES = [0, 1, 2, 3, 5, 8, 14, 24, 40, 70, 128, 256, 512]
_SENTENCE_EDGES = [1, 2, 3, 5, 9]
_ATTRIBUTION_EDGES = [1, 2, 4, 9, 25]
LIKENESS_COUNT = 8
FEATURE_COUNT = (
    LIKENESS_COUNT + len(WORD_EDGES) + len(_SENTENCE_EDGES) + len(_ATTRIBUTION_EDGES) + 21
)


def likeness(anaphors: MentionTable, table: MentionTable) -> Tensor:
    """[anaphors, mentions, LIKENESS_COUNT]: string and vector matches, cheap enough for all pairs.

    `anaphors` are the last rows of `table`.
    """
    _, vocabulary = torch.unique(table.bag, return_inverse=True)
    bags = table.vector.new_zeros(len(table), int(vocabulary.max()) + 1)
    bags.scatter_(1, vocabulary, (table.bag > 0).float())
    sizes = bags.sum(dim=1)
    shared = bags[-len(anaphors) :] @ bags.T
    lexical = (anaphors.family == 0)[:, None]
    same_head = anaphors.head_key[:, None] == table.head_key
    acronym = anaphors.acronym_key[:, None] == table.string_key
    acronym |= anaphors.string_key[:, None] == table.acronym_key
    columns = [
        (anaphors.string_key[:, None] == table.string_key) & lexical,
        same_head & lexical,
        same_head & ~lexical,
        acronym & lexical,
        shared / sizes[-len(anaphors) :, None] * lexical,
        shared / sizes * lexical,
        anaphors.head_state @ table.head_state.T,
        anaphors.mean_state @ table.mean_state.T,
    ]
    return torch.stack([column.float() for column in columns], dim=-1)


def relations(table: MentionTable, anaphors: Tensor, antecedents: Tensor) -> Tensor:
    """[pairs, FEATURE_COUNT - LIKENESS_COUNT]: place, speech and agreement of pairs of rows."""

    def pair(name: str) -> tuple[Tensor, Tensor]:
        return getattr(table, name)[anaphors], getattr(table, name)[antecedents]

    (start, other_start), (end, other_end) = pair("start"), pair("end")
    (head, other_head), (speaker, other_speaker) = pair("head"), pair("speaker")
    (quote, other_quote), (sentence, other_sentence) = pair("quote"), pair("sentence")
    quoted, other_quoted = quote[..., 0] >= 0, other_quote[..., 0] >= 0
    same_quote = quote[..., 0] == other_quote[..., 0]
    # Whoever is named just outside a quotation is likely to be its speaker.
    attribution = torch.where(quoted, quote[..., 0] - other_end, start - other_quote[..., 1])
    own, other = map(split_attributes, pair("attributes"))
    repeats_before, next_repeat = _repeats(table)
    flags = [
        end <= other_end,
        start == other_start,
        head == other_head,
        (speaker == other_speaker) & (speaker > 0),
        speaker != other_speaker,
        quoted & same_quote,
        quoted & other_quoted & ~same_quote,
        quoted & ~other_quoted,
        ~quoted & other_quoted,
        next_repeat[antecedents] >= head,
        repeats_before[antecedents].clamp(max=8).log1p(),
        other_sentence == 0,
        (table.head_key[anaphors, None] == table.bag[antecedents]).any(dim=-1),
        (table.head_key[antecedents, None] == table.bag[anaphors]).any(dim=-1),
        *((own[name] * other[name]).sum(dim=-1) for name in ("entity_type", "gender", "number")),
        (own["role"] * other["role"]).sum(dim=-1),
    ]
    columns = [
        torch.stack([flag.float() for flag in flags], dim=-1),
        _one_hot(start - other_end, WORD_EDGES),
        _one_hot(sentence - other_sentence, _SENTENCE_EDGES),
        _one_hot(attribution, _ATTRIBUTION_EDGES) * (quoted != other_quoted)[..., None],
    ]
    return torch.cat(columns, dim=-1)


def _one_hot(values: Tensor, edges: list[int]) -> Tensor:
    return one_hot(bucket(values, edges), len(edges) + 1).float()


def _repeats(table: MentionTable) -> tuple[Tensor, Tensor]:
    """For each mention: how many earlier ones have its head word, and where the next one is."""
    same = table.head_key[:, None] == table.head_key
    before = (same & (table.head < table.head[:, None])).sum(dim=1).float()
    later = same & (table.head > table.head[:, None])
    return before, torch.where(later, table.head, table.end.max()).amin(dim=1)
