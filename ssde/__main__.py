"""`python -m ssde` is the `ssde` command."""

from ssde.cli.main import main

if __name__ == "__main__":
    raise SystemExit(main())
