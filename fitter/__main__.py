"""Starting the `fitter` command."""


def start() -> None:
    """Import the command only here, where Ctrl-C during the imports can be caught."""
    try:
        from fitter.cli import main

        main(prog_name="fitter")
    except KeyboardInterrupt:
        raise SystemExit("interrupted") from None


if __name__ == "__main__":
    start()
