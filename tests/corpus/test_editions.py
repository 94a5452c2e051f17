import pytest
from typer.testing import CliRunner

from crac.cli.main import app
from crac.corpus.catalog import official_treebanks
from crac.corpus.editions import infer_edition, load_edition
from crac.corpus.files.discovery import DataFile
from crac.corpus.formats.conllu import format_conllu
from crac.errors import CracError
from tests import tiny
from tests.mirror import zipped

TEXT = format_conllu([tiny.story(0, 1)])
PARCORFULL = ["de_parcorfull", "en_parcorfull"]


@pytest.mark.parametrize(
    ("treebanks", "split", "year"),
    [
        (official_treebanks(2023), "test", 2023),
        (official_treebanks(2024), "test", 2024),
        (official_treebanks(2025), "minitest", 2025),
        (official_treebanks(2026), "minitest", 2026),
        (["en_gum"], "minidev", 2025),
        (["en_gum", "la_coreflat"], "minitest", 2026),
        (["xx_new"], "test", 2023),
        ([*official_treebanks(2023), "fr_ancor", "cs_faust"], "dev", 2023),
        ([*official_treebanks(2026), *PARCORFULL], "dev", 2026),
    ],
)
def test_the_names_tell_the_edition(treebanks, split, year):
    assert infer_edition([DataFile(None, name, split) for name in treebanks]).year == year


def test_an_unknown_year_lists_the_editions():
    with pytest.raises(CracError, match="no edition of 2022: choose 2023, 2024, 2025, 2026"):
        load_edition(2022)


def write_zip(path, treebanks):
    members = {f"{name}-corefud-minitest.conllu": TEXT for name in treebanks}
    path.write_bytes(zipped(members | {"en_gum-corefud-minitest.json": "[]"}))
    return str(path)


@pytest.mark.parametrize(
    ("treebanks", "options", "warnings"),
    [
        (official_treebanks(2026), [], []),
        (official_treebanks(2026), ["--edition", "2026"], []),
        (official_treebanks(2025), [], []),
        (
            official_treebanks(2026)[1:],
            [],
            ["1 of the 27 treebanks of the 2026 edition are absent: ca_ancora"],
        ),
        (
            [*official_treebanks(2023), "ko_ecmt"],
            ["--edition", "2023"],
            [
                "not in the 2023 edition: ko_ecmt",
                "the 2023 edition has the splits dev and test, not minitest",
            ],
        ),
    ],
)
def test_validate_says_what_a_set_lacks(tmp_path, caplog, treebanks, options, warnings):
    path = write_zip(tmp_path / "submission.zip", treebanks)
    result = CliRunner().invoke(app, ["validate", path, *options])
    assert (result.exit_code, result.stdout.count(": valid")) == (0, len(treebanks))
    assert caplog.messages == warnings


def test_the_input_tells_the_edition_of_a_submission_without_its_new_treebanks(tmp_path, caplog):
    path = write_zip(tmp_path / "submission.zip", official_treebanks(2025))
    given = write_zip(tmp_path / "blind.zip", official_treebanks(2026))
    assert CliRunner().invoke(app, ["validate", path, "--input", given]).exit_code == 0
    assert "5 of the 27 treebanks of the 2026 edition are absent: cs_pdtsc, " in caplog.text
