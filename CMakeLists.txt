cmake_minimum_required(VERSION 3.28)

set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type")
project(rngscope VERSION 0.1.0 LANGUAGES CXX CUDA)
option(RNGSCOPE_SANITIZE "Build with AddressSanitizer and UBSan" OFF)

# Machine code for each family of cards, and PTX that the driver compiles for any other.
if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 13)
  set(CMAKE_CUDA_ARCHITECTURES 50-real 60-real 70 80-real 90-real 100-real 120-real)
  string(APPEND CMAKE_CUDA_FLAGS " -Wno-deprecated-gpu-targets")
else()
  set(CMAKE_CUDA_ARCHITECTURES 75 80-real 90-real 120-real)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

find_package(CUDAToolkit REQUIRED)
find_package(OpenGL REQUIRED COMPONENTS EGL)
foreach(package CLI11 fmt glad glfw3 nlohmann_json reproc++ TBB tomlplusplus)
  find_package(${package} CONFIG REQUIRED)
endforeach()
find_package(Boost CONFIG REQUIRED COMPONENTS context)
find_package(PNG REQUIRED)
find_library(CMARK_LIBRARY cmark-gfm REQUIRED)
find_library(CMARK_EXTENSIONS_LIBRARY cmark-gfm-extensions REQUIRED)
find_library(SECCOMP_LIBRARY seccomp REQUIRED)
find_library(ZIP_LIBRARY zip REQUIRED)
find_library(IMGUI_LIBRARY imgui REQUIRED)
find_library(IMPLOT_LIBRARY implot REQUIRED)

add_compile_options(
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow;-Wconversion;-Wno-sign-conversion;-Wno-missing-field-initializers;-Werror>"
  "$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr;--Werror=all-warnings;-lineinfo;-Xcompiler=-Wall,-Wextra,-Wshadow,-Wno-missing-field-initializers,-Werror>")
# Code for wider vectors must round as the plain code does.
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off>" "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-ffp-contract=off>")

if(RNGSCOPE_SANITIZE)
  # The sanitizers make g++ warn of things that are not so.
  set(checks -fsanitize=address -fsanitize=undefined -fno-sanitize-recover=all)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${checks};-g1;-O1;-w;-D_GLIBCXX_ASSERTIONS>")
  add_link_options(${checks})
endif()

add_subdirectory(viewer)
include(cmake/resources.cmake)
add_custom_target(viewer DEPENDS rngscope modules)

include(CTest)
if(BUILD_TESTING)
  add_subdirectory(tests)
  add_executable(rngscope-calibration benchmarks/calibration.cpp)
  target_link_libraries(rngscope-calibration PRIVATE verdict)
  target_compile_definitions(rngscope-calibration PRIVATE CHECKOUT="${PROJECT_SOURCE_DIR}")
endif()
