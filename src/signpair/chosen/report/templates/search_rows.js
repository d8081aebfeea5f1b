// The rows of the two tables, and the evidence panel.
const MISSING = "–";

function homologyLines({ record, hit }) {
  if (record.homologue === null) return [element("p", "", "No source has E-values, so homology was not tested.")];
  if (!record.hit) return [element("p", "", "No significant hit: nothing here rests on homology.")];
  return [hitLine("Closest homologue", record.hit), hitLine("Best hit in the category", hit)];
}

function contributionRow([protein, positive, score, evalue, contribution]) {
  const numbers = [score, evalue || MISSING, signed(contribution)].map(numberCell);
  return element("tr", "", proteinCell(proteins[protein]), textCell(positive ? "yes" : "no"), ...numbers);
}

function summandRow(className, title, value) {
  const heading = textCell(title);
  heading.colSpan = 4;
  return element("tr", className, heading, numberCell(signed(value)));
}

function sumTable({ evidence, others, head, baseline, logOdds, probability }) {
  const headings = [
    ...["Training protein", "In the category"].map((title) => element("th", "text", title)),
    ...["Score", "E-value", "Contribution"].map((title) => element("th", "", title)),
  ];
  const body = element(
    "tbody",
    "",
    ...evidence.map(contributionRow),
    summandRow("", `All ${evidence.length ? "other " : ""}training proteins`, others),
    ...(head === null ? [] : [summandRow("", "The protein’s own composition", head)]),
    summandRow("", "Baseline, before any evidence", baseline),
    summandRow("total", `Sum: the log-odds of a probability of ${probability}`, logOdds),
  );
  return element("table", "dense", element("thead", "", element("tr", "", ...headings)), body);
}

function evidenceRow(row) {
  const via = row.via ? [element("p", "", `This takes its probability from “${row.via.name}”, which lies below it. The sum is that category’s.`)] : [];
  const cell = element("td", "", element("div", "panel", ...homologyLines(row), ...via, sumTable(row)));
  cell.colSpan = 6;
  return element("tr", "evidence", cell);
}

function evidenceButton(row) {
  const button = element("button", "", "Evidence");
  button.setAttribute("aria-expanded", Boolean(row.open));
  button.addEventListener("click", () => {
    row.open = !row.open;
    button.setAttribute("aria-expanded", row.open);
    if (row.open) button.closest("tr").after(evidenceRow(row));
    else button.closest("tr").nextElementSibling.remove();
  });
  return button;
}

function hitCell({ hit, record, note }) {
  if (note) return element("td", "text muted", "none ", element("small", "", `The call ${note}.`));
  if (!hit) return element("td", "text muted", record.homologue === null ? MISSING : "none");
  return element("td", "text hit", `${hit.protein.id}, ${hit.identity}% identical `, element("small", "", hit.protein.name));
}

function predictionRows(row) {
  const own = element(
    "tr",
    "prediction",
    proteinCell(row.protein),
    textCell(row.category.name),
    numberCell(row.probability ?? MISSING),
    textCell(row.call ? element("span", "badge", "call") : element("small", "", row.record.note)),
    hitCell(row),
    element("td", "text toggle", row.baseline === null ? "" : evidenceButton(row)),
  );
  return row.open ? [own, evidenceRow(row)] : [own];
}

function categoriesCell(entries, otherwise) {
  const line = ([category, probability]) => element("div", "", categories[category].name, " ", element("b", "", probability ?? ""));
  return entries.length ? textCell(...entries.map(line)) : element("td", "text muted", otherwise);
}

function labelledRow({ protein, tested, has, lacks }) {
  const others = categoriesCell(lacks, tested ? "none" : "never held out");
  return element("tr", "", proteinCell(protein), categoriesCell(has, "none of these categories"), others);
}
