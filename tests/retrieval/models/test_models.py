import json
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from yiju.retrieval.errors import Unavailable
from yiju.retrieval.models import Models
from yiju.retrieval.models.cache import location
from yiju.retrieval.settings import Settings

TEXTS = [
    "贷款期限不得超过五年。",
    "抵押物应当每年重估一次。" * 40,
    "Loans run for five years at most.",
    "",
]


@pytest.fixture
def models(home):
    return Models(Settings.load(home))


def test_vectors_are_normalised_and_cross_languages(models):
    vectors = models.embedder.passages(TEXTS)
    assert vectors.dtype == np.float32
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-5)
    assert vectors[0] @ vectors[2] > vectors[0] @ vectors[1] + 0.1
    assert models.embedder.passages([]).shape == (0, 384)


def test_an_output_does_not_depend_on_its_batch_or_thread(models):
    together = models.reranker.scores("贷款最长几年", TEXTS)
    with ThreadPoolExecutor(4) as pool:
        alone = list(
            pool.map(lambda text: models.reranker.scores("贷款最长几年", [text])[0], TEXTS)
        )
    assert list(together) == alone
    assert 0 < together[1] < together[0] < 1


def test_a_pair_too_long_keeps_its_short_side(models):
    premise = "贷款期限不得超过五年。" * 200
    assert models.reranker.scores("贷款最长几年", [premise])[0] > 0.5


def test_nli_gives_entailment_neutral_and_contradiction(models):
    premise = "借款人应当提供担保。"
    found = models.nli.probabilities([(premise, "借款人需要担保。"), (premise, "借款人无需担保。")])
    assert list(found.argmax(axis=1)) == [0, 2]
    assert np.allclose(found.sum(axis=1), 1)


def test_threads_rest_when_idle(models):
    models.embedder.passages(TEXTS)
    before = time.process_time()
    time.sleep(0.3)
    assert time.process_time() - before < 0.1


def test_a_warm_start_needs_no_torch_network_or_telemetry(models):
    models.embedder.queries(["贷款"])
    script = """
import sys
def refuse(event, _):
    assert event not in ("socket.connect", "socket.getaddrinfo", "subprocess.Popen"), event
sys.addaudithook(refuse)
from yiju.retrieval.models import Models
from yiju.retrieval.settings import Settings
Models(Settings.load(inference={"device": "cpu"})).embedder.passages(["贷款"] * 8)
heavy = ("torch", "transformers", "huggingface_hub", "openvino_telemetry")
print([name for name in heavy if sys.modules.get(name)])
"""
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, timeout=300
    )
    assert done.stdout.strip() == "[]", done.stderr


def tiny_model(folder):
    """A small untrained model. Its folder's name makes it one of the E5 family."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    words = [
        "[PAD]",
        "[UNK]",
        "[CLS]",
        "[SEP]",
        "[MASK]",
        "query",
        "passage",
        *":贷款期限五年不得。",
    ]
    torch.manual_seed(0)
    size = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2}
    BertModel(BertConfig(vocab_size=len(words), intermediate_size=64, **size)).save_pretrained(
        folder
    )
    BertTokenizer({word: n for n, word in enumerate(words)}).save_pretrained(folder)
    return str(folder)


def test_a_model_from_a_folder_is_prepared_once_and_runs_alike_on_both_paths(tmp_path, capfd):
    name, root = tiny_model(tmp_path / "e5-tiny"), tmp_path / "models"

    def embedder(models, device="cpu"):
        return Models(
            Settings.load(embedder=name, models=models, inference={"device": device})
        ).embedder

    with ThreadPoolExecutor(2) as pool:
        cpu, _ = pool.map(embedder, [root] * 2)
    assert capfd.readouterr().err.count("Preparing") == 1
    card = json.loads(next(root.glob("*/card.json")).read_bytes())
    assert (card["form"], card["query_prefix"]) == ("int8", "query: ")
    vectors = cpu.passages(TEXTS)
    assert not np.allclose(cpu.queries(TEXTS), vectors, atol=1e-3)

    shutil.copytree(root, tmp_path / "copied")
    assert np.allclose(embedder(tmp_path / "copied").passages(TEXTS), vectors)
    assert "Preparing" not in capfd.readouterr().err

    assert np.allclose(embedder(root, "torch-cpu").passages(TEXTS), vectors, atol=0.02)


def test_a_folder_that_is_no_model_is_named_and_leaves_nothing(tmp_path):
    (tmp_path / "empty").mkdir()
    settings = Settings.load(embedder=str(tmp_path / "empty"), models=tmp_path / "models")
    with pytest.raises(Unavailable, match=r"empty.*yiju models pull"):
        Models(settings).embedder.queries(["贷款"])
    assert not [path for path in (tmp_path / "models").iterdir() if path.is_dir()]


def test_a_model_changed_in_place_is_another_model(tmp_path):
    (tmp_path / "weights").write_bytes(b"1")
    before = location(tmp_path, str(tmp_path), "embedder", "int8")
    (tmp_path / "weights").write_bytes(b"22")
    assert location(tmp_path, str(tmp_path), "embedder", "int8") != before
