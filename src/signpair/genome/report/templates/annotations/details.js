// This file builds the panel that shows what a protein's row leaves out: its hits, and all its calls.
// UniProt's sp|P56690|SYI_THET8 is shown as SYI_THET8, which says both the protein and the species.
const shortId = (id) => id.replace(/^(?:sp|tr)\|\w+\|(?=\w+$)/, "");

function callLine({ term, probability, supporters, note, byExperiment }) {
  const link = viewLink(term.name, { ...FIRST_VIEW, text: term.key });
  const key = term.name.includes(term.key) ? "" : element("small", "unbroken", term.key);
  const remarks = [byExperiment && "A hit has this term by experiment.", note && `This call ${note}.`].filter(Boolean).join(" ");
  const support = [supporters.map(shortId).join(", "), remarks].filter(Boolean).join(". ");
  return element("div", "call", element("span", "", link, " ", key), element("span", "probability", probabilityText(probability)), element("small", "", support));
}

function callLines(calls) {
  return options.aspects.flatMap(({ title }, aspect) => {
    const own = calls.filter(({ term }) => term.aspect === aspect);
    const heading = element("div", "call aspect", ...[title, "Probability", "Supporters"].map((text) => element("span", "", text)));
    return own.length ? [heading, ...own.map(callLine)] : [];
  });
}

function detailsPanel(protein, { hits, calls }) {
  const locus = protein.locus && protein.locus !== protein.id ? `, from the locus ${protein.locus}` : "";
  const lacking = [hits.length ? "" : " No significant hit.", calls.length ? "" : " No calls."];
  const panel = element("div", "details", element("p", "", counted(protein.length, "residue"), locus, ".", ...lacking));
  if (hits.length) panel.append(element("h3", "", "Where its best hits align"), alignmentPicture(protein, hits));
  if (calls.length) panel.append(element("h3", "", "Calls"), ...callLines(calls));
  return panel;
}
