"""The publications behind the methods that a run used."""

from collections.abc import Iterable

from signpair.config import Config
from signpair.methods import METHODS, MethodKey

_TAJIMA = (
    "Tajima K et al. (2021). Learning sign-constrained support vector machines. 25th International"
    " Conference on Pattern Recognition. doi:10.1109/icpr48806.2021.9412786"
)
_LIAO = (
    "Liao L, Noble WS (2003). Combining pairwise sequence similarity and support vector machines"
    " for detecting remote protein evolutionary and structural relationships."
    " J Comput Biol 10(6):857-868."
)
_SMITH = (
    "Smith TF, Waterman MS (1981). Identification of common molecular subsequences."
    " J Mol Biol 147(1):195-197."
)
_KATO = "Kato T et al. (2017). Sign-constrained regularized loss minimization."
_KUNDU = (
    "Kundu A, Tankasali V, Bhattacharyya C, Ben-Tal A (2010). Efficient algorithms for learning"
    " kernels from multiple similarity matrices with general convex loss functions."
)


def citations(config: Config, keys: Iterable[MethodKey]) -> dict[str, str]:
    """Map each subject that needs a citation to its reference."""
    methods = [METHODS[key.method] for key in keys if key.method in METHODS]
    kinds = [source.kind for source in config.datasets[0].sources]
    entries = [
        ("Sign constraints", _TAJIMA, True),
        ("Similarities as features", _LIAO, any(method.has_features for method in methods)),
        ("Local alignment", _SMITH, "smith_waterman" in kinds),
        ("The solver", _KATO, config.solver.name in ("sdca", "pegasos")),
        ("Kernel learning", _KUNDU, any(method.learns_kernel for method in methods)),
    ]
    return {subject: reference for subject, reference, used in entries if used}
