// Users' text reaches the page through textContent alone.
const entities = JSON.parse(document.getElementById("data").textContent);
const [SOURCE, TARGET, TAG, , COUNT, DIFFICULTY, DIVERSITY, , WRITTEN, CARRIED] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9];
const uses = (row) => row[WRITTEN] + row[CARRIED];
const FRACTIONS = [3, 5, 6], ROWS_SHOWN = 300, POINTS_SHOWN = 4000;
const COLOURS = ["#4c78a8", "#f58518", "#54a24b", "#b279a2", "#e45756", "#72b7b2", "#9d755d"];
const tags = [...new Set(entities.map((row) => row[TAG]))].sort();
const search = document.getElementById("search");
const headers = [...document.querySelectorAll("#entities th")];
let order = { column: 3, sign: 1 };

function draw(parent, name, attributes, text) {
  const element = document.createElementNS(parent.namespaceURI, name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  if (text !== undefined) element.textContent = text;
  return parent.appendChild(element);
}

function plot(rows) {
  const svg = document.getElementById("plot");
  svg.replaceChildren();
  const widest = Math.max(1, Math.ceil(entities.reduce((most, row) => Math.max(most, row[DIVERSITY]), 0)));
  const most = entities.reduce((most, row) => Math.max(most, uses(row)), 1);
  const x = (value) => 70 + (value / widest) * 900, y = (value) => 390 - value * 350;
  const colour = (tag) => COLOURS[tags.indexOf(tag) % COLOURS.length];
  for (let tick = 0; tick <= 5; tick++) {
    draw(svg, "line", { x1: 60, x2: 980, y1: y(tick / 5), y2: y(tick / 5) });
    draw(svg, "text", { x: 52, y: y(tick / 5) + 4, "text-anchor": "end" }, (tick / 5).toFixed(1));
  }
  for (let tick = 0; tick <= widest; tick++) draw(svg, "text", { x: x(tick), y: 412, "text-anchor": "middle" }, tick);
  draw(svg, "text", { x: 520, y: 434, "text-anchor": "middle" }, "Context diversity C (nats)");
  draw(svg, "text", { transform: "translate(14 215) rotate(-90)", "text-anchor": "middle" }, "Difficulty T");
  tags.slice(0, COLOURS.length).forEach((tag, at) => {
    draw(svg, "circle", { cx: 76 + at * 110, cy: 12, r: 6, fill: colour(tag) });
    draw(svg, "text", { x: 88 + at * 110, y: 17 }, tag.slice(0, 10));
  });
  const step = Math.ceil(rows.length / POINTS_SHOWN);
  for (const row of rows.filter((_, at) => at % step === 0)) {
    const r = 2 + 5 * Math.sqrt(uses(row) / most);
    const point = draw(svg, "circle", { cx: x(row[DIVERSITY]), cy: y(row[DIFFICULTY]), r, fill: colour(row[TAG]) });
    draw(point, "title", {}, `${row[SOURCE]} → ${row[TARGET]}: ${row[COUNT]} mentions, in ${uses(row)} new pairs`);
  }
}

function show() {
  const query = search.value.trim().toLowerCase();
  const rows = entities.filter((row) => row.slice(0, 3).some((text) => text.toLowerCase().includes(query)));
  plot(rows);
  const { column, sign } = order;
  rows.sort((a, b) => sign * ((a[column] > b[column]) - (a[column] < b[column])));
  const body = document.querySelector("#entities tbody");
  body.replaceChildren();
  for (const row of rows.slice(0, ROWS_SHOWN)) {
    const line = draw(body, "tr", {});
    row.slice(0, headers.length).forEach((value, at) => {
      const text = FRACTIONS.includes(at) ? value.toFixed(2) : value.toLocaleString("en");
      draw(line, "td", at > TAG ? { class: "n" } : { dir: "auto" }, text);
    });
  }
  headers.forEach((header, at) =>
    header.setAttribute("aria-sort", at !== column ? "none" : sign > 0 ? "ascending" : "descending"));
  document.getElementById("shown").textContent =
    `${Math.min(rows.length, ROWS_SHOWN)} of ${rows.length.toLocaleString("en")} matching entities shown`;
}

headers.forEach((header, column) => header.addEventListener("click", () => {
  order = { column, sign: order.column === column ? -order.sign : 1 };
  show();
}));
search.addEventListener("input", show);
show();
