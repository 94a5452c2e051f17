"""What a run folder's own files say about its training and its scores."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from crac.corpus.files.discovery import parse_name
from crac.corpus.files.treebanks import TreebankFiles, read_all
from crac.errors import InputError
from crac.model.sharing.credits import load_credits
from crac.model.sharing.provenance import Corpus, Score
from crac.resources import CONF
from crac.scoring.bootstrap import interval
from crac.scoring.scorer import Counts
from crac.settings import first_problem

RUN_FILE = "run.json"


class RunRecord(BaseModel):
    """The part of `run.json` that is alike in all its formats."""

    recipe: dict[str, Any]
    treebanks: tuple[str, ...]
    data: dict[str, dict[str, str]]
    base: str | None

    @property
    def stages(self) -> tuple[str, ...]:
        return tuple(self.recipe.get("stages", ()))

    def setting(self, section: str, key: str) -> Any:
        return self.recipe.get(section, {}).get(key)


def read_record(folder: Path) -> RunRecord:
    try:
        return RunRecord.model_validate_json((folder / RUN_FILE).read_bytes())
    except ValidationError as error:
        raise InputError(folder / RUN_FILE, None, first_problem(error)) from error


def corpora_of(record: RunRecord, files: Mapping[str, TreebankFiles]) -> tuple[Corpus, ...]:
    """Those that are not in `files` have no size, and are recognised only by their checksums."""
    most_documents = record.setting("data", "train_documents")
    corpora = [
        corpus_of(name, checksums.get("train", ""), files.get(name), most_documents)
        for name, checksums in record.data.items()
    ]
    if "joint" in record.stages and record.setting("joint", "passages"):
        corpora.append(_passages(record.setting("data", "exclude") or ()))
    return tuple(corpora)


def corpus_of(
    name: str, checksum: str, files: TreebankFiles | None, most_documents: int | None = None
) -> Corpus:
    sources = files.train if files else []
    is_official = {parse_name(source.name)[0] for source in sources} == {name}
    credit = load_credits().of_corpus(name, checksum, has_official_name=is_official)
    documents = read_all(sources)
    n_words = sum(not word.is_empty for document in documents for word in document.words)
    n_used = min(len(documents), most_documents or len(documents))
    words = n_words if documents and n_used == len(documents) else None
    return Corpus(name=name, **credit.model_dump(), documents=n_used or None, words=words)


def _passages(excluded: Sequence[str]) -> Corpus:
    paths = [path for path in sorted(CONF.glob("passages/*.txt")) if path.stem not in excluded]
    lines = (line for path in paths for line in path.read_text(encoding="utf-8").splitlines())
    return Corpus(
        name="passages",
        **load_credits().passages.model_dump(),
        documents=sum(bool(line.strip()) and not line.startswith("#") for line in lines),
        languages=tuple(path.stem for path in paths),
        is_part_of_crac=True,
    )


def scores_of(folder: Path) -> dict[str, Score]:
    if not (path := folder / "scores.json").is_file():
        return {}
    try:
        return {name: _stored_score(entry) for name, entry in json.loads(path.read_bytes()).items()}
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise InputError(path, None, f"cannot be read: {error!r}") from error


def score_of(counts: Sequence[Counts], match: str, **more: object) -> Score:
    """From the counts of each document."""
    found = interval(counts)
    figures = {"conll": found.value, "low": found.low, "high": found.high}
    rounded = {key: round(value, 2) for key, value in figures.items() if value is not None}
    return Score.model_validate({**rounded, "documents": len(counts), "match": match, **more})


def _stored_score(entry: dict[str, Any]) -> Score:
    after, before = (
        [Counts(tuple(row)) for row in entry.get(key) or ()] for key in ("documents", "before")
    )
    more: dict[str, object] = {
        key: entry[key] for key in ("estimate", "predicted_zeros") if key in entry
    }
    if before:
        more["before"] = round(sum(before, Counts()).scores().conll, 2)
    return score_of(after, entry["match"], **more)
