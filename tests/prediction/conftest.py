import pytest

from trained import train


@pytest.fixture(scope="session")
def dataset(tmp_path_factory):
    return train(tmp_path_factory.mktemp("dataset"))


@pytest.fixture(scope="session")
def rows(dataset, tmp_path_factory):
    """predictions.tsv without queries."""
    return dataset.write(tmp_path_factory.mktemp("results") / "predictions.tsv")
