// Numbers with their units, and the Chart.js scale for an axis.

const INK = "#17232e";
const MUTED = "#566573";

function digits(value) {
  return value.toLocaleString("en-US", { maximumSignificantDigits: Math.abs(value) < 1000 ? 3 : 4 });
}

function inUnits(value, step, units) {
  let unit = 0;
  for (; unit + 1 < units.length && value >= 999.5; ++unit) value /= step;
  return `${digits(value)} ${units[unit]}`;
}

/** Units that change with the size of the value, so that each tick carries its own. */
const SCALED = new Map([
  ["B", (value) => inUnits(value, 1024, ["B", "KiB", "MiB", "GiB", "TiB"])],
  ["s", (value) => inUnits(value * 1e9, 1000, ["ns", "µs", "ms", "s"])],
  ["ns", (value) => inUnits(value, 1000, ["ns", "µs", "ms", "s"])],
  ["cells", (value) => (Math.round(Math.cbrt(value)) ** 3 === value ? `${Math.round(Math.cbrt(value))}³` : digits(value))],
  ["%", (value) => `${digits(value)}%`],
  ["x", (value) => `${digits(value)}×`],
]);

function quantity(value, axis) {
  return SCALED.has(axis.unit) ? SCALED.get(axis.unit)(value) : `${digits(value)} ${axis.unit}`.trim();
}

/** At most `room` round values from `min` to `max`, as close together as fit. */
function logTicks(axis, min, max, room) {
  if (!(min > 0 && max < Infinity)) return []; // a figure beyond single precision
  const ladders = axis.scale === "log2"
    ? (axis.unit === "cells" ? [8, 64, 4096] : [2, 4, 16, 32, 1024]).map((base) => [base, [1]])
    : [[10, [1, 1.5, 2, 3, 5, 7]], [10, [1, 2, 5]], [10, [1, 3]], [10, [1]], [100, [1]], [1e6, [1]]];
  let ticks = [];
  for (const [base, steps] of ladders) {
    ticks = [];
    for (let power = Math.floor(Math.log(min) / Math.log(base)); base ** power <= max; ++power) {
      ticks.push(...steps.map((step) => step * base ** power).filter((v) => v >= min && v <= max));
    }
    if (ticks.length <= room) break;
  }
  return ticks.length >= 2 ? ticks : [min, max];
}

/** `values` are those drawn along the axis. `margin` is the room beyond them, as a share of their span. */
function makeScale(axis, values, margin) {
  const scaled = SCALED.has(axis.unit);
  const scale = {
    type: "linear",
    title: { display: true, text: scaled || !axis.unit ? axis.title : `${axis.title} (${axis.unit})` },
    grid: { color: "#e9edf0", borderColor: "#aab4bd", tickLength: 5 },
    ticks: { maxRotation: 0, callback: (value) => (scaled ? quantity(value, axis) : digits(value)) },
  };
  const least = values.reduce((a, b) => Math.min(a, b), Infinity);
  const most = values.reduce((a, b) => Math.max(a, b), -Infinity);
  if (axis.scale === "share") {
    return { ...scale, min: -4, max: 108, afterBuildTicks: (built) => (built.ticks = [0, 20, 40, 60, 80, 100].map((value) => ({ value }))) };
  }
  if (axis.scale === "count") {
    const ticks = Array.from({ length: most - least + 1 }, (_, i) => ({ value: least + i }));
    return { ...scale, min: least - 0.5, max: most + 0.5, afterBuildTicks: (built) => (built.ticks = ticks) };
  }
  const room = Math.max(most / least, 4) ** margin * (most < 2 * least ? 1.4 : 1);
  const [min, max] = [least / room, most * room];
  return {
    ...scale,
    type: "logarithmic",
    min,
    max,
    afterBuildTicks(built) {
      const fit = built.isHorizontal() ? built.chart.width / 68 : built.chart.height / 36;
      built.ticks = logTicks(axis, min, max, fit).map((value) => ({ value }));
    },
  };
}
