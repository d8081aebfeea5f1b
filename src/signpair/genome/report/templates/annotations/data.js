// This file unpacks what packing.py packed into `proteins`. A protein's calls are its `predictions`.
const kindOf = (term) => options.aspects[term.aspect].kind;
const callsOf = (protein, kind) => protein.predictions.filter(({ term }) => kindOf(term) === kind);

// 2.7.-.- is also written as 2.7, 2.7.- or EC:2.7. A lone digit needs its prefix, since it may be an id.
for (const term of terms.filter((term) => kindOf(term) === "ec")) {
  const digits = term.key.replace(/[.-]+$/, "");
  const numbers = [term.key, digits, `${digits}.-`];
  const prefixed = numbers.flatMap((number) => [`EC ${number}`, `EC:${number}`, `EC${number}`]);
  term.otherKeys = [...numbers.filter((number) => number.includes(".")), ...prefixed];
}

const hitNameLines = await unpack("hit_names");

function unpackHit([nameLine, evalue, identity, start, end, hitStart, hitEnd, length]) {
  const [id, name] = JSON.parse(hitNameLines[nameLine]);
  return { id, name, evalue, identity, start, end, hitStart, hitEnd, length };
}

const coverage = (hit, protein) => (hit.end - hit.start + 1) / protein.length;
const hitCoverage = (hit) => (hit.hitEnd - hit.hitStart + 1) / hit.length;

function unpackProtein([id, locus, length, name, probability, gene, given, note, calls, packedHit], line) {
  const predictions = calls.map(([term, probability, byExperiment]) => ({ term: terms[term], probability, byExperiment, isCall: true }));
  const bestHit = packedHit && unpackHit(packedHit);
  const text = folded(`${id} ${locus} ${gene} ${name} ${given} ${note}`);
  return { id, locus, length, name, probability, gene, given, note, predictions, bestHit, text, line };
}

const proteins = (await unpackValues("proteins")).map(unpackProtein);

let detailLines; // This promise is made when the first protein is opened.

async function detailsOf(protein) {
  const lines = await (detailLines ??= unpack("details"));
  const [otherHits, reasons] = JSON.parse(lines[protein.line]);
  return {
    hits: protein.bestHit ? [protein.bestHit, ...otherHits.map(unpackHit)] : [],
    calls: reasons.map(([supporters, note], n) => ({ ...protein.predictions[n], supporters, note })),
  };
}

const isNamed = ({ probability }) => probability !== null;

const SETS = {
  hit: ({ bestHit }) => bestHit !== null,
  product: isNamed,
  gene: ({ gene }) => gene !== "",
  ec: (protein) => callsOf(protein, "ec").length > 0,
  go: (protein) => callsOf(protein, "go").length > 0,
  note: ({ note }) => note !== "",
  newlyNamed: (protein) => isNamed(protein) && /hypothetical|uncharacteri[sz]ed|predicted protein/i.test(protein.given),
  hypothetical: (protein) => !isNamed(protein),
  noHit: ({ bestHit }) => bestHit === null,
};
const isInSet = (protein, set) => SETS[set](protein);

function omissions({ unknown }) {
  return unknown.length ? ["This page holds every protein, but only the genes and terms that were predicted for them. A function may be in the genome and have no call."] : [];
}
