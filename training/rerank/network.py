"""The cross-encoder in torch: its starting weights, and its 8-bit ONNX file."""

from pathlib import Path

import torch
from torch.nn import functional
from transformers import AutoModelForSequenceClassification

START = "cross-encoder/ms-marco-MiniLM-L6-v2"
_HEADS = 12
# The starting model's scores run from -11 to 11, and most true evidence scores below 0.
_START_SCALE, _START_SHIFT = 0.4, 2.0


class Network(torch.nn.Module):
    """BERT with two outputs. It pads nothing, and its last layer works out one token alone."""

    def __init__(self) -> None:
        super().__init__()
        start = AutoModelForSequenceClassification.from_pretrained(START)
        self.embeddings, self.layers = start.bert.embeddings, start.bert.encoder.layer
        self.embeddings.requires_grad_(False)
        self.pooler = start.bert.pooler.dense
        self.relevance = start.classifier
        self.assent = torch.nn.Linear(self.pooler.in_features, 1)
        with torch.no_grad():
            self.relevance.weight *= _START_SCALE
            self.relevance.bias += _START_SHIFT

    def batch(self, ids: torch.Tensor, sides: torch.Tensor, lengths: torch.Tensor) -> torch.Tensor:
        """`ids` and `sides` hold the pairs end to end. The result has a row a pair."""
        places = torch.cat([torch.arange(length) for length in lengths])
        states, sizes = self._embedded(ids, sides, places), lengths.tolist()
        for layer in self.layers:
            is_last = layer is self.layers[-1]
            own = layer.attention.self
            asking = states[places == 0] if is_last else states
            queries = own.query(asking).split(1 if is_last else sizes)
            keys, values = own.key(states).split(sizes), own.value(states).split(sizes)
            mixed = torch.cat(list(map(_attention, queries, keys, values)))
            states = _feed_forward(layer, asking, mixed)
        return self._outputs(states)

    def forward(self, ids: torch.Tensor, sides: torch.Tensor) -> torch.Tensor:
        """One pair's two scores."""
        states = self._embedded(ids, sides, torch.arange(ids.shape[0]))
        for layer in self.layers:
            own, asking = layer.attention.self, states[:1] if layer is self.layers[-1] else states
            mixed = _attention(own.query(asking), own.key(states), own.value(states))
            states = _feed_forward(layer, asking, mixed)
        return self._outputs(states)[0]

    def _embedded(self, ids: torch.Tensor, sides: torch.Tensor, places: torch.Tensor):
        tables = self.embeddings
        sums = tables.word_embeddings(ids) + tables.token_type_embeddings(sides)
        return tables.LayerNorm(sums + tables.position_embeddings(places))

    def _outputs(self, states: torch.Tensor) -> torch.Tensor:
        return torch.cat([self.relevance(self.pooler(states).tanh()), self.assent(states)], 1)


def _attention(queries: torch.Tensor, keys: torch.Tensor, values: torch.Tensor) -> torch.Tensor:
    width = queries.shape[1]
    queries, keys, values = (
        each.view(-1, _HEADS, width // _HEADS).transpose(0, 1) for each in (queries, keys, values)
    )
    weights = (queries * (width // _HEADS) ** -0.5 @ keys.transpose(1, 2)).softmax(-1)
    return (weights @ values).transpose(0, 1).reshape(-1, width)


def _feed_forward(layer: torch.nn.Module, states: torch.Tensor, mixed: torch.Tensor):
    output = layer.attention.output
    states = output.LayerNorm(states + output.dense(mixed))
    hidden = functional.gelu(layer.intermediate.dense(states))
    return layer.output.LayerNorm(states + layer.output.dense(hidden))


def export(network: Network, path: Path) -> None:
    from onnxruntime.quantization import quantize_dynamic

    whole, example = path.with_suffix(".whole"), torch.ones(8, dtype=torch.int64)
    torch.onnx.export(
        network.eval(),
        (example, example.clone()),
        whole,
        input_names=["ids", "sides"],
        dynamic_axes={"ids": {0: "tokens"}, "sides": {0: "tokens"}},
        opset_version=17,
        dynamo=False,
    )
    # Seven bits of range, since processors without VNNI saturate on eight and would disagree.
    quantize_dynamic(
        whole, path, op_types_to_quantize=["MatMul", "Gather"], per_channel=True, reduce_range=True
    )
    whole.unlink()
