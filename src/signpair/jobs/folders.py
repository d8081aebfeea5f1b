"""The folders in which the workflow keeps its files. No dataset's folder starts with a dot."""

from pathlib import Path

RESULTS = Path("results")
WORK = RESULTS / ".work"
CHECKSUMS = WORK / ".checksums"
CHECKED = WORK / ".checked"
STAGED = WORK / ".staged"
DOWNLOADS = RESULTS / ".downloads"

# The costly parts of each source, by the rule that computes them. Datasets share these folders.
CACHES = {
    "align": RESULTS / ".alignments",
    "embed": RESULTS / ".embeddings",
    "search": RESULTS / ".searches",
}
