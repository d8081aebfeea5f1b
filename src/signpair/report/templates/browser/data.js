// This file unpacks what browser.py packed into `terms` and `proteins`.
const options = JSON.parse(byId("browser-options").textContent);

// Searches ignore case, accents and the width of spaces.
const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").replace(/\s+/g, " ").trim().toLowerCase();

async function unpack(name) {
  const packed = atob(byId(`packed-${name}`).textContent);
  const bytes = new Uint8Array(packed.length);
  for (let n = 0; n < packed.length; n++) bytes[n] = packed.charCodeAt(n);
  const stream = new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"));
  return (await new Response(stream).text()).split("\n").slice(0, -1);
}

const unpackValues = async (name) => (await unpack(name)).map((line) => JSON.parse(line));

const terms = (await unpackValues("terms")).map(([key, name, aspect, isBroad, parents]) => ({
  key, name: name || key, aspect, isBroad, parents, children: [], text: folded(`${key} ${name}`),
}));
for (const term of terms) {
  term.parents = term.parents.map((position) => terms[position]);
  term.parents.forEach((parent) => parent.children.push(term));
}

// Return a set of the terms with all their relatives in one direction, "parents" or "children".
function withAll(direction, someTerms) {
  const reached = new Set(someTerms);
  for (const term of reached) term[direction].forEach((relative) => reached.add(relative));
  return reached;
}

const hitNameLines = await unpack("hit_names");

function hitName(line) {
  const [id, name] = JSON.parse(hitNameLines[line]);
  return { id, name };
}

// A protein has `predictions` and `labels`. Both are called entries, and each is a line in its row.
function unpackProtein([id, name, gene, note, set, labelledIn, hasEvalues, packedHits, closest, packedPredictions], line) {
  const hits = packedHits.map(([nameLine, evalue, identity, coverage]) => ({ nameLine, evalue, identity, coverage }));
  const predictions = packedPredictions.map(([term, probability, isCall, hit, note]) => ({
    term: terms[term], probability, isCall: Boolean(isCall), hit: hits[hit], note,
  }));
  const text = folded(`${id} ${name}`);
  return { id, name, gene, text, note, set, labelledIn, hasEvalues, closestHit: hits[closest], predictions, labels: null, line };
}

// A protein that is labelled in one aspect and predicted in another gets both in one row.
function addLabelled(proteins, packedLabelled) {
  const unlabelled = new Map(proteins.filter(({ set }) => set === "unlabelled").map((protein) => [protein.id, protein]));
  for (const [id, name, gene, note, packedLabels] of packedLabelled) {
    let protein = unlabelled.get(id);
    if (!protein) {
      protein = { id, name, gene, text: folded(`${id} ${name}`), note: "", set: "labelled", labelledIn: [], predictions: [] };
      proteins.push(protein);
    }
    protein.labelsNote = note;
    protein.labels = packedLabels.map(([term, isKnown, probability]) => ({ term: terms[term], isKnown: Boolean(isKnown), probability }));
  }
}

const proteins = (await unpackValues("proteins")).map(unpackProtein);
addLabelled(proteins, await unpackValues("labelled"));

let reasonLines; // This promise is made when the first reason is opened.

// Return the sum that gives a prediction's log-odds, or null if the page had no room for it.
async function reasonOf(protein, prediction) {
  const lines = await (reasonLines ??= unpack("reasons"));
  if (protein.line >= lines.length) return null;
  const [neighbours, reasons] = JSON.parse(lines[protein.line]);
  const [via, logOdds, baseline, head, unlisted, ...listed] = reasons[protein.predictions.indexOf(prediction)];
  const evidence = [];
  while (listed.length) {
    const [neighbour, hasTerm, contribution] = listed.splice(0, 3);
    const [nameLine, evalue, score] = neighbours[neighbour];
    evidence.push({ ...hitName(nameLine), evalue, score, hasTerm, contribution });
  }
  return { via: terms[via], logOdds, baseline, head, unlisted, evidence };
}
