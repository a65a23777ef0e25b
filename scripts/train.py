"""The same as `coreflink train`."""

from joint.cli import main

if __name__ == "__main__":
    raise SystemExit(main(under="train", prog="python scripts/train.py"))
