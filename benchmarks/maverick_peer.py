"""Runs in maverick-coref's own environment, for speed.py: a JSON request in, its seconds out.

The heads are untrained, so they are given the gold mentions, and the start scorer is set to find
none: an untrained one would propose half of all words, and slow maverick-coref unfairly.
"""

import json
import sys
import time

import torch
from maverick import Maverick
from maverick.models.model_mes import Maverick_mes


def build(encoder: str, device: str) -> Maverick:
    system = Maverick.__new__(Maverick)  # its constructor wants a trained checkpoint
    system.device = device
    system.model = Maverick_mes(
        huggingface_model_name=encoder, freeze_encoder=True, span_representation="concat_start_end"
    )
    system.model.to(device).eval()
    system.model.start_token_classifier.register_forward_hook(lambda _, __, logits: logits - 100)
    system.tokenizer = system.__get_model_tokenizer__()
    return system


def main() -> None:
    encoder, device = sys.argv[1:]
    system = build(encoder, device)
    for request in map(json.loads, sys.stdin):
        start = time.perf_counter()
        with torch.no_grad(), torch.autocast(device, torch.bfloat16, enabled=request["bf16"]):
            for text, mentions in zip(request["texts"], request["mentions"], strict=True):
                system.predict(text, predefined_mentions=mentions)
        print(time.perf_counter() - start, flush=True)


if __name__ == "__main__":
    main()
