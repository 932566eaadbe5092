"""`knights fastchess`: fastchess's command line and output, on Knights' match runner."""

import sys

import click

from ui.cli.startup import without_collecting


@click.command(
    "fastchess",
    add_help_option=False,  # Click would find -h inside -each.
    context_settings={"ignore_unknown_options": True},
)
@click.argument("words", nargs=-1, type=click.UNPROCESSED, metavar="ARGS...")
@click.pass_context
def command(context: click.Context, words: tuple[str, ...]) -> None:
    """Run a match from fastchess's flags, and print what it prints.

    \b
    Engines:  -engine and -each, with cmd= name= dir= args= proto= option.NAME= tc= st=
              timemargin= depth= plies= nodes= restart=; -quick
    Games:    -games -rounds -repeat -noswap -reverse -tournament -seeds -variant -sprt
              -openings -srand -recover -wait
    Running:  -concurrency -force-concurrency -use-affinity -startup-ms -ucinewgame-ms -ping-ms
    Endings:  -draw -resign -maxmoves -tb -tbpieces -tbignore50 -tbadjudicate
    Output:   -pgnout -epdout -event -site -ratinginterval -scoreinterval -report -output
              -crc32 -log -testEnv -check-mate-pvs -strict
    Others:   --compliance ENGINE [ARGS], -version
    """
    from knights.text.language import in_english

    arguments = set(words)
    if words[:1] == ("--compliance",) and words[1:]:
        from protocols.system import join_command
        from ui.cli.enginecheck import check

        with in_english():
            context.invoke(check, engine=f"uci:{join_command(words[1:])}")
    elif not arguments or arguments & {"-h", "-help", "--help"}:
        print(context.get_help())
    elif arguments & {"-v", "--v", "-version", "--version"}:
        from importlib.metadata import version

        print(f"fastchess alpha 1.8.2 as understood by knights {version('knights')}")
    else:
        with without_collecting():
            from ui.cli.fastchessview import play

        with in_english():
            sys.exit(play(words))
