"""Docgrove's entry point. With no command it opens the window."""

from pathlib import Path


def open_window(folder: Path | None) -> int:
    from docgrove.gui.app import run

    return run(folder)


def main() -> None:
    try:
        # Worker processes import this file too, and need neither the command line nor the window.
        from docgrove.cli.app import run

        raise SystemExit(run(open_window))
    except KeyboardInterrupt:
        raise SystemExit("Aborted!") from None


if __name__ == "__main__":
    main()
