"""The model-written cases in `cases/`, a file for each language.

A line is a text with its entities. An indented line below it is the result, and without one the
text must stay as it is. A line such as `@ brackets descriptions` sets the options from there on.
"""

from pathlib import Path

import pytest

from crac.corpus.pronouns import GRAMMARS
from crac.inference.api.rewriting import replace_pronouns
from tests.inference.rewriting.marked import marked

FILES = sorted(Path(__file__).with_name("cases").glob("*.txt"))


def cases():
    for path in FILES:
        lines, options = [*path.read_text(encoding="utf-8").splitlines(), ""], []
        for number, line in enumerate(lines):
            if line.startswith("@"):
                options = line.split()[1:]
            elif line and not line.startswith(("#", " ")):
                below = lines[number + 1]
                expected = below.strip().replace("\\n", "\n") if below.startswith(" ") else None
                yield pytest.param(
                    path.stem, options, line, expected, id=f"{path.stem}:{number + 1}"
                )


@pytest.mark.parametrize(("language", "options", "line", "expected"), list(cases()))
def test_case(language, options, line, expected):
    document = marked(line, language)
    style = "brackets" if "brackets" in options else "replace"
    result = replace_pronouns(
        document, language=language, style=style, descriptions="descriptions" in options
    )
    assert result == (expected or document.text)


def test_every_language_with_rules_has_cases():
    with_rules = {language for language, grammar in GRAMMARS.items() if grammar.rules}
    assert " ".join(sorted(with_rules)) == "ca cs de en es fr hu it lt nl no pl pt ru tr"
    assert with_rules <= {path.stem for path in FILES}
