"""Opens reports in headless Chromium."""

import sys
import unittest

import browser
from examples import CPU, GPU, HOSTILE, ExampleTest, load, made_hostile

# Shows each view of each figure, and counts the pixels with colour inside its axes.
DRAW_ALL = """[...document.querySelectorAll("figure")].flatMap((figure) => {
  const choice = figure.querySelector("select");
  return [...(choice?.options ?? [null])].map((option) => {
    if (option) {
      option.selected = true;
      choice.dispatchEvent(new Event("change"));
    }
    const chart = Chart.getChart(figure.querySelector(".canvas canvas"));
    const { left, top, width, height } = chart.chartArea;
    const copy = new OffscreenCanvas(width, height).getContext("2d");
    copy.drawImage(chart.canvas, -left, -top, chart.width, chart.height);
    const { data } = copy.getImageData(0, 0, width, height);
    let coloured = 0;
    for (let i = 0; i < data.length; i += 4) coloured += data[i + 3] > 128 && Math.abs(data[i] - data[i + 2]) > 10;
    return [figure.closest("section").id, figure.querySelector(".heading").innerText, coloured];
  });
})"""

SEARCH = """(words) => {
  const search = document.querySelector("#one-sided input");
  search.value = words;
  search.dispatchEvent(new Event("input"));
  return [...document.querySelectorAll("#one-sided tbody tr")].map((row) => row.innerText);
}"""

FIRST_POINT = """{
  const canvas = document.querySelector("#memory .canvas canvas");
  canvas.scrollIntoView({ block: "center" });
  const [box, point] = [canvas.getBoundingClientRect(), Chart.getChart(canvas).getDatasetMeta(0).data[0]];
  [box.x + point.x, box.y + point.y];
}"""

TOOLTIP = """new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() =>
  done(Chart.getChart(document.querySelector("#memory .canvas canvas")).tooltip.body[0].lines.join("\\n")))))"""

CHARTED = {"roofline", "memory", "halo", "collectives", "one-sided", "links"}


class Page(ExampleTest):
    @classmethod
    def setUpClass(cls):
        cls.browser = browser.Browser()
        cls.addClassCleanup(cls.browser.close)

    def open(self, *files):
        """Returns the sections that have charts, having checked each chart."""
        self.portolan("report", *files, "-o", "page.html")
        page = self.folder / "page.html"
        self.browser.open(page)
        views = self.browser.evaluate(DRAW_ALL)
        self.assertEqual([view for view in views if view[2] < 20], [], "blank charts")
        self.assertEqual(self.browser.problems, [])
        self.assertEqual(self.browser.requests, [page.resolve().as_uri()])
        self.assertNotRegex(self.text("main"), r"\b(undefined|NaN|nan|inf|null)\b")
        return {section for section, _, _ in views}

    def text(self, selector):
        return self.browser.evaluate(f"document.querySelector('{selector}').textContent")

    def test_one_machine_is_charted_and_prints(self):
        self.assertLessEqual(CHARTED, self.open(CPU))
        for words in ("FP64 reaches", "from L1", "plain MPI", "one-sided put"):
            self.assertIn(words, self.text("#findings"))
        self.assertIn(load(CPU)["command"], self.text("#machine"))
        self.assertGreater(self.browser.pdf().count(b"/Type /Page\n"), 2)

    def test_a_point_shows_its_figures_under_the_pointer(self):
        self.open(CPU)
        x, y = self.browser.evaluate(FIRST_POINT)
        self.browser.call("Input.dispatchMouseEvent", type="mouseMoved", x=x, y=y)
        self.assertRegex(self.browser.evaluate(TOOLTIP), r"working set: 512 B\nlatency: [\d.]+ ns")

    def test_two_machines_overlay_and_can_be_searched(self):
        self.assertLessEqual(CHARTED | {"portability"}, self.open(CPU, GPU))
        for name in ("Xeon", "H100"):
            self.assertIn(name, self.text("#memory .legend"))
        self.assertIn("of the nominal peak", self.text("#findings"))
        rows = self.browser.evaluate(f"({SEARCH})('XEON pscw')")
        self.assertTrue(rows)
        self.assertTrue(all("Xeon" in row and "pscw" in row for row in rows), rows)
        self.assertEqual(self.browser.evaluate(f"({SEARCH})('no such words')"), [])

    def test_text_from_a_file_stays_text(self):
        data = load(CPU)
        del data["results"][10:]
        self.open(self.save(made_hostile(data)))
        self.assertIn(HOSTILE, self.text("h1"))
        self.assertIn(HOSTILE, self.text("#results tbody tr"))
        self.assertFalse(self.browser.evaluate("window.ran || document.images.length"))

    def test_a_file_with_no_results_says_so(self):
        self.assertEqual(self.open(self.save({"format": 1, "machine": {}, "results": []})), set())
        self.assertIn("Nothing was measured", self.text("#findings"))

    def test_the_checks_notice_errors_and_requests(self):
        page = self.save(b"<img src='absent.png'><script>fault()</script>", "bad.html")
        self.browser.open(page)
        self.assertTrue(self.browser.problems)
        self.assertEqual(len(self.browser.requests), 2)


if __name__ == "__main__":
    if not browser.CHROMIUM:
        print("skipped: Chromium is not installed")
        sys.exit(77)
    unittest.main()
