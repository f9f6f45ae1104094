"""Measuring device work: benchmarks, sweeps and traces."""
