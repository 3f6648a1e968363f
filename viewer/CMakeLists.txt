# Each folder is a library that links only folders above it in this file.
function(add_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp ${name}/*.cu)
  list(FILTER sources EXCLUDE REGEX "main\\.cpp$")
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC ${ARGN})
endfunction()

add_layer(base fmt::fmt Boost::headers tomlplusplus::tomlplusplus reproc++ TBB::tbb)
add_layer(promise base)
add_layer(engine promise CUDA::cudart_static CUDA::nvrtc Boost::context ${SECCOMP_LIBRARY} ${ZIP_LIBRARY} ${CMAKE_DL_LIBS})
add_layer(scene engine)
add_layer(analysis scene)
add_layer(verdict analysis)
add_layer(cost verdict nlohmann_json::nlohmann_json)
add_layer(live verdict)
add_layer(course cost live ${CMARK_EXTENSIONS_LIBRARY} ${CMARK_LIBRARY})
add_layer(display analysis glad::glad glfw OpenGL::EGL PNG::PNG)
add_layer(ui course display ${IMPLOT_LIBRARY} ${IMGUI_LIBRARY})
add_layer(cli ui CLI11::CLI11)

target_include_directories(base PUBLIC . ${PROJECT_SOURCE_DIR}/kernels/include)
target_compile_definitions(display PUBLIC GLFW_INCLUDE_NONE EGL_NO_X11)
set_property(SOURCE cli/command_line.cpp PROPERTY COMPILE_DEFINITIONS RNGSCOPE_VERSION="${PROJECT_VERSION}")

find_program(KERNEL_CLANG NAMES clang++-22 clang++ REQUIRED DOC "Compiles kernels for the CPU")
find_path(CURAND_INCLUDE_DIR curand_kernel.h HINTS ${CUDAToolkit_INCLUDE_DIRS} REQUIRED)
set_property(SOURCE engine/toolchain.cpp PROPERTY COMPILE_DEFINITIONS
  BUILT_WITH_CLANG="${KERNEL_CLANG}" BUILT_WITH_LD="${CMAKE_LINKER}"
  BUILT_WITH_NVCC="${CMAKE_CUDA_COMPILER}" BUILT_WITH_ADDR2LINE="${CMAKE_ADDR2LINE}" BUILT_WITH_CUDA_INCLUDE="${CURAND_INCLUDE_DIR}")

add_executable(rngscope cli/main.cpp)
target_link_libraries(rngscope PRIVATE cli)

# It starts for each run of a user's kernel, so it loads no library that it can do without.
add_executable(rngscope-kernel engine/cpu/kernel_main.cpp)
target_link_libraries(rngscope-kernel PRIVATE engine)
target_link_options(rngscope-kernel PRIVATE LINKER:--push-state,--no-as-needed,-lm,--pop-state LINKER:--as-needed)
add_dependencies(rngscope rngscope-kernel)

add_executable(rngscope-precompile cli/precompile_main.cpp)
target_link_libraries(rngscope-precompile PRIVATE engine)
