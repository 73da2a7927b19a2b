#include <deque>

#include <gmock/gmock.h>

#include "input/gtfs/feeds.hpp"
#include "support/reading.hpp"

namespace fareflow::input {
namespace {

using ::testing::ElementsAre;

// Line R:  A - B - C - D, with a branch B - E and no way back in the feed. Loop L: C - F - G - C, one way.
// A's platform has a parent, C has two platforms of one name, and the far stop "F" is another station.
class Gtfs : public ::testing::Test {
 protected:
  Gtfs() {
    add("stops", R"(stop_id,stop_name,stop_lat,stop_lon,parent_station
a,A,1,1.00,
a1,A platform 1,1,1.00,a
b,B,1,1.01,
c1,C,1,1.04,
c2,C,1,1.041,
d,D,1,1.05,
e,E,2,1.01,
f,F,3,1,
g,F,4,1,
s1,Market,5,1.00,
s2,Market,5,1.01,
s3,School,5,1.02,
s4,Farm,6,1,
)");
    add("routes", "route_id,route_short_name,route_type\nr,R,1\nl,L,401\nx,10,3\nw,W,4\n");
    add("calendar",
        "service_id,monday,tuesday,wednesday,thursday,friday,saturday,sunday,start_date,end_date\n"
        "week,1,1,1,1,1,0,0,20190101,20190131\nsun,0,0,0,0,0,0,1,20190101,20190131\n");
    add("trips",
        "trip_id,route_id,service_id\nmain,r,week\nspur,r,week\nsunday,r,sun\nloop,l,week\n"
        "full,x,week\nshort,x,week\nfarm,x,sun\nback,x,sun\nboat,w,week\n");
    add("stop_times", R"(trip_id,stop_id,stop_sequence,arrival_time,departure_time
main,d,40,24:08:00,24:20:00
main,a1,10,23:58:00,23:58:00
main,b,20,,
main,c1,30,24:06:00,24:06:00
spur,a1,1,6:00:00,6:00:00
spur,b,2,6:02:00,6:02:00
spur,e,3,6:07:00,6:07:00
sunday,a1,1,6:00:00,6:00:00
sunday,b,2,6:02:00,6:02:00
loop,c2,1,7:00:00,7:00:00
loop,f,2,7:01:00,7:01:00
loop,g,3,7:02:00,7:02:00
loop,c2,4,7:03:00,7:03:00
full,s1,1,,
full,s2,2,,
full,s3,3,,
short,s1,1,,
short,s2,2,,
farm,s1,1,,
farm,s4,2,,
back,s3,1,,
back,s1,2,,
boat,s1,1,,
lost,s1,1,,
)");
    add("frequencies",
        "trip_id,start_time,end_time,headway_secs\nmain,06:00:00,25:00:00,300\nspur,06:00:00,25:00:00,600\n");
    add("transfers", "from_stop_id,to_stop_id,transfer_type,min_transfer_time\nc1,c2,2,90\nb,f,2,400\n");
  }

  void add(const std::string& table, const std::string& text) {
    layout_.files.push_back(files_.emplace_back(text).named("feed/" + table + ".txt"));
  }

  std::vector<std::string> lines(const std::string& input, const std::vector<int>& columns) const {
    gtfs::Feeds feeds({layout_});
    std::vector<std::string> lines;
    for (const auto& row : std::span(feeds.table(input)).subspan(1)) {
      std::string& line = lines.emplace_back();
      for (const int column : columns) line += (line.empty() ? "" : "|") + row[column];
    }
    return lines;
  }

  Harvest harvest() const {
    Harvest all;
    gtfs::Feeds({layout_}).harvest(all);
    return all;
  }

 private:
  std::deque<testing::MemoryFile> files_;
  Layout layout_;
};

TEST_F(Gtfs, RailRunsBecomeBranches) {
  // 228 and 114 trains leave from 06:00 to 24:55, which gives a little less than 300 and 600 seconds.
  EXPECT_THAT(lines("network", {0, 1, 3, 4, 5, 8}),
              ElementsAre("L|001|C|||yes", "L|001|F (f)|60.0||yes", "L|001|F (g)|60.0||yes",
                          "L|001|C|60.0||yes", "R|001|A||299.6|no", "R|001|B|120.0|299.6|no",
                          "R|001|C|360.0|299.6|no", "R|001|D|120.0|299.6|no", "R|002|A||599.1|no",
                          "R|002|B|120.0|599.1|no", "R|002|E|300.0|599.1|no"));
  EXPECT_THAT(lines("transfers", {0, 1, 2, 3}), ElementsAre("C|R|L|90.0"));
}

TEST_F(Gtfs, BusStopsKeepTheirIds) {
  EXPECT_THAT(lines("bus_stops", {1, 3, 4}),
              ElementsAre("0|Market|s1", "0|Market|s2", "0|School|s3", "0/2|Market|s1", "0/2|Farm|s4",
                          "1|School|s3", "1|Market|s1"));
}

TEST_F(Gtfs, EveryRowIsAccountedFor) {
  const Harvest all = harvest();
  EXPECT_EQ(all.account.read, 13 + 4 + 2 + 9 + 24 + 2 + 2);
  EXPECT_EQ(all.account.ignored, 3 + 1);
  ASSERT_EQ(all.rejects.size(), 1);
  EXPECT_EQ(all.rejects[0].line, 25);

  Dictionary dictionary;
  dictionary.set_feed_names(all.rows);
  EXPECT_EQ(dictionary.true_name(Domain::station, "a1"), "A");
  EXPECT_EQ(dictionary.true_name(Domain::line, "x"), "10");
}

}  // namespace
}  // namespace fareflow::input
