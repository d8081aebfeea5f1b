"""The public data sets of the benchmarks, as (X, y) with labels -1 and +1.

The data folder holds these files:
  solver/w8a and phishing.txt, from the LIBSVM data collection.
  solver/t10k-images-idx3-ubyte.gz and t10k-labels-idx1-ubyte.gz, MNIST's test set (LeCun et al.).
  solver/cora.npz, LINQS's Cora as packed in GitHub's shchur/gnn-benchmark.
  uci/sonar.csv, breast-cancer-wisconsin.data, ionosphere.csv and pima-indians-diabetes.csv, from
    the UCI repository, without headers.
  uci/bupa.data and heart.dat, its Liver Disorders and Statlog Heart, with a header.
  scop/astral.fa, ASTRAL's domains of SCOP with their codes in the headers.
  water/water_dataX.csv, from India's Central Pollution Control Board through Kaggle.
"""

import argparse
import gzip
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.datasets import load_svmlight_file
from sklearn.preprocessing import normalize


def data_folder(description):
    """Return the folder that is named on the command line."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="see benchmarks/shared/datasets.py")
    return parser.parse_args().data


def w8a(folder):
    return _libsvm(folder / "solver/w8a")


def phishing(folder):
    return _libsvm(folder / "solver/phishing.txt")


def cora(folder):
    """Rows are word vectors of unit length. The first three of seven topics are positive."""
    with np.load(folder / "solver/cora.npz") as arrays:
        parts = arrays["attr_data"], arrays["attr_indices"], arrays["attr_indptr"]
        X = sparse.csr_array(parts, shape=tuple(arrays["attr_shape"]), dtype=np.float64)
        return normalize(X), _labels(arrays["labels"] < 3)


def mnist(folder):
    """Rows are the test images, scaled to unit length. Odd digits are positive."""
    pixels = _idx(folder / "solver/t10k-images-idx3-ubyte.gz", header=16).reshape(-1, 28 * 28)
    digits = _idx(folder / "solver/t10k-labels-idx1-ubyte.gz", header=8)
    return normalize(pixels.astype(np.float64)), _labels(digits % 2 == 1)


def sonar(folder):
    return _last_column(pd.read_csv(folder / "uci/sonar.csv", header=None), positive="M")


def breast_cancer(folder):
    """The 683 complete rows have nine grades from 1 to 10. Malignant tumours are positive."""
    path = folder / "uci/breast-cancer-wisconsin.data"
    table = pd.read_csv(path, header=None, na_values="?").dropna()
    return _last_column(table.iloc[:, 1:], positive=4)


def liver(folder):
    """BUPA's last column is a selector, which papers take for the label."""
    return _last_column(pd.read_csv(folder / "uci/bupa.data"), positive=2)


def ionosphere(folder):
    return _last_column(pd.read_csv(folder / "uci/ionosphere.csv", header=None), positive="g")


def diabetes(folder):
    table = pd.read_csv(folder / "uci/pima-indians-diabetes.csv", header=None)
    return _last_column(table, positive=1)


def heart(folder):
    return _last_column(pd.read_csv(folder / "uci/heart.dat", sep=r"\s+"), positive=2)


def water(folder):
    """Samples of Indian waters are positive if their faecal coliforms exceed the median."""
    names = ["temperature", "oxygen", "ph", "conductivity", "oxygen_demand", "nitrogen", "coliform"]
    table = pd.read_csv(folder / "water/water_dataX.csv", encoding="latin-1", usecols=range(3, 10))
    table = table.set_axis(names, axis=1).apply(pd.to_numeric, errors="coerce").dropna()
    table = table[table["ph"] <= 14]  # the other rows have pH and conductivity exchanged
    coliform = table.pop("coliform")
    return table, _labels(coliform > coliform.median())


def random_signs(d):
    """Give random signs to half of the weights, for data without prior knowledge."""
    return np.random.default_rng(0).choice(np.int8([-1, 0, 0, 1]), d)


def _last_column(table, positive):
    return table.iloc[:, :-1].to_numpy(), _labels(table.iloc[:, -1] == positive)


def _libsvm(path):
    X, y = load_svmlight_file(path)
    # LIBLINEAR takes only 32-bit indices.
    parts = X.data, X.indices.astype(np.int32), X.indptr.astype(np.int32)
    return sparse.csr_array(parts, shape=X.shape), _labels(y > 0)


def _idx(path, header):
    return np.frombuffer(gzip.decompress(path.read_bytes()), np.uint8, offset=header)


def _labels(is_positive):
    return np.where(is_positive, 1.0, -1.0)
