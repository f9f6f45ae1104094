"""The program behind the npu_op_ functions of our CMake package."""
