"""`python -m joint.annotate`, the same as `coreflink annotate`."""

from joint.cli import main

if __name__ == "__main__":
    raise SystemExit(main(under="annotate", prog="python -m joint.annotate"))
