// Draws a plot's traces with Chart.js. A series has a colour and a marker; a group has a dash.

// Okabe and Ito's palette, which colour-blind readers tell apart, with a darker yellow.
const COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#222222", "#8c8400"];
const MARKERS = ["circle", "rect", "triangle", "rectRot", "crossRot", "star", "cross", "rectRounded"];
const STROKED = new Set(["crossRot", "star", "cross"]);
const DASHES = [[], [6, 4], [2, 3], [9, 3, 2, 3], [13, 5]];
const ROOF = "#3b4a57";

function isRoof(trace) {
  return trace.mark === "roof" || trace.mark === "envelope";
}

function distinct(values) {
  return [...new Set(values)];
}

/** Gives each trace its style, and returns the legend's keys. */
function assignStyles(traces) {
  const drawn = traces.filter((trace) => !isRoof(trace));
  const series = distinct(drawn.map((trace) => trace.series));
  const groups = distinct(drawn.map((trace) => trace.group));
  const hue = (i) => ({ colour: COLOURS[i % COLOURS.length], marker: MARKERS[i % MARKERS.length] });
  const dash = (i) => DASHES[i % DASHES.length] ?? [];
  const key = (field, label, style) => ({ label, style, covers: (trace) => trace[field] === label });
  if (series.length <= 1 && groups.length > 1) {
    for (const trace of traces) {
      const group = groups.indexOf(trace.group);
      trace.style = { ...(group < 0 ? { colour: ROOF } : hue(group)), dash: [] };
    }
    
    return groups.map((label, i) => key("group", label, { ...hue(i), dash: [] }));
  }
  for (const trace of traces) {
    const own = isRoof(trace) ? { colour: ROOF } : hue(series.indexOf(trace.series));
    trace.style = { ...own, dash: dash(trace.mark === "guide" ? 1 : groups.indexOf(trace.group)) };
  }
  const curved = (label) => drawn.some((trace) => trace.series === label && trace.mark === "curve");
  return [
    ...series.map((label, i) => key("series", label, { ...hue(i), dash: curved(label) ? [] : null })),
    ...(groups.length > 1 ? groups : []).map((label, i) => key("group", label, { colour: MUTED, dash: dash(i) })),
  ].filter((entry) => entry.label);
}

function swatch({ colour, marker, dash }) {
  const canvas = Object.assign(document.createElement("canvas"), { width: 78, height: 42 });
  const ctx = Object.assign(canvas.getContext("2d"), { strokeStyle: colour, fillStyle: colour, lineWidth: 2 });
  ctx.scale(3, 3);
  if (dash) {
    ctx.setLineDash(dash);
    ctx.stroke(new Path2D("M0 7H26"));
    ctx.setLineDash([]);
  }
  if (marker) Chart.helpers.drawPoint(ctx, { pointStyle: marker, radius: 4.5, borderWidth: 1 }, 13, 7);
  return canvas;
}

/** A Chart.js plug-in that calls `paint(ctx, x, y, chart)` at `moment`, clipped to the axes. */
function painter(moment, paint) {
  return {
    id: paint.name,
    [moment](chart) {
      const { ctx, scales } = chart;
      Chart.helpers.clipArea(ctx, chart.chartArea);
      ctx.font = `600 12px ${Chart.defaults.font.family}`;
      paint(ctx, (v) => scales.x.getPixelForValue(v), (v) => scales.y.getPixelForValue(v), chart);
      Chart.helpers.unclipArea(ctx);
    },
  };
}

function visibleTraces(chart) {
  return chart.data.datasets.filter((_, i) => chart.isDatasetVisible(i)).map((set) => set.trace);
}

function paintZones(ctx, x, y, chart) {
  const { left, right, top, height } = chart.chartArea;
  chart.config.data.zones.forEach((zone, i) => {
    const from = zone.from > 0 ? Math.max(left, x(zone.from)) : left;
    const to = zone.to > 0 ? Math.min(right, x(zone.to)) : right;
    ctx.fillStyle = i % 2 ? "#ffffff00" : "#0072b20d";
    ctx.fillRect(from, top, to - from, height);
    Object.assign(ctx, { fillStyle: MUTED, textAlign: "center" });
    if (to - from > ctx.measureText(zone.label).width) ctx.fillText(zone.label, (from + to) / 2, top + 15);
  });
}

function paintBands(ctx, x, y, chart) {
  for (const { mark, points, style } of visibleTraces(chart)) {
    ctx.beginPath();
    if (mark === "envelope") {
      for (const point of points) ctx.lineTo(x(point.x), y(point.y));
      ctx.lineTo(chart.chartArea.right, chart.chartArea.bottom);
      ctx.lineTo(chart.chartArea.left, chart.chartArea.bottom);
    } else if (mark === "curve" && points.length > 1) {
      for (const point of points) ctx.lineTo(x(point.x), y(point.high));
      for (const point of [...points].reverse()) ctx.lineTo(x(point.x), y(point.low));
    } else {
      for (const point of points) ctx.rect(x(point.x) - 2, y(point.high), 4, y(point.low) - y(point.high));
    }
    ctx.fillStyle = style.colour + (mark === "envelope" ? "0f" : "2e");
    ctx.fill();
  }
}

