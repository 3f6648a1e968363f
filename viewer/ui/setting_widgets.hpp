// Widgets for the rows of the setting table. A value goes through the same checks as a flag's.
#pragma once

#include <string_view>

#include "live/session.hpp"

namespace rngscope {

// These follow the last item on its line while there is room.
bool scene_setting_widget(Session& session, std::string_view name);  // Whether the user has just set it.
float scene_setting_width(const Session& session, std::string_view name);
void range_widget(Session& session);
void speed_widget(Session& session);
void parameter_widgets(Session& session);

// All the options of one picture, a row each.
void picture_option_widgets(Session& session, std::size_t picture);

}  // namespace rngscope
