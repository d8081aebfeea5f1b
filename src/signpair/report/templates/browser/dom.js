// These helpers build elements and text. Users' text only ever becomes text nodes, never markup.
const byId = (id) => document.getElementById(id);

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

function button(className, label, onClick) {
  const node = element("button", className, label);
  node.addEventListener("click", onClick);
  return node;
}

const withCommas = (number) => number.toLocaleString("en");
const counted = (number, one, many = `${one}s`) => `${withCommas(number)} ${number === 1 ? one : many}`;
const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const joined = (words, type = "conjunction") => new Intl.ListFormat("en-GB", { type }).format(words);

// A probability arrives rounded to three decimals or more, so 0 and 1 are not exact.
function probabilityText(probability) {
  if (probability === null) return "–";
  if (probability === 0) return "<0.001";
  return probability === 1 ? ">0.999" : String(probability).padEnd(5, "0");
}
