"""The workflow, configs and data that come with the package."""

from pathlib import Path

from signpair.errors import InputError
from signpair.files import atomic_write

_PACKAGE = Path(__file__).parent
ROOT = _PACKAGE / "bundle" if (_PACKAGE / "bundle").is_dir() else _PACKAGE.parents[1]  # a checkout
SNAKEFILE = str(ROOT / "workflow" / "Snakefile")
GENE_ONTOLOGY = ROOT / "resources" / "go" / "go.obo.gz"
TAXON_CONSTRAINTS = ROOT / "resources" / "go" / "taxon_constraints.tsv"

_COPIED = (
    "config/*",
    "profiles/*/*",
    "resources/README.md",
    "resources/*/*.gz",
    "workflow/profiles/*/*",
)
_FOLDER_SNAKEFILE = """\
# Runs the workflow of the installed signpair. Settings are in config/config.yaml.
from signpair.bundle import SNAKEFILE


include: SNAKEFILE


# To make the outputs of your own rules too, list them here.
rule default:
    input:
        rules.all.input,
    default_target: True
"""


def init_folder(folder: Path) -> None:
    """Make a working folder. A file that is already there with other content stops it at once."""
    files = {folder / "Snakefile": _FOLDER_SNAKEFILE.encode()} | {
        folder / path.relative_to(ROOT): path.read_bytes()
        for pattern in _COPIED
        for path in sorted(ROOT.glob(pattern))
    }
    for path, content in files.items():
        if path.exists() and path.read_bytes() != content:
            raise InputError(f"{path} exists and would be overwritten. Choose a new folder.")
    for path, content in files.items():
        with atomic_write(path) as stream:
            stream.write(content)
