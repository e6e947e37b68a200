const CHANGES_LISTED = 6;
const panel = document.getElementById("picked");
const known = panel && JSON.parse(document.getElementById("what-ifs").dataset.chances);
const matchRows = all("#matches [data-match]");
const races = all(".bars[data-shown]").map(table => ({ table, rows: all("tr", table), listed: all("tr:not([hidden])", table) }));
const tieCells = all(".tie").map(tie => all("[data-cell]", tie).map(node => Number(node.dataset.cell))).filter(cells => cells.length === 2);
const liveCells = all("[data-cell]").map(node => ({ node, original: node.cloneNode(true) }));
let latestPicks;

function writePercent(chance, decimals) {
  const least = 10 ** -decimals;
  if (chance === 0 || chance === 1) return `${100 * chance}%`;
  if (100 * chance < least) return `<${least}%`;
  return 100 * chance > 100 - least ? `>${100 - least}%` : `${(100 * chance).toFixed(decimals)}%`;
}

function pick(button) {
  const { key } = button.closest("[data-key]").dataset;
  changeAddress({ [key]: button.getAttribute("aria-pressed") === "true" ? null : RESULTS[button.value] });
}

// The button that was pressed is about to go, so the focus returns to a pick.
function clearPicks(button) {
  const picked = all('[aria-pressed="true"]', button.closest("td") ?? document).find(each => each.offsetParent);
  (picked ?? chooser).focus({ preventScroll: true });
  changeAddress(Object.fromEntries(matchRows.map(row => [row.dataset.key, null])));
}

function picksOf(state) {
  return matchRows
    .map(row => ({ row, match: Number(row.dataset.match), result: RESULTS.indexOf(state.get(row.dataset.key)) }))
    .filter(({ match, result }) => known.after[match][result]);
}

// Show the picks of the address, and the chances after them.
async function showPicks() {
  if (!panel) return;
  const state = address();
  const picks = (latestPicks = picksOf(state));
  for (const old of all(".fixtures .clear")) old.remove();
  for (const button of all("[aria-pressed]")) {
    const isPicked = state.get(button.closest("tr").dataset.key) === RESULTS[button.value];
    button.disabled = false;
    button.setAttribute("aria-pressed", isPicked);
    if (isPicked) button.closest("details")?.setAttribute("open", "");
    if (isPicked) button.after(element("button", "clear", "Clear all picks")); // for the keyboard: it shows in focus
  }
  panel.setAttribute("aria-busy", true);
  const found = picks.length ? await estimate(known, picks, tieCells) : {};
  if (picks !== latestPicks) return;

  const decimals = picks.length === 1 ? 1 : 0;
  showChanges(showCells(found, decimals), decimals);
  showPoints(found.chances ? picks : []);
  for (const race of races) showRace(race, Boolean(found.chances));
  sortTable();
  const results = `If ${picks.map(({ row, result }) => row.querySelector(`[value="${result}"]`).title).join("; ")}.`;
  panel.querySelector("p").replaceChildren(element("b", "", results), " ", verdict(found, decimals));
  panel.hidden = !picks.length;
  panel.setAttribute("aria-busy", false);
  document.body.classList.toggle("picking", Boolean(found.chances));
  const { style } = document.documentElement;
  style.setProperty("--picked", `"${found.chances ? CSS.escape(results) : ""}"`); // heads every printed sheet
  const height = `${panel.offsetHeight}px`;
  for (const each of [style, document.body.style]) each.setProperty("--panel", height);
  fitTables();
}

// List the teams that lead a race after the picks, or that are most in doubt, in order.
function showRace({ table, rows, listed }, isPicking) {
  const chance = row => Number(row.cells[1].dataset.value);
  const interest = row => ("edge" in table.dataset ? -Math.abs(chance(row) - 0.5) : chance(row));
  const inTheRace = rows.filter(row => chance(row) >= table.dataset.longShot).sort((one, other) => interest(other) - interest(one));
  const shown = isPicking ? inTheRace.slice(0, table.dataset.shown).sort((one, other) => chance(other) - chance(one)) : listed;
  for (const row of rows) row.hidden = !shown.includes(row);
  table.tBodies[0].prepend(...shown);
  table.style.setProperty("--most", Math.max(0.01, ...shown.map(chance)));
}

