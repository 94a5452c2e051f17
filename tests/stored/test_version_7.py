"""Version 7 of run.json. Never write the samples in version-7/ again."""

from crac.model.storage import read_description
from tests.stored.test_version_6 import SAMPLES, resume


def test_a_run_that_sets_the_link_threshold_resumes(tmp_path, monkeypatch):
    run = resume(SAMPLES.with_name("version-7"), tmp_path, monkeypatch)
    thresholds = [read_description(own).config.thresholds for own in (run.with_name("model"), run)]
    assert [own.link for own in thresholds] == [0.0, -0.5]
