import subprocess
import sys

import pytest

from signpair.errors import InputError
from signpair.solvers.registry import choose_solver


@pytest.mark.parametrize(
    ("name", "loss", "message"),
    [
        ("frank_wolfe", "log_loss", r"frank_wolfe: hinge, absolute_error\n(.|\n)*sdca: .*log_loss"),
        ("projected_gradient", "softmax", r"pegasos: .*softmax"),
        ("scda", "hinge", "Did you mean 'sdca'"),
        ("sdca", "logloss", "Did you mean 'log_loss'"),
    ],
)
def test_a_misfit_says_what_would_work(name, loss, message):
    with pytest.raises(InputError, match=message):
        choose_solver(name, loss)


def test_solvers_load_without_scikit_learn():
    program = (
        "import sys; from signpair.solvers.registry import SOLVERS, choose_solver;"
        "[choose_solver(name, 'hinge') for name in SOLVERS]; sys.exit('sklearn' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
