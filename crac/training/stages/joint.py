"""The shared model: made new, then trained on all treebanks at once."""

import random
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from statistics import mean

import torch

from crac.errors import CracError
from crac.model.config import ModelConfig
from crac.model.delta import combine, merge_factors, truncate
from crac.model.heads.heads import Heads
from crac.model.mixing import BY_TREEBANK
from crac.model.model import Model
from crac.model.storage import ModelDescription, Shared, locate
from crac.training.confidence import fit_confidence
from crac.training.context import RunContext
from crac.training.data.examples import cut_examples, seed_of
from crac.training.data.gold import TrainingDocument
from crac.training.data.passages import load_passages, pronouns_in
from crac.training.data.samplers import JointSampler
from crac.training.data.vocabulary import learn_vocabulary
from crac.training.distillation.raw_text import load_raw_text
from crac.training.distillation.teacher import Teacher
from crac.training.engine.job import Job
from crac.training.evaluation import early_stopping_score
from crac.training.objective import batch_loss
from crac.training.recipe import JointStage
from crac.training.unfreezing import EncoderTuning

_SEGMENTS_TO_STANDARDISE = 12
_SEGMENTS_TO_FIT_VECTORS = 64


@torch.no_grad()
def new_model(context: RunContext, names: Sequence[str]) -> Shared:
    config = context.recipe.model
    if Path(config.encoder.name).is_dir():  # so that the model opens from any working directory
        place = config.encoder.model_copy(update={"name": str(Path(config.encoder.name).resolve())})
        config = config.model_copy(update={"encoder": place})
    encoder = context.encoder(config.encoder)
    corpora = [context.read_corpus(name, encoder.splitter) for name in names]
    vocabulary = learn_vocabulary(corpora)
    config = _with_heads(config, zeros=config.heads.zeros and bool(vocabulary.zero_treebanks))
    torch.manual_seed(seed_of(context.recipe.seed, "heads"))
    heads = Heads(config.heads, vocabulary, encoder.width)
    segments = [s for corpus in corpora for d in corpus.train for s in d.features.segments]
    sample = random.Random(0).sample(segments, min(len(segments), _SEGMENTS_TO_STANDARDISE))
    heads.words.standardise_to(torch.cat(context.encodings(encoder)(sample)).cpu())
    description = ModelDescription(
        config=config,
        vocabulary=vocabulary,
        encoder_fingerprint=encoder.fingerprint,
        joint=False,
        pin=encoder.pin,
    )
    return Shared(description, {}, heads.state_dict())


def with_treebanks(shared: Shared, names: Sequence[str]) -> Shared:
    """The model with an embedding for each name; a new one starts as the neutral one."""
    vocabulary = shared.description.vocabulary
    new = tuple(name for name in names if name not in vocabulary.treebanks)
    vocabulary = vocabulary.model_copy(update={"treebanks": vocabulary.treebanks + new})
    return replace(
        shared,
        description=shared.description.model_copy(update={"vocabulary": vocabulary}),
        heads={
            key: torch.cat([rows, rows[[0] * len(new)]]) if key in BY_TREEBANK else rows
            for key, rows in shared.heads.items()
        },
    )


def with_additions(context: RunContext, shared: Shared, names: Sequence[str]) -> Shared:
    """The model with the untrained parts that the recipe adds, unless it has them already."""
    stage, description = context.recipe.joint, shared.description
    config = description.config
    if not (stage.add_zero_head or stage.add_modifier_features):
        return shared
    encoder = context.encoder(config.encoder, description.pin)
    if stage.add_zero_head and not config.heads.zeros:
        if not any(context.read_corpus(name, encoder.splitter).marks_zeros for name in names):
            raise CracError(
                "joint.add_zero_head needs a treebank with zeros, and the data has none"
            )
        config = _with_heads(config, zeros=True)
    if stage.add_modifier_features:
        config = _with_heads(config, modifier_features=True)
    torch.manual_seed(seed_of(context.recipe.seed, "heads"))
    fresh = Heads(config.heads, description.vocabulary, encoder.width).state_dict()
    description = description.model_copy(update={"config": config})
    return replace(shared, description=description, heads=fresh | shared.heads)


def _with_heads(config: ModelConfig, **settings: bool) -> ModelConfig:
    return config.model_copy(update={"heads": config.heads.model_copy(update=settings)})


def _with_thresholds(config: ModelConfig, **settings: object) -> ModelConfig:
    return config.model_copy(update={"thresholds": config.thresholds.model_copy(update=settings)})


