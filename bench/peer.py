"""Times PyTorch and TextAttack for the benchmark. Reads one JSON request on stdin and prints one JSON answer."""

import json
import sys
import time

STARTED = time.perf_counter()
answer_stream, sys.stdout = sys.stdout, sys.stderr

import nltk

nltk.download = lambda *_, **__: True  # TextAttack asks for data that is already installed.

import textattack
import torch
import transformers

BATCH_SIZE = 32  # TextAttack's own

request = json.load(sys.stdin)
tokenizer = transformers.AutoTokenizer.from_pretrained(request["model"])
model = transformers.AutoModelForSequenceClassification.from_pretrained(request["model"]).eval()


class PaddedToLongest(textattack.models.wrappers.ModelWrapper):
    """The stock wrapper pads every input to 512 tokens, which would flatter Flipword."""

    def __init__(self):
        self.model, self.tokenizer = model, tokenizer

    def __call__(self, texts):
        with torch.inference_mode():
            return model(**tokenizer(list(texts), padding="longest", truncation=True, return_tensors="pt")).logits


wrapper = PaddedToLongest()
wrapper(["warm up"])
start_up_seconds = time.perf_counter() - STARTED


def predict():
    """Sorting by length first leaves PyTorch almost no padding to compute."""
    texts = request["texts"]
    order = sorted(range(len(texts)), key=lambda index: len(tokenizer.tokenize(texts[index])))
    probabilities = [None] * len(texts)
    started = time.perf_counter()
    for first in range(0, len(order), BATCH_SIZE):
        batch = order[first : first + BATCH_SIZE]
        for index, row in zip(batch, wrapper([texts[index] for index in batch]).softmax(-1).tolist()):
            probabilities[index] = row
    return {"seconds": time.perf_counter() - started, "probabilities": probabilities}


def attack():
    recipes = textattack.attack_recipes
    named = {
        "pruthi": recipes.Pruthi2019,
        "deepwordbug": recipes.DeepWordBugGao2018,
        "pwws": recipes.PWWSRen2019,
        "leap": recipes.LEAP2023,
        "input-reduction": recipes.InputReductionFeng2018,
    }
    recipe = named[request["task"]].build(wrapper)
    textattack.shared.utils.set_seed(765)
    started = time.perf_counter()
    results = [recipe.attack(text, label) for text, label in zip(request["texts"], request["labels"])]
    seconds = time.perf_counter() - started
    attacked = [result for result in results if not isinstance(result, textattack.attack_results.SkippedAttackResult)]
    # As in TextAttack's own summary, a maximized result is a success.
    flips = [result for result in attacked if not isinstance(result, textattack.attack_results.FailedAttackResult)]
    return {
        "seconds": seconds,
        "attacked": len(attacked),
        "flipped": len(flips),
        "pairs": [{"original": flip.original_text(), "variant": flip.perturbed_text()} for flip in flips],
        "queries": sum(result.num_queries for result in attacked),
    }


result = predict() if request["task"] == "predict" else attack()
json.dump({**result, "startUpSeconds": start_up_seconds}, answer_stream)
