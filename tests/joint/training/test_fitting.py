import numpy as np

from joint.network import Features, Network
from joint.reading import beliefs_of, favourite
from joint.training.fitting import Choices, fit_choices


def lesson(rng):
    """Twenty names of two candidates each. A candidate is right if its `fit` is over 0.8."""
    fit = np.column_stack([rng.uniform(size=20), rng.uniform(high=0.8, size=20)]).ravel()
    features = Features.of({"noise": rng.uniform(size=40), "fit": 5 * (fit - 0.8)})
    right = (fit > 0.8).astype(np.float32)
    return Choices(np.arange(40) // 2, features, right, np.ones(20, np.float32), np.zeros(40, bool))


def test_a_fitted_network_chooses_or_answers_nil_and_survives_saving(tmp_path):
    rng = np.random.default_rng(0)
    fit_choices([lesson(rng) for _ in range(16)], epochs=20).save(tmp_path)
    # Columns are found by name, in any order and among others.
    features = Features.of({"new": 9, "fit": [1, -2, -2, -3], "noise": 0.5})
    logits = Network.load(tmp_path)(features)
    known, unknown = beliefs_of(np.array([0, 0, 1, 1]), np.array([5, 6, 7, 8]), logits, 2)
    assert favourite(known)[0] == 5
    assert favourite(known)[1] > 0.7
    assert sum(unknown.values()) < 0.2
