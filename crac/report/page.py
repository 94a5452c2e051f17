"""Self-contained HTML: the analysis report, the entity browser, and a fragment for notebooks."""

from collections.abc import Iterable, Sequence
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from crac.corpus.document import Document
from crac.corpus.statistics import Statistics, statistics
from crac.names import legible
from crac.report.drawing import KINDS, ZERO_KINDS, Drawing, draw
from crac.report.overview import analyse
from crac.report.score_tables import METRIC_NAMES, ZERO_METRIC_NAMES, missing_notes, setting
from crac.report.statistics_tables import statistics_tables
from crac.report.tables import OFFICIAL_FILES_NOTE
from crac.scoring.inputs import Treebank
from crac.scoring.scorer import Counts, mean_conll


def document_html(document: Document) -> str:
    """A fragment with its own style, legible even where a notebook strips style and scripts."""
    return _render("fragment.html", sentences=_sentences(draw(document)))


def entities_html(title: str, treebanks: Iterable[tuple[str, str, Sequence[Document]]]) -> str:
    """A page of the entities in each (treebank, split, documents)."""
    totals: dict[str, dict[str, Statistics]] = {}
    rows = []
    for name, split, documents in treebanks:
        splits = totals.setdefault(name, {})
        for document in documents:
            counted = statistics([document])
            splits[split] = splits.get(split, Statistics()) + counted
            rows.append((name, split, document.id, counted, _sentences(draw(document))))
    return _render("entities.html", title=title, tables=statistics_tables(totals), documents=rows)


def report_html(
    title: str,
    treebanks: Iterable[Treebank],
    *,
    missing: Sequence[str] = (),
    notes: Sequence[str] = (),
) -> str:
    """A page of scores and errors. `missing` treebanks count as 0 in the mean.

    `notes` is read after `treebanks`, whose reading may add to it.
    """
    results, matches, singletons = [], set(), False
    for treebank in treebanks:
        results.append(analyse(treebank, _sentences))
        matches.add(treebank.match)
        singletons = treebank.singletons
    scores = {result.name: result.scores for result in results}
    zero_notes = [note for result in results if result.zeros for note in result.zeros.notes]
    shows_zeros = any(r.zeros or r.errors.keys() & ZERO_KINDS for r in results)
    return _render(
        "report.html",
        kinds={kind: name for kind, name in KINDS.items() if shows_zeros or kind not in ZERO_KINDS},
        metrics=METRIC_NAMES,
        zero_metrics=ZERO_METRIC_NAMES,
        title=title,
        treebanks=results,
        missing=missing,
        mean=mean_conll([*scores.values(), *(Counts().scores() for _ in missing)]),
        setting=setting(matches, singletons),
        singletons=singletons,
        warnings=[*missing_notes(scores, missing), *notes, *zero_notes],
        footnote=OFFICIAL_FILES_NOTE,
    )


def _sentences(drawing: Drawing) -> Markup:
    return Markup(_render("sentences.html", drawing=drawing, kinds=KINDS))


def _render(template: str, **values: object) -> str:
    return legible(_environment().get_template(template).render(values))


@cache
def _environment() -> Environment:
    return Environment(
        loader=PackageLoader("crac.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
