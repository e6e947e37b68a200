for (const table of document.querySelectorAll("table.sortable")) {
  const body = table.tBodies[0];
  const rows = [...body.rows];
  const headings = [...table.tHead.rows[0].cells];
  headings.forEach((heading, column) => heading.addEventListener("click", () => {
    const isNumber = "value" in rows[0].cells[column].dataset;
    // Numbers start with the largest and names with A; a second click turns the order round.
    const descending = heading.ariaSort ? heading.ariaSort === "ascending" : isNumber;
    const compare = (a, b) => isNumber
      ? a.dataset.value - b.dataset.value
      : a.textContent.localeCompare(b.textContent, "en", { numeric: true });
    for (const other of headings) other.ariaSort = null;
    heading.ariaSort = descending ? "descending" : "ascending";
    body.append(...[...rows].sort((a, b) => compare(a.cells[column], b.cells[column]) * (descending ? -1 : 1)));
  }));
}
