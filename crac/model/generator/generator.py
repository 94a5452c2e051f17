"""DFKI-MPrompt's mention generator: a frozen T5 with tuned prompt embeddings, and maybe LoRA."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence

from crac.errors import InputError
from crac.model.config import GeneratorConfig, Pin
from crac.model.encoder.loading import load_generative
from crac.model.encoder.pretrained import Pretrained
from crac.model.encoder.transformer import weight_fingerprint
from crac.model.features.columns import Col
from crac.model.features.featurise import Features
from crac.model.features.pieces import Splitter
from crac.model.generator.grammar import Grammar, Tokens
from crac.model.generator.prompts import INSTRUCTION, Item, Span, harmless, output_units, parse
from crac.model.hardware import floating, take, to_device
from crac.model.shapes import check_state, shapes_of
from crac.model.storage import StoredGenerator

_BATCH_TOKENS = {"cpu": 4096, "accelerator": 32_768}
_IGNORED = -100


@dataclass(frozen=True, eq=False)
class Prompt:
    """A sentence, or a part of one that is too long, from word `start` of its document on."""

    start: int
    words: list[str]
    tokens: list[int]

    @property
    def end(self) -> int:
        return self.start + len(self.words)


class Generator(nn.Module):
    def __init__(self, config: GeneratorConfig, pin: Pin | None = None) -> None:
        """An untrained one, frozen and on the CPU."""
        super().__init__()
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", FutureWarning)  # about the transformers that we pin
            import peft

        self.config, self._dtype = config, torch.float32
        files = Pretrained.generator(config.name, pin)
        t5, self._tokenizer = load_generative(files)
        self.pin = files.pin
        self.fingerprint = weight_fingerprint(next(t5.encoder.block[0].parameters()))
        self._stop: int = t5.config.eos_token_id
        splitter = Splitter(self._tokenizer, config.max_tokens)
        self._tokens = lru_cache(1 << 16)(lambda unit: tuple(splitter.encode([unit])[0]))
        if config.lora_rank:
            rank = config.lora_rank
            lora = peft.LoraConfig(r=rank, lora_alpha=rank, target_modules="all-linear")
            peft.inject_adapter_in_model(lora, t5)
        # Not prefix tuning: peft gives a prefix to the decoder only.
        tuning = peft.PromptTuningConfig(
            task_type="SEQ_2_SEQ_LM",
            num_virtual_tokens=config.prompt_tokens,
            num_transformer_submodules=1,
        )
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", ".*PEFT for a second time")  # on top of LoRA
            self.network = peft.get_peft_model(t5, tuning)
        prompt = self.network.prompt_encoder["default"].embedding.weight
        vocabulary = t5.get_input_embeddings().weight
        prompt.data = vocabulary.data[torch.randint(len(vocabulary), [len(prompt)])]
        self.tuned: dict[str, nn.Parameter] = {"prompt": prompt} | {
            name.replace(".default.weight", ""): parameter
            for name, parameter in t5.named_parameters()
            if ".lora_" in name
        }
        self.requires_grad_(False).eval()

    @classmethod
    def open(cls, folder: Path) -> "Generator":
        stored = StoredGenerator.read(folder)
        generator = cls(stored.config, stored.pin)
        generator.take_weights(stored, folder)
        return generator

    def take_weights(self, stored: StoredGenerator, folder: Path) -> None:
        if stored.fingerprint != self.fingerprint:
            cause = f"was trained on other weights than '{self.config.name}' has now"
            raise InputError(folder, None, cause)
        check_state(
            folder / "weights.safetensors", shapes_of(stored.weights), shapes_of(self.tuned)
        )
        for name, parameter in self.tuned.items():
            parameter.data.copy_(stored.weights[name])

    def stored(self) -> StoredGenerator:
        return StoredGenerator(self.config, self.fingerprint, dict(self.tuned), self.pin)

    def place(self, device: torch.device, dtype: torch.dtype) -> "Generator":
        # T5 overflows in fp16.
        self._dtype = torch.float32 if dtype == torch.float16 else floating(dtype)
        for name, module in self.named_modules():
            if isinstance(module, nn.Linear) and ".lora_" not in name:
                module.to(self._dtype)
        return self.to(device)

    def prompts(self, features: Features, start: int, end: int) -> Iterator[Prompt]:
        """For a run of whole sentences; each word is in exactly one."""
        closing = [*self._join(INSTRUCTION), self._stop]
        changes = np.flatnonzero(np.diff(features.columns[start:end, Col.SENTENCE])) + start + 1
        for first, last in pairwise([start, *changes.tolist(), end]):
            words: list[str] = []
            tokens: list[int] = []
            for index in range(first, last):
                word = harmless(features.forms[index])
                more = self._join([str(len(words)), word])
                if words and len(tokens) + len(more) + len(closing) > self.config.max_tokens:
                    yield Prompt(index - len(words), words, tokens + closing)
                    words, tokens, more = [], [], self._join(["0", word])
                words.append(word)
                tokens += more
            if words:
                yield Prompt(last - len(words), words, tokens + closing)

    def target(self, prompt: Prompt, spans: Iterable[Span]) -> list[int]:
        """The output for these spans, which count from the prompt's first word."""
        units = output_units(prompt.words, spans, self.config.output)
        return [*self._join(units), self._stop][: self.config.max_tokens]

    def logits(self, prompts: Sequence[Prompt], targets: Sequence[list[int]]) -> Tensor:
        """Under teacher forcing: [n_prompts, longest target, vocabulary]."""
        ids = self._pad([prompt.tokens for prompt in prompts], _IGNORED)
        opening = self.network.config.decoder_start_token_id
        with self._autocast():
            return self.network(
                input_ids=ids.clamp_min(0),
                attention_mask=(ids >= 0).long(),
                decoder_input_ids=self._pad([[opening, *target[:-1]] for target in targets], 0),
                use_cache=False,
            ).logits

    def losses(self, prompts: Sequence[Prompt], targets: Sequence[list[int]]) -> Tensor:
        """Of each target, summed over its tokens."""
        labels = self._pad(targets, _IGNORED)
        row, column = np.nonzero(np.arange(labels.shape[1]) < [[len(t)] for t in targets])
        real = row * labels.shape[1] + column
        logits = take(self.logits(prompts, targets).flatten(0, 1), real).float()
        each = cross_entropy(logits, take(labels.flatten(), real), reduction="none")
        return each.new_zeros(len(targets)).index_add(0, to_device(row, each.device), each)

    def generate(self, prompts: Sequence[Prompt]) -> list[list[Item]]:
        budget = _BATCH_TOKENS["cpu" if self._device.type == "cpu" else "accelerator"]
        waiting = sorted(prompts, key=lambda prompt: -len(prompt.tokens))
        outputs: dict[Prompt, list[int]] = {}
        while waiting:
            size = max(budget // len(waiting[0].tokens), 1)
            batch, waiting = waiting[:size], waiting[size:]
            outputs.update(zip(batch, self.decode(batch), strict=True))
        return [self._read(outputs[prompt]) for prompt in prompts]

    def _read(self, tokens: list[int]) -> list[Item]:
        items = parse(self._tokenizer.decode(tokens), self.config.output)
        return items if tokens[-1] == self._stop else [*items[:-1], Item("", (), is_cut_off=True)]

    @torch.no_grad()
    def decode(self, prompts: Sequence[Prompt]) -> list[list[int]]:
        """Greedily. Unlike in transformers' `generate`, a finished output leaves the batch."""
        t5, config = self.network.get_base_model(), self.config
        ids = self._pad([prompt.tokens for prompt in prompts], _IGNORED)
        tuned = self.network.get_prompt(len(prompts))
        embedded = torch.cat([tuned, t5.get_input_embeddings()(ids.clamp_min(0))], dim=1)
        mask = torch.cat([ids.new_ones(tuned.shape[:2]), ids >= 0], dim=1)
        grammars = [
            Grammar(prompt.words, config.output, self._tokens, self._stop)
            for prompt in prompts
            if config.constrained
        ]
        outputs: list[list[int]] = [[] for _ in prompts]
        rows = list(range(len(prompts)))
        last, cache = [t5.config.decoder_start_token_id] * len(rows), None
        with self._autocast():
            encoded = t5.encoder(inputs_embeds=embedded, attention_mask=mask).last_hidden_state
            for _ in range(config.max_tokens):
                step = t5(
                    encoder_outputs=(encoded,),
                    attention_mask=mask,
                    decoder_input_ids=ids.new_tensor(last)[:, None],
                    past_key_values=cache,
                    use_cache=True,
                )
                cache = step.past_key_values
                last = _choose(step.logits[:, 0], [grammars[row] for row in rows if grammars])
                for row, token in zip(rows, last, strict=True):
                    outputs[row].append(token)
                going = [place for place, token in enumerate(last) if token != self._stop]
                if not going:
                    break
                if len(going) < len(rows):
                    cache.batch_select_indices(ids.new_tensor(going))
                    encoded, mask = encoded[going], mask[going]
                    rows, last = [rows[place] for place in going], [last[place] for place in going]
        return outputs

    @property
    def _device(self) -> torch.device:
        return self.tuned["prompt"].device

    def _autocast(self) -> Any:
        return torch.autocast(self._device.type, self._dtype, enabled=self._dtype != torch.float32)

    def _join(self, units: Iterable[str]) -> Tokens:
        return tuple(token for unit in units for token in self._tokens(unit))

    def _pad(self, rows: Sequence[list[int]], filler: int) -> Tensor:
        padded = pad_sequence([torch.tensor(row) for row in rows], True, filler)
        return padded.to(self._device, non_blocking=True)


def _choose(logits: Tensor, grammars: Sequence[Grammar]) -> list[int]:
    if not grammars:
        return logits.argmax(dim=1).tolist()
    options = [grammar.allowed() for grammar in grammars]
    most = max(map(len, options))
    allowed = torch.tensor([o + o[-1:] * (most - len(o)) for o in options], device=logits.device)
    best = logits.gather(1, allowed).argmax(dim=1, keepdim=True)
    tokens = allowed.gather(1, best)[:, 0].tolist()
    for grammar, token in zip(grammars, tokens, strict=True):
        grammar.advance(token)
    return tokens
