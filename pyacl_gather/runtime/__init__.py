"""The runtime, devices, streams, events and memory. The top-level package exports the names."""
