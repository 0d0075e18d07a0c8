#include "helpers/catch.h"
#include "helpers/data.h"
#include "pipeline/files/window_result.h"
#include "pipeline/jobs/job_record.h"

namespace earful::test {
namespace {

using Names = std::vector<std::string>;

Names names_of(const Names& typed) {
    Names names;
    for (const Input& input : list_inputs(typed).inputs)
        names.push_back(input.name.generic_string());
    return names;
}

}  // namespace

TEST_CASE("inputs with one stem get names that differ", "[jobs]") {
    CHECK(names_of({"x/a.wav", "x/b.mp3", "x/./a.wav"}) == Names{"a", "b"});
    CHECK(names_of({"x/a.wav", "x/a.mp3", "x/a.mp3.wav"}) == Names{"a.wav", "a.mp3", "a.mp3-2"});
    CHECK(names_of({"x/1/a.wav", "x/2/a.wav", "x/2/a.mp3"}) == Names{"1/a", "2/a.wav", "2/a.mp3"});
    CHECK(names_of({"A.wav", "a.wav"}) == Names{"A.wav", "a.wav-2"});
}

TEST_CASE("a job keeps whole lines, for the same input and settings only", "[jobs]") {
    const TemporaryFolder folder;
    const Input input{folder.write("a.wav", "sound"), "a"};
    JobSettings settings{folder.path() / "out", {"txt"}, "base"};
    auto job = JobRecord::claim(input, settings);
    job->start();
    job->keep("one");
    job->keep("two");
    CHECK(JobRecord::claim(input, settings) == nullptr);
    job.reset();

    const auto record = std::filesystem::directory_iterator(settings.folder / ".earful")->path();
    std::filesystem::resize_file(record, std::filesystem::file_size(record) - 2);
    CHECK(JobRecord::claim(input, settings)->take_kept() == Names{"one"});

    SECTION("other settings") {
        settings.identity = "small";
    }
    SECTION("another input") {
        folder.write("a.wav", "Sound");
    }
    CHECK(JobRecord::claim(input, settings)->take_kept().empty());
}

TEST_CASE("a job's record names its second input as it was stored", "[formats]") {
    const TemporaryFolder folder;
    const JobSettings settings{
        folder.path(), {"txt"}, "0123456789abcdef", false, "align fedcba9876543210"};
    JobRecord::claim({"-", "stdin"}, settings)->start();
    CHECK(read_file(std::filesystem::directory_iterator(folder.path() / ".earful")->path(), 4096) ==
          read_file(fixture("formats/job-v1-aligned.jsonl"), 4096));
}

TEST_CASE("version 1 of a job's record is read and written as it was stored", "[formats]") {
    const std::string stored = read_file(fixture("formats/job-v1.jsonl"), 4096);
    const std::size_t header = stored.find('\n') + 1;
    const auto result = window_result_in(stored.substr(header)).value_or(WindowResult{});
    CHECK(result.segments.at(0).words.at(0).time ==
          Interval{milliseconds(1200), milliseconds(1700)});

    const TemporaryFolder folder;
    const JobSettings settings{folder.path(), {"txt"}, "0123456789abcdef"};
    const auto job = JobRecord::claim({"-", "stdin"}, settings);
    job->start();
    job->keep(to_line(result));
    CHECK(read_file(std::filesystem::directory_iterator(folder.path() / ".earful")->path(), 4096) ==
          stored);
}

}  // namespace earful::test
