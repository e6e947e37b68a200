from pathlib import Path
from runpy import run_path

# The same fixture as the tests have; both files are called conftest, so it cannot be imported by name.
real_data = run_path(str(Path(__file__).parents[1] / "tests" / "conftest.py"))["real_data"]
