"""What `crac info` and a card say about a model or an exported adapter."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from crac.corpus.text.languages import treebank_language
from crac.model import storage
from crac.model.config import EncoderConfig
from crac.model.descriptions import EXPORT_FILE
from crac.model.inventory import check_all
from crac.model.sharing.exported import LIBRARY_CONFIG, ExportedAdapter
from crac.model.sharing.history import provenance_of
from crac.model.sharing.licences import LICENCES, UNKNOWN, title_of
from crac.model.sharing.provenance import Ancestor, Provenance, unique
from crac.report.tables import OFFICIAL_FILES_NOTE, Cell, Table
from crac.scoring.bootstrap import Interval


@dataclass(frozen=True)
class Overview:
    provenance: Provenance
    encoder: EncoderConfig
    treebanks: dict[str, storage.TreebankDescription]
    """One that only the joint stage learned has a description without weights."""
    is_adapter: bool = False
    has_library_files: bool = False
    commit: str | None = None
    """That of the encoder on the hub, if the model records it."""

    @classmethod
    def open(cls, source: str | Path | None) -> Self:
        folder = storage.locate(source, "model or adapter")
        if (folder / EXPORT_FILE).is_file():
            return cls.of_adapter(ExportedAdapter.read(folder, str(source)))
        check_all(folder)
        return cls.of_model(folder, provenance_of(folder, source))

    @classmethod
    def of_model(cls, folder: Path, provenance: Provenance) -> Self:
        description = storage.read_description(folder)
        vocabulary = description.vocabulary
        treebanks = {
            name: storage.TreebankDescription(zeros=name in vocabulary.zero_treebanks)
            for name in (vocabulary.treebanks if description.joint else ())
        } | {n: storage.read_treebank(own) for n, own in storage.treebank_folders(folder).items()}
        encoder, commit = (
            description.config.encoder,
            description.pin.commit if description.pin else None,
        )
        return cls(provenance, encoder, dict(sorted(treebanks.items())), commit=commit)

    @classmethod
    def of_adapter(cls, adapter: ExportedAdapter) -> Self:
        return cls(
            adapter.provenance,
            adapter.description.encoder,
            {adapter.name: storage.read_treebank(adapter.treebank_folder)},
            is_adapter=True,
            has_library_files=(adapter.folder / LIBRARY_CONFIG).is_file(),
        )

    @property
    def pretrained(self) -> Ancestor | None:
        return next((a for a in self.provenance.ancestors if a.role == "encoder"), None)

    def language_of(self, treebank: str) -> str | None:
        return self.treebanks[treebank].language or treebank_language(treebank)

    @property
    def languages(self) -> list[str]:
        """Those of its treebanks and, for a whole model, of its other training data."""
        corpora = [] if self.is_adapter else self.provenance.corpora
        others = (language for corpus in corpora for language in corpus.languages)
        return sorted(filter(None, {*map(self.language_of, self.treebanks), *others}))

    def to_dict(self) -> dict[str, Any]:
        provenance = self.provenance
        return {
            "name": provenance.name,
            "kind": "adapter" if self.is_adapter else "model",
            "encoder": self.encoder.model_dump() | {"commit": self.commit},
            "fingerprint": provenance.fingerprint,
            "base": provenance.base.name,
            "treebanks": {
                name: {
                    "language": self.language_of(name),
                    "weights": own.weights,
                    "zeros": own.zeros,
                }
                for name, own in self.treebanks.items()
            },
            "languages": self.languages,
            "data": [corpus.model_dump() for corpus in provenance.corpora],
            "licence": provenance.licence,
            "unknown_terms": provenance.unknown_terms,
            "ancestors": [ancestor.model_dump() for ancestor in provenance.ancestors],
            "trainings": [t.model_dump(exclude={"corpora"}) for t in provenance.trainings],
            "scores": {name: score.model_dump() for name, score in provenance.scores.items()},
        }

    def facts(self, *, with_paths: bool = False) -> dict[str, str]:
        provenance, layers, encoder = self.provenance, self.encoder.layers, self.encoder.name
        if not with_paths:
            encoder = self.pretrained.name if self.pretrained else UNKNOWN
        encoder += f" at commit {self.commit}" * bool(self.commit and self.commit not in encoder)
        encoder += " (a local folder)" * bool(self.pretrained and not self.pretrained.is_on_hub)
        encoder += f", its lowest {layers} layers" * bool(layers)
        if kept := [layer.numbers() for layer in self.encoder.kept]:
            n_heads, n_neurons = (sum(map(len, own)) for own in zip(*kept, strict=True))
            encoder += f", pruned to {n_heads} attention heads and {n_neurons:,} neurons"
        return {
            "Encoder": encoder,
            "Shared weights": f"{provenance.fingerprint}, those of {provenance.base.name}",
            "Languages": ", ".join(self.languages) or UNKNOWN,
            "Licence": title_of(provenance.licence),
        }

    def terms(self) -> list[str]:
        """Sentences on the licence."""
        provenance, sentences = self.provenance, []
        if licence := LICENCES.get(provenance.licence):
            sentences.append(
                f"It inherits {licence.title}, the most restrictive of the known terms of what it "
                "was made from."
                + " It is for non-commercial use only." * licence.non_commercial
                + " What is derived from it must be shared alike." * licence.share_alike
            )
        known = (a for a in provenance.ancestors if a.licence in LICENCES)
        sentences += [f"The {a.role} {a.name} is under {title_of(a.licence)}." for a in known]
        if unknown := provenance.unknown_terms:
            sentences.append(
                f"The terms of these are unknown and may restrict it further: {', '.join(unknown)}."
            )
        return sentences

    def tables(self) -> list[Table]:
        return [self._treebank_table(), self._data_table(), self._training_table()]

    def _treebank_table(self) -> Table:
        scores = self.provenance.scores
        rows: list[dict[str, Cell]] = []
        for name, own in self.treebanks.items():
            rows.append(
                {
                    "Treebank": name,
                    "Language": self.language_of(name) or UNKNOWN,
                    "Own weights": ", ".join(own.weights) or "none",
                }
            )
            if score := scores.get(name):
                rows[-1] |= {
                    "Before": score.before,
                    "CoNLL F1": score.conll,
                    "95% interval": Interval(score.conll, score.low, score.high).bounds(),
                    "Documents": score.documents,
                    "Match": score.match,
                    "Scored on": score.estimate + ", predicted zeros" * score.predicted_zeros,
                }
        notes = [
            "Scores are without singletons. A dev set may have chosen thresholds and checkpoints.",
            OFFICIAL_FILES_NOTE,
        ]
        return _table("Treebanks and scores", rows, notes if scores else ["No score is recorded."])

    def _data_table(self) -> Table:
        corpora = self.provenance.corpora
        rows: list[dict[str, Cell]] = [
            {
                "Data": corpus.name,
                "Corpus": corpus.title or UNKNOWN,
                "Authors": corpus.authors or UNKNOWN,
                "Licence": "part of crac" if corpus.is_part_of_crac else title_of(corpus.licence),
                "Documents": corpus.documents,
                "Words": corpus.words,
            }
            for corpus in corpora
        ]
        notes = [
            f"On {', '.join(c.name for c in corpora if c.note == note)}: {note}"
            for note in unique(corpus.note for corpus in corpora if corpus.note)
        ]
        notes += [
            f"The training data of the model {ancestor.name} is unknown: it came with no record."
            for ancestor in self.provenance.ancestors
            if ancestor.role == "model"
        ]
        return _table("Training data", rows, notes)

    def _training_table(self) -> Table:
        rows: list[dict[str, Cell]] = [
            {
                "Run": training.name,
                "Started from": training.start.name if training.start else "the encoder",
                "Stages": ", ".join(training.stages),
                "Treebanks": ", ".join(training.treebanks)
                if len(training.treebanks) < 4
                else f"{len(training.treebanks)} treebanks",
            }
            for training in self.provenance.trainings
        ]
        return _table("Training", rows, [] if rows else ["How it was trained is unknown."])


def _table(title: str, rows: list[dict[str, Cell]], notes: list[str]) -> Table:
    """Without the columns that would be empty."""
    keys = unique(key for row in sorted(rows, key=len, reverse=True) for key in row)
    columns = [key for key in keys if any(row.get(key) is not None for row in rows)]
    return Table(title, columns, [[row.get(key) for key in columns] for row in rows], notes)
