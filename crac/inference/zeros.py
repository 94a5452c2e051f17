"""What `--zeros` means for one file."""

import logging
from collections.abc import Sequence
from typing import TYPE_CHECKING

from crac.corpus.catalog import has_zeros
from crac.corpus.document import Document
from crac.corpus.zeros import has_empty_nodes

if TYPE_CHECKING:
    from crac.inference.predictor import Predictor

logger = logging.getLogger(__name__)


def should_predict_zeros(
    option: str,
    predictor: "Predictor",
    documents: Sequence[Document],
    *,
    name: object,
    treebank: str | None,
    is_conllu: bool = True,
    given_mentions: bool = False,
) -> bool:
    """Decide by `option`, which is auto, keep or predict, and log the decision under `name`."""
    has_nodes = any(map(has_empty_nodes, documents))
    if option == "predict":
        predictor.check_zeros(given_mentions=given_mentions)
        logger.info("%s: predicting zeros%s", name, " in place of its empty nodes" * has_nodes)
        return True
    if not is_conllu:
        if treebank is not None and has_zeros(treebank):
            logger.info("%s: adding no zeros, as it is not CoNLL-U", name)
        return False
    if has_nodes:
        logger.info("%s: keeping its empty nodes", name)
    elif option == "keep":
        logger.info("%s: adding no zeros, as asked", name)
    elif given_mentions:
        logger.info("%s: adding no zeros to the given mentions", name)
    elif treebank is None:
        logger.info("%s: adding no zeros, as no treebank is named; --zeros predict does", name)
    elif not (has_zeros(treebank) or predictor.was_trained_with_zeros(treebank)):
        logger.info("%s: adding no zeros, as %s is not known to have any", name, treebank)
    elif not predictor.has_zero_head:
        message = "%s: its zeros will be missing: it has no empty nodes, and the model no zero head"
        logger.warning(message, name)
    else:
        logger.info("%s: predicting zeros", name)
        return True
    return False
