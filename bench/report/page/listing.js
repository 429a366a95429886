// A table. A searchable one shows a page of its rows at a time, so it may hold very many.

const FIRST_ROWS = 12;
const MORE_ROWS = 500;

function makeListing({ title, caption, columns, rows, searchable }) {
  const body = element("tbody");
  const more = element("button", { className: "more" });
  const search = element("input", { type: "search", placeholder: "Search: words must all match", ariaLabel: `Search ${title}` });
  let limit = searchable ? FIRST_ROWS : Infinity;

  const makeRow = ({ cells, flagged }) =>
    element("tr", { className: flagged ? "flagged" : "" },
      ...cells.map((cell, i) => element("td", { className: columns[i].kind }, columns[i].kind === "number" ? typeset(cell) : cell)));

  function show() {
    const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const matches = rows.filter((row) => words.every((word) => (row.text ??= row.cells.join(" ").toLowerCase()).includes(word)));
    body.replaceChildren(...matches.slice(0, limit).map(makeRow));
    more.hidden = matches.length > 0 && matches.length <= limit;
    more.textContent = matches.length ? `${(matches.length - limit).toLocaleString("en-US")} more rows` : "Nothing matches";
  }
  search.oninput = () => {
    limit = FIRST_ROWS;
    show();
  };
  more.onclick = () => {
    limit += MORE_ROWS;
    show();
  };
  show();

  const head = element("tr", {}, ...columns.map((column) => element("th", { className: column.kind }, column.title)));
  return element("div", { className: "card listing" },
    element("div", { className: "heading" }, element("h3", {}, title), searchable && search),
    element("div", { className: "scroll" }, element("table", {}, element("thead", {}, head), body)),
    more,
    caption && element("p", { className: "caption" }, caption));
}
