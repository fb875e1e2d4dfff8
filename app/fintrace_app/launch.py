"""Where the `fintrace` command begins."""

import gc


def main() -> None:
    # Loading the libraries leaves no garbage, yet scanning them, then and again at exit, takes a
    # tenth of a question's time.
    gc.disable()
    from fintrace_app import cli

    gc.freeze()
    gc.enable()
    cli.main()
