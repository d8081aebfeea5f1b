// This file builds a protein's row, which opens to show its details.
const MOST_OPENED_UNASKED = 3; // A search that names no more proteins than this opens them.

// What a reader has opened or closed stays so after paging, and on paper.
const chosenStates = new Map();
const loadedDetails = new Map();

const rowCell = (className, ...children) => element("td", `text ${className}`, ...children);

function productCell(protein) {
  const { name, given, note } = protein;
  const cell = rowCell("product", element("span", isNamed(protein) ? "" : "muted", name));
  if (given && folded(given) !== folded(name)) cell.append(element("small", "", `Given: ${given}`));
  if (note) cell.append(element("small", "caution", capitalised(note)));
  return cell;
}

// A term that few of the genome's proteins have says more than a common one, such as ATP binding.
const timesCalled = new Map();
for (const { term } of proteins.flatMap(({ predictions }) => predictions)) timesCalled.set(term, (timesCalled.get(term) ?? 0) + 1);
const rarestFirst = ({ term: a }, { term: b }) => a.aspect - b.aspect || timesCalled.get(a) - timesCalled.get(b);

// A row shows the calls that a search picked. Otherwise it shows the EC numbers, and the rarest call of the first aspect.
function callsCell({ protein, entries, byTerm }) {
  const others = protein.predictions.filter(({ term }) => kindOf(term) !== "ec").toSorted(rarestFirst);
  const shown = byTerm ? entries : [...callsOf(protein, "ec"), ...others.slice(0, 1)];
  const cell = rowCell("calls", ...shown.map(({ term }) => element("div", byTerm ? "picked" : "", term.name)));
  const hiddenCount = protein.predictions.length - shown.length;
  if (hiddenCount) cell.append(element("small", "", `and ${withCommas(hiddenCount)} more`));
  return cell;
}

function bestHitCell(protein) {
  const hit = protein.bestHit;
  if (!hit) return rowCell("best muted", "no hit");
  return rowCell("best", `${percentText(hit.identity)} identical `, element("small", "", `over ${percentText(coverage(hit, protein))}`));
}

function proteinRow(match, isNamedBySearch) {
  const { protein } = match;
  const opensUnasked = isNamedBySearch && selection.matches.length <= MOST_OPENED_UNASKED;
  const isOpen = () => chosenStates.get(protein) ?? opensUnasked;
  const panel = rowCell("");
  panel.colSpan = 6;
  const panelRow = element("tr", "opened", panel);
  const toggle = button("term", protein.id, () => {
    chosenStates.set(protein, !isOpen());
    showDetails();
  });

  // Details that are loaded are shown without waiting, since a printer does not wait.
  async function showDetails() {
    toggle.ariaExpanded = isOpen();
    panelRow.hidden = !isOpen();
    if (!isOpen()) return;
    if (!loadedDetails.has(protein)) loadedDetails.set(protein, await detailsOf(protein));
    panel.replaceChildren(detailsPanel(protein, loadedDetails.get(protein)));
  }
  showDetails();

  const probability = rowCell("probability", isNamed(protein) ? probabilityText(protein.probability) : "");
  const cells = [rowCell("protein", toggle), rowCell("gene", protein.gene), productCell(protein), probability, callsCell(match), bestHitCell(protein)];
  const rows = new DocumentFragment();
  rows.append(element("tr", "", ...cells), panelRow);
  return rows;
}
