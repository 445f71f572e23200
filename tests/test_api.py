"""Calls of the API share nothing."""

import gc
import sys
from concurrent.futures import ThreadPoolExecutor

from cl_lint import lint_text
from cl_lint.solve.terms import Formulas


def kernel(n):
    return (
        f"#define CAT(a, b) a##b\n#define ID(x) x\n#define ON_{n} {n}\n#if ID(ID(CAT(ON_, {n}))) == V{n}\n"
        f"#if L{n} != 0 || L{n} != 1\n#endif\n#elif W{n} * 3 == {n * 3 + 300} && V{n} > 2\n)\n#endif\n"
    )


def test_four_threads_give_the_answers_of_one():
    texts = [kernel(n) for n in range(200)]
    alone = [lint_text(text) for text in texts]
    assert all(len(report) == 2 for report in alone)
    before, limit = sys.getswitchinterval(), sys.getrecursionlimit()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            assert list(pool.map(lint_text, texts)) == alone
    finally:
        sys.setswitchinterval(before)
    assert sys.getrecursionlimit() == limit


def test_formulas_die_with_their_session():
    def tables():
        gc.collect()
        return [len(item.conds) + len(item.nums) for item in gc.get_objects() if type(item) is Formulas]

    before = tables()
    assert len(lint_text(kernel(1))) == 2
    assert tables() == before
