"""The same as `coreflink build-kb`."""

from joint.cli import main

if __name__ == "__main__":
    raise SystemExit(main(under="build-kb", prog="python scripts/build_kb.py"))