def train_joint(context: RunContext, base: Path, names: Sequence[str]) -> Shared:
    recipe, stage = context.recipe, context.recipe.joint
    model = context.load_model(base)
    if stage.link_threshold is not None:
        model.config = _with_thresholds(model.config, link=stage.link_threshold)
    sampler, teacher = joint_data(context, model, names, stage, "joint")
    corpora = [context.read_corpus(name, model.encoder.splitter) for name in names]
    with_dev = [corpus for corpus in corpora if corpus.dev]
    heads, zero_rate = dict(model.heads.named_parameters()), stage.zero_head_rate
    of_zeros = {key: parameter for key, parameter in heads.items() if key.startswith("zero_head.")}
    torch.manual_seed(seed_of(recipe.seed, "joint"))
    with EncoderTuning(model.encoder, stage.encoder, recipe.encoder_training) as tuning:
        model.heads.requires_grad_(True)
        encodings = context.encodings(model.encoder, lora=tuning.lora)
        score = partial(early_stopping_score, context, model, encodings, model.config.thresholds)
        of_vectors = {}
        if teacher and (weight := recipe.distillation.vector_weight):
            segments = (s for example in sampler.for_teacher() for s in example.segments)
            sample = list(islice(segments, _SEGMENTS_TO_FIT_VECTORS))
            of_vectors = teacher.add_vector_loss(weight, encodings, sample)
        job = Job(
            name="joint",
            model=model,
            stage=stage,
            groups=[
                ({k: p for k, p in heads.items() if k not in of_zeros}, stage.head_rate),
                (tuning.parameters, stage.encoder_rate),
                (of_zeros, stage.head_rate if zero_rate is None else zero_rate),
                (of_vectors, stage.head_rate),
            ],
            for_muon=tuning.for_muon,
            with_dropout=[model.heads, *tuning.with_dropout],
            loss=partial(batch_loss, model, encodings, recipe, "joint", teacher=teacher),
            sampler=sampler,
            evaluate=(lambda: mean(map(score, with_dev))) if with_dev else None,
        )
        context.train(job)
        encoder = combine(model.shared.encoder, tuning.delta(stage.encoder_share))
    encoder = truncate(encoder, stage.stored_rank)
    if model.config.encoder.kept:  # its matrices are so small that factors soon outgrow them
        encoder = merge_factors(encoder)
    with_zeros = {*model.vocabulary.zero_treebanks, *(c.name for c in corpora if c.marks_zeros)}
    vocabulary = model.vocabulary.model_copy(update={"zero_treebanks": tuple(sorted(with_zeros))})
    config = model.config
    if stage.fit_confidence:
        model.requires_grad_(False).encoder.set_deltas(encoder)
        config = _with_thresholds(config, confidence=fit_confidence(context, model, with_dev))
    description = model.shared.description.model_copy(
        update={"joint": True, "vocabulary": vocabulary, "config": config}
    )
    return Shared(description, encoder, model.heads.state_dict())


def joint_data(
    context: RunContext, model: Model, names: Sequence[str], stage: JointStage, job: str
) -> tuple[JointSampler, Teacher | None]:
    """The treebanks, passages and raw text as the recipe mixes them, and who labels that text."""
    recipe, settings = context.recipe, context.recipe.distillation
    cut = partial(cut_examples, windows=stage.windows)
    passages = cut(_passages(context, model, names)) if stage.passages else []
    teacher, raw_text = None, {}
    if settings.teacher is not None:
        teacher = Teacher(locate(settings.teacher), model, context.distributed.dtype)
    if teacher and settings.labelled_text:
        known = list(filter(teacher.knows, names))
        found = load_raw_text(settings.labelled_text, model, known, recipe.data.exclude)
        raw_text = {language: cut(documents) for language, documents in found.items()}
    if teacher and not raw_text and not any(map(teacher.knows, names)):
        raise CracError("distillation.teacher knows none of the treebanks, and has no raw text")
    pools = {name: cut(context.corpus(name, model).train) for name in names}
    seed = f"{recipe.seed}/{job}"
    return JointSampler(pools, stage, seed, passages, raw_text, settings.raw_share), teacher


def _passages(context: RunContext, model: Model, names: Sequence[str]) -> list[TrainingDocument]:
    """The everyday passages. The model's list of pronouns gains theirs."""
    documents = load_passages(model.encoder.splitter, names, context.recipe.data.exclude)
    model.add_pronouns(pronouns_in(documents))
    for document in documents:
        document.features.mark_pronouns(model.pronoun_keys)
    return documents
