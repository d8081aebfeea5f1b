// This file says how a genome's proteins are sorted, and what a saved table holds.
const emptyLast = (a, b) => Number(!a) - Number(!b) || alphabetical(a, b);

// `direction` is that of the first click.
const ORDERS = {
  protein: { key: (_, { id }) => id, compare: alphabetical, direction: 1 },
  gene: { key: (_, { gene }) => gene, compare: emptyLast, direction: 1 },
  product: { key: (_, protein) => (isNamed(protein) ? protein.name : ""), compare: emptyLast, direction: 1 },
  probability: { key: (_, { probability }) => probability ?? -1, compare: ascending, direction: -1 },
  hit: { key: (_, { bestHit }) => bestHit?.identity ?? -1, compare: ascending, direction: -1 },
};

// The genome's order is kept, but a protein whose own text matches comes before one whose terms do.
const inFirstOrder = (matches) => [...matches.filter(({ byTerm }) => !byTerm), ...matches.filter(({ byTerm }) => byTerm)];

const hasOtherCalls = options.aspects.some(({ kind }) => kind === "other");

const rounded = (share) => Number(share.toFixed(3));

// These are the columns of the genome's own table, in genome/table.py.
const EXPORT_COLUMNS = [
  "protein", "locus", "product", "product_probability", "gene", "ec", "ec_probabilities", "go", "go_names", "go_probabilities",
  "best_hit", "best_hit_name", "identity", "coverage", "hit_coverage", "evalue", "note", "given_product", "go_by_experiment",
  ...(hasOtherCalls ? ["other", "other_names", "other_probabilities"] : []),
];

function exportRows({ protein }) {
  const listed = (kind, field) => callsOf(protein, kind).map(field).join("; ");
  const keys = (kind) => listed(kind, ({ term }) => term.key);
  const names = (kind) => listed(kind, ({ term }) => term.name.replaceAll("; ", ", "));
  const probabilities = (kind) => listed(kind, ({ probability }) => probability.toFixed(3));
  const canTell = callsOf(protein, "go").every(({ byExperiment }) => byExperiment !== null);
  const experiments = canTell ? listed("go", ({ byExperiment }) => byExperiment) : "";
  const hit = protein.bestHit;
  return [[
    protein.id, protein.locus, protein.name, protein.probability, protein.gene, keys("ec"), probabilities("ec"),
    keys("go"), names("go"), probabilities("go"),
    hit?.id, hit?.name, hit?.identity, hit && rounded(coverage(hit, protein)), hit && rounded(hitCoverage(hit)), hit?.evalue,
    protein.note, protein.given, experiments,
    ...(hasOtherCalls ? [keys("other"), names("other"), probabilities("other")] : []),
  ]];
}
