"""Markdown: a file is one document, whose words are those of its prose."""

from dataclasses import replace
from functools import partial

from crac.corpus.formats import text

FORMAT = replace(
    text.FORMAT,
    name="markdown",
    suffixes=(".md", ".markdown"),
    read=partial(text.read_text, markdown=True),
)
