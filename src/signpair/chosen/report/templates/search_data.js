// Unpacks what search.py packed, and finds proteins in it.
const data = JSON.parse(document.getElementById("prediction-data").textContent);

const categories = data.categories.map(([key, name]) => ({ key, name, text: searchable(`${key} ${name}`) }));
const proteins = data.proteins.map(([id, name]) => ({ id, name, text: searchable(`${id} ${name}`) }));
const hits = data.hits.map(([protein, evalue, identity, coverage]) => ({
  protein: proteins[protein], evalue, identity, coverage,
}));
const records = data.records.map(([protein, note, homologue, hit]) => ({
  protein: proteins[protein], note, homologue, hit: hits[hit],
}));
const rows = data.rows.map(([record, category, probability, call, hit, logOdds, baseline, others, head, note, via, evidence], rank) => ({
  record: records[record],
  protein: records[record].protein,
  category: categories[category],
  via: categories[via],
  hit: hits[hit],
  rank, probability, call, logOdds, baseline, others, head, note, evidence,
}));
const labelled = data.labelled.map(([protein, tested, has, lacks]) => ({
  protein: proteins[protein], tested, has, lacks,
}));

const findsRow = ({ named, words }, { protein, category }) =>
  (!named || named.has(protein)) && words.every((word) => protein.text.includes(word) || category.text.includes(word));

const findsLabelled = ({ named, words }, { protein }) =>
  named ? named.has(protein) : words.length > 0 && words.every((word) => protein.text.includes(word));
