// A protein's row, and the reason for a call. Log-odds are in hundredths.
const logOddsCell = (value) => numberCell(signed(value / 100, 2));
const shown = (probability) => (probability === 1 ? ">0.999" : String(probability).padEnd(5, "0"));

function summandRow(className, title, value) {
  const heading = textCell(title);
  heading.colSpan = 3;
  return element("tr", className, heading, logOddsCell(value));
}

function hitRow({ hit, positive, contribution }) {
  return element("tr", "", proteinCell(hit.protein), textCell(positive ? "yes" : "no"), numberCell(hit.evalue), logOddsCell(contribution));
}

function sumTable({ evidence, rest, head, baseline }) {
  const total = evidence.reduce((sum, { contribution }) => sum + contribution, rest + head + baseline);
  const headings = [element("th", "", "Hit"), element("th", "text", "Has it"), element("th", "", "E-value"), element("th", "", "Adds")];
  const body = element(
    "tbody",
    "",
    ...evidence.map(hitRow),
    summandRow("", `All ${evidence.length ? "other " : ""}hits`, rest),
    summandRow("", "The protein’s own make-up", head),
    summandRow("", "Baseline, from how common the term is", baseline),
    summandRow("total", "Sum: the log-odds of the probability", total),
  );
  return element("table", "dense", element("thead", "", element("tr", "", ...headings)), body);
}

function reasonPanel(term, reason) {
  const title = element("p", "muted", `${term.key}, a ${term.specific ? "specific" : "broad"} term`);
  if (!reason) return element("div", "reason", title, element("p", "", "This page had no room for the reason. It is in predictions.tsv."));
  const support = reason.best
    ? hitLine("Best hit with the term", reason.best)
    : element("p", "", element("b", "", "No significant hit has this term,"), " so the call does not rest on homology.");
  return element("div", "reason", title, support, sumTable(reason));
}

function callLine(protein, n, highlighted) {
  const term = protein.terms[n];
  const button = element("button", "", term.name);
  const kinds = ["call", term.specific ? "" : "broad", highlighted.has(term) ? "matches" : ""];
  const line = element("div", kinds.join(" "), button, element("span", "", shown(protein.probabilities[n])));
  let panel;
  button.ariaExpanded = false;
  button.addEventListener("click", async () => {
    button.ariaExpanded = button.ariaExpanded !== "true";
    const reason = await reasonOf(protein, n);
    panel ??= reasonPanel(term, reason);
    if (button.ariaExpanded === "true") line.after(panel);
    else panel.remove();
  });
  return line;
}

// By aspect, with the specific calls first.
function callsCell(protein, highlighted) {
  const { terms, probabilities } = protein;
  if (!terms.length) return element("td", "text calls muted", protein.note || "No calls");
  const order = [...terms.keys()].sort((a, b) => terms[b].specific - terms[a].specific || probabilities[b] - probabilities[a]);
  const lines = aspectNames.flatMap((name, aspect) => {
    const own = order.filter((n) => terms[n].aspect === aspect).map((n) => callLine(protein, n, highlighted));
    return own.length && aspectNames.length > 1 ? [element("small", "", name), ...own] : own;
  });
  return element("td", "text calls", ...lines);
}

function closestCell({ hit }) {
  if (!hit) return element("td", "text hit muted", "none significant");
  return element("td", "text hit", `${hit.protein.id}, ${hit.identity}% identical over ${hit.coverage}% `, element("small", "", hit.protein.name));
}

const proteinRow = (protein, highlighted) =>
  element("tr", "", proteinCell(protein), callsCell(protein, highlighted), closestCell(protein));
