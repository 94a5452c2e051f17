import numpy as np

from crac.corpus.catalog import load_groups, official_treebanks
from crac.workflows.grouping import propose_groups


def test_groups_follow_the_blocks_of_the_matrix_and_cover_all_treebanks():
    names = ["de_potsdamcc", "es_ancora", "en_gum", "fr_democrat"]
    scores = np.array([[70, 30, 63, 20], [35, 60, 30, 45], [56, 25, 70, 25], [30, 54, 35, 50]])
    groups = propose_groups(scores.astype(float), names, load_groups())
    assert groups.members("de_potsdamcc")["en_gum"] == 0.8
    assert set(groups.members("es_ancora")) == {
        "es_ancora",
        "ca_ancora",
        "fr_democrat",
        "fr_ancor",
        "fr_litbankfr",
        "grc_proiel",
    }
    assert {name for group in groups.groups.values() for name in group} >= set(official_treebanks())
