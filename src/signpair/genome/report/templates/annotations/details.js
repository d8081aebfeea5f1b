// This file builds the panel that shows all that is known of one protein.
function facts({ locus, id, length, name, probability, gene, given, note }) {
  const lines = [
    ["Product", probability === null ? name : `${name} (probability ${probabilityText(probability)})`],
    ["Gene", gene],
    ["Given product", given],
    ["Locus", locus === id ? "" : locus],
    ["Length", counted(length, "residue")],
    ["Note", capitalised(note)],
  ];
  return element("dl", "", ...lines.filter(([, text]) => text).flatMap(([title, text]) => [element("dt", "", title), element("dd", "", text)]));
}

function callLine({ term, probability, supporters, note }) {
  const link = viewLink(term.name, { ...FIRST_VIEW, text: term.key });
  const key = term.name.includes(term.key) ? "" : element("small", "unbroken", term.key);
  const support = [supporters.join(", "), capitalised(note)].filter(Boolean).join(". ");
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
  const panel = element("div", "details", facts(protein));
  if (calls.length) panel.append(element("h3", "", "Calls"), ...callLines(calls));
  else if (hits.length) panel.append(element("p", "", "No calls."));
  if (hits.length) panel.append(element("h3", "", "Where its best hits align"), alignmentPicture(protein, hits));
  else if (!calls.length) panel.append(element("p", "", "No significant hit, so nothing is predicted."));
  return panel;
}
