# First source CANN's set_env.sh, or for the emulator run: eval "$(pyacl-gather env)"
cmake_minimum_required(VERSION 3.16)
set(CMAKE_ASC_ARCHITECTURES dav-2201 CACHE STRING "dav-2201 for A2 and A3, dav-3510 for the 950")
find_package(ASC REQUIRED)
find_package(AICPU REQUIRED)
project(scale LANGUAGES ASC AICPU CXX)

add_executable(main main.asc scale_tiler.aicpu)
set_target_properties(main PROPERTIES LINKER_LANGUAGE ASC)
