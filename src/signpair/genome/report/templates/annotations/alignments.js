// This file draws where a protein's hits align on it. Positions are the protein's, in residues from its start.

// A hit's unaligned ends are drawn to scale for up to this many of the protein's lengths beyond it.
// A giant hit would otherwise shrink the protein to a dot.
const MOST_OVERHANG = 0.75;

// "100%" must mean all.
const percentText = (share) => `${share < 1 ? Math.min(99, Math.round(100 * share)) : 100}%`;
const rangeText = (start, end) => `${withCommas(start)}–${withCommas(end)}`;
const extentOf = (hit) => [hit.start - hit.hitStart, hit.end + hit.length - hit.hitEnd];

// Return a function that draws a stretch of residues, on a scale that has room for the protein and its hits.
function painterFor(protein, hits) {
  const ends = [0, protein.length, ...hits.flatMap(extentOf)];
  const left = Math.max(Math.min(...ends), -MOST_OVERHANG * protein.length);
  const right = Math.min(Math.max(...ends), (1 + MOST_OVERHANG) * protein.length);
  return (className, from, to) => {
    const stretch = element("i", className);
    stretch.style.left = `${(100 * (Math.max(from, left) - left)) / (right - left)}%`;
    stretch.style.right = `${(100 * (right - Math.min(to, right))) / (right - left)}%`;
    stretch.classList.toggle("cut-left", from < left);
    stretch.classList.toggle("cut-right", to > right);
    return stretch;
  };
}

const track = (label, ...stretches) => element("div", "track", element("div", "", ...label), element("div", "lane", ...stretches));

function hitTrack(protein, hit, paint) {
  const facts = [
    `${percentText(hit.identity)} identical`,
    `E = ${hit.evalue}`,
    `at ${rangeText(hit.start, hit.end)}`,
    `${percentText(hitCoverage(hit))} of the hit (${rangeText(hit.hitStart, hit.hitEnd)} of ${withCommas(hit.length)})`,
  ];
  const label = [element("b", "", hit.id), ` ${hit.name}`, element("small", "", facts.join(" · "))];
  return track(label, paint("span", 0, protein.length), paint("unaligned", ...extentOf(hit)), paint("aligned", hit.start - 1, hit.end));
}

function alignmentPicture(protein, hits) {
  const paint = painterFor(protein, hits);
  const own = track([element("b", "", "This protein")], paint("own", 0, protein.length));
  const picture = element("figure", "alignments", own, ...hits.map((hit) => hitTrack(protein, hit, paint)));
  const cut = picture.querySelector(".cut-left, .cut-right") ? " An arrow marks an end that is too long to draw." : "";
  picture.append(element("p", "caption", `The thick part of a hit aligns with this protein. Its thin ends are left unaligned.${cut}`));
  return picture;
}
