"""The `knights` command."""
