// The controls of the search. Only one page of proteins is ever in the document.
const PAGE_SIZE = 10;
const SUGGESTED_TERMS = 8;
const LISTED_UNKNOWN = 20;

const view = { text: "", set: "", specificOnly: false, page: 0 };
let found; // what the view selects

const hasSpecific = ({ terms }) => terms.some((term) => term.specific);
const ranked = [...proteins.filter(hasSpecific), ...proteins.filter((protein) => !hasSpecific(protein))];
const mentions = (words) => ({ text }) => words.every((word) => text.includes(word));

function searchTerm(term) {
  const below = atOrBelow((each) => each === term);
  const matches = ranked.filter(({ id, terms }) => id === term.key || terms.some((each) => below.has(each)));
  return { matches, highlighted: below, term, words: [], unknown: [] };
}

// The words that a protein's own name lacks must all be in one of its terms.
function searchWords({ named, words, unknown }) {
  const known = new Map();
  const below = (some) => {
    const key = some.join(" ");
    if (!known.has(key)) known.set(key, atOrBelow(mentions(some)));
    return known.get(key);
  };
  const fits = (protein) => {
    const lacking = words.filter((word) => !protein.text.includes(word));
    if (!lacking.length) return true;
    const terms = below(lacking);
    return protein.terms.some((term) => terms.has(term));
  };
  // In a long list of ids that are all unknown, each would otherwise be tried on every protein.
  const possible = words.every((word) => categories.some(mentions([word])) || proteins.some(mentions([word])));
  const matches = possible ? (named ? [...named] : ranked).filter(fits) : [];
  return { matches, highlighted: words.length ? below(words) : new Set(), words, unknown };
}

function select() {
  const text = view.text.trim();
  const term = byKey.get(text) ?? byLooseKey.get(searchable(text));
  const searched = term ? searchTerm(term) : searchWords(parseSearch(text));
  const passes = (protein) => (!view.set || protein.set === view.set) && (!view.specificOnly || hasSpecific(protein));
  const matches = searched.matches.filter(passes);
  return { ...searched, matches, hidden: searched.matches.length - matches.length };
}

function notice({ matches, hidden, unknown }) {
  const sentences = [];
  const more = unknown.length - LISTED_UNKNOWN;
  if (unknown.length) sentences.push(`Not found: ${unknown.slice(0, LISTED_UNKNOWN).join(", ")}${more > 0 ? ` and ${count(more)} more` : ""}.`);
  if (hidden && !matches.length) sentences.push(`The filters hide ${count(hidden)} matching ${hidden > 1 ? "proteins" : "protein"}.`);
  if (unknown.length || !(matches.length || hidden)) {
    sentences.push(byId("capped") ? "This page does not hold every protein." : "Proteins that are labelled in every aspect are not listed.");
  }
  return sentences.join(" ");
}

function termLink(term) {
  const link = element("a", "", term.name);
  link.href = "#proteins";
  link.addEventListener("click", () => update({ text: term.key }));
  return link;
}

// The term that was asked for with its parents, or else the commonest whose names fit the words.
function aboutTerms({ term, words, matches }) {
  const listed = (terms, after) => terms.flatMap((each, n) => [termLink(each), after(each), n + 1 < terms.length ? ", " : "."]);
  if (term) {
    const parents = term.parents.map((parent) => categories[parent]);
    const above = parents.length ? [" Above it: ", ...listed(parents, () => "")] : [];
    return ["Proteins called with ", element("b", "", term.name), ", or with a term below it.", ...above];
  }
  if (words.join("").length < 3) return [];
  const fitting = new Set(categories.filter(mentions(words)));
  const counts = new Map();
  for (const protein of fitting.size ? matches : []) {
    const own = new Set(protein.terms.flatMap((called) => lineage(called).filter((each) => fitting.has(each))));
    for (const each of own) counts.set(each, (counts.get(each) ?? 0) + 1);
  }
  const commonest = [...counts.keys()].sort((a, b) => counts.get(b) - counts.get(a)).slice(0, SUGGESTED_TERMS);
  return commonest.length ? ["Matching terms: ", ...listed(commonest, (each) => ` (${count(counts.get(each))})`)] : [];
}

function showPage() {
  const total = found.matches.length;
  const start = view.page * PAGE_SIZE < total ? view.page * PAGE_SIZE : 0;
  const end = Math.min(start + PAGE_SIZE, total);
  const table = byId("protein-table");
  table.tBodies[0].replaceChildren(...found.matches.slice(start, end).map((protein) => proteinRow(protein, found.highlighted)));
  table.hidden = !total;
  byId("status").textContent = total ? `${count(start + 1)} to ${count(end)} of ${count(total)}` : "No proteins match";
  byId("previous").disabled = start === 0;
  byId("next").disabled = end === total;
  byId("previous").hidden = byId("next").hidden = total <= PAGE_SIZE;
}

function say(id, ...content) {
  byId(id).replaceChildren(...content);
  byId(id).hidden = !byId(id).textContent;
}

function update(changes) {
  Object.assign(view, { page: 0 }, changes);
  found = select();
  if (byId("search").value !== view.text) byId("search").value = view.text;
  byId("set").value = view.set;
  byId("specific-only").checked = view.specificOnly;
  say("notice", notice(found));
  say("matching-terms", ...aboutTerms(found));
  showPage();
  remember(view);
}

function turnPage(step) {
  update({ page: view.page + step });
  byId("search").scrollIntoView({ block: "nearest" });
}

byId("search").addEventListener("input", ({ target }) => update({ text: target.value }));
byId("set").addEventListener("input", ({ target }) => update({ set: target.value }));
byId("specific-only").addEventListener("input", ({ target }) => update({ specificOnly: target.checked }));
byId("previous").addEventListener("click", () => turnPage(-1));
byId("next").addEventListener("click", () => turnPage(1));
for (const link of document.querySelectorAll("[data-term]")) {
  link.addEventListener("click", () => update({ text: link.dataset.term, set: link.dataset.set, specificOnly: false }));
}
addEventListener("hashchange", () => remember(view)); // a link within the page starts an entry without a state
update(history.state ?? { text: byId("search").value }); // which may have been typed during the unpacking
