"""CorefUD's CoNLL-U files.

udapi is the reference that the tests compare with. It does not run here, because it rewrites
what it reads (node 1.10, MISC order, HEAD `_`) and its errors name no file or line.
"""

from crac.corpus.conllu_format import format_conllu
from crac.corpus.conllu_read import read_conllu
from crac.corpus.conllu_write import write_conllu

__all__ = ["format_conllu", "read_conllu", "write_conllu"]
