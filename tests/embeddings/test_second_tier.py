import numpy as np

from families import random_protein
from references import flat_entry
from signpair import train
from signpair.sources.esm.network import Network

OBO = "[Term]\nid: GO:0003674\nnamespace: molecular_function\n" + "".join(
    f"[Term]\nid: GO:100000{n}\nnamespace: molecular_function\nis_a: GO:0003674\n" for n in range(3)
)


def test_proteins_of_the_second_tier_are_not_embedded(tmp_path, monkeypatch):
    random = np.random.default_rng(0)
    sequences = [random_protein(random, 60) for _ in range(30)]
    entries = (
        flat_entry(f"P000{n:02}", [(f"GO:100000{n % 3}", "IDA" if n % 2 else "IEA")], n + 1, text)
        for n, text in enumerate(sequences)
    )
    (tmp_path / "sprot.dat").write_text("".join(entries))
    (tmp_path / "go.obo").write_text(OBO)
    (tmp_path / "config.yaml").write_text(
        "datasets:\n- {name: tiers, categories: all, ontology: go.obo, sequences: sprot.dat,\n"
        "   annotations: sprot.dat,\n"
        "   sources: [search, {name: esm, embeddings: facebook/esm2_t6_8M_UR50D}]}"
    )
    embedded, pooled = set(), Network.pooled
    monkeypatch.setattr(
        Network, "pooled", lambda self, batch: embedded.update(batch) or pooled(self, batch)
    )
    monkeypatch.chdir(tmp_path)
    model = train(config="config.yaml")
    assert embedded - {"M"} == set(sequences[1::2])
    rows = model.predict({"query": sequences[4]}, min_probability=0)
    assert len(model.reference) == 30
    assert rows.probability.between(0.01, 0.99).tolist() == [True] * 3
