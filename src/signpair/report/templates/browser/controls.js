// This file connects the controls to the table. On a screen, the table holds one page of proteins.
const PAGE_SIZE = options.pageSize;
const MOST_PRINTED_UNASKED = 1000; // A proteome has far more lines, which would fill hundreds of sheets.
const NO_FILTERS = { set: "", term: "", callsOnly: false };
const FIRST_VIEW = { text: "", ...NO_FILTERS, near: false, order: "", direction: 0, page: 0 };

// The controls and the table both follow the view, and the history keeps it for Back. A browser's own
// way of restoring controls tells no script, so the controls opt out of it with autocomplete="off".
let view = FIRST_VIEW;
let selection;

const table = byId("protein-table");
const pageCount = () => Math.ceil(selection.matches.length / PAGE_SIZE);
const countedMatches = (number) => (selection.isNear ? counted(number, "near match", "near matches") : counted(number, "protein"));

function showRows(matches, status) {
  const isUnfolded = (match) => selection.search.named.length > 0 && !selection.isNear && !match.byTerm && !view.callsOnly;
  table.tBodies[0].replaceChildren();
  for (const match of matches) table.tBodies[0].append(proteinRow(match, isUnfolded(match)));
  table.hidden = byId("export").hidden = !matches.length;
  byId("status").textContent = matches.length ? status : "No proteins match";
}

// A disabled button would lose the keyboard's focus, so the pager's buttons only say that they are.
function showPage() {
  const { matches } = selection;
  const start = view.page * PAGE_SIZE;
  const end = Math.min(start + PAGE_SIZE, matches.length);
  showRows(matches.slice(start, end), `${withCommas(start + 1)} to ${withCommas(end)} of ${countedMatches(matches.length)}`);
  byId("previous").ariaDisabled = start === 0;
  byId("next").ariaDisabled = end === matches.length;
  byId("pager").hidden = pageCount() < 2;
}

function showForPrint() {
  const { matches, text } = selection;
  const fitsOnPaper = (some) => some.reduce((sum, { entries }) => sum + (entries.filter(({ isCall }) => isCall).length || 1), 0) <= MOST_PRINTED_UNASKED;
  const all = countedMatches(matches.length);
  if (text || view.set || view.term || view.callsOnly || fitsOnPaper(matches)) return showRows(matches, `All ${all}`);
  const called = matches.filter(({ entries }) => entries.some(isSpecificCall));
  const advice = "With a search or a filter, every match is printed.";
  if (called.length && fitsOnPaper(called)) showRows(called, `The ${withCommas(called.length)} with a call among ${all}. ${advice}`);
  else byId("status").append(`. ${advice}`);
}

function showControls() {
  if (byId("search").value !== view.text) byId("search").value = view.text;
  byId("set").value = view.set;
  byId("term").value = view.term;
  byId("calls-only").checked = view.callsOnly;
  for (const heading of table.querySelectorAll("[data-sort]")) {
    heading.ariaPressed = heading.dataset.sort === view.order;
    heading.dataset.direction = heading.dataset.sort === view.order ? view.direction : 0;
  }
}

function remember() {
  try {
    history.replaceState(view, "");
  } catch {
    // Safari refuses a page that does this very often. Back then restores an earlier view.
  }
}

function update(changes) {
  view = { ...view, page: 0, ...changes };
  selection = select(view);
  if (view.page >= pageCount()) view.page = 0;
  byId("notice").replaceChildren(...noticeParagraphs(selection, view));
  showControls();
  showPage();
  remember();
}

// A link starts a new entry in the history, so that Back returns to the search before it.
function follow(event, changes) {
  event.preventDefault();
  history.pushState(view, "", "#proteins");
  update(changes);
  byId("proteins").scrollIntoView();
  byId("status").focus({ preventScroll: true });
}

function turnPage(step) {
  const page = view.page + step;
  if (page < 0 || page >= pageCount()) return;
  view = { ...view, page };
  showPage();
  remember();
  if (byId("results").getBoundingClientRect().top < 0) byId("results").scrollIntoView();
}

function sortBy(order) {
  update({ order, direction: order === view.order ? -view.direction : ORDERS[order].direction });
}

if (!byId("term").hidden) terms.forEach(({ name }, position) => byId("term").add(new Option(name, position)));
byId("search").addEventListener("input", ({ target }) => update({ text: target.value, near: false }));
byId("set").addEventListener("input", ({ target }) => update({ set: target.value }));
byId("term").addEventListener("input", ({ target }) => update({ term: target.value }));
byId("calls-only").addEventListener("input", ({ target }) => update({ callsOnly: target.checked }));
byId("previous").addEventListener("click", () => turnPage(-1));
byId("next").addEventListener("click", () => turnPage(1));
byId("save").addEventListener("click", () => saveTable(selection.matches));
byId("copy").addEventListener("click", async () => (byId("status").textContent = await copyIds(selection.matches)));
for (const heading of table.querySelectorAll("[data-sort]")) {
  heading.addEventListener("click", () => sortBy(heading.dataset.sort));
}
for (const link of document.querySelectorAll("[data-term]")) {
  const { term, set = "" } = link.dataset;
  link.addEventListener("click", (event) => follow(event, { ...FIRST_VIEW, text: term, set }));
}
// A plain link within the page starts an entry that has no view yet.
addEventListener("popstate", ({ state }) => (state ? update(state) : remember()));
addEventListener("beforeprint", showForPrint);
addEventListener("afterprint", showPage);
update(history.state ?? { text: byId("search").value }); // A reader may have typed during the unpacking.
