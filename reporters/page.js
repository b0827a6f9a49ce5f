"use strict";
// Sorts and filters the page's tables, and opens a case's details under its row.
const ROWS_AT_FIRST = 100;
const tables = [...document.querySelectorAll("main > .scroll > table")];
const mainTable = tables.filter((table) => table.querySelector("template")).pop();

function onActivate(element, action) {
  element.tabIndex = 0;
  element.onclick = (event) => event.target.closest("a") || action();
  element.onkeydown = (event) => event.key === "Enter" && event.target === element && action();
}

function toggleDetails(row) {
  if (row.details) {
    row.details.remove();
    row.details = null;
  } else {
    row.details = document.createElement("tr");
    row.details.className = "details";
    const cell = row.details.insertCell();
    cell.colSpan = row.cells.length;
    cell.appendChild(document.createElement("div"))
      .append(row.querySelector("template").content.cloneNode(true));
    row.after(row.details);
  }
  row.ariaExpanded = Boolean(row.details);
}

// Empty cells go last, whatever the direction.
function sortRows(rows, column, direction) {
  const collator = new Intl.Collator("en", { numeric: true });
  const compare = (a, b) =>
    !a.textContent - !b.textContent ||
    direction * (a.dataset.order - b.dataset.order || collator.compare(a.textContent, b.textContent));
  rows.sort((a, b) => compare(a.cells[column], b.cells[column]));
}

function enhance(table) {
  const body = table.tBodies[0];
  const rows = [...body.rows];
  const titles = [...table.tHead.rows[0].cells];
  const filter = Object.assign(document.createElement("input"), {
    type: "search", placeholder: "Filter by name or verdict", ariaLabel: "Filter",
  });
  const more = Object.assign(document.createElement("button"), { hidden: true });
  let limit = ROWS_AT_FIRST;

  function show() {
    const words = filter.value.toLowerCase().split(/\s+/);
    const text = (row) => (row.text ??= [...row.cells].map((cell) => cell.textContent).join(" ").toLowerCase());
    const matching = rows.filter((row) => words.every((word) => !word || text(row).includes(word)));
    const shown = matching.slice(0, limit);
    shown.forEach((row) => (row.hidden = false));
    body.replaceChildren(...shown.flatMap((row) => (row.details ? [row, row.details] : row)));
    more.hidden = shown.length === matching.length;
    more.textContent = `Show more (${shown.length} of ${matching.length})`;
  }

  filter.oninput = show;
  more.onclick = () => {
    limit *= 5;
    show();
  };
  titles.forEach((title, column) => onActivate(title, () => {
    const direction = title.ariaSort === "ascending" ? -1 : 1;
    titles.forEach((other) => (other.ariaSort = null));
    title.ariaSort = direction > 0 ? "ascending" : "descending";
    sortRows(rows, column, direction);
    show();
  }));

  const cases = rows.filter((row) => row.querySelector("template"));
  cases.forEach((row) => onActivate(row, () => toggleDetails(row)));
  if (rows.length > ROWS_AT_FIRST || table === mainTable)
    table.parentElement.before(filter);
  table.parentElement.after(more);
  show();
  if (cases[0]?.querySelector(":scope > td.bad") && !document.querySelector(".details"))
    toggleDetails(cases[0]);
}

tables.forEach(enhance);
