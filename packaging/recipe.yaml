# Packages the build that `./run package` has just made. Versions come from pixi.toml.
context:
  version: ${{ env.get("RNGSCOPE_VERSION") }}
  cuda: ${{ env.get("RNGSCOPE_CUDA") }}

package:
  name: rngscope
  version: ${{ version }}

build:
  # Pixi caches a package by its name, version and this string, so it must change with the contents.
  string: cuda${{ cuda }}_${{ env.get("RNGSCOPE_DIGEST") }}
  dynamic_linking:
    binary_relocation: false
  prefix_detection:
    ignore: true
  script:
    - cp -a "${{ env.get("RNGSCOPE_STAGE") }}/." "$PREFIX"
    - ln -s ../../fonts "$PREFIX/share/rngscope/fonts"
    - cp "$RECIPE_DIR/../LICENSE" .

requirements:
  run:
    - cmark-gfm ${{ load_from_file("../pixi.toml").feature.libraries.dependencies["cmark-gfm"] }}
    - fmt ${{ load_from_file("../pixi.toml").feature.libraries.dependencies.fmt }}
    - glad ${{ load_from_file("../pixi.toml").feature.libraries.dependencies.glad }}
    - glfw ${{ load_from_file("../pixi.toml").feature.libraries.dependencies.glfw }}
    - imgui ${{ load_from_file("../pixi.toml").feature.libraries.dependencies.imgui }}
    - implot ${{ load_from_file("../pixi.toml").feature.libraries.dependencies.implot }}
    - libboost ${{ load_from_file("../pixi.toml").feature.libraries.dependencies["libboost-devel"] }}
    - libpng ${{ load_from_file("../pixi.toml").feature.libraries.dependencies.libpng }}
    - libseccomp ${{ load_from_file("../pixi.toml").feature.libraries.dependencies.libseccomp }}
    - libzip ${{ load_from_file("../pixi.toml").feature.libraries.dependencies.libzip }}
    - reproc-cpp ${{ load_from_file("../pixi.toml").feature.libraries.dependencies["reproc-cpp"] }}
    - tbb ${{ load_from_file("../pixi.toml").feature.libraries.dependencies["tbb-devel"] }}
    - tomlplusplus ${{ load_from_file("../pixi.toml").feature.libraries.dependencies.tomlplusplus }}
    - libegl
    - libopengl
    - font-ttf-dejavu-sans-mono
    - font-ttf-source-code-pro
    - font-ttf-ubuntu
    # Users' kernels are compiled at run time, by Clang with GCC's standard library and linker.
    - clang-22 ${{ load_from_file("../pixi.toml").feature.libraries.dependencies["clang-22"] }}
    - gxx_impl_linux-64 ${{ load_from_file("../pixi.toml").feature.libraries.dependencies["gxx_linux-64"] }}
    - cuda-version ${{ load_from_file("../pixi.toml").feature["cuda" ~ cuda].dependencies["cuda-version"] }}
    - cuda-crt-dev_linux-64
    - cuda-cudart-dev
    - cuda-nvrtc
    - libcurand-dev
    - if: cuda == "12"
      then: cuda-nvcc-tools

about:
  summary: An interactive tutorial and visualiser for random numbers in CUDA kernels
  license: MIT
  license_file: LICENSE
