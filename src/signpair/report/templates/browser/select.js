// This file selects and sorts the proteins that a view asks for.
// A match is a protein with those of its `entries` that fit. `byTerm` says that a term picked them.

const isAssigned = (entry) => entry.isCall || entry.isKnown; // Any other entry is only a probability.
const isSpecificCall = (entry) => Boolean(entry.isCall) && !entry.term.isBroad;
const mentions = (words) => ({ text }) => words.every((word) => text.includes(word));

// Specific calls come first, then broad calls and known labels, and then the rest.
const strength = (entry) => (isSpecificCall(entry) ? 4 : isAssigned(entry) ? 2 : 0) + (entry.probability ?? 0);
const strongest = (entries) => entries.reduce((best, entry) => (strength(entry) > strength(best) ? entry : best), entries[0]);

function narrowed(match, wantedTerms) {
  const entries = match.entries.filter(({ term }) => wantedTerms.has(term));
  return entries.length ? [{ ...match, entries, byTerm: true }] : [];
}

// The words that a protein's own name lacks must all be in one of its terms, or in a term above it.
function narrowedByWords(matches, words) {
  const termsByWords = new Map();
  return matches.flatMap((match) => {
    const lacking = words.filter((word) => !match.protein.text.includes(word));
    if (!lacking.length) return [match];
    const key = lacking.join(" ");
    if (!termsByWords.has(key)) termsByWords.set(key, withAll("children", terms.filter(mentions(lacking))));
    return narrowed(match, termsByWords.get(key));
  });
}

function matchesOf(search, toMatch) {
  const isExact = search.named.length || search.terms.length;
  if (!isExact && search.unknown.length) return [];
  const candidates = (search.named.length ? search.named : proteins).map(toMatch);
  if (!search.terms.length) return search.words.length ? narrowedByWords(candidates, search.words) : candidates;
  const wantedTerms = withAll("children", search.terms);
  if (search.named.length) return candidates.flatMap((match) => narrowed(match, wantedTerms));
  const having = (match) => narrowed({ ...match, entries: match.entries.filter(isAssigned) }, wantedTerms);
  return candidates.flatMap((match) => (search.alsoNamed.includes(match.protein) ? [match] : having(match)));
}

// Proteins without predictions are listed only when a search or the menu asks for them.
function filtered(matches, view) {
  if (view.set) matches = matches.filter(({ protein }) => isInSet(protein, view.set));
  else if (!view.text.trim()) matches = matches.filter(({ protein }) => protein.set !== "labelled");
  if (view.term) {
    const chosen = new Set([terms[view.term]]);
    matches = matches.flatMap((match) => narrowed(match, chosen));
  }
  if (!view.callsOnly) return matches;
  return matches.map((match) => ({ ...match, entries: match.entries.filter(isSpecificCall) })).filter(({ entries }) => entries.length);
}

const alphabetical = new Intl.Collator("en", { numeric: true }).compare;
const ascending = (a, b) => a - b;

function sorted(matches, order, direction) {
  const { key, compare } = ORDERS[order];
  return matches
    .map((match) => [key(strongest(match.entries), match.protein), match])
    .sort(([a], [b]) => direction * compare(a, b))
    .map(([, match]) => match);
}

const MOST_NEAR_WORDS = 20; // A longer text is a pasted list, which no one protein contains.

// Near matches only contain the words of the search. They are never mixed with exact matches.
function select(view) {
  const text = view.text.trim();
  const search = parseSearch(text);
  const toMatch = (protein) => ({ protein, entries: view.set === "labelled" ? protein.labels ?? [] : protein.predictions });
  const isExact = search.named.length > 0 || search.terms.length > 0;
  const direct = matchesOf(search, toMatch);
  const taken = new Set(direct.map(({ protein }) => protein));
  const containing = (tokens) => (tokens.length > MOST_NEAR_WORDS ? [] : matchesOf(parseWords(tokens), toMatch));
  const near = isExact ? containing(tokensOf(text)).filter(({ protein }) => !taken.has(protein)) : direct;
  const isNear = Boolean(text) && (!isExact || view.near);
  const unfiltered = isNear ? near : direct;

  let matches = filtered(unfiltered, view);
  const keepsListOrder = search.named.length && !isNear && !view.order;
  if (!keepsListOrder) matches = inFirstOrder(matches); // The sort is stable, so this breaks ties.
  if (view.order) matches = sorted(matches, view.order, view.direction);
  const hiddenCount = unfiltered.length - matches.length;
  return { text, search, matches, isExact, isNear, hiddenCount, nearCount: isExact ? filtered(near, view).length : 0 };
}
