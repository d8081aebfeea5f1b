"""The publications that a report may cite, by their subject."""

from collections.abc import Collection

from signpair.report.run import Run

REFERENCES = {
    "Sign constraints": (
        "Tajima K et al. (2021). Learning sign-constrained support vector machines. 25th"
        " International Conference on Pattern Recognition. doi:10.1109/icpr48806.2021.9412786"
    ),
    "Similarities as features": (
        "Liao L, Noble WS (2003). Combining pairwise sequence similarity and support vector"
        " machines for detecting remote protein evolutionary and structural relationships."
        " J Comput Biol 10(6):857-868."
    ),
    "Local alignment": (
        "Smith TF, Waterman MS (1981). Identification of common molecular subsequences."
        " J Mol Biol 147(1):195-197."
    ),
    "The solver": "Kato T et al. (2017). Sign-constrained regularized loss minimization.",
    "Kernel learning": (
        "Kundu A, Tankasali V, Bhattacharyya C, Ben-Tal A (2010). Efficient algorithms for"
        " learning kernels from multiple similarity matrices with general convex loss functions."
    ),
    "Gene Ontology": (
        "Ashburner M et al. (2000). Gene Ontology: tool for the unification of biology."
        " Nat Genet 25(1):25-29. doi:10.1038/75556"
    ),
    "Fmax (CAFA)": (
        "Radivojac P et al. (2013). A large-scale evaluation of computational protein function"
        " prediction. Nat Methods 10(3):221-227. doi:10.1038/nmeth.2340"
    ),
    "Weighted Fmax and Smin": (
        "Clark WT, Radivojac P (2013). Information-theoretic evaluation of predicted ontological"
        " annotations. Bioinformatics 29(13):i53-i61. doi:10.1093/bioinformatics/btt228"
    ),
    "The corrected t-test": (
        "Nadeau C, Bengio Y (2003). Inference for the generalization error."
        " Mach Learn 52(3):239-281. doi:10.1023/A:1024068626366"
    ),
}


def citations(run: Run, subjects: Collection[str]) -> dict[str, str]:
    """Return the references for a job's subjects, and for the run's alignments and ontology."""
    cited = {*subjects}
    if run.source_kinds & {"smith_waterman", "search"}:
        cited.add("Local alignment")
    if any(term_id.startswith("GO:") for term_id in run.labels.ontology.parents):
        cited.add("Gene Ontology")
    return {subject: REFERENCES[subject] for subject in sorted(cited, key=list(REFERENCES).index)}
