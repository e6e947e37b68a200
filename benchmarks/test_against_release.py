"""Against the last release, on one thread."""

import subprocess
import sys
from pathlib import Path

import pytest
import workloads

from scoreline.engine import kernel

RELEASED = Path(__file__).parents[1] / "build" / "released" / "bin" / "python"
BUILDS = [name.rpartition(".")[2] for name in kernel.BUILDS]
SIMULATIONS = list(workloads.JOBS)[:6]
CASES = [(job, BUILDS[0]) for job in workloads.JOBS]
CASES += [(job, "avx2") for job in SIMULATIONS if "avx2" in BUILDS[1:]]

pytestmark = pytest.mark.skipif(not RELEASED.exists(), reason="`make performance` installs the last release")


@pytest.fixture(scope="module")
def released():
    """Return a function that has the last release do a job, in a process that is already running."""
    command = [RELEASED, workloads.__file__]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:

        def do(job, build):
            print(job, build, sep="\t", file=process.stdin, flush=True)
            assert process.stdout.readline() == "done\n"

        yield do


@pytest.mark.usefixtures("internationals")
@pytest.mark.parametrize(("job", "build"), CASES)
def test_job(compare, released, job, build):
    feature = job if build == BUILDS[0] else f"{job}, {build} kernels"
    rounds = 2 if "tune" in job or "timeline" in job else 7
    compare(feature, lambda: workloads.do(job, build), "the release", lambda: released(job, build), rounds=rounds)


@pytest.mark.parametrize("line", ["simulate world-cup-2026", "simulate world-cup-2026 -n 1000"])
def test_start(compare, line):
    def run(python):
        return subprocess.run([python, "-m", "scoreline", *line.split()], check=True, capture_output=True).stdout

    feature = f"The whole command `{line}`, on all cores"
    assert b"Spain" in compare(feature, lambda: run(sys.executable), "the release", lambda: run(RELEASED), rounds=15)
