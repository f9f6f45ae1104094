"""Turn preprocessed Ascend C into C++ for the emulator. `passes` has the order of the steps."""
