"""Download a model and write it in the form it will run in.

This runs in a process of its own: torch takes seconds to import and never gives its memory back.
"""

import hashlib
import re
import sys
import warnings
from pathlib import Path
from typing import Any, cast

import torch

from .card import CARD, NETWORK, TOKENIZER, Card, Form, Role
from .cpu import features, load_tokenizer, openvino
from .gpu import load

MAX_TOKENS = 512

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

    text = "贷款期限不得超过五年。 The term is five years at most."
    given = features(tokenizer, text if card.role == "embedder" else (text, text), card.max_tokens)
    names = [name for name in given if name in model.tokenizer.model_input_names]
    with torch.no_grad():
        network = openvino().convert_model(
            _Traced(model, card.role).eval(),
            example_input=tuple(torch.from_numpy(given[name]) for name in names),
            input=[([1, -1], openvino().Type.i64) for _ in names],
        )
    for port, name in zip(network.inputs, names, strict=True):
        port.get_tensor().set_names({name})
    openvino().save_model(network, folder / NETWORK, compress_to_fp16=False)
    digest = hashlib.sha256((folder / TOKENIZER).read_bytes()).hexdigest()
    return card.model_copy(update={"vocabulary": digest})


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
