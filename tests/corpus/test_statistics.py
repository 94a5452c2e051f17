import pytest
from hypothesis import given, settings

from crac.corpus.files.discovery import find_files
from crac.corpus.formats.conllu import read_conllu
from crac.corpus.statistics import statistics
from tests.scoring.notation import parse
from tests.scoring.strategies import documents


def test_every_figure_on_a_small_document():
    document = parse("[1 the bird ] saw [2 it ]\nrain\n[1 ∅ ] fled\n[3 a ] b [3+ c ]")
    assert statistics([document]).to_dict() == {
        "documents": 1,
        "sentences": 4,
        "words": 9,
        "empty_nodes": 1,
        "entities": 3,
        "mentions": 4,
        "continuous_mentions": 3,
        "discontinuous_mentions": 1,
        "singletons": 2,
        "zeros": 1,
        "singleton_share": 200 / 3,
        "zero_share": 25,
        "sentence_length": {"max": 4, "min": 2, "mean": 3},
        "mentions_per_sentence": {"max": 2, "min": 0, "mean": 1},
        "mention_length": {"max": 2, "min": 1, "mean": 4 / 3},
    }


def test_a_blind_file_has_no_shares():
    values = statistics([parse("no mentions")]).to_dict()
    assert (values["words"], values["zero_share"], values["mention_length"]["mean"]) == (
        2,
        None,
        None,
    )


@settings(max_examples=25)
@given(documents(), documents())
def test_statistics_add_up(a, b):
    assert statistics([a]) + statistics([b]) == statistics([a, b])


def test_the_published_row_for_en_parcorfull(shared_data):
    files = find_files(shared_data / "treebanks.zip")
    [file] = [f for f in files if (f.treebank, f.split) == ("en_parcorfull", "train")]
    values = statistics(read_conllu(file.source)).to_dict()
    counts = ("documents", "sentences", "words", "continuous_mentions", "discontinuous_mentions")
    assert [values[name] for name in counts] == [15, 457, 8765, 717, 5]
    assert [
        *values["sentence_length"].values(),
        *values["mentions_per_sentence"].values(),
        values["mention_length"]["mean"],
    ] == pytest.approx([58, 4, 20.09, 11, 0, 2.13, 2.02], abs=0.005)
