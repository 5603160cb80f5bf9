"""Turning a network's linear layers into 8-bit integer arithmetic.

The ranges are fixed here, once, so an output never depends on what else is being run. Two ideas
keep the error small. Each channel of a layer's input is centred and rescaled, moving outliers
into the weights (SmoothQuant, arXiv:2211.10438). And as each weight is rounded, those still to
come absorb its error (GPTQ, arXiv:2210.17323).

The layers become 1x1 convolutions over an image one token high. On AVX2, OpenVINO's integer
convolution is twice as fast as floating point, and its integer matrix product no faster.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from .card import Floats
from .cpu import openvino

# Without VNNI, two products of 255 and a weight are summed in 16 bits: more would saturate.
WEIGHT_LIMIT = 63
SMOOTHING = 0.6  # how much of a channel's size moves into the weights
DAMPING = 0.3  # distrust of correlations seen in so little text
HEADROOM = 1.2  # for values beyond those seen
BLOCK = 64

Sample = Mapping[str, Any]

ops = openvino().opset13


def quantise(network: Any, samples: Sequence[Sample]) -> None:
    """Change `network` in place, by what it computes on the samples."""
    layers = _linear_layers(network)
    if not layers:
        return
    seen = observe(openvino().Model(list(layers), network.get_parameters()), samples)
    images: dict[int, Any] = {}  # outputs that the next layer can take without reshaping
    for users, inputs in zip(layers.values(), seen, strict=True):
        _replace(users, inputs, images)
    network.validate_nodes_and_infer_types()


def observe(network: Any, samples: Sequence[Sample]) -> list[Floats]:
    """Each output of a network, with the rows of all the samples stacked."""
    options = {"INFERENCE_PRECISION_HINT": "f32", "INFERENCE_NUM_THREADS": 1}
    compiled = openvino().Core().compile_model(network.clone(), "CPU", options)
    runs = [compiled(sample).to_tuple() for sample in samples]
    return [np.vstack([rows[0] for rows in output]) for output in zip(*runs, strict=True)]


def _linear_layers(network: Any) -> dict[Any, list[Any]]:
    """The products of every token with a constant matrix, grouped by the input they share."""
    layers = defaultdict(list)
    for node in network.get_ordered_ops():
        if node.get_type_name() != "MatMul" or _constant_operand(node) is None:
            continue
        shape = node.input_value(0).get_partial_shape()
        linear = node.get_attributes() == {"transpose_a": False, "transpose_b": True}
        if linear and len(shape) == 3 and shape[0] == 1 and shape[1].is_dynamic:
            layers[node.input_value(0)].append(node)
    return layers


def _replace(users: list[Any], inputs: Floats, images: dict[int, Any]) -> None:
    source = users[0].input_value(0)
    matrices = [_constant_operand(user) for user in users]
    weights = np.concatenate(matrices)
    start, span = _ranges(weights, inputs)
    scaled = (inputs - start) / span
    whole, scales = _round(weights * span, scaled)
    # The bias restores the shift, and the mean of the rounding error with it.
    bias = weights @ inputs.mean(axis=0) - (whole * scales) @ scaled.mean(axis=0)

    image = images.get(source.get_node().get_instance_id())
    if image is None:
        image = ops.transpose(ops.unsqueeze(source, np.array([0])), np.array([0, 3, 1, 2]))
    zero, one = ops.constant(np.float32(0)), ops.constant(np.float32(1))
    stepped = ops.fake_quantize(image, _channels(start), _channels(start + span), zero, one, 256)

    first = 0
    for user, matrix in zip(users, matrices, strict=True):
        rows = slice(first, first := first + len(matrix))
        kernel = ops.convert(ops.constant(whole[rows, :, None, None].copy()), "f32")
        kernel = ops.multiply(kernel, ops.constant(scales[rows, :, None, None].copy()))
        product = ops.convolution(stepped, kernel, [1, 1], [0, 0], [0, 0], [1, 1])
        # A bias and an activation that follow cost least inside the convolution.
        last, shift = user, bias[rows]
        if (add := _only_user(last, "Add")) and (given := _constant_operand(add)) is not None:
            last, shift = add, shift + given.ravel()
        product = ops.add(product, _channels(shift))
        if gelu := _only_user(last, "Gelu"):
            last, product = gelu, ops.gelu(product, gelu.get_attributes()["approximation_mode"])
        tokens = ops.squeeze(ops.transpose(product, np.array([0, 2, 3, 1])), np.array([0]))
        images[tokens.get_instance_id()] = product
        last.output(0).replace(tokens.output(0))


def _constant_operand(node: Any) -> Any:
    operand = node.input_value(1).get_node()
    return operand.get_data() if operand.get_type_name() == "Constant" else None


def _only_user(node: Any, kind: str) -> Any:
    users = [port.get_node() for port in node.output(0).get_target_inputs()]
    return users[0] if len(users) == 1 and users[0].get_type_name() == kind else None


def _channels(values: Floats) -> Any:
    return ops.constant(np.array(values[None, :, None, None], np.float32))


def _ranges(weights: Floats, inputs: Floats) -> tuple[Floats, Floats]:
    """Where each input channel's 256 steps start, and how far they reach."""
    low, high = inputs.min(axis=0), inputs.max(axis=0)
    reach = (high - low).clip(1e-4)
    share = reach**SMOOTHING / np.abs(weights).max(axis=0).clip(1e-4) ** (1 - SMOOTHING)
    span = share * (reach / share).max() * HEADROOM
    return (high + low - span) / 2, span


def _round(weights: Floats, inputs: Floats) -> tuple[Any, Floats]:
    """Integer weights and a scale for each row, chosen to keep the layer's outputs."""
    scales = np.abs(weights).max(axis=1, keepdims=True).clip(1e-12) / WEIGHT_LIMIT
    left = (weights / scales).T.copy()
    covariance = np.cov(inputs, rowvar=False)
    covariance += (DAMPING * covariance.diagonal().mean() + 1e-12) * np.eye(len(covariance))
    spread = np.linalg.cholesky(np.linalg.inv(covariance)).T.astype(np.float32)
    whole = np.empty(left.shape, np.int8)
    for first in range(0, len(left), BLOCK):
        last = min(first + BLOCK, len(left))
        errors = np.empty_like(left[first:last])
        for row in range(first, last):
            whole[row] = left[row].round().clip(-WEIGHT_LIMIT, WEIGHT_LIMIT)
            errors[row - first] = (left[row] - whole[row]) / spread[row, row]
            left[row:last] -= np.outer(spread[row, row:last], errors[row - first])
        left[last:] -= spread[first:last, last:].T @ errors
    return whole.T, scales
