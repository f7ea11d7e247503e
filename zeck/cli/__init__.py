"""The ``zeck`` command. Heavy imports wait until a command needs them."""

import io
import re
import secrets
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

import click

import zeck
from zeck.support.checks import parse_whole_number

# So that "-3" reaches the check on N, and is not taken for an option.
_TAKES_N = {"ignore_unknown_options": True}
_PLOT_FORMATS = (".png", ".pdf", ".svg")


def _number(name: str, minimum: int = 1) -> Callable[..., int | None]:
    return lambda _context, _option, text: None if text is None else parse_whole_number(text, name, minimum)


def _plot_path(_context: click.Context, _option: click.Parameter, path: Path | None) -> Path | None:
    if path and path.suffix.lower() not in _PLOT_FORMATS:
        raise ValueError(f"a plot's name must end in one of {', '.join(_PLOT_FORMATS)}, and {path} does not")
    if path and not path.parent.is_dir():
        raise ValueError(f"there is no folder {path.parent} for the plot; create it first")
    return path


def _size(_context: click.Context, _argument: click.Parameter, text: str) -> int:
    if re.match(r"--|-[a-zA-Z]", text):
        raise click.NoSuchOption(text)
    return parse_whole_number(text)


def _read_measure(_context: click.Context, _option: click.Parameter, text: str) -> str:
    from zeck.games.measures import read_measure

    return read_measure(text)


_out = partial(
    click.option,
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    show_default=True,
    help="The folder.",
)
_n = click.argument("n", callback=_size)
_measure = click.option(
    "-m",
    "--measure",
    default="random",
    callback=_read_measure,
    help="random (default), uniform, pairs, weights such as 'split=3,C1=0.5', a strategy, "
    "or two players, such as 'combine largest against random'.",
)
_format = click.option(
    "-f",
    "--format",
    "style",
    type=click.Choice(["text", "csv", "json"], case_sensitive=False),
    default="text",
    help="A summary to read (default), or every value for a pipe.",
)
_plot = click.option(
    "--plot",
    type=click.Path(dir_okay=False, path_type=Path),
    callback=_plot_path,
    help="Save a plot: .png, .pdf or .svg.",
)
_scheduler = click.option(
    "--scheduler", metavar="ADDRESS", help="Share the work out through this Dask scheduler."
)


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="zeck")
def command() -> None:
    """The Zeckendorf game: exact distributions, samples, stored tables and the paper."""


@command.command(context_settings=_TAKES_N)
@_n
@_measure
@_format
@_plot
@click.option("--stored", is_flag=True, help="Read the stored table instead of computing.")
@click.option(
    "-t",
    "--tolerance",
    type=float,
    help="Leave out at most this probability, such as 1e-9, to take random play to N = 50,000.",
)
def law(n: int, measure: str, style: str, plot: Path | None, stored: bool, tolerance: float | None) -> None:
    """The distribution of the length of a game on N.

    It is exact, or with --tolerance has a rigorous error bound.
    """
    from .reports import law_report, save_plot, status_of

    result = (zeck.stored_law if stored else zeck.length_law)(n, measure, tolerance=tolerance)
    if plot:
        save_plot(result, f"N = {n:,}, {status_of(result)}", plot)
    click.echo(law_report(n, result, style))


@command.command(context_settings=_TAKES_N)
@_n
@click.option(
    "-s", "--size", "--games", default="1000", callback=_number("size"), help="How many games (default 1000)."
)
@click.option("--seed", callback=_number("seed", 0), help="By default one is drawn, and reported.")
@_measure
@click.option(
    "--method",
    type=click.Choice(["exact", "mcmc"], case_sensitive=False),
    default="exact",
    help="mcmc estimates the uniform measure by Markov chains, up to N = 2,000,000.",
)
@_format
@_plot
@_scheduler
def sample(
    n: int,
    size: int,
    seed: int | None,
    measure: str,
    method: str,
    style: str,
    plot: Path | None,
    scheduler: str | None,
) -> None:
    """The lengths of randomly drawn games on N."""
    from .reports import drawn_by, sample_report, save_plot

    seed = secrets.randbits(48) if seed is None else seed
    with _client(scheduler) as client:
        lengths = zeck.sample_lengths(n, size, measure, seed, client, method=method)
    if plot:
        save_plot(zeck.Law.from_sample(lengths, measure), f"N = {n:,}, {drawn_by(size, method)}", plot)
    sys.stdout.writelines(sample_report(n, measure, seed, lengths, style, method))


