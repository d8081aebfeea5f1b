from types import SimpleNamespace

import numpy as np
import pytest
from pydantic_core import to_jsonable_python

from signpair.config import Dataset
from signpair.inputs.dataset import DatasetReader
from signpair.inputs.downloads.locator import Locator
from signpair.inputs.log import InputLog
from signpair.inputs.matrices.formats import open_matrix

IDS = ["P1", "P2", "P3", "P4"]
OBO = """\
format-version: 1.2

[Term]
id: GO:0008150
name: biological_process
namespace: biological_process

[Term]
id: GO:0003674
name: molecular_function
namespace: molecular_function

[Term]
id: GO:0000001
name: cell cycle
namespace: biological_process
alt_id: GO:0000091
is_a: GO:0008150 ! biological_process

[Term]
id: GO:0000002
name: mitosis
namespace: biological_process
relationship: part_of GO:0000001 {source="x"} ! cell cycle

[Term]
id: GO:0000003
name: transport
namespace: biological_process
is_a: GO:0008150
relationship: regulates GO:0000001

[Term]
id: GO:0000004
name: kinase activity
namespace: molecular_function
is_a: GO:0003674
relationship: part_of GO:0000001

[Term]
id: GO:0000092
name: obsolete division
is_obsolete: true
replaced_by: GO:0000002

[Term]
id: GO:0000093
name: obsolete growth
is_obsolete: true

[Typedef]
id: part_of
"""


def categories_of(labels):
    """Each term with a mask over all proteins for labelled, positive and test."""
    everyone, found = np.arange(labels.positive.shape[0]), {}
    for group in labels.groups:
        test = None if group.test is None else np.isin(everyone, group.labelled[group.test])
        masks = {"labelled": np.isin(everyone, group.labelled), "test": test}
        for term, positive in zip(
            labels.terms_of(group), labels.dense(group, everyone), strict=True
        ):
            found[term] = SimpleNamespace(key=term.key, name=term.name, positive=positive, **masks)
    return [found[term] for term in labels.terms]


@pytest.fixture
def log():
    return InputLog()


@pytest.fixture
def logged(log):
    """The count over the entries whose reason holds the words."""

    def count(words, action=None):
        entries = [e for e in log.entries if words in e.reason and action in (None, e.action)]
        return sum(entry.count for entry in entries)

    return count


@pytest.fixture
def write(tmp_path):
    def write_file(content, name="input.txt"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write_file


@pytest.fixture
def obo(write):
    return write(OBO, "go.obo")


@pytest.fixture
def read(write, log, tmp_path):
    """Read a dataset of a few proteins, given the content of its annotation file."""

    def read_small(annotations, *, ids=IDS, min_positives=1, limit=10**6, **spec):
        fasta = write("".join(f">{name}\nMKV\n" for name in ids), "proteins.fasta")
        files = {"sequences": fasta, "annotations": write(annotations, "labels.txt")}
        settings = Dataset.model_validate(to_jsonable_python({"name": "test", **files, **spec}))
        locate = Locator(tmp_path, limit)
        matrices = [open_matrix(each.matrix, each.ids, locate) for each in settings.matrices]
        reader = DatasetReader(settings, locate, log)
        proteins, labels = reader.labelled(reader.proteins(matrices), min_positives)
        return proteins, categories_of(labels)

    return read_small


@pytest.fixture
def marks(read):
    """Each category as a mark a protein: + positive, - negative, . unlabelled."""

    def mark(category):
        assert not (category.positive & ~category.labelled).any()
        return "".join(".-+"[n] for n in category.labelled.astype(int) + category.positive)

    return lambda annotations, **spec: {c.key: mark(c) for c in read(annotations, **spec)[1]}
