"""Which treebanks the benchmarks' mean is taken over."""

import re
from pathlib import Path

import pytest

from benchmarks.corpora import NINE, treebanks_to_score

RESULTS = Path(__file__).parents[1] / "docs" / "results.md"


def write_dev_sets(folder, names):
    for name in names:
        (folder / f"{name}-corefud-dev.conllu").write_text("1\tHi" + "\t_" * 8 + "\n\n")
    return folder


def test_the_nine_are_those_above_the_mean_on_the_results_page():
    table = RESULTS.read_text(encoding="utf-8").partition("**Mean of these nine**")[0]
    assert tuple(re.findall(r"^\| ([a-z]+_[a-z]+) \|", table, re.MULTILINE)) == NINE


def test_further_treebanks_in_the_data_stay_out_of_the_mean(tmp_path):
    data = write_dev_sets(tmp_path, [*NINE, "cs_faust", "hi_hdtb", "xx_new"])
    assert treebanks_to_score(data, None) == list(NINE)


def test_skip_scores_every_dev_set_that_it_does_not_name(tmp_path):
    data = write_dev_sets(tmp_path, ["en_gum", "hi_hdtb"])
    assert treebanks_to_score(data, []) == ["en_gum", "hi_hdtb"]
    assert treebanks_to_score(data, ["en_gum"]) == ["hi_hdtb"]


def test_a_mean_of_fewer_than_the_nine_is_refused(tmp_path):
    data = write_dev_sets(tmp_path, set(NINE) - {"hu_korkor"})
    with pytest.raises(SystemExit, match="has no dev set of hu_korkor; --skip"):
        treebanks_to_score(data, None)
