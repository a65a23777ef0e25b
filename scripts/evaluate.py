"""The same as `coreflink evaluate`."""

from joint.cli import main

if __name__ == "__main__":
    raise SystemExit(main(under="evaluate", prog="python scripts/evaluate.py"))
