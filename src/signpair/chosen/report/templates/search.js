// The controls of the search. On a screen, only one page of rows is ever in the document.
const PAGE_SIZE = 15;
const FEW_LABELLED = 5;
const MOST_PRINTED_UNASKED = 1000; // rows; a proteome's would fill hundreds of sheets

const table = byId("prediction-table");

const alphabetical = new Intl.Collator("en", { numeric: true }).compare;
const orders = {
  protein: { compare: (a, b) => alphabetical(a.protein.id, b.protein.id), direction: 1 },
  category: { compare: (a, b) => alphabetical(a.category.name, b.category.name), direction: 1 },
  probability: { compare: (a, b) => b.rank - a.rank, direction: -1 },
  call: { compare: (a, b) => a.call - b.call, direction: -1 },
  hit: { compare: (a, b) => (a.hit?.identity ?? -1) - (b.hit?.identity ?? -1), direction: -1 },
};

// The controls and the table both follow this, and the history keeps it for Back. A browser's own
// way of restoring controls tells no script, so they opt out of it with autocomplete="off".
const view = { text: "", category: "", callsOnly: false, column: "probability", direction: -1, page: 0 };
let found; // what the view selects

function select() {
  const search = parseSearch(view.text);
  const category = categories[view.category];
  const passes = (row) => (!category || row.category === category) && (!view.callsOnly || row.call);
  const searched = rows.filter((row) => findsRow(search, row));
  const { compare } = orders[view.column];
  // The sort is stable, so ties stay most probable first.
  const matches = searched.filter(passes).sort((a, b) => view.direction * compare(a, b));
  const hidden = view.text.trim() ? searched.length - matches.length : 0;
  return { search, matches, hidden, labelled: labelled.filter((entry) => findsLabelled(search, entry)) };
}

function notice({ search, matches, hidden, labelled }) {
  const sentences = [];
  if (labelled.length) {
    const one = labelled.length === 1;
    const subject = one ? `${labelled[0].protein.id} is` : `${count(labelled.length)} matching proteins are`;
    sentences.push(`${subject} labelled: the model was trained on ${one ? "it" : "them"}. See “Labelled proteins” below.`);
  }
  if (search.unknown.length) sentences.push(`Not found: ${search.unknown.join(", ")}.`);
  if (hidden && !matches.length) sentences.push(`The filters hide ${count(hidden)} matching ${hidden > 1 ? "rows" : "row"}.`);
  const lacking = search.unknown.length || !(matches.length || hidden || labelled.length);
  if (lacking && !data.complete) sentences.push("This page does not hold every protein.");
  return sentences.join(" ");
}

function fill(body, nodes) {
  body.replaceChildren();
  for (const node of nodes) body.append(node); // too many to spread into arguments
}

function showRows(shown, status) {
  fill(table.tBodies[0], shown.flatMap(predictionRows));
  table.hidden = !shown.length;
  byId("status").textContent = shown.length ? status : "No predictions match";
}

function showLabelled(most) {
  const total = found.labelled.length;
  fill(byId("labelled-table").tBodies[0], found.labelled.slice(0, most).map(labelledRow));
  byId("labelled").hidden = !total;
  byId("all-labelled").hidden = total <= most;
  byId("all-labelled").textContent = `Show all ${count(total)}`;
}

function showPage() {
  const total = found.matches.length;
  const start = view.page * PAGE_SIZE < total ? view.page * PAGE_SIZE : 0;
  const end = Math.min(start + PAGE_SIZE, total);
  showRows(found.matches.slice(start, end), `${count(start + 1)} to ${count(end)} of ${count(total)}`);
  showLabelled(found.search.named ? Infinity : FEW_LABELLED);
  byId("previous").disabled = start === 0;
  byId("next").disabled = end === total;
  byId("previous").hidden = byId("next").hidden = total <= PAGE_SIZE;
}

function showForPrint() {
  const { matches } = found;
  const filtered = view.text.trim() || view.category || view.callsOnly;
  if (filtered || matches.length <= MOST_PRINTED_UNASKED) {
    showRows(matches, `All ${count(matches.length)} matching rows`);
  } else {
    const calls = matches.filter((row) => row.call);
    const shown = calls.length ? calls : matches.slice(0, PAGE_SIZE);
    const which = calls.length ? `The ${count(calls.length)} calls among` : `The first ${PAGE_SIZE} of`;
    showRows(shown, `${which} ${count(matches.length)} rows. With a search or a filter, every matching row is printed.`);
  }
  showLabelled(Infinity);
}

function showControls() {
  if (byId("search").value !== view.text) byId("search").value = view.text;
  byId("category").value = view.category;
  byId("calls-only").checked = view.callsOnly;
  table.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
  const heading = table.querySelector(`[data-sort=${view.column}]`).parentElement;
  heading.setAttribute("aria-sort", view.direction > 0 ? "ascending" : "descending");
}

function update(changes) {
  Object.assign(view, { page: 0 }, changes);
  found = select();
  byId("notice").textContent = notice(found);
  byId("notice").hidden = !byId("notice").textContent;
  showControls();
  showPage();
  remember(view);
}

function sortBy(column) {
  update({ column, direction: column === view.column ? -view.direction : orders[column].direction });
}

function showCallsOf(key) {
  update({ text: "", category: String(categories.findIndex((each) => each.key === key)), callsOnly: true });
}

categories.forEach(({ name }, position) => byId("category").add(new Option(name, position)));
byId("search").addEventListener("input", ({ target }) => update({ text: target.value }));
byId("category").addEventListener("input", ({ target }) => update({ category: target.value }));
byId("calls-only").addEventListener("input", ({ target }) => update({ callsOnly: target.checked }));
byId("previous").addEventListener("click", () => update({ page: view.page - 1 }));
byId("next").addEventListener("click", () => update({ page: view.page + 1 }));
byId("all-labelled").addEventListener("click", () => showLabelled(Infinity));
for (const button of table.querySelectorAll("[data-sort]")) {
  button.addEventListener("click", () => sortBy(button.dataset.sort));
}
for (const link of document.querySelectorAll("[data-calls-of]")) {
  link.addEventListener("click", () => showCallsOf(link.dataset.callsOf));
}
addEventListener("hashchange", () => remember(view)); // a link within the page starts an entry without a state
addEventListener("beforeprint", showForPrint);
addEventListener("afterprint", showPage);
update(history.state);
