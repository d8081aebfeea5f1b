// This file builds the panel that shows how a prediction's probability adds up.
const textCell = (...children) => element("td", "text", ...children);

// Log-odds arrive as whole numbers, in units of their last decimal.
function logOddsCell(units) {
  const size = (Math.abs(units) / 10 ** options.decimals).toFixed(options.decimals);
  return element("td", "", (units < 0 ? "−" : "+") + size);
}

// A line must not break within an E-value such as 1e-33.
const unbroken = (text) => text.split(/( )/).map((word) => (word === " " ? word : element("span", "unbroken", word)));

function hitParagraph(title, { nameLine, evalue, identity, coverage }) {
  const { id, name } = hitName(nameLine);
  const alignment = `(E = ${evalue}, ${identity}% identical over ${coverage}% of this protein)`;
  return element("p", "", element("b", "", `${title}: `), `${id} ${name}`.trim(), " ", ...unbroken(alignment));
}

function homologyParagraphs({ hasEvalues, closestHit }, { hit }) {
  if (!hasEvalues) return [element("p", "", "No source has E-values, so homology was not tested.")];
  if (!closestHit) return [element("p", "", "No significant hit: nothing here rests on homology.")];
  const unsupported = element("p", "", element("b", "", `No significant hit has this ${options.noun},`), " so this does not rest on homology.");
  return [hitParagraph("Closest hit", closestHit), hit ? hitParagraph(`Best hit that has the ${options.noun}`, hit) : unsupported];
}

function evidenceRow({ id, name, hasTerm, score, evalue, contribution }) {
  const numbers = [...(score === undefined ? [] : [score]), evalue || "–"].map((text) => element("td", "", ...unbroken(text)));
  const protein = element("td", "text neighbour", id, " ", element("small", "", name));
  return element("tr", "", protein, textCell(hasTerm ? "yes" : "no"), ...numbers, logOddsCell(contribution));
}

function sumTable({ evidence, unlisted, head, baseline, logOdds }, probability) {
  const numberTitles = evidence[0]?.score === undefined ? ["E-value", "Adds"] : ["Score", "E-value", "Adds"];
  const headings = [element("th", "", "Labelled protein"), element("th", "text", "Has it"), ...numberTitles.map((title) => element("th", "", title))];
  function summandRow(className, title, units) {
    const heading = textCell(title);
    heading.colSpan = headings.length - 1;
    return element("tr", className, heading, logOddsCell(units));
  }
  const rows = [
    ...evidence.map(evidenceRow),
    summandRow("", `All ${evidence.length ? "other " : ""}labelled proteins`, unlisted),
    ...(head === null ? [] : [summandRow("", "The protein itself, such as its composition", head)]),
    summandRow("", "Baseline, before any evidence", baseline),
    summandRow("total", `Sum: the log-odds of a probability of ${probabilityText(probability)}`, logOdds),
  ];
  return element("table", "dense", element("thead", "", element("tr", "", ...headings)), element("tbody", "", ...rows));
}

function reasonPanel(protein, prediction, reason) {
  const { term } = prediction;
  const panel = element("div", "reason");
  if (term.key !== term.name || term.isBroad) panel.append(element("p", "muted", term.key, term.isBroad ? `, a broad ${options.noun}` : ""));
  panel.append(...homologyParagraphs(protein, prediction));
  if (reason?.via) panel.append(element("p", "", `This takes its probability from “${reason.via.name}”, which lies below it. The sum is that ${options.noun}’s.`));
  panel.append(reason ? sumTable(reason, prediction.probability) : element("p", "", "This page had no room for the reason. It is in predictions.tsv."));
  return panel;
}
