// This file unpacks a page's `options` and `terms`, and has the tools to unpack the rest.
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
  key, otherKeys: [], name: name || key, aspect, isBroad, parents, children: [], text: folded(`${key} ${name}`),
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
