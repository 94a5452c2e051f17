"""Tiny random encoders, a made-up corpus that they can learn, and quick recipes for both."""

import random
import string
from dataclasses import replace

from crac.corpus.document import ROOT, Document, Entity, Mention, Sentence, Word
from crac.corpus.formats.conllu import format_conllu

ARCHITECTURES = ("bert", "xlm-roberta", "deberta-v2", "modernbert", "mt5")
PEOPLE = {"she": ["Anna", "Berta", "Clara", "Dora"], "he": ["Emil", "Fritz", "Gustav", "Hans"]}
THINGS = ["lamp", "book", "chair", "apple"]
VERBS = ["sees", "likes", "paints"]


def write_encoder(folder, architecture="bert"):
    import tokenizers
    import torch
    import transformers

    special = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
    words = [*PEOPLE, *PEOPLE["she"], *PEOPLE["he"], *THINGS, *VERBS, "the"]
    letters = string.ascii_letters + string.digits + string.punctuation
    pieces = [*special, *words, *letters, *(f"##{letter}" for letter in letters)]
    vocabulary = {piece: number for number, piece in enumerate(pieces)}
    tokenizer = tokenizers.Tokenizer(tokenizers.models.WordPiece(vocabulary, unk_token="[UNK]"))
    tokenizer.add_special_tokens(special)
    tokenizer.normalizer = tokenizers.normalizers.BertNormalizer(lowercase=False)
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = tokenizers.processors.TemplateProcessing(
        single="$A [SEP]" if architecture == "mt5" else "[CLS] $A [SEP]",
        special_tokens=[("[CLS]", 2), ("[SEP]", 3)],
    )
    if architecture == "mt5":
        shape = {"d_model": 32, "d_kv": 16, "d_ff": 48, "num_layers": 3, "num_heads": 2}
    else:
        shape = {"hidden_size": 32, "intermediate_size": 48, "num_hidden_layers": 3}
        shape |= {"num_attention_heads": 2, "max_position_embeddings": 64}
    config = transformers.AutoConfig.for_model(
        architecture, vocab_size=len(pieces), pad_token_id=0, **shape
    )
    torch.manual_seed(0)
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    tokenizer.save(str(folder / "tokenizer.json"))
    return folder


def write_generator(folder):
    """A tiny mT5 whose vocabulary has the made-up corpus's words whole."""
    import tokenizers
    import torch
    import transformers

    special = ["<pad>", "</s>", "<unk>"]
    words = [*PEOPLE, *PEOPLE["she"], *PEOPLE["he"], *THINGS, *VERBS, "the", *"0123456789|(."]
    pieces = [*special, *(f"▁{word}" for word in words), "▁", *string.printable[:94]]
    tokenizer = tokenizers.Tokenizer(tokenizers.models.Unigram([(p, -1.0) for p in pieces], 2))
    tokenizer.add_special_tokens(special)
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.Metaspace()
    tokenizer.decoder = tokenizers.decoders.Metaspace()
    tokenizer.post_processor = tokenizers.processors.TemplateProcessing(
        single="$A </s>", special_tokens=[("</s>", 1)]
    )
    shape = {"d_model": 32, "d_kv": 16, "d_ff": 48, "num_layers": 1, "num_heads": 2}
    torch.manual_seed(0)
    config = transformers.MT5Config(vocab_size=len(pieces), **shape)
    transformers.MT5ForConditionalGeneration(config).save_pretrained(folder)
    tokenizer.save(str(folder / "tokenizer.json"))
    return folder


def story(seed, n_sentences=8, *, zeros=False):
    """A woman and a man, named first and then mostly by pronoun, do things to things.

    With `zeros`, a pronoun that repeats the last subject is dropped, and an empty node marks it.
    """
    last = None
    rng = random.Random(seed)
    names = {pronoun: rng.choice(options) for pronoun, options in PEOPLE.items()}
    words, sentences, entities = [], [], {}
    for number in range(n_sentences):
        pronoun, thing, at = rng.choice(list(PEOPLE)), rng.choice(THINGS), len(words)
        named = pronoun not in entities or rng.random() < 0.3
        subject = (names[pronoun], "PROPN") if named else (pronoun, "PRON")
        gender = "Gender=Fem" if pronoun == "she" else "Gender=Masc"
        for (form, upos), feats, parent, relation in [
            (subject, gender, at + 1, "nsubj"),
            ((rng.choice(VERBS), "VERB"), None, ROOT, "root"),
            (("the", "DET"), None, at + 3, "det"),
            ((thing, "NOUN"), None, at + 1, "obj"),
            ((".", "PUNCT"), None, at + 1, "punct"),
        ]:
            words.append(Word(form, str(len(words) - at + 1), form, upos, feats, parent, relation))
        if zeros and not named and pronoun == last:
            words[at:] = [
                Word("_", "0.1", upos="PRON", deps=((at + 1, "nsubj"),), is_empty=True),
                *(replace(word, id=str(n)) for n, word in enumerate(words[at + 1 :], 1)),
            ]
        last = pronoun
        sentences.append(Sentence(at, len(words), f"story{seed}-{number}"))
        entities.setdefault(pronoun, []).append(Mention((at,), at))
        entities.setdefault(thing, []).append(Mention((at + 2, at + 3), at + 3))
    found = tuple(Entity(tuple(mentions)) for mentions in entities.values())
    return Document(f"story{seed}", tuple(words), tuple(sentences), found)


def write_treebanks(folder, names=("de_potsdamcc", "en_gum"), n_train=10):
    """A Spanish treebank has zeros."""
    folder.mkdir(parents=True, exist_ok=True)
    for number, name in enumerate(names):
        for split, seeds in {"train": range(n_train), "dev": range(90, 93)}.items():
            documents = [
                story(100 * number + seed, 6 + seed % 4 * 4, zeros=name.startswith("es_"))
                for seed in seeds
            ]
            path = folder / f"{name}-corefud-{split}.conllu"
            path.write_text(format_conllu(documents), encoding="utf-8")
    return folder


def overrides(encoder):
    """Settings that shrink any recipe to a few steps on a tiny encoder."""
    return [
        f"model.encoder.name={encoder}",
        "model.encoder.layers=null",
        "model.heads={mention_width: 16, link_width: 16, link_rank: 8}",
        *quick_overrides(),
    ]


def quick_overrides():
    return [
        "precision=fp32",
        "encoder_training={frozen_layers: 1, lora_rank: 2}",
        "adapter={layers: 2, width: 4}",
        "joint={steps: 8, evaluations: 0, head_rate: 0.01}",
        "adapt={epochs: 1, max_examples: 4}",
        "tune={epochs: 1, max_examples: 4}",
    ]


def recipe(encoder, *more):
    from crac.training.recipe import load_recipe

    return load_recipe("cpu", [*overrides(encoder), *more])
