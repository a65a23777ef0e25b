"""Scores each mention's antecedents under one scheme, as `coref.model.antecedents` does."""

import numpy as np

from coref.inference.backend import Antecedents
from coref.inference.layers import Layers, relu
from coref.model.config import HOPELESS, RankerConfig, proposing_channels
from coref.model.pair_features import distances, likeness, relations
from coref.model.table import MentionTable
from coref.options import LINKING_SCHEMES, SCHEMES


def score_antecedents(
    layers: Layers, config: RankerConfig, table: MentionTable, count: int, scheme: str
) -> Antecedents:
    """For the last `count` mentions."""
    width = config.pair_width
    own, other = (
        (parts[:, :width], parts[:, width : 2 * width], parts[:, 2 * width :])
        for parts in (
            layers.linear("as_anaphor", table.vector[-count:]),
            layers.linear("as_antecedent", table.vector),
        )
    )
    as_anaphor, as_antecedent = _mention_scores(layers, table, scheme).T
    alike, first = likeness(table, count), len(table) - count

    coarse = (10 * layers["coarse_likeness"] @ alike.reshape(len(alike), -1)).reshape(count, -1)
    coarse += (10 * layers["coarse_distance"]).take(distances(table, count))
    coarse += own[2] / own[2].shape[1] ** 0.5 @ other[2].T
    coarse += as_anaphor[first:, None] + as_antecedent
    coarse[~np.tri(count, len(table), first - 1, bool)] = -np.inf
    rows = _best(coarse, config.max_antecedents)
    worthwhile = np.take_along_axis(coarse, rows, axis=1) > HOPELESS

    i, j = np.nonzero(worthwhile)[0], rows[worthwhile]
    features = np.hstack([alike[:, i, j].T, relations(table, i + first, j)])
    hidden = layers.linear("combine", np.hstack([own[1][i] * other[1][j], 3 * features]))
    hidden = relu(layers.linear("deepen", relu(hidden + own[0][i] + other[0][j])))
    fine = _of_scheme(layers.linear("output", hidden), scheme) + coarse[i, j]
    ranked = np.hstack([hidden, fine.clip(-20, 20)[:, None] / 4])

    scores, pair_logits = np.full((2, *rows.shape), -np.inf, np.float32)
    scores[worthwhile] = fine
    pair_logits[worthwhile] = layers.feed_forward("pair_classifier", ranked)[:, 0]
    return Antecedents(rows, scores, pair_logits)


def _mention_scores(layers: Layers, table: MentionTable, scheme: str) -> np.ndarray:
    """[mentions, (as anaphor, as antecedent)]"""
    scores = _of_scheme(
        layers.feed_forward("mention", table.vector).reshape(len(table), 2, -1), scheme
    )
    if scheme in LINKING_SCHEMES:
        logits = table.span_logits[:, proposing_channels(scheme)].clip(-6, 4)
        scores += layers.feed_forward("confidence", logits / 2)
        scores -= 0.5 * np.logaddexp(0, -logits.max(axis=1, keepdims=True))
    return scores


def _of_scheme(outputs: np.ndarray, scheme: str) -> np.ndarray:
    return outputs[..., 0] + 0.5 * outputs[..., 1 + SCHEMES.index(scheme)]


def _best(scores: np.ndarray, count: int) -> np.ndarray:
    """[rows, up to count]: the columns of each row's highest scores, in falling order."""
    kept = min(count, scores.shape[1])
    columns = np.argpartition(scores, -kept, axis=1)[:, -kept:]
    order = np.argsort(-np.take_along_axis(scores, columns, axis=1), axis=1, kind="stable")
    return np.take_along_axis(columns, order, axis=1)
