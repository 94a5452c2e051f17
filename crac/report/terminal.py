"""A document's entities in a terminal. Brackets and numbers say all that the colours do."""

from rich.text import Text

from crac.corpus.document import Document
from crac.report.layout import Edge, entity_labels, lines
from crac.report.tables import printable

_COLOURS = ("blue", "dark_orange3", "green", "magenta", "cyan", "red", "medium_purple", "yellow")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def document_view(document: Document) -> Text:
    """A line per sentence, such as `[Anna]₁ kam.`"""
    labels = entity_labels(document)
    views = []
    for line in lines(document):
        view, colours = Text(), [""]
        for item in line:
            if not isinstance(item, Edge):
                view.append(printable(item.text), colours[-1])
            elif item.kind == "open":
                colours.append(_COLOURS[(labels[item.entity] - 1) % len(_COLOURS)])
                view.append(item.bracket, f"bold {colours[-1]}")
            else:
                label = str(labels[item.entity]).translate(_SUBSCRIPTS) if item.bracket else ""
                view.append(item.bracket + label, f"bold {colours.pop()}")
        views.append(view)
    return Text("\n").join(views)
