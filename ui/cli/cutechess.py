"""`knights cutechess`: cutechess-cli's command line and output, on Knights' match runner."""

import sys

import click

from ui.cli.startup import without_collecting


@click.command(
    "cutechess",
    add_help_option=False,  # Click would find -h inside -each.
    context_settings={"ignore_unknown_options": True},
)
@click.argument("words", nargs=-1, type=click.UNPROCESSED, metavar="ARGS...")
@click.pass_context
def command(context: click.Context, words: tuple[str, ...]) -> None:
    """Run a match from cutechess-cli's flags, and print what it prints.

    \b
    Engines:  -engine and -each, with cmd= proto= name= dir= arg= conf= option.NAME= tc= st=
              timemargin= depth= nodes= restart= initstr= stderr= tscale= ponder whitepov
    Games:    -games -rounds -repeat -noswap -reverse -tournament -seeds -variant -sprt
              -openings -srand -concurrency -recover -wait
    Endings:  -draw -resign -maxmoves -tb -tbpieces -tbignore50
    Output:   -pgnout -epdout -event -site -ratinginterval -outcomeinterval -resultformat -debug
    Others:   -engines -version
    """
    arguments = set(words)
    if not arguments or arguments & {"-h", "-help", "--help"}:
        print(context.get_help())
    elif arguments & {"-v", "-version", "--version"}:
        from importlib.metadata import version

        print(f"cutechess-cli 1.5.1 as understood by knights {version('knights')}")
    elif arguments & {"-engines", "--engines"}:
        from knights.match.cutechess.engines import configured_engines
        from knights.text.printable import printable

        sys.stdout.writelines(f"{printable(name)}\n" for name in configured_engines())
    else:
        with without_collecting():
            from knights.text.language import in_english
            from ui.cli.cutechessview import play

        with in_english():
            play(words)