/** Names each roof above its line: below if another is in the way, and past any name nearby. */
function paintRoofNames(ctx, x, y, chart) {
  const roofs = visibleTraces(chart).filter((trace) => trace.mark === "roof").map(({ series, points, style }) => {
    const [from, to] = points.map((point) => ({ x: x(point.x), y: y(point.y) }));
    const flat = from.y === to.y;
    return { series, style, flat, anchor: flat ? to : from, angle: Math.atan2(to.y - from.y, to.x - from.x) };
  });
  const taken = [];
  for (const { series, style, flat, anchor, angle } of roofs) {
    const covered = roofs.some((other) => other.flat === flat && other.anchor.y < anchor.y && other.anchor.y > anchor.y - 17);
    const width = ctx.measureText(series).width;
    const crowd = taken.filter((other) => other.flat === flat && other.covered === covered && Math.abs(other.y - anchor.y) < 16);
    const along = crowd.reduce((end, other) => Math.max(end, other.end), 0) + 12;
    taken.push({ flat, covered, y: anchor.y, end: along + width });
    ctx.save();
    ctx.translate(anchor.x, anchor.y);
    ctx.rotate(angle);
    Object.assign(ctx, { fillStyle: style.colour, textAlign: flat ? "right" : "left" });
    const place = [series, flat ? -along : along, covered ? 15 : -6];
    Object.assign(ctx, { strokeStyle: "#ffffffcc", lineWidth: 3, lineJoin: "round" }).strokeText(...place);
    ctx.fillText(...place);
    ctx.restore();
  }
}

function paintTags(ctx, x, y, chart) {
  ctx.textAlign = "right";
  for (const { points, style } of visibleTraces(chart)) {
    ctx.fillStyle = style.colour;
    for (const point of points) if (point.tag) ctx.fillText(point.tag, x(point.x) - 9, y(point.y) + 4);
  }
}

function dataset(trace) {
  const { colour, marker, dash } = trace.style;
  const radius = { roof: 0, envelope: 0, dots: 5, guide: 2, curve: trace.points.length > 24 ? 2 : 3.2 }[trace.mark];
  return {
    trace,
    data: trace.points,
    showLine: trace.mark !== "dots",
    borderColor: colour,
    backgroundColor: dash.length ? "#fff" : colour,
    borderWidth: { roof: 1, guide: 1.3, envelope: 2.6 }[trace.mark] ?? 2,
    borderDash: dash,
    pointStyle: marker,
    pointRadius: radius * (marker === "circle" ? 1 : 1.2),
    pointHoverRadius: radius + 2,
    pointBorderWidth: STROKED.has(marker) ? 2.2 : 1.3,
  };
}

function tooltipLines(plot, { raw: point, dataset: { trace } }) {
  const interval = `95% interval ${quantity(point.low, plot.y)} to ${quantity(point.high, plot.y)}`;
  return [
    [trace.series, trace.group].filter(Boolean).join(" · "),
    `${plot.x.title}: ${quantity(point.x, plot.x)}`,
    `${plot.y.title}: ${quantity(point.y, plot.y)}`,
    point.low < point.high && interval,
    ...(point.note ?? "").split("\n"),
  ].filter(Boolean);
}

/** Draws `plot` on `canvas` and its keys in `legend`. Returns the Chart. */
function drawPlot(canvas, legend, plot) {
  const keys = assignStyles(plot.traces);
  const points = plot.traces.flatMap((trace) => trace.points);
  const roofed = plot.traces.some(isRoof);
  const chart = new Chart(canvas, {
    type: "scatter",
    data: { datasets: plot.traces.map(dataset), zones: plot.zones },
    options: {
      scales: {
        x: makeScale(plot.x, points.map((point) => point.x), roofed ? 0 : 0.025),
        y: makeScale(plot.y, points.map((point) => point.y), plot.zones.length ? 0.12 : 0.07),
      },
      interaction: { mode: "nearest", intersect: false },
      plugins: { tooltip: { callbacks: { label: (item) => tooltipLines(plot, item) } } },
    },
    plugins: [
      painter("beforeDatasetsDraw", paintZones),
      painter("beforeDatasetsDraw", paintBands),
      painter("afterDatasetsDraw", paintRoofNames),
      painter("afterDatasetsDraw", paintTags),
    ],
  });
  const groups = distinct(plot.traces.map((trace) => trace.group)).filter(Boolean);
  if (groups.length === 1) legend.append(element("span", { className: "view" }, groups[0]));
  for (const key of keys) {
    const button = element("button", { ariaPressed: "true" }, swatch(key.style), key.label);
    button.onclick = () => {
      key.off = !key.off;
      button.ariaPressed = String(!key.off);
      plot.traces.forEach((trace, i) => chart.setDatasetVisibility(i, !keys.some((k) => k.off && k.covers(trace))));
      chart.update();
    };
    legend.append(button);
  }
  return chart;
}
