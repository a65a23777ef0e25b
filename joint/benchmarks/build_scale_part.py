"""As `build_scale`, on the sample's first part alone, in a quarter of the time."""

from pathlib import Path

from joint.benchmarks._dumps import sample_parts
from joint.benchmarks.build_scale import compare_sizes


def run(data: Path, scratch: Path) -> dict[str, float]:
    return compare_sizes(sample_parts(data)[:1], data, scratch)
