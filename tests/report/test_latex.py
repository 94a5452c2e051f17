import re

from hypothesis import given
from hypothesis import strategies as st

from crac.report.latex import escape, to_latex
from crac.report.tables import Table


def test_a_table():
    rows = [["[de_x]", -1.5, "[-2.0, 1.0]", "<0.001"], ["a--1 & 50%", None, None, "0.250"]]
    table = Table("F1 of #1", ["Name", "B³", "Interval", "p"], rows, ["With ${x}."])
    assert to_latex(table).splitlines()[2:] == [
        r"\begin{tabular}{lrrr}",
        r"\toprule",
        r"Name & B\textsuperscript{3} & Interval & p \\",
        r"\midrule",
        r"{[}de\_x{]} & $-$1.50 & {[}$-$2.0, 1.0{]} & \textless{}0.001 \\",
        r"a-{}-1 \& 50\% &  &  & 0.250 \\",
        r"\bottomrule",
        r"\end{tabular}",
        r"\caption{F1 of \#1. With \$\{x\}.}",
        r"\end{table}",
    ]


def test_long_text_wraps():
    assert r"{lp{0.35\linewidth}}" in to_latex(Table("t", ["a", "b"], [["x", "key=value " * 9]]))


@given(st.text(st.sampled_from("\\{}$&#%_^~<>|[]*\n ainput")))
def test_no_text_is_left_as_markup(text):
    plain = re.sub(r"\\[&%$#_{}]|\\text[a-z]+\{\}|\{[][*]\}", "x", escape(text))
    assert len(plain) == len(text) and set(plain) <= set("x ainput")
