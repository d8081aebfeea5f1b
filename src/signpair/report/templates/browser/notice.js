// This file says in words what a search selected, and why it selected nothing.
const SUGGESTED_TERMS = 8;
const LISTED_UNKNOWN = 20;

// `follow` is in controls.js. It shows another view, from which Back returns.
function viewLink(label, changes) {
  const link = element("a", "", label);
  link.href = "#proteins";
  link.addEventListener("click", (event) => follow(event, changes));
  return link;
}

const termLink = (term) => viewLink(term.name, { text: term.key, term: "", near: false });
const commaSeparated = (items) => items.flatMap((item, n) => [...item, n + 1 < items.length ? ", " : "."]);

function aboutTerms({ search, matches }, view) {
  const name = element("b", "", joined(search.terms.map((term) => term.name), "disjunction"));
  const below = search.terms.some(({ children }) => children.length) ? `, or a ${options.noun} below it` : "";
  const isLabelled = view.set === "labelled";
  const having = matches.filter(({ entries }) => entries.some(isAssigned)).length;
  const subject = having ? counted(having, "protein has", "proteins have") : "No protein here has";
  const sentences = [`${subject} ${isLabelled ? "the label" : "a call of"} `, name, `${below}.`];
  const menuValue = String(terms.indexOf(search.terms[0]));
  if (!byId("term").hidden) sentences.push(" ", viewLink("Rank all proteins by it", { text: "", term: menuValue, callsOnly: false }), ".");
  const parents = search.terms.flatMap((term) => term.parents);
  if (parents.length) sentences.push(" Above it: ", ...commaSeparated(parents.map((parent) => [termLink(parent)])));
  return sentences;
}

// Suggest the terms whose names contain the words, with the commonest first.
function suggestedTerms({ text, matches }) {
  if (text.length < 3) return [];
  const fitting = new Set(terms.filter(mentions(tokensOf(text).map(folded))));
  const counts = new Map([...fitting].map((term) => [term, 0]));
  for (const { protein } of fitting.size ? matches : []) {
    const called = protein.predictions.filter(({ isCall }) => isCall).map(({ term }) => term);
    for (const term of withAll("parents", called)) {
      if (fitting.has(term)) counts.set(term, counts.get(term) + 1);
    }
  }
  const commonest = [...counts].sort(([, a], [, b]) => b - a).slice(0, SUGGESTED_TERMS);
  const links = commonest.map(([term, count]) => [termLink(term), ` (${withCommas(count)})`]);
  return links.length ? [`Choose one ${options.noun} to see only its proteins: `, ...commaSeparated(links)] : [];
}

function aboutNearMatches({ text, isExact, isNear, matches, nearCount }) {
  if (!isNear) return nearCount ? ["Not shown: ", viewLink(counted(nearCount, "near match", "near matches"), { near: true }), ` for “${text}”.`] : [];
  if (isExact) return [`These near matches only contain “${text}”. `, viewLink("Show the exact matches", { near: false }), "."];
  return matches.length ? [`Nothing here is named exactly “${text}”. These are near matches, which only contain it.`] : [];
}

function notFound({ unknown }) {
  const more = unknown.length > LISTED_UNKNOWN ? ` and ${withCommas(unknown.length - LISTED_UNKNOWN)} more` : "";
  return unknown.length ? [`Not found: ${unknown.slice(0, LISTED_UNKNOWN).join(", ")}${more}.`] : [];
}

function aboutFilters({ text, search, matches, hiddenCount }) {
  const isWorthSaying = !matches.length || (text && search.named.length);
  if (!hiddenCount || !isWorthSaying) return [];
  if (proteins.every(({ set }) => set === "labelled") && !text) return ["No protein was predicted. Search for a labelled one."];
  if (!text) return ["No protein passes the filters. ", viewLink("Clear the filters", NO_FILTERS), "."];
  return [`The filters hide ${counted(hiddenCount, "matching protein")}. `, viewLink("Clear the filters", NO_FILTERS), "."];
}

// This names the words that narrow a list, or that no protein has together.
function aboutWords({ search, matches, hiddenCount }) {
  const narrowing = search.named.length && search.terms.length ? [search.terms[0].name] : search.words;
  const words = `“${narrowing.join(" ")}”`;
  const isEmpty = !matches.length && !hiddenCount;
  if (!narrowing.length) return [];
  if (search.named.length) return [isEmpty ? `None of the named proteins matches ${words}.` : `Only the named proteins that match ${words} are shown.`];
  return isEmpty && !search.unknown.length ? [`No protein has ${words} in its name or in one ${options.noun}.`] : [];
}

// What a reader looks for may be something that the page leaves out.
function aboutOmissions({ text, search, matches, isExact, hiddenCount }) {
  const mayBeMissing = search.unknown.length || (text && !isExact) || (text && !matches.length && !hiddenCount);
  return mayBeMissing ? omissions(search) : [];
}

function noticeParagraphs(selection, view) {
  const { search, isNear } = selection;
  const paragraphs = [
    search.terms.length && !search.named.length && !isNear ? aboutTerms(selection, view) : [],
    notFound(search),
    aboutWords(selection),
    aboutFilters(selection),
    aboutNearMatches(selection),
    isNear ? suggestedTerms(selection) : [],
    aboutOmissions(selection),
  ];
  return paragraphs.filter((parts) => parts.length).map((parts) => element("p", "", ...parts));
}
