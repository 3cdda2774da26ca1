from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import numpy as np
import pytest
from samples import PETS, RENT
from threadpoolctl import ThreadpoolController

import topicalign as ta

BLAS = ThreadpoolController().select(prefix="libscipy_openblas")
pytestmark = pytest.mark.skipif(not BLAS.info(), reason="needs the OpenBLAS of NumPy's wheels")


def threads():
    return min(library["num_threads"] for library in BLAS.info())


def vectors(texts):
    return np.array([[len(text), text.count("e"), 1.0] for text in texts])


@pytest.mark.parametrize(
    "work",
    [
        lambda embedder: ta.review([RENT], ["Rent"], embedder=embedder),
        lambda embedder: ta.align([RENT, PETS], embedder=embedder),
        lambda embedder: ta.find_shared([RENT, PETS], embedder=embedder),
        lambda embedder: ta.couple_terms(RENT, PETS, embedder=embedder),
    ],
)
def test_work_has_one_thread_and_the_caller_keeps_theirs(work):
    seen = []
    with BLAS.limit(limits=2):
        work(lambda texts: (seen.append(threads()), vectors(texts))[1])
        assert (seen[-1], threads()) == (1, 2)


def test_the_limit_outlasts_the_first_of_two_calls_to_end():
    both_inside = Barrier(2, timeout=30)

    def review(wait_for=None):
        def embedder(texts):
            if any("marker" in text for text in texts):
                both_inside.wait()
                if wait_for:
                    wait_for.result()
                    assert threads() == 1
            return vectors(texts)

        return ta.review(["Here is the marker."], ["Rent"], embedder=embedder)

    with BLAS.limit(limits=2), ThreadPoolExecutor(1) as pool:
        review(wait_for=pool.submit(review))
        assert threads() == 2


def test_work_in_another_thread_than_set_the_count_has_one_thread():
    seen = []

    def embedder(texts):
        seen.append(threads())
        return vectors(texts)

    with BLAS.limit(limits=2), ThreadPoolExecutor(1) as pool:
        pool.submit(ta.review, [RENT], ["Rent"], embedder=embedder).result()
        assert (seen[-1], threads()) == (1, 2)
        with BLAS.limit(limits=1):  # the caller can still set it
            assert threads() == 1
