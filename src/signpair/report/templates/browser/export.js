// This file copies or saves every protein that a view selects, and not only the page in sight.
// As in tsv.py, a text stays within its cell, and a spreadsheet does not run it as a formula.
function spreadsheetCell(value) {
  const text = String(value ?? "").replace(/[\t\r\n]+/g, " ").replace(/^(?=\s*[=+@-])/, "'");
  return text.includes('"') ? `"${text.replaceAll('"', '""')}"` : text;
}

const spreadsheetText = (rows) => rows.map((row) => `${row.map(spreadsheetCell).join("\t")}\n`).join("");

function saveTable(matches) {
  const text = spreadsheetText([EXPORT_COLUMNS, ...matches.flatMap(exportRows)]);
  const link = element("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "text/tab-separated-values" }));
  link.download = options.savedAs;
  link.click();
  URL.revokeObjectURL(link.href);
}

// Return a sentence that says how it went.
async function copyIds(matches) {
  try {
    await navigator.clipboard.writeText(spreadsheetText(matches.map(({ protein }) => [protein.id])));
    return `Copied ${counted(matches.length, "id")}.`;
  } catch {
    return "This browser does not let the page copy. Save the table instead.";
  }
}
