"""The parts of an 8-bit ONNX graph. It is written out, not traced, to control how it rounds.

- Activations get a scale for each piece. One scale for the whole batch, as in ONNX Runtime's
  dynamic quantisation, would make a sentence's result depend on its neighbours.
- Weights stay within 7 bits, so that x86 CPUs without VNNI cannot overflow their 16-bit sums.

Values have a row for each piece of each sentence. Tensors keep PyTorch's parameter names.
"""

from typing import Any

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnx import TensorProto, ValueInfoProto, helper, numpy_helper
from transformers import BertConfig

WEIGHT_LEVELS, LEVELS = 63, 127
# ONNX Runtime 1.23 lacks this operator set's own QuantizeLinear.
_RUNTIME_OPERATORS = {"BiasGelu", "MatMulIntegerToFloat", "QuantizeLinear"}
_OPERATOR_SETS = [helper.make_opsetid("", 23), helper.make_opsetid("com.microsoft", 1)]
_GELU_DIP = 0.17  # it goes no further below zero


class GraphWriter:
    """Collects nodes and tensors. Values are passed around by name, as ONNX does.

    The first of the `inputs` gives the numbers of sentences and of their pieces.
    """

    def __init__(
        self, network: torch.nn.Module, config: BertConfig, inputs: list[ValueInfoProto]
    ) -> None:
        self.config, self._inputs = config, inputs
        self.parameters = {name: value.numpy() for name, value in network.state_dict().items()}
        self._nodes: list[onnx.NodeProto] = []
        self._tensors: dict[str, TensorProto] = {}
        sizes = self.node("Shape", inputs[0].name, end=2)
        self._by_sentence = self.node("Concat", sizes, self.integers(-1), axis=0)
        zero = self.tensor("zero", np.uint8(LEVELS + 1))
        self._zeros = self.node("Expand", zero, self.node("ReduceProd", sizes))

    def node(self, operator: str, *inputs: str, name: str = "", **attributes: Any) -> str:
        name = name or f"{operator}_{len(self._nodes)}"
        domain = "com.microsoft" if operator in _RUNTIME_OPERATORS else ""
        self._nodes.append(helper.make_node(operator, inputs, [name], domain=domain, **attributes))
        return name

    def tensor(self, name: str, value: NDArray[Any] | np.generic) -> str:
        self._tensors[name] = numpy_helper.from_array(np.asarray(value), name)
        return name

    def parameter(self, name: str) -> str:
        return self.tensor(name, self.parameters[name])

    def integers(self, *values: int) -> str:
        return self.tensor(f"integers{values}", np.array(values, np.int64))

    def rows(self, by_sentence: str) -> str:
        return self.node("Flatten", by_sentence, axis=2)

    def by_sentence(self, rows: str, name: str = "") -> str:
        return self.node("Reshape", rows, self._by_sentence, name=name)

    def model(self, name: str, **widths: str | int) -> onnx.ModelProto:
        """Each of the `widths` names an output."""
        outputs = [per_piece(output, width) for output, width in widths.items()]
        tensors = list(self._tensors.values())
        graph = helper.make_graph(self._nodes, name, self._inputs, outputs, tensors)
        return helper.make_model(graph, opset_imports=_OPERATOR_SETS, ir_version=11)

    def encoder_layer(self, states: str, prefix: str) -> str:
        return self._feed_forward(self._attention(states, f"{prefix}.attention"), prefix)

    def normalize(self, values: str, prefix: str) -> str:
        norm = [self.parameter(f"{prefix}.LayerNorm.{part}") for part in ("weight", "bias")]
        return self.node("LayerNormalization", values, *norm, epsilon=self.config.layer_norm_eps)

    def integer_linear(self, values: str, name: str) -> str:
        return self._with_bias(self._product(self._rounded(values), name), name)

    def float_linear(self, values: str, name: str) -> str:
        weights = self.tensor(f"{name}.weight", self.parameters[f"{name}.weight"].T)
        return self._with_bias(self.node("MatMul", values, weights), name)

    def _attention(self, states: str, prefix: str) -> str:
        names = [f"{prefix}.self.{part}" for part in ("query", "key", "value")]
        head_width = self.config.hidden_size // self.config.num_attention_heads
        count = len(self.parameters[f"{names[0]}.bias"]) // head_width
        rounded = self._rounded(states)
        parts = [self.by_sentence(self._with_bias(self._product(rounded, n), n)) for n in names]
        # Where the values' width is not spelt out, the runtime takes the result's to be 0.
        parts[-1] = self.node("Reshape", parts[-1], self.integers(0, 0, count * head_width))
        attended = self.node("Attention", *parts, q_num_heads=count, kv_num_heads=count)
        return self._added_to(states, self._rounded(self.rows(attended)), f"{prefix}.output")

    def _feed_forward(self, states: str, prefix: str) -> str:
        widen = f"{prefix}.intermediate.dense"
        wide = self._product(self._rounded(states), widen)
        activated = self.node("BiasGelu", wide, self.parameter(f"{widen}.bias"))
        dip = self.tensor("gelu_dip", np.float32(_GELU_DIP))
        peaks = self.node("Max", self._highest(activated), dip)
        return self._added_to(states, self._rounded(activated, peaks), f"{prefix}.output")

    def _added_to(self, residual: str, rounded: tuple[str, str], prefix: str) -> str:
        name = f"{prefix}.dense"
        projected = self._with_bias(self._product(rounded, name), name)
        return self.normalize(self.node("Add", projected, residual), prefix)

    def _rounded(self, values: str, peaks: str = "") -> tuple[str, str]:
        """Bytes, and a column of what one step of each row stands for."""
        peaks = peaks or self._highest(self.node("Abs", values))
        steps = self.node("Mul", peaks, self.tensor("step", np.float32(1 / LEVELS)))
        by_row = self.node("Reshape", steps, self.integers(-1))
        return self.node("QuantizeLinear", values, by_row, self._zeros, axis=0), steps

    def _highest(self, values: str) -> str:
        return self.node("ReduceMax", values, self.integers(-1))

    def _product(self, rounded: tuple[str, str], name: str) -> str:
        weights, scales = round_rows(self.parameters[f"{name}.weight"], WEIGHT_LEVELS)
        activations, steps = rounded
        product = self.node(
            "MatMulIntegerToFloat",
            activations,
            self.tensor(f"{name}.weight", weights.T),
            self.tensor("one", np.float32(1)),
            self.tensor(f"{name}.scale", scales[:, 0]),
            "zero",
        )
        return self.node("Mul", product, steps)

    def _with_bias(self, values: str, name: str) -> str:
        return self.node("Add", values, self.parameter(f"{name}.bias"))


def per_piece(name: str, width: str | int) -> ValueInfoProto:
    return helper.make_tensor_value_info(name, TensorProto.FLOAT, ["sentence", "piece", width])


def round_rows(weights: NDArray[Any], levels: int) -> tuple[NDArray[Any], NDArray[Any]]:
    scales = np.abs(weights).max(-1, keepdims=True).clip(1e-12) / levels
    return np.round(weights / scales).astype(np.int8), scales
