// Lets a reader sort a figure's table by any column, and filter a long one. Without it the table keeps its query's order.
import { naturally } from "../../../data/model/natural-order.js";
import { h } from "./dom.js";
import { formatCount } from "./format.js";

const fewestFiltered = 6;

/** A number's cell holds its value, since its text is rounded. One without a value comes last in either direction. */
function compare(a: HTMLElement | undefined, b: HTMLElement | undefined, sign: number): number {
  if (!a?.classList.contains("number")) return sign * naturally(a?.textContent ?? "", b?.textContent ?? "");
  const [first, second] = [a.dataset.value, b?.dataset.value];
  if (first === undefined || second === undefined) return Number(first === undefined) - Number(second === undefined);
  return sign * (Number(first) - Number(second));
}

/** A heading's button sorts upwards, then downwards, and then puts the rows back as they were. */
function addSorting(table: HTMLTableElement, rows: HTMLTableRowElement[]): void {
  const headings = [...table.querySelectorAll("th")];
  for (const [index, heading] of headings.entries()) {
    const onclick = (): void => {
      const current = heading.getAttribute("aria-sort");
      const sign = current === null ? 1 : current === "ascending" ? -1 : 0;
      for (const each of headings) each.removeAttribute("aria-sort");
      if (sign !== 0) heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
      const sorted = sign === 0 ? rows : rows.toSorted((a, b) => compare(a.cells[index], b.cells[index], sign));
      table.tBodies[0]?.append(...sorted);
    };
    heading.append(h("button", { type: "button", title: "Sort by this column", onclick }, ...heading.childNodes));
  }
}

/** Keeps the rows that have every word typed. */
function filterFor(name: string, rows: HTMLTableRowElement[]): HTMLElement {
  const input = h("input", { type: "search", placeholder: "Filter rows" });
  input.setAttribute("aria-label", `Filter rows. ${name}`);
  const all = `${formatCount(rows.length)} rows`;
  const status = h("span", {}, all);
  status.setAttribute("role", "status");
  input.oninput = () => {
    const words = input.value.toLowerCase().split(/\s+/).filter(Boolean);
    for (const row of rows) {
      const texts = [...row.cells].map((cell) => (cell.textContent ?? "").toLowerCase());
      row.hidden = !words.every((word) => texts.some((text) => text.includes(word)));
    }
    const shown = rows.filter((row) => !row.hidden).length;
    status.textContent = words.length > 0 ? `${formatCount(shown)} of ${all}` : all;
  };
  return h("div", { className: "table-filter" }, input, status);
}

function addControls(region: Element): void {
  const table = region.querySelector("table");
  const rows = [...(table?.tBodies[0]?.rows ?? [])];
  if (!table || rows.length < 2) return;
  addSorting(table, rows);
  if (rows.length >= fewestFiltered) region.before(filterFor(region.getAttribute("aria-label") ?? "", rows));
}

for (const region of document.querySelectorAll(".framed .rows")) {
  // A field in a closed part makes Chromium lay out the whole part, which may have a thousand rows.
  const closed = region.closest("details:not([open])");
  if (closed) closed.addEventListener("toggle", () => addControls(region), { once: true });
  else addControls(region);
}