@command.command()
@click.argument("tables", nargs=-1)
@_out(default="data")
@click.option(
    "--up-to",
    metavar="N",
    callback=_number("--up-to"),
    help="Recompute only the rows with n up to N, in tables that have an n.",
)
@_scheduler
def data(tables: tuple[str, ...], out: Path, up_to: int | None, scheduler: str | None) -> None:
    """Rebuild the named TABLES, or all. Run it again to resume after an interruption."""
    from zeck.chapters.tables import find_recipes
    from zeck.tables.rebuild import rebuild

    recipes = [recipe for recipe in find_recipes(tables) if recipe.keys_up_to(up_to)]
    if not recipes:
        raise ValueError(f"these tables have no rows with n up to {up_to}; raise --up-to, or leave it out")
    for recipe in recipes:
        recipe.stored(out)  # refuse a foreign file now, not after the tables before it
    with _client(scheduler) as client:
        for recipe in recipes:
            click.echo(rebuild(recipe, out, up_to, client))


@command.command()
@click.argument("notebooks", nargs=-1, type=click.Path(path_type=Path))
@_out(default="build")
@click.option(
    "-c", "--chapter", "chapters", multiple=True, help="Run this chapter: 5, A or gaussian. May be repeated."
)
@click.option("--pdf", is_flag=True, help="Also set the folder's notebooks as PDFs, with pandoc and TeX.")
@click.option("--title", help="With --pdf, the title of a handout or a note.")
@click.option("--no-answers", is_flag=True, help="With --pdf, leave the answers out of paper.pdf.")
@click.option("--force", is_flag=True, help="Run every notebook, even if its outputs cannot have changed.")
@click.option(
    "--reuse", is_flag=True, help="Treat your notebooks as chapters: run one only if its code changed."
)
@click.option("--check", is_flag=True, help="Run every chapter, and fail if a result is not as committed.")
@click.option("-N", "-n", "--n", "n", help="The N of the worked examples.")
@click.option(
    "-p", "--parameter", "typed", nargs=2, multiple=True, metavar="NAME VALUE", help="Set a parameter."
)
@click.option(
    "-r", "--raw", nargs=2, multiple=True, metavar="NAME TEXT", help="Set a parameter to this text."
)
@click.option("-y", "--yaml", "texts", multiple=True, metavar="YAML", help="Set parameters from YAML.")
@click.option(
    "-f", "--file", "files", multiple=True, type=click.File("rb"), help="Set parameters from a YAML file."
)
def paper(
    notebooks: tuple[Path, ...],
    out: Path,
    chapters: tuple[str, ...],
    pdf: bool,
    title: str,
    no_answers: bool,
    force: bool,
    reuse: bool,
    check: bool,
    n: str | None,
    typed: tuple[tuple[str, str], ...],
    raw: tuple[tuple[str, str], ...],
    texts: tuple[str, ...],
    files: tuple[BinaryIO, ...],
) -> None:
    """Run the paper, or your own NOTEBOOKS or folders of them. Write them, their figures and a site to a folder."""
    from zeck.publisher.build import build
    from zeck.publisher.chapters import find_chapters, find_notebooks
    from zeck.publisher.run.parameters import Typed, from_yaml
    from zeck.publisher.run.startup import collect_garbage_seldom

    collect_garbage_seldom()
    if (title or no_answers) and not pdf:
        raise click.UsageError("--title and --no-answers are for the PDF, so add --pdf")
    settings = from_yaml([*files, *texts]) | {name: Typed(text) for name, text in typed} | dict(raw)
    ours = find_chapters(chapters) if chapters or not notebooks else []
    chosen = find_notebooks([*ours, *notebooks])
    if n is not None:
        settings["N"] = Typed(n)
    build(
        out,
        chosen,
        settings,
        click.echo,
        pdf,
        force=force,
        reuse=reuse,
        check=check,
        title=title,
        answers=not no_answers,
    )


@contextmanager
def _client(address: str | None) -> Iterator[Any]:
    if address is None:
        yield None
        return
    try:
        from distributed import Client
    except ImportError:
        raise ValueError('--scheduler needs Dask; install it with pip install "dask[distributed]"') from None
    with Client(address) as client:
        yield client


def main(arguments: list[str] | None = None) -> int:
    """Run a command, and turn any expected failure into one line and an exit status."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # an old console's code page lacks ≤, φ and more
    try:
        command.main(arguments, "zeck", standalone_mode=False)
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return 2
    except click.Abort as error:
        if isinstance(error.__cause__, EOFError):  # which click takes for Ctrl-D at a prompt
            return _fail(f"a file or a connection ended too soon: {error.__cause__}", 1)
        return _fail("interrupted", 130)
    except click.ClickException as error:
        return _fail(error.format_message(), 2)
    except (ValueError, OSError, MemoryError) as error:
        return _fail(str(error) or "out of memory", 1)
    return 0


def _fail(message: str, status: int) -> int:
    print("zeck:", *message.split(), file=sys.stderr)
    return status
