import torch

from entaug.lib.models import quantized


def test_a_tokens_result_is_near_the_floats_and_owes_nothing_to_its_batch_or_the_cpu(monkeypatch):
    torch.manual_seed(0)
    layer, states = torch.nn.Linear(64, 32), torch.randn(20, 3, 64)
    states[0] *= 100
    own = quantized.Int8Linear(layer)
    assert torch.allclose(own(states)[1:], layer(states)[1:], atol=0.03)
    assert torch.equal(own(states)[1:], own(states[1:]))
    monkeypatch.setattr(quantized, "cpu_has", lambda _: False)
    assert torch.equal(quantized.Int8Linear(layer)(states), own(states))
