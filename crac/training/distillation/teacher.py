"""The model that labels examples. Its word vectors take most of its time, and stay on disk."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import datasets
import numpy as np
import torch
from torch import Tensor, nn

from crac.errors import InputError
from crac.files import atomic_path
from crac.inference.member import open_model
from crac.model.features.columns import Col, without_syntax
from crac.model.features.windows import Segment
from crac.model.heads.batch import Batch, Passage
from crac.model.model import Model
from crac.model.sharing.provenance import shared_fingerprint
from crac.model.tensor_files import read_tensors, write_tensors
from crac.training.data.encodings import EncodesSegments
from crac.training.data.examples import Example
from crac.training.distillation.losses import distillation_loss
from crac.training.distillation.vectors import VectorLoss


class Teacher:
    """It labels with its joint weights, by the conventions of each example's treebank."""

    def __init__(self, folder: Path, student: Model, dtype: torch.dtype) -> None:
        self._model, self._student = open_model(folder, student.encoder.device, dtype), student
        if cause := self._obstacle():
            raise InputError(folder, None, f"cannot be the teacher: {cause}")
        key = f"teacher-{shared_fingerprint(folder)}-{str(dtype).removeprefix('torch.')}"
        self._cache = Path(datasets.config.HF_DATASETS_CACHE, "crac", key)
        self._vector_loss: VectorLoss | None = None

    def _obstacle(self) -> str | None:
        model, student = self._model, self._student
        if not model.shared.description.joint:
            return "it had no joint stage"
        if not model.encoder.splitter.has_subwords_of(student.encoder.splitter):
            return "its encoder has other subwords than the student's"
        if model.encoder.splitter.window < student.encoder.splitter.window:
            return "its window is shorter than the student's"
        if model.config.heads.max_span != student.config.heads.max_span:
            return "its model.heads.max_span differs from the student's"
        return None

    def knows(self, treebank: str) -> bool:
        return treebank in self._model.vocabulary.treebanks

    @torch.no_grad()
    def add_vector_loss(
        self, weight: float, encodings: EncodesSegments, sample: Sequence[Segment]
    ) -> dict[str, nn.Parameter]:
        """Fit it to the student's `encodings` of a sample, and return its parameters."""
        of_student = torch.cat([encodings([segment])[0] for segment in sample])
        own = torch.cat(list(map(self._encode, sample)))
        self._vector_loss = VectorLoss(of_student, own, self._model.heads, weight)
        return dict(self._vector_loss.named_parameters())

    def loss(
        self, passages: Sequence[Passage], examples: Sequence[Example], mention_cap: float
    ) -> Tensor:
        """The student's, as from `heads_loss`. `passages` are the student's input."""
        own = Batch.of(list(map(self._passage, passages, examples)))
        finds_zeros = [example.document.zeros is not None for example in examples]
        batch = Batch.of(passages)
        pairs = (self._student.heads, batch), (self._model.heads, own)
        stats = distillation_loss(*pairs, finds_zeros, mention_cap)
        if self._vector_loss is not None:
            stats[:, 0] += self._vector_loss(batch, own)
        return stats

    def _passage(self, passage: Passage, example: Example) -> Passage:
        """What the student lacks of the syntax or the treebank, the teacher lacks too."""
        model, columns = self._model, passage.columns.copy()
        columns[:, Col.LISTED_PRONOUN] = np.isin(columns[:, Col.FORM], model.pronoun_keys)
        return Passage(
            torch.cat(list(map(self._encode, example.segments))),
            columns if model.config.heads.syntax else without_syntax(columns),
            passage.forms,
            model.treebank_row(example.document.treebank if passage.treebank_row else None),
        )

    @torch.no_grad()
    def _encode(self, segment: Segment) -> Tensor:
        """One segment at a time and in fp16, so that what the cache holds changes no result."""
        content = [array.tolist() for array in (segment.piece_counts, *segment.windows)]
        path = self._cache / f"{hashlib.sha256(repr(content).encode()).hexdigest()}.safetensors"
        if path.is_file():
            words = read_tensors(path)["words"]
        else:
            words = self._model.encoder([segment])[0].half()
            with atomic_path(path) as draft:
                write_tensors(draft, {"words": words})
        return words.to(self._model.encoder.device).float()
