// Sorting, filtering and moving between documents. The address after # says what is shown.
const byId = (id) => document.getElementById(id);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const text = byId("text");
const rows = new Map(all("tr[data-document]").map((row) => [row.dataset.document, row]));
const kinds = new Set(); // The kinds of error to show; everything if there are none.
const LONG_DOCUMENT = 300; // In sentences. Past this, only those on screen are laid out.
let openRow = null;
let overviewScroll = 0;

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

function sortBy(heading) {
  const table = heading.closest("table");
  const sign = heading.ariaSort === "ascending" ? -1 : 1;
  const compareText = new Intl.Collator(undefined, { numeric: true }).compare;
  const sorted = [...table.tBodies[0].rows].sort((first, second) => {
    const [a, b] = [first.cells[heading.cellIndex], second.cells[heading.cellIndex]];
    return sign * (a.dataset.v ? a.dataset.v - b.dataset.v : compareText(a.textContent, b.textContent));
  });
  table.tBodies[0].append(...sorted);
  for (const other of all("th", table)) other.ariaSort = null;
  heading.ariaSort = sign > 0 ? "ascending" : "descending";
}

function applyFilters() {
  const wanted = (item) => (item.dataset.k ?? "").split(" ").some((kind) => kinds.has(kind));
  for (const button of all("[data-kind]")) button.ariaPressed = kinds.has(button.dataset.kind);
  for (const item of [...rows.values(), ...text.children]) item.hidden = kinds.size && !wanted(item);
  for (const item of all(".note, .m[data-k]", text)) item.classList.toggle("wanted", wanted(item));
  text.classList.toggle("filtered", kinds.size > 0);
  byId("nothing").hidden = !kinds.size || Boolean(text.querySelector(".sentence:not([hidden])"));
  if (openRow) {
    linkNeighbour(byId("previous"), "previousElementSibling");
    linkNeighbour(byId("next"), "nextElementSibling");
  }
}

// Previous and Next follow the table as it is sorted and filtered.
function linkNeighbour(link, direction) {
  let row = openRow[direction];
  while (row?.hidden) row = row[direction];
  if (row) link.href = `#${row.dataset.document}`;
  else link.removeAttribute("href");
}

function route() {
  const place = location.hash.slice(1);
  const wasOpen = openRow;
  if (!wasOpen) overviewScroll = scrollY;
  openRow = rows.get(place) ?? null;
  byId("overview").hidden = Boolean(openRow);
  byId("viewer").hidden = !openRow;
  showTreebank(place.split("-")[0]);
  if (openRow) {
    openDocument(place);
    scrollTo(0, 0);
  } else if (wasOpen) {
    scrollTo(0, overviewScroll);
  }
}

function showTreebank(name) {
  const sections = all(".treebank");
  const shown = sections.find((s) => s.dataset.treebank === name) ?? sections.find((s) => !s.hidden);
  for (const section of sections) section.hidden = section !== shown;
  for (const tab of all(".tabs a")) tab.ariaCurrent = tab.hash === `#${shown.dataset.treebank}`;
}

function openDocument(id) {
  const { content } = byId(`text-${id}`);
  text.classList.toggle("long", content.childElementCount > LONG_DOCUMENT);
  text.replaceChildren(content.cloneNode(true));
  byId("name").textContent = openRow.cells[0].textContent;
  byId("caption").textContent = openRow.dataset.caption;
  for (const button of all("#viewer [data-kind]")) {
    button.lastElementChild.textContent = all(`.note[data-k="${button.dataset.kind}"]`, text).length;
  }
  cracChoose(text, null);
  applyFilters();
}

function describeEntity(mention) {
  byId("legend").hidden = Boolean(mention);
  byId("entity").hidden = !mention;
  if (!mention) return;
  const notes = all(`.note[data-about~="${mention.dataset.m}"]`, text).map((n) => n.cloneNode(true));
  byId("entity").replaceChildren(element("h3", `Entity ${mention.dataset.e}`), ...notes);
  listMentions("Mentions", "p:not([data-side]) .lit");
  listMentions("Gold", '[data-side="gold"] .lit');
  listMentions("Predicted", '[data-side="pred"] .lit');
  listMentions("Predicted elsewhere (dashed)", '[data-side="pred"] .related');
  listMentions("Gold elsewhere (dashed)", '[data-side="gold"] .related');
}

function listMentions(heading, selector) {
  const pieces = new Map(); // A discontinuous mention is drawn in several.
  for (const piece of all(selector, text)) {
    pieces.set(piece.dataset.m, [...(pieces.get(piece.dataset.m) ?? []), piece]);
  }
  if (!pieces.size) return;
  byId("entity").append(element("h4", `${heading}: ${pieces.size}`));
  for (const group of pieces.values()) {
    const sentence = group[0].closest(".sentence");
    const button = element("button", element("small", sentence.dataset.n), group.map(wordsOf).join(" … "));
    button.onclick = () => {
      sentence.hidden = false;
      group[0].scrollIntoView({ block: "center" });
      group[0].focus({ preventScroll: true });
    };
    byId("entity").append(button);
  }
}

function wordsOf(piece) {
  const copy = piece.cloneNode(true);
  for (const markup of all("b, em", copy)) markup.remove();
  return copy.textContent;
}

for (const button of all("th button")) button.onclick = () => sortBy(button.parentElement);
for (const button of all("[data-kind]")) {
  button.onclick = () => {
    if (!kinds.delete(button.dataset.kind)) kinds.add(button.dataset.kind);
    applyFilters();
  };
}
text.addEventListener("chosen", (event) => describeEntity(event.detail));
addEventListener("hashchange", route);
history.scrollRestoration = "manual";
if (rows.size === 1 && !location.hash) location.replace(`#${[...rows.keys()][0]}`);
route();
