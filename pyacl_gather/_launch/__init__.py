"""Arguments, registers and submission, shared by kernels, libraries and pipelines."""
