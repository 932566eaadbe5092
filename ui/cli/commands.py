"""The root command. It imports only the command that is run: imports cost start-up time."""

from importlib import import_module

import click

from knights.text.language import _

# Each is a module of this package that defines `command`.
COMMANDS = (
    "play", "resume", "games", "explore", "train", "engines", "review", "match", "stats",
    "cutechess", "fastchess", "fics", "lichess", "serve",
)  # fmt: skip


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"ui.cli.{cmd_name}").command
        return command


@click.group(
    cls=LazyGroup,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(
    package_name="knights", message="knights %(version)s", help="Print the version."
)
@click.option("--install-completion", is_flag=True, help="Install completion for this shell.")
@click.option("--show-completion", is_flag=True, help="Print completion for this shell.")
@click.pass_context
def root(context: click.Context, install_completion: bool, show_completion: bool) -> None:
    """Play chess against engines and people, and run engine matches.

    Without a command, opens the window, or the text board where there is no display.
    """
    if install_completion or show_completion:
        from ui.cli import completion

        shell = completion.current_shell()
        if show_completion:
            print(completion.script(root, shell))
        else:
            path = completion.install(root, shell)
            print(_("Completion is in {path}. It works in each new terminal.").format(path=path))
        context.exit()
    if context.invoked_subcommand is None:
        from ui.cli.frontend import open_default_text

        open_default_text()
