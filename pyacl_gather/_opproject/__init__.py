"""Operator projects: their definitions, generated API, kernels and packages."""
