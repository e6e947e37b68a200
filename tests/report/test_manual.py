"""The manual's examples are run in order, page by page, in a folder that has only the samples."""

import re
import shlex
import shutil
from pathlib import Path

import matplotlib.pyplot as plt
import pytest
import typer.main

import scoreline as sl
from scoreline.cli import COMMANDS
from scoreline.cli.app import build
from scoreline.cli.commands import fit, simulate
from scoreline.cli.options.playing import TableName
from scoreline.report import plots

ROOT = Path(__file__).parents[2]
PAGES = sorted(page.relative_to(ROOT).as_posix() for page in [*ROOT.glob("docs/**/*.md"), ROOT / "CHANGELOG.md"])
PAGES += ["README.md"]
BLOCK = re.compile(r"(.*?)(?:^```(\w*)\n(.*?)^```|\Z)", re.DOTALL | re.MULTILINE)  # with the prose before it
NO_ADDRESS = "no-address-in-tests"  # what every download is refused with
NEEDS_AN_EXTRA = {"--scheduler", "--mcmc"}
FEW_RUNS = {name: ["-n", "2000"] for name in ("simulate", "season", "needs", "report", "score")}


def text(page):
    return (ROOT / page).read_text("utf-8")


def run_python(code, names):
    try:
        exec(code, names)
    except sl.ScorelineError as error:
        if NO_ADDRESS not in str(error):
            raise


def run_commands(code, command, *, may_download):
    for line in re.findall("^scoreline (.*)", code.replace("\\\n", ""), re.MULTILINE):
        words = shlex.split(line, comments=True)
        if not NEEDS_AN_EXTRA.intersection(words):
            run = command(*words, *FEW_RUNS.get(words[0], []))
            assert run.status == 0 or (may_download and NO_ADDRESS in run.err), f"{line}: {run.err}"


@pytest.mark.usefixtures("rough_odds")
@pytest.mark.parametrize("page", PAGES)
def test_the_examples_run(page, command, tmp_path, monkeypatch, capsys):
    """A block marked `console` may download. A block of CSV or TOML is the file last named before it."""
    shutil.copytree(ROOT / "data" / "samples", tmp_path / "data" / "samples")
    monkeypatch.chdir(tmp_path)
    plt.switch_backend("agg")
    names = {}
    for prose, language, code in BLOCK.findall(text(page)):
        if language == "python":
            run_python(code, names)
            capsys.readouterr()
        elif language in ("sh", "console"):
            run_commands(code, command, may_download=language == "console")
        elif language in ("csv", "toml"):
            file = Path(re.findall(rf"`([\w-]+\.{language})`", prose)[-1])
            assert not file.exists() or file.read_text("utf-8") == code  # the page shows what a command wrote
            file.write_text(code, "utf-8")
        if language in ("python", "sh"):
            for written in re.findall(r"""[\s"]([\w-]+\.(?:png|svg|html|json|csv|toml))\b""", code):
                assert Path(written).stat().st_size
    plt.close("all")


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^#)]*)#?([^)]*)\)", text(page)):
        target = (ROOT / page).parent / file if file else ROOT / page
        assert target.is_file()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_the_readme_leads_to_every_page():
    assert [page for page in PAGES if page != "README.md" and f"]({page})" not in text("README.md")] == []


def test_every_option_that_is_named_exists():
    app = typer.main.get_command(build([]))
    options = {name for each in [app, *app.commands.values()] for option in each.params for name in option.opts}
    named = {name for page in PAGES for name in re.findall(r"`(--[a-z-]+)", text(page))}
    assert named - options <= {"--help"}


@pytest.mark.parametrize(
    ("page", "names"),
    [
        ("docs/commands.md", [*COMMANDS, *simulate.ForecastPlot, *fit.RatingsPlot]),
        ("docs/api.md", [*sl.__all__, *plots.__all__]),
        ("docs/tournaments.md", list(TableName)),
    ],
)
def test_the_reference_is_complete(page, names):
    assert [name for name in names if not re.search(rf"`{name}\b", text(page))] == []
