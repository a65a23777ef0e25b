import math
from itertools import product

import pytest
import torch

from coref.training.verdicts import Verdict, sharing_chances, verdict_losses


def chances_by_enumeration(drawn):
    """drawn[i][j] is the chance that i picks j; drawn[i][i] that it picks nothing."""
    count = len(drawn)
    total = torch.zeros(count, count, dtype=torch.float64)
    for picks in product(*(range(index + 1) for index in range(count))):
        roots = []
        for index, pick in enumerate(picks):
            roots.append(index if pick == index else roots[pick])
        roots = torch.tensor(roots)
        total += math.prod(drawn[i][j] for i, j in enumerate(picks)) * (roots[:, None] == roots)
    return total


@pytest.mark.parametrize("seed", range(5))
def test_sharing_chances_equal_a_sum_over_every_choice_of_antecedents(seed):
    torch.manual_seed(seed)
    earlier = torch.ones(5, 5).tril(-1).bool()
    scores = (3 * torch.randn(5, 5, dtype=torch.float64)).masked_fill(~earlier, -torch.inf)
    drawn = scores.clone().fill_diagonal_(0).softmax(dim=1)
    order = torch.rand(5, 5).argsort(dim=1)
    chances = sharing_chances(scores.gather(1, order), order)
    torch.testing.assert_close(chances, chances_by_enumeration(drawn))


def test_a_verdict_on_a_later_name_pulls_that_name_to_the_pronoun():
    forms = ["In", "her", "view", "Ann", "beat", "Eve"]
    spans = [(1, 2), (3, 4), (5, 6)]
    scores = torch.zeros(3, 3, requires_grad=True)
    earlier = scores.masked_fill(~torch.ones(3, 3).tril(-1).bool(), -torch.inf)
    chances = sharing_chances(earlier, torch.arange(3).expand(3, 3))
    verdicts = [Verdict((1, 2), (3, 4), True), Verdict((1, 2), (5, 6), False)]
    sum(verdict_losses(chances, spans, forms, verdicts)).backward()
    assert scores.grad[1, 0] < 0 < scores.grad[2, 0]
    assert scores.grad.isfinite().all()


def test_a_verdict_takes_any_span_that_the_name_heads_and_skips_what_was_not_proposed():
    forms = ["judge", "Ann", "Lee", "met", "Eve", "and", "she", "left"]
    spans = [(0, 3), (6, 7)]
    chances = torch.tensor([[1.0, 0.25], [0.25, 1.0]])
    verdicts = [
        Verdict((6, 7), (1, 3), True),
        Verdict((6, 7), (4, 5), False),
        Verdict((5, 6), (1, 3), True),
    ]
    losses = [float(loss) for loss in verdict_losses(chances, spans, forms, verdicts)]
    assert losses == pytest.approx([math.log(4)], abs=1e-3)
