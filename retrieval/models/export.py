"""Download a model and write it in the form it will run in.

This runs in a process of its own: torch takes seconds to import and never gives its memory back.
"""

import hashlib
import re
import sys
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any, cast

import numpy as np
import torch

from ..text import unify
from .card import CARD, NETWORK, TOKENIZER, Card, Floats, Form, Input, Role
from .cpu import features, load_tokenizer, openvino
from .gpu import load
from .quantise import Sample, observe, quantise

MAX_TOKENS = 512
HOLD_OUT = 7  # one sample in so many checks the result and takes no part in making it
# Errors, as a share of the size of the outputs.
TRACE_ERROR = 0.001
INT8_ERROR = 0.15  # for vectors, a cosine of 0.99. A model that does worse stays in floating point

# Models that were trained with prefixes and do not say so in their configuration.
_PREFIXES = {
    r"(^|[/_-])e5-(?!.*instruct)": ("query: ", "passage: "),
    r"bge-\w+-zh": ("为这个句子生成表示以用于检索相关文章：", ""),
    r"bge-\w+-en": ("Represent this sentence for searching relevant passages: ", ""),
    r"nomic-embed-text": ("search_query: ", "search_document: "),
}


class _Traced(torch.nn.Module):  # type: ignore[misc]
    """Token ids in, one vector out: pooling and any later layers become part of the graph."""

    def __init__(self, model: Any, role: Role) -> None:
        super().__init__()
        self.model = model
        self.output = "sentence_embedding" if role == "embedder" else "scores"

    def forward(self, input_ids: Any, token_type_ids: Any = None) -> Any:
        given = {"input_ids": input_ids, "attention_mask": torch.ones_like(input_ids)}
        if token_type_ids is not None:
            given["token_type_ids"] = token_type_ids
        return self.model(given)[self.output]


def export(name: str, role: Role, form: Form, folder: Path) -> None:
    model = load(name, role, "cpu")
    card = _describe(model, name, role, form)
    if form == "torch":
        model.save(str(folder))
    else:
        card = _convert(model, card, folder)
    (folder / CARD).write_text(card.model_dump_json(indent=2), "utf-8")


def _describe(model: Any, name: str, role: Role, form: Form) -> Card:
    card = Card(
        name=name,
        role=role,
        form=form,
        max_tokens=min(model.max_seq_length or MAX_TOKENS, MAX_TOKENS),
        width=0,
    )
    if role == "embedder":
        query = model.prompts.get("query", "")
        passage = model.prompts.get("document") or model.prompts.get("passage", "")
        if not (query or passage):
            known = (pair for key, pair in _PREFIXES.items() if re.search(key, name, re.I))
            query, passage = next(known, ("", ""))
        width = model.get_embedding_dimension()
        return card.model_copy(
            update={"width": width, "query_prefix": query, "passage_prefix": passage}
        )
    labels = tuple(label.lower() for _, label in sorted(model.config.id2label.items()))
    return card.model_copy(update={"width": len(labels), "labels": labels})


def _convert(model: Any, card: Card, folder: Path) -> Card:
    backend = model.tokenizer.backend_tokenizer
    backend.no_padding()
    backend.no_truncation()
    backend.save(str(folder / TOKENIZER), pretty=False)
    tokenizer = load_tokenizer(folder)
    digest = hashlib.sha256((folder / TOKENIZER).read_bytes()).hexdigest()

    wanted = {"input_ids", *model.tokenizer.model_input_names}
    encoded = [features(tokenizer, item, card.max_tokens) for item in calibration(card)]
    samples = [{name: ids for name, ids in given.items() if name in wanted} for given in encoded]
    trials, rest = samples[::HOLD_OUT], [s for at, s in enumerate(samples) if at % HOLD_OUT]

    traced = _Traced(model, card.role).eval()
    with torch.no_grad():
        expected = np.vstack([traced(*map(torch.from_numpy, trial.values())) for trial in trials])
        if card.role != "embedder":
            _finish_first_token_only(model)
        network = _trace(traced, trials[0])
    # A trace can fix a length or a branch, so it is tried on other inputs.
    if _error(network, trials, expected) > TRACE_ERROR:
        raise ValueError('it does not convert faithfully; set [inference] device = "torch-cpu"')
    form = card.form
    if form == "int8":
        small = network.clone()
        quantise(small, rest)
        if _error(small, trials, expected) <= INT8_ERROR:
            network = small
        else:
            form = "float"
    openvino().save_model(network, folder / NETWORK, compress_to_fp16=False)
    return card.model_copy(update={"vocabulary": digest, "form": form})


def calibration(card: Card) -> list[Input]:
    """Invented questions and clauses, in the form in which the model will meet them."""
    lines = unify(Path(__file__).with_name("calibration.txt").read_text("utf-8")).splitlines()
    queries, passages = zip(*(line.split("\t") for line in lines), strict=True)
    if card.role == "embedder":
        return [card.passage_prefix + text for text in passages] + [
            card.query_prefix + text for text in queries
        ]
    return [*zip(queries, passages, strict=True), *zip(queries, passages[::-1], strict=True)]


def _is_bert(model: Any) -> bool:
    return model[0].auto_model.config.model_type in ("bert", "roberta", "xlm-roberta")


def _finish_first_token_only(model: Any) -> None:
    """These classifiers read only the first token, so the last layer can drop the others."""
    if _is_bert(model):
        last = model[0].auto_model.base_model.encoder.layer[-1]
        last.attention.output.register_forward_pre_hook(
            lambda _, states: tuple(state[:, 0].unsqueeze(1) for state in states)
        )


def _trace(module: Any, sample: Sample) -> Any:
    network = openvino().convert_model(
        module,
        example_input=tuple(map(torch.from_numpy, sample.values())),
        input=[([1, -1], openvino().Type.i64) for _ in sample],
    )
    for port, name in zip(network.inputs, sample, strict=True):
        port.get_tensor().set_names({name})
    if _is_bert(module.model):
        # Nothing is padded, so these models' attention masks hide nothing.
        for node in network.get_ordered_ops():
            if node.get_type_name() == "ScaledDotProductAttention":
                unmasked = openvino().opset13.scaled_dot_product_attention(*node.input_values()[:3])
                node.output(0).replace(unmasked.output(0))
    return network


def _error(network: Any, samples: Sequence[Sample], expected: Floats) -> float:
    (found,) = observe(network, samples)
    error = np.linalg.norm(found - expected) / np.linalg.norm(expected)
    return float(np.nan_to_num(error, nan=1))


def main() -> None:
    name, role, form, folder = sys.argv[1:]
    warnings.simplefilter("ignore")
    try:
        export(name, cast(Role, role), cast(Form, form), Path(folder))
    except Exception as error:  # whatever the libraries raise, the parent reports it
        print(f"\0{type(error).__name__}: {error}")
        sys.exit(1)


if __name__ == "__main__":
    main()
