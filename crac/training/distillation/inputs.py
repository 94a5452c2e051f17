"""What a run with a teacher depends on, for its record and its model card."""

from pathlib import Path

from crac.errors import CracError
from crac.model import storage
from crac.model.sharing.credits import load_credits
from crac.model.sharing.history import Teaching, provenance_with_commit
from crac.model.sharing.provenance import Corpus, shared_fingerprint
from crac.training.distillation.raw_text import raw_text_fingerprint, read_raw_text
from crac.training.recipe import Recipe


def distillation_inputs(recipe: Recipe) -> dict[str, str]:
    """The fingerprints of the teacher and the raw text. Settings without effect are refused."""
    settings = recipe.distillation
    if settings.teacher is None:
        if settings.raw_text is not None or settings.gold_share or settings.vector_weight:
            raise CracError("distillation needs a distillation.teacher to label its examples")
        return {}
    if "joint" not in recipe.stages:
        raise CracError("distillation.teacher needs the joint stage")
    if not (settings.gold_share or settings.labelled_text):
        raise CracError(
            "distillation.teacher has nothing to label; "
            "set distillation.raw_text or distillation.gold_share"
        )
    if settings.vector_weight and recipe.joint.encoder == "frozen":
        raise CracError("distillation.vector_weight needs a joint.encoder that is not frozen")
    teacher = storage.locate(settings.teacher)
    storage.read_description(teacher)
    inputs = {"teacher": shared_fingerprint(teacher)}
    if settings.raw_text is not None:
        inputs["raw_text"] = raw_text_fingerprint(Path(settings.raw_text))
    return inputs


def describe_teaching(recipe: Recipe) -> Teaching | None:
    teacher, raw_text = recipe.distillation.teacher, recipe.distillation.labelled_text
    if teacher is None:
        return None
    corpus = _as_corpus(raw_text, recipe.data.exclude) if raw_text else None
    return Teaching(provenance_with_commit(storage.locate(teacher), teacher), corpus)


def _as_corpus(path: Path, excluded: tuple[str, ...]) -> Corpus:
    sizes = [(document.language, len(document.words)) for document in read_raw_text(path, excluded)]
    credit = load_credits().of_corpus("", raw_text_fingerprint(path), has_official_name=False)
    return Corpus(
        name="raw text",
        **credit.model_dump(),
        documents=len(sizes),
        words=sum(size for _, size in sizes),
        languages=tuple(sorted({language for language, _ in sizes if language})),
    )
