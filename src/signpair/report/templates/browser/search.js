// This file works out what the text in the search box asks for.

// Map each folded name to the items that have it.
function indexBy(items, namesOf) {
  const index = new Map();
  for (const item of items) {
    for (const name of new Set(namesOf(item).filter(Boolean).map(folded))) {
      if (!index.has(name)) index.set(name, []);
      index.get(name).push(item);
    }
  }
  return index;
}

// Besides its id, a protein goes by its accession, its unversioned id, its locus, its gene and its product.
function otherNames({ id, locus, name, gene }) {
  const ids = [id, ...id.split("|").filter((part) => part.length > 3)];
  const product = name.startsWith(`${gene} `) ? name.slice(gene.length) : "";
  return [...ids, ...ids.map((part) => part.replace(/\.\d+$/, "")), locus, gene, name, product];
}

// The indexes are built by the first search, so that the page opens sooner.
let builtIndexes;
const indexes = () => (builtIndexes ??= {
  ids: indexBy(proteins, ({ id }) => [id]),
  otherNames: indexBy(proteins, otherNames),
  firstWords: indexBy(proteins, ({ name }) => name.split(" ", 1)),
  termKeys: indexBy(terms, ({ key, otherKeys }) => [key, ...otherKeys]),
  termNames: indexBy(terms, ({ name }) => [name]),
  termWords: new Set(terms.flatMap(({ text }) => text.split(" "))),
  allText: [...proteins, ...terms].map(({ text }) => text).join("\n"),
});

// Look up an id or a key. Where two differ only in case, the one that was typed wins.
function lookUp(index, field, text) {
  const items = index.get(folded(text));
  const sameCase = items?.filter((item) => item[field] === text);
  return sameCase?.length ? sameCase : items;
}

const proteinsWithId = (text) => lookUp(indexes().ids, "id", text) ?? [];
const proteinsNamed = (text) => lookUp(indexes().ids, "id", text) ?? indexes().otherNames.get(folded(text)) ?? [];
const termsNamed = (text) => lookUp(indexes().termKeys, "key", text) ?? indexes().termNames.get(folded(text)) ?? [];

// Commas, semicolons and quotes part the items of a list, unless they are within a name such as ADE5,7.
function tokensOf(text) {
  const split = (token) => (proteinsNamed(token).length ? [token] : token.split(/[,;"]/));
  return [...new Set(text.split(/\s+/).flatMap(split).filter(Boolean))];
}

// In a list, only an id, a locus or a gene names a protein. A word such as "kinase" may be a whole product too.
const listedProteins = (token) =>
  proteinsNamed(token).filter(({ id, locus = "", gene }) => folded(id).includes(folded(token)) || [locus, gene].map(folded).includes(folded(token)));

// A search has these parts:
//   named      the proteins that it names exactly
//   terms      the terms that it names exactly
//   alsoNamed  the proteins whose id is the very name or key of one of those terms
//   words      folded words that must all occur in a protein's name or in one of its terms
//   unknown    whatever the page does not hold
// Terms and words narrow the named proteins.
function parseSearch(text) {
  const empty = { named: [], terms: [], words: [], unknown: [] };
  if (!text) return empty;
  const whole = text.replace(/^"(.*)"$/, "$1");
  if (termsNamed(whole).length) return { ...empty, terms: termsNamed(whole), alsoNamed: proteinsWithId(whole) };
  if (proteinsNamed(whole).length) return { ...empty, named: proteinsNamed(whole) };
  const tokens = tokensOf(text);
  return tokens.some((token) => listedProteins(token).length) ? parseList(tokens) : parseWords(tokens);
}

function parseWords(tokens) {
  const unknown = tokens.filter((token) => !indexes().allText.includes(folded(token)));
  return { named: [], terms: [], words: tokens.map(folded), unknown };
}

// Only a whole word narrows a list, so that a missing MET1 is never taken for a part of MET12.
function parseList(tokens) {
  const named = tokens.flatMap(listedProteins);
  const others = tokens.filter((token) => !listedProteins(token).length);
  const exactTerms = termsNamed(others.join(" "));
  if (exactTerms.length) return { named: [...new Set(named)], terms: exactTerms, words: [], unknown: [] };

  const { termWords, firstWords } = indexes();
  const narrows = (word) => termWords.has(word) || named.every(({ text }) => text.split(" ").includes(word));
  const words = others.map(folded).filter(narrows);
  const rest = others.filter((token) => !words.includes(folded(token)));
  const byFirstWord = rest.flatMap((token) => firstWords.get(folded(token)) ?? []); // HO is a gene, though it has no digit.
  const unknown = rest.filter((token) => !firstWords.has(folded(token)));
  return { named: [...new Set([...named, ...byFirstWord])], terms: [], words, unknown };
}
