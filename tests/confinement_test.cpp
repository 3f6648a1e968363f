// A kernel gets no files, network or processes, and a graded one includes nothing from outside its folder.
#include <fmt/format.h>
#include <sys/syscall.h>

#include <cerrno>

#include "base/folders.hpp"
#include "support/sandbox.hpp"

namespace rngscope::tests {
namespace {

using ::testing::ElementsAre;

class Confinement : public Sandbox {
 protected:
  Confinement() { common_flags_ = {"--backend", "cpu"}; }
};

TEST_F(Confinement, HostFunctionsAreRefusedByName) {
  for (const auto& [statement, name] : {std::pair{R"(fopen("made", "w");)", "fopen"},
                                        {R"(system("touch made");)", "system"},
                                        {"fork();", "fork"},
                                        {"socket(AF_UNIX, SOCK_STREAM, 0);", "socket"}}) {
    write("mine.cu", "#include <sys/socket.h>\n#include <unistd.h>\n" +
                         kernel_with(fmt::format("{} out(id, draw) = 0;", statement)));
    EXPECT_THAT(refusal({"dump", "mine.cu"}),
                ::testing::ContainsRegex(fmt::format("mine.cu:8: a kernel cannot call .*{}", name)));
  }
  EXPECT_FALSE(std::filesystem::exists(path("made")));
}

TEST_F(Confinement, TheSystemRefusesWhatTheCompilerCannotSee) {
  // The machine code moves four arguments into place and makes a system call.
  const char* const by_hand =
      R"(__attribute__((section(".text"))) const unsigned char code[] = {0x48, 0x89, 0xf8, 0x48, 0x89, 0xf7, 0x48, 0x89, )"
      R"(0xd6, 0x48, 0x89, 0xca, 0x0f, 0x05, 0xc3}; long (*volatile call)(long, ...) = (long (*)(long, ...))code;)";
  write("private", "answers");
  for (const std::string& arguments :
       {fmt::format(R"({}L, "private", 0L)", SYS_open),
        fmt::format(R"({}L, -100L, "private", 0L)", SYS_openat),
        fmt::format(R"({}L, "made", 0700L)", SYS_mkdir), fmt::format("{}L, 1L, 1L, 0L", SYS_socket),
        fmt::format("{}L", SYS_fork), fmt::format(R"({}L, "/bin/true", 0L, 0L)", SYS_execve),
        fmt::format(R"({}L, "private")", SYS_unlink)}) {
    write("mine.cu",
          kernel_with(fmt::format("out(id, draw) = unsigned(-call({}));", arguments), "Bits", by_hand));
    EXPECT_THAT(dump({"mine.cu", "--threads", "1", "--draws", "1"}), ElementsAre(EPERM)) << arguments;
  }
  EXPECT_EQ(read("private"), "answers");
}

TEST_F(Confinement, AGradedFileIncludesOnlyFromItsOwnFolder) {
  const std::string solution = read_text(resource_folder() / "lessons/03-every-thread/solution.cu");
  write("marks.h", "top secret");
  write("student/own.h", solution);
  std::filesystem::create_symlink(path("marks.h"), path("student/link.h"));
  for (const std::string& text :
       {std::string("#include \"../marks.h\""), fmt::format("#include <{}>", path("marks.h").string()),
        std::string("#include \"link.h\""), std::string("#define NAME \"../marks.h\"\n#include NAME"),
        std::string("#/**/inc\\\nlude \"../marks.h\"")}) {
    const std::string message = refusal({"grade", "3", write("student/work.cu", solution + text + "\n")});
    EXPECT_THAT(message, HasSubstr("a graded kernel can include only")) << text;
    EXPECT_THAT(message, Not(HasSubstr("secret")));
  }
  EXPECT_THAT(output({"grade", "3", write("student/work.cu", "#include \"own.h\"\n")}), HasSubstr("PASSED"));
}

}  // namespace
}  // namespace rngscope::tests
