import os
import socket
import subprocess
import sys

import numpy as np
import pytest

from hapagent.errors import HapagentError
from hapagent.knowledge.embedding import OnnxEmbedder, fingerprint, load_embedder
from hapagent.knowledge.settings import DEFAULT_EMBEDDER

TEXTS = [
    "The airship's envelope holds helium.",
    "A blimp is filled with lifting gas.",
    "Uplink noise is high.",
]
PASSAGES = [
    "The hull of the airship is 90 m long, and the envelope of the hull holds 30,000 cubic metres of helium.",
    "Each user sends to the base station, and the base station steers one beam to each user in the cell.",
    "The agent picks an action, gets a reward, and updates the value of that action by the learning rate.",
]


def test_vectors_have_unit_length_and_do_not_depend_on_their_neighbours():
    embedder = load_embedder(DEFAULT_EMBEDDER)
    vectors = embedder.embed(TEXTS)
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-5)
    assert embedder.embed(TEXTS[:1])[0] == pytest.approx(vectors[0], abs=1e-6)


def test_merging_keeps_a_passage_near_the_whole_models_vector_and_apart_from_other_passages():
    embedder = load_embedder(DEFAULT_EMBEDDER)
    cosines = embedder.embed(PASSAGES) @ np.stack([embedder.embed_query(text) for text in PASSAGES]).T
    assert (np.diag(cosines) > 0.93).all()
    assert (cosines[~np.eye(len(PASSAGES), dtype=bool)] < 0.5).all()


def test_a_merged_token_counts_as_often_as_it_occurs():
    embedder = load_embedder(DEFAULT_EMBEDDER)
    vectors = embedder.embed(["helium " * 9 + "antenna", "helium " + "antenna " * 9])
    assert list((vectors @ embedder.embed(["helium", "antenna"]).T).argmax(axis=1)) == [0, 1]


def test_a_change_of_any_one_word_changes_the_vector():
    embedder, words = load_embedder(DEFAULT_EMBEDDER), PASSAGES[0].split()
    changed = [" ".join([*words[:i], "antenna", *words[i + 1 :]]) for i in range(len(words))]
    assert (embedder.embed(changed) @ embedder.embed(PASSAGES[:1])[0] < 0.995).all()


def test_the_fingerprint_is_the_whole_models_as_stored_libraries_hold_it():
    embedder = load_embedder(DEFAULT_EMBEDDER)
    assert fingerprint(embedder) == pytest.approx(embedder.embed_query("An airship holds station at 20 km."))


def test_a_folder_without_the_model_is_named(tmp_path):
    with pytest.raises(HapagentError, match=r"needs tokenizer\.json and onnx/model_quantized\.onnx"):
        OnnxEmbedder(tmp_path)


def test_a_missing_model_with_no_network_says_how_to_supply_it(tmp_path):
    (tmp_path / "hull.txt").write_text("The airship's hull is 90 m long.")
    env = {**os.environ, "HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "cache")}
    command = [sys.executable, "-c", "from hapagent.cli import main; main()", "ingest", "hull.txt"]
    run = subprocess.run(command, env=env, capture_output=True, text=True)
    assert run.returncode == 1
    assert "HAPAGENT_MODEL_FOLDER" in run.stderr
    assert "Traceback" not in run.stderr


def test_a_hub_that_cannot_be_reached_is_not_tried_again_and_again(tmp_path):
    (tmp_path / "hull.txt").write_text("The airship's hull is 90 m long.")
    command = [sys.executable, "-c", "from hapagent.cli import main; main()", "ingest", "hull.txt"]
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        hub = {"HF_ENDPOINT": f"http://127.0.0.1:{deaf.getsockname()[1]}", "no_proxy": "127.0.0.1"}
        env = {**os.environ, **hub, "HF_HUB_OFFLINE": "0", "HF_HUB_CACHE": str(tmp_path / "cache")}
        run = subprocess.run(command, env=env, capture_output=True, text=True)
    assert "HAPAGENT_MODEL_FOLDER" in run.stderr
    assert "Retrying" not in run.stderr


@pytest.mark.integration
def test_the_int8_model_agrees_with_sentence_transformers():
    reference = load_embedder("sentence-transformers/all-MiniLM-L6-v2").embed(TEXTS)
    assert ((reference * load_embedder(DEFAULT_EMBEDDER).embed(TEXTS)).sum(axis=1) > 0.98).all()
