"""scoreline simulate"""

from scoreline.cli.output import Output, progress
from scoreline.cli.playing import Playing, Repeats, Table, TournamentName
from scoreline.engine import simulate as engine
from scoreline.report.forecasts import TableName, forecast_table, forecast_text
from scoreline.tournament.catalogue import read_tournament


def simulate(
    tournament: TournamentName, repeats: Repeats, playing: Playing, output: Output, table: Table = TableName.stages
) -> None:
    """Forecast a tournament by playing it many times.

    Example: scoreline simulate world-cup-2026 --assume "Scotland 0-1 Brazil"
    """
    rules = read_tournament(tournament)
    model, conditions, about = playing.set_up(rules)
    with progress("Playing") as advance:
        forecast = engine.simulate(
            rules,
            model,
            repeats.n,
            playing.seed,
            repeats.threads,
            detail=table.needs_detail,
            progress=advance,
            **conditions,
        )
        data = forecast_table(forecast, table)
    about = playing.heading(rules, about, forecast.seed, forecast.n, len(forecast.known.played))
    output.page(data, lambda: [forecast_text(forecast, table, data)], about=about)
