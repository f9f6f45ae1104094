"""Everything that runs a compiler: bisheng, the host's compiler, the cache and the CMake driver."""
