import threading
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from crac.inference import threads
from crac.inference.predictor import Predictor
from crac.inference.threads import map_on_cores
from crac.model.encoder.cpu import CpuEncoder
from crac.model.features.windows import cpu_batches
from tests import tiny

pytestmark = pytest.mark.skipif(not torch.backends.openmp.is_available(), reason="needs OpenMP")


@pytest.fixture(autouse=True)
def two_threads():
    before = torch.get_num_threads()
    torch.set_num_threads(2)
    yield
    torch.set_num_threads(before)


def threads_of_a_new_thread():
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(torch.get_num_threads).result()


@pytest.mark.parametrize(("n_threads", "each"), [(2, 1), (8, 1), (12, 2)])
def test_workers_share_the_threads_and_other_threads_keep_theirs(n_threads, each):
    torch.set_num_threads(n_threads)
    with map_on_cores(lambda n: (n, torch.get_num_threads()), range(40)) as results:
        assert list(results) == [(n, each) for n in range(40)]
        assert torch.get_num_threads() == 1
        assert threads_of_a_new_thread() == n_threads
    assert torch.get_num_threads() == threads_of_a_new_thread() == n_threads


def test_every_worker_is_set_up_before_the_caller_goes_on(monkeypatch):
    torch.set_num_threads(8)
    set_own, finished = threads._set_own, []

    def late(*numbers):
        if threading.current_thread() is not threading.main_thread():
            time.sleep(0.02)
        set_own(*numbers)
        finished.append(threading.current_thread())

    monkeypatch.setattr(threads, "_set_own", late)
    with map_on_cores(abs, range(16)):
        assert len(set(finished) - {threading.current_thread()}) == 8


def test_a_few_batches_get_all_threads_each():
    with map_on_cores(lambda _: torch.get_num_threads(), range(3)) as results:
        assert list(results) == [2, 2, 2]


def test_an_error_reaches_the_caller_and_leaves_no_worker():
    before = threading.active_count()
    with pytest.raises(ZeroDivisionError), map_on_cores(lambda n: 1 / n, range(9)) as results:
        list(results)
    assert (threading.active_count(), torch.get_num_threads()) == (before, 2)


def test_workers_predict_what_one_thread_does(tiny_model, monkeypatch):
    predictor = Predictor.load(tiny_model, device="cpu", precision="fp32")
    stories = [tiny.story(1, 400), tiny.story(2, 0), tiny.story(3, 5), tiny.story(4, 60)]
    encode, callers = CpuEncoder.__call__, set()

    def watched(self, segments):
        callers.add(threading.current_thread())
        return encode(self, segments)

    def chains():
        found = predictor.predict(stories, predictor.route("en_gum"))
        return [[[m.words for m in entity.mentions] for entity in d.entities] for d in found]

    monkeypatch.setattr(CpuEncoder, "__call__", watched)
    with_workers = chains()
    assert callers - {threading.current_thread()}
    torch.set_num_threads(1)
    assert with_workers == chains()
    assert with_workers[0]


@given(st.lists(st.integers(1, 700)))
def test_batches_keep_the_order_and_are_as_full_as_fits(sizes):
    batches = cpu_batches(sizes, int)
    assert [size for batch in batches for size in batch] == sizes
    assert all(len(batch) == 1 or 0 < sum(batch) <= 512 for batch in batches)
    assert all(sum(a) + b[0] > 512 for a, b in pairwise(batches))
