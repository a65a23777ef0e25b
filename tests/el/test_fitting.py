import numpy as np

from el.auto.ranking import rank, top
from el.candidates import Candidates
from el.scorer import Features, Scorer
from el.training.fitting import Choices, Fitting, fit_choices
from textcore.training.loop import Schedule


def example(rng):
    """Twenty names of two candidates each. A candidate is right if its `fit` is over 0.8."""
    fit = np.column_stack([rng.uniform(size=20), rng.uniform(high=0.8, size=20)]).ravel()
    features = Features.of({"noise": rng.uniform(size=40), "fit": 5 * (fit - 0.8)})
    return Choices(owner=np.arange(40) // 2, features=features, right=fit > 0.8, total=np.ones(20))


def test_a_fitted_scorer_chooses_or_answers_nil_and_survives_saving(tmp_path):
    rng = np.random.default_rng(0)
    fitting = Fitting(hidden=[16, 16], batch=4, schedule=Schedule(epochs=20, learning_rate=0.02))
    fit_choices([example(rng) for _ in range(16)], fitting).save(tmp_path, "toy")
    # Columns are found by name, in any order and among others.
    features = Features.of({"new": [9] * 4, "fit": [1, -2, -2, -3], "noise": [0.5] * 4})
    rows = Candidates(np.array([0, 0, 1, 1]), np.array([5, 6, 7, 8]))
    known, unknown = rank(rows, features, Scorer.load(tmp_path, "toy"), 2)
    assert top(known)[0] == 5
    assert top(known)[1] > 0.7
    assert sum(unknown.values()) < 0.2
