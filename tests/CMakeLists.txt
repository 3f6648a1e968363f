find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

file(GLOB test_sources CONFIGURE_DEPENDS *.cpp *.cu support/*.cpp)
add_executable(rngscope-tests ${test_sources})
target_include_directories(rngscope-tests PRIVATE .)
target_link_libraries(rngscope-tests PRIVATE cli GTest::gmock_main)
set_property(SOURCE support/sandbox.cpp PROPERTY COMPILE_DEFINITIONS CHECKOUT="${PROJECT_SOURCE_DIR}")
set_property(SOURCE own_kernel_test.cpp PROPERTY COMPILE_DEFINITIONS NVCC="${CMAKE_CUDA_COMPILER}"
  HOST_COMPILER="${CMAKE_CXX_COMPILER}")
add_dependencies(rngscope-tests viewer)

# The viewer compiles and samples at a low priority, so another test beside it would starve it.
set(window_tests Classroom.*:Editor.*:Manual.*:Survival.*:Viewer.*)
gtest_discover_tests(rngscope-tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES TEST_FILTER -${window_tests})
gtest_discover_tests(rngscope-tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES TEST_FILTER ${window_tests}
  PROPERTIES RUN_SERIAL TRUE)
