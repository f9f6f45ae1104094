"""Kernels that follow the descriptions of published timings, to calibrate the performance model."""
