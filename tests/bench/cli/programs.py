"""Runs the built programs as a user would, each test in an empty folder."""

import json
import os
import pathlib
import subprocess
import sys
import tempfile
import unittest

PORTOLAN = os.path.join(os.environ["BIN"], "portolan")
BYTES_AND_FLOPS = os.path.join(os.environ["BIN"], "bytes_and_flops")
FAULTY = os.environ["FAULTY"]
BACKEND = os.environ["BACKEND"]
TWO_HOSTS = str(pathlib.Path(__file__).parents[2] / "support" / "two-hosts")


def mpiexec(ranks):
    return [os.environ["MPIEXEC"], "-n", str(ranks)]


class ProgramTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = pathlib.Path(folder.name)

    def call(self, *words, status=0, **variables):
        """Runs a command and checks its status. A variable set to None is removed."""
        environment = {k: v for k, v in {**os.environ, **variables}.items() if v is not None}
        done = subprocess.run(words, cwd=self.folder, env=environment, text=True, timeout=200,
                              stdin=subprocess.DEVNULL, capture_output=True)
        if status is not None:
            self.assertEqual(done.returncode, status, f"{words}\n{done.stdout}\n{done.stderr}")
        return done

    def refuses(self, cause, *words, **variables):
        done = self.call(*words, status=2, **variables)
        self.assertEqual(done.stdout, "")
        self.assertEqual(done.stderr.count("error: "), 1, done.stderr)
        self.assertIn(cause, done.stderr)

    def load(self, name):
        return json.loads((self.folder / name).read_text())


def main():
    """Runs the tests. A CUDA build without a GPU has only to say so, and then skips them."""
    if BACKEND == "CUDA":
        for words in ([PORTOLAN, "run", "runtime/launch"], [BYTES_AND_FLOPS, *"1" * 9]):
            done = subprocess.run(words, capture_output=True, text=True)
            assert done.returncode == 0 or (done.returncode == 2 and "no usable GPU" in done.stderr), done
        if done.returncode != 0:
            sys.exit(77)
    unittest.main()
