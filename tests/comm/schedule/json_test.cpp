#include <portolan/comm/schedule/json/json.hpp>

#include <random>

#include <gmock/gmock.h>

#include <portolan/comm/schedule/check.hpp>
#include <portolan/comm/schedule/generate.hpp>

namespace portolan::comm {
namespace {

std::string chain_text() { return to_json(generate({Collective::broadcast, Algorithm::chain, 3})); }

std::string with_last_replaced(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.rfind(from), from.size(), to);
}

TEST(ScheduleJson, ReadsBackWhatItWrites) {
  for (const Collective collective : all_collectives) {
    for (const Algorithm algorithm : algorithms_for(collective)) {
      const Schedule schedule = generate({collective, algorithm, 5, 3, {0, 0, 1, 1, 2}});
      EXPECT_TRUE(schedule_from_json(to_json(schedule)) == schedule) << to_json(schedule);
    }
  }
}

TEST(ScheduleJson, ReadsAFileAsAnEditorSavesIt) {
  const Schedule schedule = schedule_from_json(
      "\xEF\xBB\xBF{\"format\": 1, \"collective\": \"broadcast\",\r\n // one rank\r\n"
      R"("steps": [[{"sources": [{"rank": 0, "buffer": "input", "index": 0.0}],)"
      R"("target": {"index": 0, "rank": 0, "buffer": "output"}}]]})");
  EXPECT_TRUE(schedule == generate({Collective::broadcast, Algorithm::flat, 1}));
}

TEST(ScheduleJson, NamesTheCauseAndTheStep) {
  const auto refuses = [](const std::string& text, const char* words) {
    EXPECT_THAT([&] { schedule_from_json(text); },
                testing::ThrowsMessage<ScheduleError>(testing::HasSubstr(words)));
  };
  const auto changed = [](const char* from, const char* to) {
    return with_last_replaced(chain_text(), from, to);
  };
  refuses("", "this is not JSON");
  refuses(chain_text().substr(0, 100), "line 3");
  refuses(std::string{"\xFF\xFE{\0", 4}, "UTF-16");
  refuses(std::string(100'000, '[') + std::string(100'000, ']'), "must be an object");
  refuses(changed("\"format\": 1", "\"format\": 2"), "has format 2");
  refuses(changed("broadcast", "gather"), R"(must be one of "broadcast", "reduce")");
  refuses(changed("waits", "wait"), R"(rank 2, step 0: the step has the unknown key "wait")");
  refuses(changed("\"index\": 0", "\"index\": 1e99"), R"(rank 2, step 0: "index" of the target)");
  refuses(changed("\"step\": 0", "\"step\": \"0\""), "must be a whole number");
  refuses(changed(R"({"rank": 1, "step": 0})", ""), "rank 2, step 0: race");
}

TEST(ScheduleJson, DamagedTextIsRefusedOrRight) {
  std::mt19937 random{11};
  const std::string whole = to_json(generate({Collective::allreduce, Algorithm::ring, 3}));
  const std::array<std::string, 10> bits{"0", "1", "2",  "-1", "2147483647",
                                         "[", "}", "\"", "",   "\xC3"};
  int refused = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    std::string text = whole;
    std::size_t at = random() % text.size();
    if (trial % 2 == 0) at = std::min(text.find_first_of("012", at), text.size() - 1);
    text.replace(at, 1, bits.at(random() % bits.size()));
    try {
      EXPECT_EQ(schedule_from_json(text).ranks(), 3) << text;
    } catch (const ScheduleError&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 2000);
}

}  // namespace
}  // namespace portolan::comm