function verdict({ chances, margin, kept, of }, decimals) {
  const [some, total] = [kept, of].map(runs => runs?.toLocaleString("en"));
  if (!chances) {
    const why = of ? `only ${some} of the page’s ${total} had all these results` : "this page has none to count here";
    return element("span", "too-few", `Too few simulations are left to tell: ${why}. Take a pick back.`);
  }
  const rounding = 0.5 * 10 ** -decimals;
  const points = (Math.ceil(10 * (100 * margin + rounding)) / 10).toFixed(1);
  const source = of ? `From ${some} of ${total} simulations. ` : "";
  return element("span", "margin", `${source}Figures are within ${points} percentage points. Faded ones ignore your picks.`);
}

// Write each chance with what it was, and return the changes.
function showCells({ chances, noise }, decimals) {
  const changes = new Map();
  for (const { node, original } of liveCells) {
    const cell = Number(node.dataset.cell);
    const before = Number(original.dataset.value);
    const now = chances ? chances[cell] : before;
    const text = chances ? writePercent(now, decimals) : original.textContent;
    const short = now === 1 ? "✓" : now === 0 ? "–" : writePercent(now, 0).slice(0, -1);
    Object.assign(node.dataset, { value: now, short });
    node.style.setProperty("--p", now);
    node.classList.toggle("none", now === 0);
    node.replaceChildren(element("span", "", text));
    const least = Math.max(10 ** (-decimals - 2), 3 * Math.sqrt(noise * before * (1 - before)));
    if (chances && text !== writePercent(before, decimals) && Math.abs(now - before) > least) {
      const tone = ["good", "bad", "mixed"].find(name => original.classList.contains(name));
      const news = now > before || tone === "mixed" ? tone : tone === "good" ? "bad" : "good";
      const was = element("small", `was news ${news}`, element("i", "", "was "), writePercent(before, decimals));
      was.dataset.short = writePercent(before, 0).slice(0, -1);
      node.append(was);
      const column = node.closest(".tiles div")?.querySelector("dt").textContent;
      if (column) changes.set(cell, { team: cell % known.teams, column, before, now, news });
    }
  }
  return [...changes.values()];
}

// List the largest change of each team, with that of the followed team first.
function showChanges(changes, decimals) {
  const isFollowed = change => optionOf(change.team).selected;
  const size = change => Math.abs(change.now - change.before);
  changes.sort((one, other) => isFollowed(other) - isFollowed(one) || size(other) - size(one));
  const largest = changes.filter((change, place) => changes.findIndex(each => each.team === change.team) === place);
  const lines = largest.slice(0, CHANGES_LISTED).map(({ team, column, before, now, news }) => {
    const figures = [`${writePercent(before, decimals)} → `, element("b", `news ${news}`, writePercent(now, decimals))];
    const subject = [element("b", "", optionOf(team).text), " ", element("small", "", column)];
    return element("li", "", element("span", "", ...subject), element("span", "", ...figures));
  });
  panel.querySelector("ul").replaceChildren(...lines);
}

// Put the points that the picks bring beside those that the teams have.
function showPoints(picks) {
  const gained = {};
  for (const { row, result } of picks.filter(({ row }) => row.dataset.worth)) {
    const [home, away] = row.dataset.team.split(" ");
    const worth = row.dataset.worth.split(" ").map(Number);
    gained[home] = (gained[home] ?? 0) + worth[result];
    gained[away] = (gained[away] ?? 0) + worth[2 - result];
  }
  for (const node of all("[data-points]")) {
    const points = gained[node.dataset.points];
    const mark = points === undefined ? "" : element("small", `was news ${points ? "good" : ""}`, `+${points}`);
    node.replaceChildren(node.dataset.value, mark);
  }
}
