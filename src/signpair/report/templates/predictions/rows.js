// This file builds a protein's row, with a line for each of its predictions and labels.
const hasUnlabelled = proteins.some(({ set }) => set === "unlabelled");

// What a reader has opened stays open after paging, and on paper.
const openReasons = new Map(); // This maps a prediction to its reason.
const unfoldedProteins = new Set();

function statusOf({ isCall, isKnown }) {
  if (isKnown !== undefined) return isKnown ? "known" : "not known";
  return isCall ? "call" : "no call";
}

function hitSummary(protein, { hit, note }) {
  if (note) return element("span", "hit muted", capitalised(note));
  if (!hit) return element("span", "hit muted", protein.hasEvalues ? "none" : "");
  const { id, name } = hitName(hit.nameLine);
  const summary = element("span", "hit one-line", `${hit.identity}% ${id} `, element("small", "", name));
  summary.title = name;
  return summary;
}

function reasonButton(protein, prediction, container) {
  const toggle = button("term", prediction.term.name, async () => {
    const reason = await reasonOf(protein, prediction);
    if (!openReasons.delete(prediction)) openReasons.set(prediction, reason);
    showReason();
  });
  function showReason() {
    toggle.ariaExpanded = openReasons.has(prediction);
    container.querySelector(".reason")?.remove();
    if (openReasons.has(prediction)) container.append(reasonPanel(protein, prediction, openReasons.get(prediction)));
  }
  showReason();
  return toggle;
}

function entryLine({ protein, entries, byTerm }, entry) {
  const isLabel = entry.isKnown !== undefined;
  const container = element("div", "entry");
  container.classList.toggle("weak", entry.term.isBroad || !isAssigned(entry));
  container.classList.toggle("matches", Boolean(byTerm) && entries.includes(entry));
  const hasReason = !isLabel && entry.probability !== null;
  const name = hasReason ? reasonButton(protein, entry, container) : element("span", "term", entry.term.name);
  const probability = element("span", "probability", isLabel && entry.probability === null ? "" : probabilityText(entry.probability));
  if (entry.isCall || isLabel) probability.append(" ", element("span", entry.isCall ? "badge" : "badge label", statusOf(entry)));
  container.prepend(element("div", "line", name, probability, isLabel ? "" : hitSummary(protein, entry)));
  return container;
}

const strongestFirst = (entries) => entries.toSorted((a, b) => strength(b) - strength(a));
const aspectNames = (positions) => positions.map((position) => options.aspects[position]);

// Predictions are grouped by aspect, and the aspects that were predicted without a call are named.
function predictionLines(match, isShown) {
  const { predictions, note, labelledIn, set } = match.protein;
  const linesOf = (entries) => strongestFirst(entries).filter(isShown).map((entry) => entryLine(match, entry));
  if (set === "labelled") return [];
  const lines = note ? [element("p", "remark", capitalised(note))] : [];
  if (note && !predictions.length) return lines;
  if (options.aspects.length < 2) return predictions.length ? [...lines, ...linesOf(predictions)] : [element("p", "remark", "No calls")];

  const withoutCalls = [];
  options.aspects.forEach((name, aspect) => {
    const entries = predictions.filter(({ term }) => term.aspect === aspect);
    if (entries.length) lines.push(element("p", "aspect", capitalised(name)), ...linesOf(entries));
    else if (!labelledIn.includes(aspect)) withoutCalls.push(name);
  });
  if (withoutCalls.length) lines.push(element("p", "remark", `No calls in ${joined(withoutCalls, "disjunction")}.`));
  return lines;
}

function labelLines(match, isShown) {
  const { labels, labelsNote, labelledIn, set } = match.protein;
  if (!labels && !labelledIn.length) return [];
  let sentence = "Labelled, so the model was trained on it and does not predict it.";
  if (labelledIn.length) sentence = `Labelled in ${joined(aspectNames(labelledIn))}, so not predicted there.`;
  else if (set !== "labelled") sentence = "Labelled for the rest, so not predicted there.";
  const lines = strongestFirst(labels ?? []).filter(isShown).map((entry) => entryLine(match, entry));
  return [element("p", "remark", `${sentence} ${labelsNote ?? ""}`.trim()), ...lines];
}

// A folded row shows the calls, and the entries that match or else the strongest one.
function entriesCell(match, isUnfolded) {
  const { protein, entries, byTerm } = match;
  const leading = byTerm ? entries : [strongest(entries)];
  const showsAll = isUnfolded || unfoldedProteins.has(protein) || protein.set === "labelled";
  const isShown = (entry) => showsAll || entry.isCall || leading.includes(entry);
  const cell = element("td", "text entries", ...predictionLines(match, isShown), ...labelLines(match, isShown));
  cell.tabIndex = -1;
  const foldedCount = [...protein.predictions, ...(protein.labels ?? [])].filter((entry) => !isShown(entry)).length;
  function unfold() {
    unfoldedProteins.add(protein);
    const unfolded = entriesCell(match, true);
    cell.replaceWith(unfolded);
    unfolded.focus({ preventScroll: true });
  }
  if (foldedCount) cell.append(button("more", `Show ${withCommas(foldedCount)} more`, unfold));
  return cell;
}

function closestHitLine({ hasEvalues, closestHit }) {
  if (!closestHit) return hasEvalues ? "No significant hit" : "";
  const { id, name } = hitName(closestHit.nameLine);
  return `Closest hit: ${`${id} ${name}`.trim()}, ${closestHit.identity}% identical over ${closestHit.coverage}%`;
}

function proteinRow(match, isUnfolded) {
  const { protein } = match;
  const heading = element("div", "protein", element("b", "", protein.id), " ", protein.name);
  const cell = element("td", "text", heading, element("small", "closest", closestHitLine(protein)));
  if (protein.set === "queries" && hasUnlabelled) heading.after(element("small", "", "A query. "));
  return element("tr", "", cell, entriesCell(match, isUnfolded));
}
