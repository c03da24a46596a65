"""Starting the `morphdsl` command."""


def start() -> None:
    """Import the command only here, where Ctrl-C during the imports can be caught."""
    try:
        from morphdsl.cli import main

        main(prog_name="morphdsl")
    except KeyboardInterrupt:
        raise SystemExit("interrupted") from None


if __name__ == "__main__":
    start()
