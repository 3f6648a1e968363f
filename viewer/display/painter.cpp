#include "display/painter.hpp"

#include <glad/glad.h>

#include <array>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/folders.hpp"

namespace rngscope {
namespace {

GLuint build_program(const std::string& name) {
  const GLuint program = glCreateProgram();
  for (const auto& [stage, ending] : {std::pair{GL_VERTEX_SHADER, ".vert"}, {GL_FRAGMENT_SHADER, ".frag"}}) {
    const std::string source = read_text(resource_folder() / "assets/shaders" / (name + ending));
    const char* const text = source.c_str();
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &text, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
  }
  glLinkProgram(program);
  GLint linked = GL_FALSE;
  glGetProgramiv(program, GL_LINK_STATUS, &linked);
  if (linked == GL_TRUE) return program;
  std::array<char, 512> log{};
  glGetProgramInfoLog(program, log.size(), nullptr, log.data());
  throw Error("OpenGL cannot build the {} shader: {}", name, log.data());
}

}  // namespace

Painter::Painter() : raster_program_(build_program("raster")), point_program_(build_program("points")) {
  glGenVertexArrays(1, &vertex_array_);
}

Painter::~Painter() {
  glDeleteVertexArrays(1, &vertex_array_);
  glDeleteProgram(raster_program_);
  glDeleteProgram(point_program_);
}

void Painter::begin(unsigned program, const Placement& placement) const {
  glUseProgram(program);
  glBindVertexArray(vertex_array_);
  glUniform2fv(glGetUniformLocation(program, "scale"), 1, placement.scale.data());
  glUniform2fv(glGetUniformLocation(program, "shift"), 1, placement.shift.data());
}

void Painter::draw_raster(const Layers& layers, const Placement& placement, const ColourMap& map) const {
  begin(raster_program_, placement);
  glUniform4fv(glGetUniformLocation(raster_program_, "colours"), ColourMap::stops,
               map.colours.front().data());
  glUniform2f(glGetUniformLocation(raster_program_, "ends"), map.first, map.last);
  glUniform4fv(glGetUniformLocation(raster_program_, "below"), 1, map.below.data());
  glBindTexture(GL_TEXTURE_2D, layers.texture());
  glDisableVertexAttribArray(0);
  glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

void Painter::draw_points(const Layers& layers, std::size_t count, const Placement& placement,
                          const Colour& colour, float pixels) const {
  begin(point_program_, placement);
  glUniform4fv(glGetUniformLocation(point_program_, "colour"), 1, colour.data());
  glUniform1f(glGetUniformLocation(point_program_, "diameter"), pixels);
  glEnable(GL_PROGRAM_POINT_SIZE);
  glBindBuffer(GL_ARRAY_BUFFER, layers.point_buffer());
  glEnableVertexAttribArray(0);
  glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, sizeof(Point), nullptr);
  glDrawArrays(GL_POINTS, 0, static_cast<GLsizei>(count));
}

}  // namespace rngscope
