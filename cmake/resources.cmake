# Lays out share/rngscope beside bin/, where the program looks for what it reads.
set(resources ${PROJECT_BINARY_DIR}/share/rngscope)
file(MAKE_DIRECTORY ${resources}/fonts)
foreach(folder kernels lessons assets)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${resources}/${folder} SYMBOLIC)
endforeach()

foreach(font Ubuntu-R Ubuntu-M SourceCodePro-Regular DejaVuSans)
  find_file(FONT_${font} ${font}.ttf REQUIRED PATHS ${CMAKE_PREFIX_PATH} $ENV{CONDA_PREFIX} /usr/share
    PATH_SUFFIXES fonts fonts/truetype/ubuntu fonts/truetype/dejavu)
  file(COPY_FILE ${FONT_${font}} ${resources}/fonts/${font}.ttf ONLY_IF_DIFFERENT)
endforeach()

file(GLOB_RECURSE kernel_files CONFIGURE_DEPENDS kernels/*.cu kernels/*.cuh kernels/*.hpp)
add_custom_command(OUTPUT modules.stamp
  COMMAND rngscope-precompile
  COMMAND ${CMAKE_COMMAND} -E touch modules.stamp
  DEPENDS rngscope-precompile ${kernel_files}
  COMMENT "Compiling the built-in kernels for the GPU and the CPU")
add_custom_target(modules ALL DEPENDS modules.stamp)

# The package links share/rngscope/fonts to those of its own environment.
install(TARGETS rngscope rngscope-kernel)
set_target_properties(rngscope rngscope-kernel PROPERTIES INSTALL_RPATH "$ORIGIN/../lib")
install(DIRECTORY kernels lessons assets ${resources}/modules DESTINATION share/rngscope
  PATTERN .clang-* EXCLUDE PATTERN pictures EXCLUDE)
install(DIRECTORY docs/ DESTINATION share/doc/rngscope)
install(FILES packaging/rngscope.desktop DESTINATION share/applications)
install(FILES assets/icon.svg DESTINATION share/icons/hicolor/scalable/apps RENAME rngscope.svg)
