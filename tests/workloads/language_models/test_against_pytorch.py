"""The counts against PyTorch's own, on a small Llama and a small Mixtral that really run."""

import needs
import pytest

from bookkit.workloads.language_models import describe

torch = needs.module("torch")
flop_counter = needs.module("torch.utils.flop_counter")
nn = torch.nn

HIDDEN, HEADS, KV_HEADS, HEAD, WIDTH, LAYERS, VOCABULARY = 48, 4, 2, 16, 80, 2, 101
BATCH, LENGTH, CHOSEN = 3, 20, 2
NORMS = (2 * LAYERS + 1) * HIDDEN


def linear(inputs, outputs):
    return nn.Linear(inputs, outputs, bias=False)


class Network(nn.Module):
    def __init__(self):
        super().__init__()
        self.gate, self.up = linear(HIDDEN, WIDTH), linear(HIDDEN, WIDTH)
        self.down = linear(WIDTH, HIDDEN)

    def forward(self, x):
        return self.down(nn.functional.silu(self.gate(x)) * self.up(x))


class Mixture(nn.Module):
    def __init__(self, count):
        super().__init__()
        self.router = linear(HIDDEN, count)
        self.experts = nn.ModuleList(Network() for _ in range(count))

    def forward(self, x):
        gates, chosen = self.router(x).softmax(-1).topk(CHOSEN)
        result = torch.zeros_like(x)
        for number, expert in enumerate(self.experts):
            picked = chosen == number
            rows = picked.any(-1)
            result[rows] += gates[picked][:, None] * expert(x[rows])
        return result


class Layer(nn.Module):
    def __init__(self, experts):
        super().__init__()
        self.first, self.second = nn.RMSNorm(HIDDEN), nn.RMSNorm(HIDDEN)
        self.query, self.output = linear(HIDDEN, HEADS * HEAD), linear(HEADS * HEAD, HIDDEN)
        self.key_value = linear(HIDDEN, 2 * KV_HEADS * HEAD)
        self.network = Mixture(experts) if experts else Network()
        self.cache = torch.empty(BATCH, 2 * KV_HEADS, 0, HEAD)

    def forward(self, x):
        normed = self.first(x)
        query, new = (
            f(normed).unflatten(-1, (-1, HEAD)).transpose(1, 2)
            for f in (self.query, self.key_value)
        )
        self.cache = torch.cat([self.cache, new], 2)
        key, value = self.cache.repeat_interleave(HEADS // KV_HEADS, 1).chunk(2, 1)
        mask = torch.ones(query.shape[2], key.shape[2]).tril(key.shape[2] - query.shape[2])
        scores = (query @ key.mT / HEAD**0.5 + mask.log()).softmax(-1)
        x = x + self.output((scores @ value).transpose(1, 2).flatten(2))
        return x + self.network(self.second(x))


@pytest.fixture(params=[0, 4], ids=["llama", "mixtral"])
def built(request):
    torch.manual_seed(0)
    layers = [Layer(request.param) for _ in range(LAYERS)]
    table, head = nn.Embedding(VOCABULARY, HIDDEN), linear(HIDDEN, VOCABULARY)
    config = {
        "model_type": "mixtral" if request.param else "llama",
        "hidden_size": HIDDEN,
        "intermediate_size": WIDTH,
        "num_attention_heads": HEADS,
        "num_key_value_heads": KV_HEADS,
        "head_dim": HEAD,
        "num_hidden_layers": LAYERS,
        "vocab_size": VOCABULARY,
        "num_local_experts": request.param,
        "num_experts_per_tok": CHOSEN,
    }
    return nn.Sequential(table, *layers, nn.RMSNorm(HIDDEN), head), config


def counted(network, length, backward=False):
    with flop_counter.FlopCounterMode(display=False) as counter:
        logits = network(torch.randint(VOCABULARY, (BATCH, length)))
        if backward:
            logits.sum().backward()
    return counter.get_total_flops()


@pytest.mark.parametrize(("phase", "passes"), [("prefill", 1), ("train", 3)])
def test_a_whole_sequence(built, phase, passes):
    network, config = built
    step = describe(model=config, phase=phase, batch=BATCH, context=LENGTH).detail
    assert step.model.parameters == sum(p.numel() for p in network.parameters())
    # PyTorch counts masked scores too, as the usual count does, and no work for the norms.
    norms = passes * 2 * NORMS * step.tokens
    assert step.usual_flop - norms == counted(network, LENGTH, backward=phase == "train")
    assert step.usual_flop - step.flop == step.attention_flop


def test_one_step_of_decoding(built):
    network, config = built
    counted(network, LENGTH - 1)
    step = describe(
        model=config, phase="decode", batch=BATCH, context=LENGTH, kv_dtype="fp32"
    ).detail
    assert step.flop - 2 * NORMS * BATCH == counted(network, 1)
    assert step.kv_cache_bytes == sum(layer.cache.nbytes for layer in network[1:-2])
