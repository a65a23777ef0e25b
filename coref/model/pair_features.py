"""Features of a mention and a candidate antecedent. None has a weight, so training shares them."""

import numpy as np

from coref.model.config import ATTRIBUTE_COLUMNS
from coref.model.table import MentionTable

WORD_EDGES = [0, 1, 2, 3, 5, 8, 14, 24, 40, 70, 128, 256, 512]
_SENTENCE_EDGES = [1, 2, 3, 5, 9]
_ATTRIBUTION_EDGES = [1, 2, 4, 9, 25]
LIKENESS_COUNT = 8
FEATURE_COUNT = (
    LIKENESS_COUNT + len(WORD_EDGES) + len(_SENTENCE_EDGES) + len(_ATTRIBUTION_EDGES) + 21
)
_WORD_BUCKETS = np.digitize(np.arange(-1, WORD_EDGES[-1] + 1), WORD_EDGES)


def likeness(table: MentionTable, count: int) -> np.ndarray:
    """[LIKENESS_COUNT, anaphors, mentions]: string and vector matches, cheap enough for all pairs.

    The anaphors are the last `count` rows.
    """
    anaphors = table if count == len(table) else table.select(slice(-count, None))
    words, column = np.unique(table.bag, return_inverse=True)
    bags = np.zeros((len(table), len(words)), np.float32)
    bags[np.arange(len(table))[:, None], column.reshape(table.bag.shape)] = table.bag > 0
    sizes = bags.sum(axis=1)
    lexical = (anaphors.family == 0)[:, None]
    shared = (bags[-count:] * lexical) @ bags.T
    same_head = anaphors.head_key[:, None] == table.head_key
    acronym = anaphors.acronym_key[:, None] == table.string_key
    acronym |= anaphors.string_key[:, None] == table.acronym_key
    alike = np.empty((LIKENESS_COUNT, count, len(table)), np.float32)
    alike[0] = (anaphors.string_key[:, None] == table.string_key) & lexical
    alike[1], alike[2], alike[3] = same_head & lexical, same_head & ~lexical, acronym & lexical
    np.divide(shared, sizes[-count:, None], out=alike[4])
    np.divide(shared, sizes, out=alike[5])
    np.matmul(anaphors.head_state, table.head_state.T, out=alike[6])
    np.matmul(anaphors.mean_state, table.mean_state.T, out=alike[7])
    return alike


def distances(table: MentionTable, count: int) -> np.ndarray:
    """[anaphors, mentions]: how many of `WORD_EDGES` the gap between the two reaches."""
    return _WORD_BUCKETS.take(table.start[-count:, None] + 1 - table.end, mode="clip")


def relations(table: MentionTable, anaphors: np.ndarray, antecedents: np.ndarray) -> np.ndarray:
    """[pairs, FEATURE_COUNT - LIKENESS_COUNT]: place, speech and agreement of pairs of rows."""

    def pair(name: str) -> tuple[np.ndarray, np.ndarray]:
        return getattr(table, name)[anaphors], getattr(table, name)[antecedents]

    (start, other_start), (end, other_end) = pair("start"), pair("end")
    (head, other_head), (speaker, other_speaker) = pair("head"), pair("speaker")
    (quote, other_quote), (sentence, other_sentence) = pair("quote"), pair("sentence")
    quoted, other_quoted = quote[:, 0] >= 0, other_quote[:, 0] >= 0
    same_quote = quote[:, 0] == other_quote[:, 0]
    # Whoever is named just outside a quotation is likely to be its speaker.
    attribution = np.where(quoted, quote[:, 0] - other_end, start - other_quote[:, 1])
    agreement = np.multiply(*pair("attributes"))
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
        np.log1p(repeats_before[antecedents].clip(max=8)),
        other_sentence == 0,
        (table.head_key[anaphors, None] == table.bag[antecedents]).any(axis=1),
        (table.head_key[antecedents, None] == table.bag[anaphors]).any(axis=1),
        *(
            agreement[:, ATTRIBUTE_COLUMNS[name]].sum(axis=1)
            for name in ("entity_type", "gender", "number", "role")
        ),
    ]
    columns = [
        np.array(flags, np.float32).T,
        _one_hot(start - other_end, WORD_EDGES),
        _one_hot(sentence - other_sentence, _SENTENCE_EDGES),
        _one_hot(attribution, _ATTRIBUTION_EDGES) & (quoted != other_quoted)[:, None],
    ]
    return np.concatenate(columns, axis=1)


def _one_hot(values: np.ndarray, edges: list[int]) -> np.ndarray:
    return np.searchsorted(edges, values, "right")[:, None] == np.arange(len(edges) + 1)


def _repeats(table: MentionTable) -> tuple[np.ndarray, np.ndarray]:
    """For each mention: how many earlier ones have its head word, and where the next one is."""
    same = table.head_key[:, None] == table.head_key
    before = (same & (table.head < table.head[:, None])).sum(axis=1)
    later = same & (table.head > table.head[:, None])
    return before, np.where(later, table.head, table.end.max()).min(axis=1)
