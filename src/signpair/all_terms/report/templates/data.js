// Unpacks what packing.py packed, and follows the hierarchy.
async function unpack(name) {
  const packed = atob(byId(`packed-${name}`).textContent);
  const bytes = new Uint8Array(packed.length);
  for (let n = 0; n < packed.length; n++) bytes[n] = packed.charCodeAt(n);
  const text = await new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"))).text();
  return text.split("\n").slice(0, -1);
}

const parsed = async (name) => (await unpack(name)).map((line) => JSON.parse(line));
const aspectNames = JSON.parse(byId("aspect-names").textContent);

const categories = (await parsed("terms")).map(([key, name, aspect, specific, parents]) => ({
  key, name: name || key, aspect, specific, parents, text: searchable(`${key} ${name}`),
}));
const byKey = new Map(categories.map((term) => [term.key, term]));
const byLooseKey = new Map(categories.map((term) => [searchable(term.key), term]));

const proteins = (await parsed("proteins")).map(([id, name, own, note, hit, called, probabilities], line) => ({
  id, name, note, probabilities, line,
  set: own ? "unlabelled" : "queries",
  hit: hit && hitOf({ id: hit[0], name: hit[1] }, hit.slice(2)),
  terms: called.map((term) => categories[term]),
  text: searchable(`${id} ${name}`),
}));

function hitOf(protein, [evalue, identity, coverage]) {
  return { protein, evalue, identity, coverage };
}

// The term and all its ancestors.
function lineage(term) {
  if (!term.lineage) {
    const found = new Set([term]);
    for (const each of found) each.parents.forEach((parent) => found.add(categories[parent]));
    term.lineage = [...found];
  }
  return term.lineage;
}

// The terms that pass the test, and all those below them.
function atOrBelow(test) {
  const passing = new Set(categories.filter(test));
  return passing.size ? new Set(categories.filter((term) => lineage(term).some((each) => passing.has(each)))) : passing;
}

let reasonLines;

// For a protein's nth call. There is none if the page had no room for it.
async function reasonOf(protein, n) {
  const [names, lines] = await (reasonLines ??= Promise.all([unpack("hits"), unpack("reasons")]));
  if (protein.line >= lines.length) return null;
  const [described, sums] = JSON.parse(lines[protein.line]);
  const hits = described.map(([line, ...facts]) => {
    const [id, name] = JSON.parse(names[line]);
    return hitOf({ id, name }, facts);
  });
  const [best, baseline, head, rest, ...listed] = sums[n];
  const evidence = [];
  while (listed.length) {
    const [hit, positive, contribution] = listed.splice(0, 3);
    evidence.push({ hit: hits[hit], positive, contribution });
  }
  return { best: hits[best], baseline, head, rest, evidence };
}
