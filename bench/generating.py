"""Times PyTorch as it weighs labels for prompts. Reads one JSON request on stdin and prints one JSON answer."""

import json
import sys
import time

import torch
import transformers as hf

BATCH_SIZES = [1, 4, 8, 16, 32]
# Larger batches only leave the processor's cache.
MOST_BATCH_TOKENS = 4096

request = json.load(sys.stdin)
torch.set_num_threads(request["threads"])
has_encoder = hf.AutoConfig.from_pretrained(request["model"]).is_encoder_decoder
tokenizer = hf.AutoTokenizer.from_pretrained(request["model"], padding_side="right" if has_encoder else "left")
auto_class = hf.AutoModelForSeq2SeqLM if has_encoder else hf.AutoModelForCausalLM
model = auto_class.from_pretrained(request["model"], dtype=torch.float32).eval()
# Each label is one token, so one pass a prompt is enough.
labels = [only for (only,) in tokenizer(request["labels"], add_special_tokens=False).input_ids]


def tokenise():
    if tokenizer.chat_template:
        return tokenizer.apply_chat_template(request["conversations"], add_generation_prompt=True, return_dict=False)
    return tokenizer(["\n\n".join(each["content"] for each in messages) for messages in request["conversations"]]).input_ids


@torch.inference_mode()
def weigh(prompts):
    """Only the last position's logits are computed, and no cache is kept."""
    batch = tokenizer.pad(dict(input_ids=prompts), return_tensors="pt")
    if has_encoder:
        extra = dict(decoder_input_ids=torch.full((len(prompts), 1), model.config.decoder_start_token_id))
    else:
        extra = dict(position_ids=(batch.attention_mask.cumsum(-1) - 1).clamp(min=0), logits_to_keep=1)
    return model(**batch, **extra, use_cache=False).logits[:, -1, labels].log_softmax(-1).tolist()


def batches_of(items, size):
    return [items[first : first + size] for first in range(0, len(items), size)]


def padded_tokens(batches):
    return sum(len(batch) * len(batch[-1]) for batch in batches)


def expected_seconds(prompts, size):
    """From the time that a token takes in batches of this size, and the padding that they would need."""
    batches = batches_of(prompts, size)
    sample = batches[len(batches) // 2 :][: max(1, 8 // size)]
    started = time.perf_counter()
    for batch in sample:
        weigh(batch)
    return (time.perf_counter() - started) * padded_tokens(batches) / padded_tokens(sample)


by_length = sorted(tokenise(), key=len)
weigh(by_length[:4])
sizes = [size for size in BATCH_SIZES if size == 1 or size * len(by_length[-1]) <= MOST_BATCH_TOKENS]
batch_size = min(sizes, key=lambda size: expected_seconds(by_length, size))

started = time.perf_counter()
prompts = tokenise()
weights = [None] * len(prompts)
for batch in batches_of(sorted(range(len(prompts)), key=lambda index: len(prompts[index])), batch_size):
    for index, row in zip(batch, weigh([prompts[index] for index in batch])):
        weights[index] = row
seconds = time.perf_counter() - started
json.dump(dict(seconds=seconds, batchSize=batch_size, tokens=sum(map(len, prompts)), weights=weights), sys.stdout)
