"""The formats that have a version 2. Never write the samples in version-2/ again."""

from pathlib import Path

from crac.corpus.catalog import load_catalog

SAMPLES = Path(__file__).with_name("version-2")


def test_treebanks():
    catalog = load_catalog(SAMPLES / "treebanks.yaml")
    assert {year: splits.test for year, splits in catalog.editions.items()} == {
        2024: "test",
        2025: "minitest",
    }
    assert {n: (t.editions, t.zeros, t.stand_ins) for n, t in catalog.treebanks.items()} == {
        "cs_faust": ((), True, ()),
        "cu_proiel": ((2024, 2025), True, ("cs_faust",)),
        "en_parcorfull": ((2024,), False, ()),
    }
