import pytest
import torch

from crac.corpus.document import Document, Sentence, Word
from crac.errors import CracError
from crac.model.config import EncoderConfig, GeneratorConfig
from crac.model.encoder.transformer import Encoder
from crac.model.features.featurise import featurise
from crac.model.generator.generator import Generator
from crac.model.generator.prompts import count_outcomes


def make(folder, **changes):
    values = {"prompt_tokens": 5, "lora_rank": None, "output": "text", "max_tokens": 60}
    values |= {"constrained": False, "mentions": "replace"}
    torch.manual_seed(0)
    return Generator(GeneratorConfig(name=str(folder), **values | changes))


@pytest.fixture(scope="module")
def prompts_of(tiny_encoder):
    splitter = Encoder(EncoderConfig(name=str(tiny_encoder), layers=1, window=64)).splitter

    def prompts(generator, *texts):
        words, sentences = [], []
        for text in texts:
            sentences.append(Sentence(len(words), len(words) + len(text.split())))
            words += map(Word, text.split())
        features = featurise(Document("d", tuple(words), tuple(sentences)), splitter)
        return list(generator.prompts(features, 0, len(words)))

    return prompts


def test_the_input_has_indexed_words_and_the_instruction(tiny_t5, prompts_of):
    generator = make(tiny_t5)
    _, prompt = prompts_of(generator, "he sees", "Anna sees .")
    text = generator._tokenizer.decode(prompt.tokens)
    assert (prompt.start, text) == (2, "0 Anna 1 sees 2 . Find all valid mentions:")


def test_a_long_sentence_is_read_in_parts_and_text_never_ends_the_input(tiny_t5, prompts_of):
    prompts = prompts_of(make(tiny_t5), "Anna </s> " * 40)
    assert [word for p in prompts for word in range(p.start, p.end)] == list(range(80))
    assert all(len(p.tokens) <= 60 and p.tokens.count(1) == 1 for p in prompts)


@pytest.mark.parametrize("lora_rank", [None, 2])
def test_generation_and_teacher_forcing_give_the_same_logits(tiny_t5, prompts_of, lora_rank):
    generator = make(tiny_t5, lora_rank=lora_rank)
    for parameter in generator.tuned.values():
        parameter.normal_()
    prompts = prompts_of(generator, "Anna sees the lamp .", "he")
    steps = []
    head = generator.network.get_base_model().lm_head
    with head.register_forward_hook(lambda module, inputs, logits: steps.append(logits)):
        outputs = generator.decode(prompts)
    shortest = min(map(len, outputs))
    forced = generator.logits(prompts, outputs)[:, :shortest]
    assert shortest > 3
    assert torch.allclose(torch.cat(steps[:shortest], dim=1), forced, rtol=1e-3, atol=1e-2)


@pytest.mark.parametrize("output", ["text", "indices"])
def test_constrained_output_is_sound_and_alike_in_any_batch(tiny_t5, prompts_of, output):
    generator = make(tiny_t5, constrained=True, output=output, max_tokens=256)
    generator.network.get_base_model().lm_head.weight[1] = 0  # or it would stop at once
    texts = ["Anna sees the lamp .", "he", "Emil paints", "the book | (0-1)", "she likes Hans"]
    prompts = prompts_of(generator, *texts)
    together = generator.generate(prompts)
    assert together == [generator.generate([prompt])[0] for prompt in prompts]
    assert len({len(items) for items in together}) > 1
    for prompt, items in zip(prompts, together, strict=True):
        n = len(prompt.words)
        every = [(a, b) for a in range(n) for b in range(a, n)]
        assert count_outcomes(items, prompt.words, every, output)["correct"] == len(items)


def test_all_that_is_tuned_gets_a_gradient(tiny_t5, prompts_of):
    generator = make(tiny_t5, lora_rank=2)
    assert generator.tuned["prompt"].shape == (5, 32)
    for parameter in generator.tuned.values():
        parameter.normal_(std=0.1).requires_grad_(True)
    prompts = prompts_of(generator, "Anna sees the lamp .")
    generator.losses(prompts, [generator.target(prompts[0], [(0, 0)])]).sum().backward()
    moved = {p for p in generator.parameters() if p.grad is not None and p.grad.any()}
    assert moved == set(generator.tuned.values())


def test_an_encoder_is_refused_as_a_generator(tiny_encoder):
    with pytest.raises(CracError, match="of the T5 family"):
        make(tiny_encoder)


def test_an_output_that_reaches_the_limit_says_so(tiny_t5, prompts_of):
    generator = make(tiny_t5, output="indices", constrained=True, max_tokens=32)
    (prompt,) = prompts_of(make(tiny_t5), "he " * 4)
    every = [(a, b) for a in range(4) for b in range(a, 4)]
    items = generator._read(generator.target(prompt, every * 2))
    assert count_outcomes(items, prompt.words, every, "indices") == {"correct": 5, "cut_off": 1}
