"""Building the sample dump's KB, beside decompressing it."""

from pathlib import Path

from joint.benchmarks._dumps import sample_parts
from joint.benchmarks._measure import folder_bytes, measure, measure_build


def run(data: Path, scratch: Path) -> dict[str, float]:
    dumps = sample_parts(data)
    bzip2 = measure(["bzip2", "-dc", *dumps])
    build = measure_build(dumps, scratch / "sample")
    return {
        **bzip2.figures("bzip2"),
        **build.figures("build"),
        "KB, GB": folder_bytes(scratch / "sample") / 1e9,
        "build / bzip2, wall": build.wall_seconds / bzip2.wall_seconds,
        "build / bzip2, CPU": build.cpu_seconds / bzip2.cpu_seconds,
    }
