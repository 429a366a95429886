// Draws a rank-by-rank matrix. Darker is slower, so it also prints in grey.

function shade(share) {
  return `hsl(${200 + 10 * share}, 70%, ${88 - 66 * share}%)`;
}

/** Draws `plot.matrix` on `canvas` and its range in `legend`. Returns the Chart. */
function drawHeatmap(canvas, legend, plot) {
  const { size, values, axis, low_is_slow: lowIsSlow } = plot.matrix;
  const known = Float64Array.from(values.filter((value) => value !== null)).sort();
  const [least, median, most] = [known[0], known[known.length >> 1], known[known.length - 1]];
  // Only a link that is much slower than the median gets the darkest shade.
  const [best, worst] = lowIsSlow ? [most, Math.min(least, median / 2)] : [least, Math.max(most, median * 2)];
  const share = (value) => Math.log(value / best) / Math.log(worst / best);

  function paintCells(ctx, x, y) {
    const [width, height] = [x(1) - x(0), y(1) - y(0)];
    const gap = height > 6 ? 1 : 0;
    Object.assign(ctx, { textAlign: "center", textBaseline: "middle" });
    values.forEach((value, i) => {
      if (value === null) return;
      const [left, top] = [x(i % size), y(Math.floor(i / size))];
      ctx.fillStyle = shade(share(value));
      ctx.fillRect(left - width / 2, top - height / 2, width - gap, height - gap);
      ctx.fillStyle = share(value) > 0.55 ? "#fff" : INK;
      if (width > 70) ctx.fillText(quantity(value, axis), left, top);
    });
  }

  const scale = (ranks) => ({ ...makeScale(ranks, [0, size - 1], 0), grid: { display: false } });
  const chart = new Chart(canvas, {
    type: "scatter",
    options: { scales: { x: scale(plot.x), y: { ...scale(plot.y), reverse: true } } },
    plugins: [painter("beforeDraw", paintCells)],
  });
  canvas.onmousemove = (event) => {
    const column = Math.round(chart.scales.x.getValueForPixel(event.offsetX));
    const row = Math.round(chart.scales.y.getValueForPixel(event.offsetY));
    const value = column >= 0 && column < size && values[row * size + column];
    canvas.title = value ? `rank ${row} to rank ${column}: ${quantity(value, axis)}` : "";
  };
  const ramp = element("span", { className: "ramp" });
  ramp.style.background = `linear-gradient(to right, ${shade(0)}, ${shade(0.5)}, ${shade(1)})`;
  legend.append(quantity(best, axis), ramp, quantity(worst, axis));
  return chart;
}
