"""CorefUD's CoNLL-U files.

udapi is the reference that the tests compare with. It does not run here, because it rewrites
what it reads (node 1.10, MISC order, HEAD `_`) and its errors name no file or line.
"""

import re

from crac.corpus.document import Document
from crac.corpus.formats.base import Format, Losses
from crac.corpus.formats.conllu_format import format_conllu
from crac.corpus.formats.conllu_read import read_conllu
from crac.corpus.formats.conllu_write import write_conllu
from crac.corpus.formats.fitting import count_respaced

__all__ = ["FORMAT", "format_conllu", "read_conllu", "write_conllu"]


def _fit(document: Document, lost: Losses) -> Document:
    count_respaced(document, " ", lost)
    lost["{} document(s) without words"] += not document.words
    return document


FORMAT = Format(
    name="conllu",
    suffixes=(".conllu",),
    opening=re.compile(
        r"\s*+(?!# ?begin document\b)"
        r"(?:# (?:newdoc|sent_id|global\.)|(?:#[^\r\n]*+[\r\n]++)*+[01][-.0-9]*(?:\t[^\t\r\n]+){9})"
    ),
    read=lambda source, options: read_conllu(source, entities=options.entities),
    fit=_fit,
    write=format_conllu,
    rewrite=write_conllu,
    declares_heads=True,
)
