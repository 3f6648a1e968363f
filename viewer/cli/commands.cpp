#include "cli/commands.hpp"

namespace rngscope {

const std::vector<Flag>& data_flags() {
  static const std::vector<Flag> flags{
      {"order", "AXES", "Its axes, such as threads,draws; usually [launches,]draws,threads"},
      {"shape", "N,N", "The lengths of its axes, such as 64,1024 or -1,1024"},
      {"column", "NAME|N", "The column of a text file to read, counted from 1"},
      {"array", "NAME", "The array of a .npz file to read"},
      {"type", "TYPE", "The items of a raw file, such as uint32 or float32"}};
  return flags;
}

const std::vector<Command>& commands() {
  const Flag kernel{"KERNEL", "", "A built-in name, a .cu file or a scene (.toml)", true};
  const Flag any_kernel{kernel.name, "", kernel.help};
  const Flag json{"json", "", "Print JSON"};
  const Flag display{"display", "auto|interop|copy", "How the GPU's results reach OpenGL"};
  const Flag data{kernel.name, "",
                  "A built-in name, a .cu file, a scene (.toml), a data file, or - for standard input", true};
  const Flag trust{"trust", "", "Run the code of lessons that did not come with rngscope without asking"};
  static const std::vector<Command> table{
      {"view",
       "Open the viewer",
       run_view,
       Takes::pictures,
       {{data.name, "", data.help}},
       {display,
        {"lesson", "LESSON[/STEP]", "Open at this step"},
        {"present", "PLAYLIST", "Present a playlist: a name or a file"},
        {"geometry", "WxH", "The window's size in pixels"}}},
      {"list", "List the kernels and lessons", run_list, Takes::nothing, {}, {json}},
      {"render",
       "Save one labelled picture, or its numbers, with no display",
       run_render,
       Takes::pictures,
       {data},
       {{"output", "FILE", "A .png or .csv file", true}, display}},
      {"dump",
       "Write raw 32-bit samples: thread fastest, then draw, then launch",
       run_dump,
       Takes::settings,
       {kernel},
       {{"output", "FILE", "A .npy file, or a raw one, instead of standard output"}}},
      {"check",
       "Say what is wrong with a kernel. Exit 0: no flaw found; 1: flawed; 2: could not check",
       run_check,
       Takes::settings,
       {data},
       {json, {"samples", "N", "Go on until this many samples"}, {"seconds", "S", "Go on for this long"}}},
      {"grade",
       "Grade an exercise, with the exit codes of check",
       run_grade,
       Takes::backend,
       {{"LESSON", "", "Its number or its name", true},
        {"FILE", "", "Your kernel; otherwise your copy of the exercise"}},
       {json, trust}},
      {"handout",
       "Write the course as static HTML",
       run_handout,
       Takes::backend,
       {{"DIR", "", "The folder to write in", true}},
       {trust}},
      {"verify",
       "Run the lessons, and prove their claims and exercises",
       run_verify,
       Takes::backend,
       {{"LESSON", "", "Only this one"}},
       {trust}},
      {"export",
       "Write a complete program around a kernel, for plain nvcc",
       run_export,
       Takes::settings,
       {kernel},
       {{"output", "FILE", "A .cu file", true}}},
      {"bench",
       "Measure set-up time, state memory and rates",
       run_bench,
       Takes::settings,
       {any_kernel},
       {json,
        {"live", "", "Only the rate of the viewer's pipeline"},
        {"study", "NAME",
         "A study from the cost view: sweep, map, state, generators, verdicts, fast-init or all"}}},
      {"doctor",
       "Say which GPU, driver and display path are in use, and why",
       run_doctor,
       Takes::backend,
       {},
       {display}},
  };
  return table;
}

}  // namespace rngscope
