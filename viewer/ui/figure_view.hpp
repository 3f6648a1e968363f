#pragma once

#include <implot.h>

#include <memory>
#include <string>
#include <vector>

#include "analysis/figure.hpp"
#include "display/painter.hpp"

namespace rngscope {

// One place on the screen where figures are drawn, with its OpenGL objects and its zoom.
class FigureView {
 public:
  // Adds to `uploads` what must reach OpenGL before the frame is drawn.
  void show(std::shared_ptr<const Figure> figure, std::vector<Uploader::Job>& uploads);
  const Figure* figure() const { return figure_.get(); }

  // The plot and its caption, at the cursor.
  void draw(const Painter& painter, const std::string& name, ImVec2 size);

  static float caption_height();

 private:
  void draw_plot(const Painter& painter, const std::string& name, ImVec2 size);
  void draw_layers(const Painter& painter) const;

  std::shared_ptr<const Figure> figure_;
  Layers layers_;
  ImPlotRect view_;
  ImVec2 margins_;  // What the axes took in the last frame.
};

// The colour bar or the key to the series, one line high, at the cursor.
void draw_legend(const Figure& figure, float width);

}  // namespace rngscope
