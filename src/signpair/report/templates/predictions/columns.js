// This file says how predictions are sorted, and what a saved table holds.

// An order sorts by a protein's strongest matching entry. `direction` is that of the first click.
const ORDERS = {
  protein: { key: (_, protein) => protein.id, compare: alphabetical, direction: 1 },
  term: { key: (entry) => entry?.term.name ?? "", compare: alphabetical, direction: 1 },
  strength: { key: (entry) => (entry ? strength(entry) : -1), compare: ascending, direction: -1 },
  probability: { key: (entry) => entry?.probability ?? -1, compare: ascending, direction: -1 },
  hit: { key: (entry) => entry?.hit?.identity ?? -1, compare: ascending, direction: -1 },
};

const inFirstOrder = (matches) => sorted(matches, "strength", -1);

const EXPORT_COLUMNS = [
  "protein", "protein_name", "set", "category", "name", "probability", "status",
  "best_hit", "best_hit_name", "percent_identity", "percent_coverage", "evalue", "note",
];

// A protein without a matching entry still has a row.
function exportRows({ protein, entries }) {
  return (entries.length ? strongestFirst(entries) : [null]).map((entry) => {
    const hit = entry?.hit && { ...entry.hit, ...hitName(entry.hit.nameLine) };
    return [
      protein.id, protein.name, protein.set, entry?.term.key, entry?.term.name, entry?.probability, entry && statusOf(entry),
      hit?.id, hit?.name, hit?.identity, hit?.coverage, hit?.evalue, protein.note || entry?.note,
    ];
  });
}
