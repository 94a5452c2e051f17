"""What a run with a teacher depends on, for its record."""

from pathlib import Path

from crac.errors import CracError
from crac.model import storage
from crac.training.distillation.raw_text import raw_text_fingerprint
from crac.training.recipe import Recipe


def distillation_inputs(recipe: Recipe) -> dict[str, str]:
    """The fingerprints of the teacher and the raw text. Settings without effect are refused."""
    settings = recipe.distillation
    if settings.teacher is None:
        if settings.raw_text is not None or settings.gold_share:
            raise CracError("distillation needs a distillation.teacher to label its examples")
        return {}
    if "joint" not in recipe.stages:
        raise CracError("distillation.teacher needs the joint stage")
    if not (settings.gold_share or (settings.raw_text is not None and settings.raw_share)):
        raise CracError(
            "distillation.teacher has nothing to label; "
            "set distillation.raw_text or distillation.gold_share"
        )
    teacher = storage.locate(settings.teacher)
    storage.read_description(teacher)
    inputs = {"teacher": storage.fingerprint(teacher)}
    if settings.raw_text is not None:
        inputs["raw_text"] = raw_text_fingerprint(Path(settings.raw_text))
    return inputs
