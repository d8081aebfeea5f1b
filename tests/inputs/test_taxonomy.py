import gzip
import io
import zipfile
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest

from references import COLI, HUMAN, K12, MG1655, NODES, OLD_COLI, TAXDUMP, dump, tar_gz
from signpair import archive
from signpair.data.taxonomy import Taxonomy
from signpair.errors import InputError, MismatchError
from signpair.inputs.taxa.taxonomy import read_taxonomy
from signpair.inputs.text.file import InputFile


def zipped(files):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as packed:
        for name, text in files.items():
            packed.writestr(name, text)
    return stream.getvalue()


IN_FOLDER = {f"./taxdump/{name}": text for name, text in TAXDUMP.items()}


@pytest.fixture
def tree(write, log):
    return lambda content, *limit: read_taxonomy(InputFile(write(content), "tree", *limit), log)


@pytest.mark.parametrize(
    ("content", "has_merged"),
    [
        (NODES, False),
        (NODES.replace("\n", "\r\n\r\n").encode("utf-16"), False),
        (gzip.compress(NODES.encode()), False),
        (zipped({"tree.txt": NODES}), False),
        (tar_gz(TAXDUMP), True),
        (tar_gz(IN_FOLDER), True),
        (gzip.decompress(tar_gz(TAXDUMP)), True),
        (zipped(TAXDUMP), True),
        (zipped(IN_FOLDER), True),
    ],
    ids=range(9),
)
def test_every_packing_gives_the_tree(tree, tmp_path, content, has_merged):
    archive.save(tree(content), tmp_path / "saved")
    taxonomy = archive.load(Taxonomy, tmp_path / "saved")
    taxonomy.check()
    assert taxonomy.lineage(MG1655) == [1, 2, COLI, K12, MG1655]
    assert taxonomy.lineage(OLD_COLI) == ([1, 2, COLI] if has_merged else [])
    assert [taxonomy.lineage(t) for t in (0, -1, 3, 2**32 + COLI, 10**30)] == [[]] * 5
    taxa = np.array([MG1655, COLI, HUMAN, 2, 0, 3, 2**32 + K12, OLD_COLI])
    expected = [COLI, COLI, HUMAN, 2, 0, 3, 2**32 + K12, COLI if has_merged else OLD_COLI]
    assert taxonomy.species(taxa).tolist() == expected


def test_a_random_tree_agrees_with_networkx_and_takes_nine_bytes_a_node(tree):
    random = np.random.default_rng(0)
    ids = (random.choice(2**31 - 1, 300, replace=False) + 1).tolist()
    parents = {taxon: ids[random.integers(max(n, 1))] for n, taxon in enumerate(ids)}
    species = set(random.choice(ids, 60).tolist())
    taxonomy = tree(dump((t, parents[t], "species" if t in species else "clade") for t in ids))
    paths = nx.shortest_path(nx.DiGraph((p, t) for t, p in parents.items()), ids[0])
    assert [taxonomy.lineage(t) for t in ids] == [paths[t] for t in ids]
    nearest = [next((s for s in reversed(paths[t]) if s in species), t) for t in ids]
    assert taxonomy.species(np.array(ids)).tolist() == nearest
    for clade in ids[:20]:
        assert taxonomy.is_within(np.array(ids), clade).tolist() == [clade in paths[t] for t in ids]
    arrays = [field for field in archive.fields_of(taxonomy).values() if field is not None]
    assert sum(array.nbytes for array in arrays) == 9 * 300


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no taxon of the rank species"),
        (TAXDUMP["merged.dmp"], "no taxon of the rank species"),
        (TAXDUMP["names.dmp"], "line 1: .* does not start 'taxon . parent'"),
        (NODES + "99999999999\t|\t1\t|\tgenus", "line 9: "),
        (NODES + dump([(5, 6, "genus")]), "lacks taxon 6, the parent of 5"),
        (NODES + dump([(5, 6, "genus"), (6, 5, "genus")]), "taxon 5 run in a circle"),
        (NODES + dump([(COLI, 1, "species")]), "taxon 562 has two rows"),
        (tar_gz({"gc.prt": "x", "readme.txt": "y"}), "has no nodes.dmp"),
        (tar_gz(TAXDUMP | {"merged.dmp": "x"}), r"\(merged.dmp\), line 1"),
        (tar_gz(TAXDUMP | {"names.dmp": "\n1 | root"}), r"\(names.dmp\), line 2"),
        (tar_gz(TAXDUMP)[:-60], "cut off or damaged"),
        (gzip.decompress(tar_gz(TAXDUMP))[:2600], "cut off or damaged"),
        (zipped(TAXDUMP)[:-40], "cut off or damaged"),
    ],
    ids=range(13),
)
def test_faults_are_explained(tree, content, message):
    with pytest.raises(InputError, match=f"tree.*{message}"):
        tree(content)


@pytest.mark.parametrize("pack", [tar_gz, zipped])
def test_the_limit_on_unpacking_holds(tree, pack):
    with pytest.raises(InputError, match="unpacks to more than"):
        tree(pack(TAXDUMP), 100)


@pytest.mark.parametrize(
    "damage",
    [
        {"parents": [0, 2, 3, 1, 0, 0, 0, 0]},
        {"parents": [0, 0, 0, 0, 0, 0, 0, 8]},
        {"taxa": [1, 2, 3, 4, 5, 6, 8, 7]},
        {"is_species": [True]},
        {"merged_into": [-1]},
    ],
)
def test_a_damaged_copy_fails_its_check(tree, damage):
    with pytest.raises(MismatchError):
        replace(tree(tar_gz(TAXDUMP)), **{k: np.array(v) for k, v in damage.items()}).check()
