"""`portolan predict`, and Matrix Market files, as a user meets them."""

import re

from programs import PORTOLAN, ProgramTest, main, mpiexec

TILE = "predict tile --workload 400K --capacity 4K --load 1 --compute 2 --transfer 100".split()
LINK = "--latency 300 --bandwidth 10".split()


class FromOptions(ProgramTest):
    def test_tile_lists_each_size_and_the_best(self):
        text = self.call(PORTOLAN, *TILE).stdout
        self.assertRegex(text, r"1K +1.72 ms +901 us\n +2K +1.68 ms +does not fit")
        self.assertIn("Best: tiles of 1K double", text)
        self.assertIn("Best: tiles of 500 double", self.call(PORTOLAN, *TILE, "--tiles", "100,500").stdout)

    def test_collective_costs_a_users_schedule(self):
        schedule = self.call(PORTOLAN, *"schedule broadcast --algorithm chain --ranks 4".split()).stdout
        (self.folder / "mine.json").write_text(schedule)
        text = self.call(PORTOLAN, "predict", "collective", "--schedule", "mine.json", "--bytes", "8", *LINK).stdout
        self.assertRegex(text, r"8 +flat +shared +64 +301 ns +the schedule shared 64 +902 ns")

    def test_scale_is_marked_as_a_projection(self):
        text = self.call(PORTOLAN, "predict", "scale", "--cell", "1", "--ranks-per-node", "8", *LINK).stdout
        self.assertRegex(text, r"^A PROJECTION[^$]*a guess")
        self.assertEqual(len(re.findall(r"^ +100000 ", text, re.MULTILINE)), 2)

    def test_bad_input_is_named(self):
        self.refuses("--capacity", PORTOLAN, *TILE[:4])
        self.refuses("--load is nan", PORTOLAN, *TILE[:6], *TILE[8:], "--load", "nan")
        self.refuses("no tile size", PORTOLAN, *TILE, "--inputs", "5000")
        self.refuses("--network-latency", PORTOLAN, "predict", "collective", "--ranks", "8", "--ranks-per-node", "2", *LINK)
        self.refuses("predict scale", PORTOLAN, "predict", "collective", "--ranks", "100000", *LINK)
        self.refuses("missing.json", PORTOLAN, "predict", "scale", "missing.json")

    def test_a_broken_matrix_is_refused_before_measuring(self):
        (self.folder / "a.mtx").write_text("%%MatrixMarket matrix coordinate real general\n2 2 1\n3 1 1\n")
        self.refuses("a.mtx: line 3: the row is '3'", PORTOLAN, "run", "kernels/spmv", "-a", "matrix=a.mtx")

    def test_a_matrix_that_only_the_first_rank_sees_is_named(self):
        (self.folder / "a.mtx").write_text("%%MatrixMarket matrix coordinate real general\n2 2 1\n1 1 1\n")
        run = [PORTOLAN, "run", "kernels/spmv", "-a", "matrix=a.mtx"]
        self.refuses("'a.mtx' is no file", *mpiexec(1), *run, ":", "-n", "1", "-wdir", "/", *run)


class FromResults(ProgramTest):
    def test_each_model_reads_what_its_benchmarks_write(self):
        self.call(*mpiexec(2), PORTOLAN, "run", "kernels/tiles", "collective/allreduce", "halo/stencil", "--quick",
                  *"-a bytes=8K,64K -a steps=1,9 -a tile=1K,2K -a buffers=1,2 -a method=auto -o r.json".split())
        self.assertIn("fitted to 16 results", self.call(PORTOLAN, "predict", "tile", "r.json", "--against", "r.json").stdout)
        self.assertIn("on 2 ranks and 1 node", self.call(PORTOLAN, "predict", "collective", "r.json").stdout)
        self.assertRegex(self.call(PORTOLAN, "predict", "scale", "r.json", "--against", "r.json").stdout,
                         r"Projected 7-point[^$]*Projected allreduce[^$]*stencil +20x18x33 +2 ")


if __name__ == "__main__":
    main()
