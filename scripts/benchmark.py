"""Measures the figures in docs/benchmarks.md."""

from joint.benchmarks import main

if __name__ == "__main__":
    raise SystemExit(main())
