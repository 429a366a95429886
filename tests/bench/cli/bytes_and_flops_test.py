import re

from programs import BYTES_AND_FLOPS, ProgramTest, main, mpiexec

LINE = re.compile(r"NKRUFTSBI: ((?:\d+ ){9})Time: \d+\.\d{6}s "
                  r"Bandwidth: (\d+\.\d{6})(GiB/s|GB/s) GFlop/s: (\d+\.\d{6})\n")
GOOD = "2 10 100 1 1 1 1 1 0 2 1".split()


class BytesAndFlops(ProgramTest):
    def line(self, arguments):
        done = self.call(BYTES_AND_FLOPS, *arguments.split())
        match = LINE.fullmatch(done.stdout)
        self.assertTrue(match, done.stdout)
        return match, done.stderr

    def test_its_line_holds_the_arguments_and_rates_in_the_stated_ratio(self):
        for kind, size in (("1", 4), ("2", 8), ("3", 4), ("4", 8)):
            match, _ = self.line(kind + " 50 1001 2 4 3 5 1 64 10 3")
            self.assertEqual((match[1], match[3]), ("50 1001 2 3 5 1 64 10 3 ", "GB/s"))
            self.assertAlmostEqual(float(match[4]) / float(match[2]), (2 * 5 * 3 + 4) / (3 * size), 2)

    def test_it_defaults_to_gibibytes_and_ten_launches(self):
        match, _ = self.line("2 50 1000 1 1 1 1 1 0")
        self.assertEqual((match[1].split()[-2:], match[3]), (["2", "10"], "GiB/s"))
        self.assertAlmostEqual(float(match[4]) / float(match[2]), 2 / 24 * 2**30 / 1e9, 3)

    def test_a_team_that_is_too_large_shrinks_and_says_so(self):
        match, stderr = self.line("2 50 1000 1 1 1 1 100000 6000")
        self.assertIn("running with T = " + match[1].split()[5], stderr)

    def test_without_arguments_it_gives_examples(self):
        self.assertRegex(self.call(BYTES_AND_FLOPS).stdout, "(?s)GPU examples.*CPU examples")

    def test_bad_arguments_are_named(self):
        for at, letter in enumerate("PNKRDUFTSBI"):
            for bad in ("-1", "x", "1.5", "", "99999999999"):
                self.refuses(f"{letter} is", BYTES_AND_FLOPS, *GOOD[:at], bad, *GOOD[at + 1:])
        for at, bad, cause in ((0, "5", "1 to 4"), (4, "3", "1, 2, 4"), (5, "9", "1 to 8"),
                               (8, "2000000000", "scratch"), (9, "5", "2 or 10")):
            self.refuses(cause, BYTES_AND_FLOPS, *GOOD[:at], bad, *GOOD[at + 1:])
        self.refuses("9 to 11", BYTES_AND_FLOPS, *GOOD[:8])
        self.refuses("is free", BYTES_AND_FLOPS, "2", "2000000000", "2000000000", "1", "32", *GOOD[5:])

    def test_memory_is_counted_over_all_ranks(self):
        self.refuses("needs 48 TiB", *mpiexec(2), BYTES_AND_FLOPS, "2", str(2**20), str(2**20), *GOOD[3:])


main()
