// Lays out the page that page.hpp describes.

/** Strings among `children` become text nodes, so nothing from a result file is ever markup. */
function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

function addFigure(parent, { title, caption, wide, plots }) {
  const canvas = element("canvas", { role: "img", ariaLabel: title });
  const legend = element("div", { className: "legend" });
  const choice = element("select", { ariaLabel: `View of ${title}` });
  for (const plot of plots) choice.append(element("option", {}, plot.label));
  const view = plots.length > 1 ? choice : element("span", { className: "view" }, plots[0].label);
  parent.append(
    element("figure", { className: wide ? "card wide" : "card" },
      element("div", { className: "heading" }, element("h3", {}, title), view),
      legend,
      element("div", { className: "canvas" }, canvas),
      caption && element("figcaption", {}, caption)));
  choice.onchange = () => {
    const plot = plots[choice.selectedIndex];
    Chart.getChart(canvas)?.destroy();
    legend.replaceChildren();
    (plot.matrix.size > 0 ? drawHeatmap : drawPlot)(canvas, legend, plot);
  };
  return choice.onchange;
}

/** Figures and findings are written for terminals too, in ASCII. */
function typeset(text) {
  return text
    .replace(/(?<=\d) us\b/g, " µs")
    .replace(/(?<=\d)x(?=[ ,.)]|$)/g, "×")
    .replace(/(?<=\d)\^3/g, "³")
    .replace(/(?<=\d) (?=([nµm]s|([KMGT]i?)?B|[GT]Flop)\b)/g, "\u00a0");
}

function makeFinding({ section, topic, figure, text, tone }) {
  return element("a", { className: `card finding ${tone}`, href: `#${section}` },
    element("h3", {}, topic), element("strong", {}, typeset(figure)), element("p", {}, typeset(text)));
}

function addSection(id, title, ...children) {
  document.querySelector("nav .column").append(element("a", { href: `#${id}` }, title));
  document.querySelector("main").append(element("section", { id }, element("h2", {}, title), ...children));
}

function layOut(page) {
  document.title = `${page.title} · Portolan`;
  document.querySelector("h1").textContent = page.title;
  document.querySelector(".subtitle").textContent = page.subtitle;
  addSection("findings", "Findings", ...page.summaries.flatMap(({ title, findings }) => [
    title && element("h3", {}, title),
    element("div", { className: "findings" }, ...findings.map(makeFinding)),
  ]));
  // Charts take their size from the finished layout, so they are drawn last.
  const draws = page.sections.flatMap(({ id, title, intro, figures, listings }) => {
    const grid = element("div", { className: "figures" });
    addSection(id, title, intro && element("p", { className: "intro" }, intro), figures.length && grid, ...listings.map(makeListing));
    return figures.map((figure) => addFigure(grid, figure));
  });
  for (const draw of draws) draw();
}

Object.assign(Chart.defaults, { animation: false, maintainAspectRatio: false, color: MUTED });
Chart.defaults.devicePixelRatio = Math.max(2, devicePixelRatio); // sharp on paper too
Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
Chart.defaults.plugins.legend.display = false;
Chart.defaults.plugins.tooltip.displayColors = false;
layOut(JSON.parse(document.getElementById("page").textContent));
