import numpy as np
import pytest

from coref.inference.kernels import BiLstm, Int8Linear


@pytest.mark.parametrize("seed", range(3))
def test_int8_layers_stay_close_to_fp32(seed):
    rng = np.random.default_rng(seed)

    def draw(*shape):
        return (rng.normal(size=shape) / shape[-1] ** 0.5).astype(np.float32)

    x, weight, bias = 8 * draw(1 + 20 * seed, 64), draw(48, 64), draw(48)
    np.testing.assert_allclose(Int8Linear(weight, bias)(x), x @ weight.T + bias, atol=0.1)
    gates = draw(2, 128, 64), draw(2, 128, 32), draw(2, 256)
    rough, exact = (BiLstm(*gates, int8=int8)(x) for int8 in (True, False))
    assert np.abs(exact).max() > 0.3
    np.testing.assert_allclose(rough, exact, atol=0.05)
