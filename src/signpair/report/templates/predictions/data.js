// This file unpacks what browser.py packed into `proteins`.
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

const isInSet = (protein, set) => (set === "labelled" ? Boolean(protein.labels) : protein.set === set);

function omissions() {
  if (!options.holdsAll) return ["This page does not hold every protein."];
  return proteins.some(({ labels }) => labels) ? [] : ["Proteins that are labelled in every aspect are not listed."];
}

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
