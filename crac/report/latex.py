"""Tables as LaTeX, for the booktabs package."""

import re

from crac.report.tables import Table, printable

_LONG_TEXT = 45  # characters, beyond which a column wraps
_ESCAPES = {
    **{character: "\\" + character for character in "&%$#_{}"},
    # After the `\\` that ends a row, these would be read as its arguments.
    **{character: "{" + character + "}" for character in "[]*"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "`": r"\textasciigrave{}",
    "³": r"\textsuperscript{3}",
    "±": r"$\pm$",
    "−": "$-$",
    "–": "--",
}
_MINUS = re.compile(r"(?<![\w-])-(?=\d)")
_LIGATURE = re.compile(r"-(?=[-–])|'(?=')|,(?=,)")
_SPECIAL = re.compile("|".join([_LIGATURE.pattern, *map(re.escape, _ESCAPES)]))


def to_latex(table: Table) -> str:
    """A `table` environment, whose caption holds the title and the notes."""
    texts, numeric = table.texts(), table.numeric()
    is_long = [any(len(row[i]) > _LONG_TEXT for row in texts) for i in range(len(numeric))]
    layout = "".join(
        "r" if is_number else r"p{0.35\linewidth}" if wraps else "l"
        for is_number, wraps in zip(numeric, is_long, strict=True)
    )
    rows = [
        [
            _MINUS.sub("−", cell) if is_number else cell
            for cell, is_number in zip(row, numeric, strict=True)
        ]
        for row in texts
    ]
    heading, *body = (" & ".join(map(escape, row)) + r" \\" for row in [table.columns, *rows])
    caption = escape(" ".join([f"{table.title}.", *table.notes]))
    lines = [
        r"\begin{table}",
        r"\centering\small",
        rf"\begin{{tabular}}{{{layout}}}",
        r"\toprule",
        heading,
        r"\midrule",
        *body,
        r"\bottomrule",
        r"\end{tabular}",
        rf"\caption{{{caption}}}",
        r"\end{table}",
    ]
    return "".join(f"{line}\n" for line in lines)


def escape(text: str) -> str:
    return _SPECIAL.sub(lambda found: _ESCAPES.get(found[0], found[0] + "{}"), printable(text))
