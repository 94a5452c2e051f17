"""One task of a Label Studio export: which annotation counts, and which text it marks."""

import re
from collections.abc import Sequence
from typing import Any

from crac.corpus.formats.counting import in_code_points
from crac.corpus.formats.jsonl_clusters import Record, is_list_of, shown
from crac.corpus.formats.names import named
from crac.corpus.formats.notes import Notes, quoted
from crac.corpus.formats.placing import Span
from crac.corpus.formats.standoff import Markup, is_coreference, is_entity_feature
from crac.corpus.text.offsets import encodable
from crac.errors import InputError
from crac.source import Source

_ADDRESS = re.compile(r"(?:/data/|https?://|s3://|gs://|azure-blob://)\S+")
_NEEDS_TEXT = "only the spans of a <Text> tag can be read"


class Task:
    def __init__(self, record: Any, source: Source, line: int, number: int) -> None:
        self._source, self.line, self.number = source, line, number
        if not isinstance(record, dict):
            raise InputError(source, line, f"a task must be an object, not {shown(record)}")
        self._record = record
        self.id = encodable(str(record["id"])) if type(record.get("id")) in (int, str) else None
        self.name = f"task {named(self.id or str(number))}"
        if not isinstance(data := record.get("data"), dict):
            if "annotation_id" in record or "annotator" in record:
                cause = "this is Label Studio's JSON-MIN, which lacks the relations"
                raise InputError(source, line, f"{cause}; export the project as JSON in its place")
            raise self.error('it has no "data"; export the project as JSON, not as JSON-MIN')
        self.texts = {key: value for key, value in data.items() if isinstance(value, str)}
        for key, inner in data.items():
            if isinstance(inner, dict):
                self.texts |= {f"{key}.{k}": v for k, v in inner.items() if isinstance(v, str)}

    def error(self, cause: str) -> InputError:
        return InputError(self._source, self.line, f"{self.name}: {cause}")

    def text_keys(self, preferred: Sequence[str]) -> list[str]:
        """The keys of the data that may hold the text, the likeliest first."""
        named = [key for key in (*preferred, "text") if key in self.texts]
        keys = list(dict.fromkeys(named + sorted(self.texts, key=lambda k: -len(self.texts[k]))))
        texts = [key for key in keys if not _ADDRESS.fullmatch(self.texts[key])]
        if keys and (not texts or (named and named[0] not in texts)):
            cause = f"the export has only the address of its text, {quoted(self.texts[keys[0]])}"
            raise self.error(f"{cause}; import the texts themselves")
        if not texts:
            raise self.error(f'its "data" has no text; {_NEEDS_TEXT}')
        return texts

    def annotation(self, notes: Notes) -> tuple[str, Markup] | None:
        """The text's key in the data, and its markup. None if the task was not annotated."""
        if (results := self._results(notes)) is None:
            return None
        markup = Markup()
        quotes, tags = self._read_regions(results, markup)
        self._read_relations(results, markup, notes)
        if len(tags) > 1:
            raise self.error(
                f"it marks several texts ({named(', '.join(tags))}), and may mark only one"
            )
        errors = []
        for key in self.text_keys(tags):
            try:
                spans = in_code_points(self.texts[key], [*markup.spans.values()], quotes, notes)
            except InputError as error:
                errors.append(error)
            else:
                markup.spans = dict(zip(markup.spans, spans, strict=True))
                return key, markup
        raise errors[0]

    def _results(self, notes: Notes) -> list[Record] | None:
        """Those of the ground truth, or else of the annotation that was changed last."""
        annotations = self._record.get("annotations") or self._record.get("completions") or []
        if not is_list_of(annotations, dict):
            raise self.error(f'"annotations" must be a list of objects: {shown(annotations)}')
        done = [own for own in annotations if not (own.get("was_cancelled") or own.get("skipped"))]
        if not (done := [own for own in done if own.get("ground_truth")] or done):
            return None
        done = [own for own in done if own.get("result")] or done
        last = max(done[::-1], key=lambda own: str(own.get("updated_at") or own.get("created_at")))
        if len(done) > 1:
            message = f"{self.name} has {len(done)} annotations and not one ground truth; "
            notes.add("several", self.line, f"{message}the latest is read, id {last.get('id')}")
        if not is_list_of(results := last.get("result") or [], dict):
            raise self.error(f'"result" must be a list of objects: {shown(results)}')
        return results

    def _read_regions(
        self, results: list[Record], markup: Markup
    ) -> tuple[list[str | None], list[str]]:
        """Gives each span's quote, and the names of the tags that the spans lie in."""
        quotes: dict[str, str | None] = {}
        tags: dict[str, None] = {}
        for number, result in enumerate(results):
            value, kind = result.get("value"), str(result.get("type"))
            value = value if isinstance(value, dict) else {}
            if "start" not in value and not kind.endswith("labels"):
                continue  # a relation, or a judgement of the whole task
            start, end = value.get("start"), value.get("end")
            if type(start) is not int or type(end) is not int:
                cause = f"a result of type {quoted(kind)} has the offsets {shown([start, end])}"
                raise self.error(f"{cause}, which are no whole numbers; {_NEEDS_TEXT}")
            id = str(result.get("id") or f"#{number}")
            span = Span(((start, end),), f"{self.name}: the span {shown([start, end])}", self.line)
            if markup.spans.setdefault(id, span) != span:
                raise self.error(f"two spans have the id {quoted(id)}")
            if quotes.get(id) is None:
                quotes[id] = value["text"] if isinstance(value.get("text"), str) else None
            tags[str(result.get("to_name"))] = None
            given = _strings(value.get("text" if kind == "textarea" else kind))
            if given and is_entity_feature(feature := str(result.get("from_name"))):
                markup.entity_ids[id] = feature, " + ".join(sorted(given))
            elif kind in ("labels", "choices"):
                markup.labels[id] += given
        return list(quotes.values()), list(tags)

    def _read_relations(self, results: list[Record], markup: Markup, notes: Notes) -> None:
        for result in results:
            if result.get("type") != "relation":
                continue
            labels = _strings(result.get("labels"))
            if labels and not any(map(is_coreference, labels)):
                notes.passed_over.update(labels)
                continue
            ends = str(result.get("from_id")), str(result.get("to_id"))
            if absent := [id for id in ends if id not in markup.spans]:
                raise self.error(f"a relation joins {quoted(absent[0])}, which is no span of it")
            markup.links.append(ends)


def _strings(value: object) -> list[str]:
    items = value if isinstance(value, list) else [value]
    return [str(item).strip() for item in items if item is not None and str(item).strip()]
