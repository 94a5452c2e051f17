"""Label Studio's JSON export: an array of tasks, each with its data and its annotations.

It is only read.
"""

import re
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePath

from crac.corpus.document import Document
from crac.corpus.formats.base import Format, ReadOptions, unmarked
from crac.corpus.formats.label_studio_tasks import Task
from crac.corpus.formats.letters import tokenised
from crac.corpus.formats.notes import Notes
from crac.corpus.formats.standoff import Markup, note_missing_links
from crac.corpus.formats.strict_json import read_array
from crac.corpus.text.languages import language_code
from crac.errors import CracError, InputError
from crac.source import Source

_EXPECTED = "expected Label Studio's JSON export: an array with an object for each task"
_START = re.compile(rb'\s*+(?:\[\s*+)?\{\s*+"')
_SIGNS = [
    [re.compile(sign) for sign in signs]
    for signs in (
        (rb'"(?:annotations|completions|predictions)"\s*:\s*\[', rb'"from_name"', rb'"to_name"'),
        (rb'"annotations"\s*:\s*\[', rb'"data"\s*:\s*\{', rb'"(?:result|drafts|predictions)"\s*:'),
        (rb'"annotation_id"\s*:', rb'"annotator"\s*:', rb'"(?:lead_time|labels)"\s*:'),  # JSON-MIN
    )
]


def read_label_studio(source: Source, options: ReadOptions) -> list[Document]:
    """Where annotation is wanted, the tasks that have none are left out."""
    notes = Notes(source)
    records = read_array(source, _EXPECTED, or_item=True)
    tasks = [Task(record, source, line, number) for number, (line, record) in enumerate(records, 1)]
    annotated: dict[Task, tuple[str, Markup]] = {}
    for task in tasks:
        # Even where it is not wanted, the annotation shows which of the data is the text.
        with suppress(*([] if options.entities else [InputError])):
            if found := task.annotation(notes):
                annotated[task] = found
    usual_keys = list(dict.fromkeys(key for key, _ in annotated.values()))
    documents = []
    for task in tasks:
        if task in annotated or not options.entities:
            key = annotated[task][0] if task in annotated else task.text_keys(usual_keys)[0]
            document = _document(task, task.texts[key], source, options)
            if options.entities:
                document = annotated[task][1].annotate(document, notes)
            documents.append(document)
        else:
            notes.add("none", task.line, f"{task.name} has no annotation, and is left out")
    if options.entities:
        if not documents:
            cause = "no task has an annotation; predictions, drafts and skipped tasks are none"
            raise InputError(source, None, cause)
        note_missing_links(documents, (markup for _, markup in annotated.values()), notes)
        notes.log()
    return documents


def _document(task: Task, text: str, source: Source, options: ReadOptions) -> Document:
    id = task.id or f"{PurePath(source.name).stem}-{task.number}"
    language = options.language
    with suppress(CracError):  # the key may mean something else
        language = language_code(task.texts.get("language", "")[:100]) or language
    try:
        document = tokenised(text, language, id=id, is_annotated=options.entities)
    except InputError as error:
        raise task.error(error.cause) from None
    placed = tuple(replace(sentence, line=task.line) for sentence in document.sentences)
    return replace(document, sentences=placed)


def _recognises(start: bytes) -> bool:
    start = unmarked(start)
    return bool(_START.match(start)) and any(all(s.search(start) for s in own) for own in _SIGNS)


FORMAT = Format(
    name="label-studio",
    suffixes=(".json",),
    opening=None,
    read=read_label_studio,
    recognises=_recognises,
    may_omit_documents=True,
)
