#include <gmock/gmock.h>

#include "input/reading.hpp"

namespace fareflow::testing {
namespace {

using input::Layout;
using ::testing::HasSubstr;

const std::string kHeader = "card,time,action,station\n";
const std::string kIn = "007,2019-01-05 07:03:00,entry,罗湖\n";
const std::string kOut = "7,2019-01-05 07:30:00,exit,B\n";
const Lines kClean{"007|2019-01-05 07:03:00|entry|罗湖", "7|2019-01-05 07:30:00|exit|B"};

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

void expect_rows(const Reading& reading, const Lines& rows, const Lines& rejects = {}) {
  EXPECT_EQ(reading.refusal, "");
  EXPECT_EQ(reading.rows, rows);
  EXPECT_EQ(reading.rejects, rejects);
}

/// The values of one role of taps, as they are read from these cells.
Reading read_cells(const std::string& role, const Lines& cells, Layout layout = {}) {
  std::string text = "line\t" + role + "\n";
  for (std::size_t row = 0; row < cells.size(); ++row)
    text += "L" + std::to_string(10 + row) + "\t" + cells[row] + "\n";
  layout.columns["card"] = {"line"};
  layout.constants = {{"action", "entry"}, {"time", "2000-01-01"}};
  layout.constants.erase(role);
  if (role == "time" && layout.columns.contains("time")) text.replace(5, 4, "date\tclock");
  Reading reading = read("taps", {text}, layout);
  for (std::string& row : reading.rows)
    row = role == "time" ? row.substr(4, 19) : row.substr(std::min<std::size_t>(30, row.size()));
  return reading;
}

TEST(Forms, AllGiveTheCleanRows) {
  const std::string clean = kHeader + kIn + kOut;
  for (
      const std::string& text : Lines{
          clean,
          replaced(clean, ",", ";"),
          replaced(clean, ",", "\t"),
          replaced(clean, ",", "|"),
          replaced(clean, "\n", "\r\n"),
          replaced(clean, "\n", "\r"),
          replaced(clean, "\n", ",\n"),
          replaced(clean, ",", " , "),
          "\xEF\xBB\xBF" + clean,
          clean.substr(0, clean.size() - 1),
          clean + "\x1A",
          "```csv\n" + clean + "```\n",
          "sep=^\n" + replaced(clean, ",", "^"),
          "Taps of 5 January\n\"made by\nsomebody\",,\n\n" + clean,
          kHeader + "\n" + kOut + ",,,\n \n" + kIn + "\n\n",
          kHeader + kIn + "\xEF\xBB\xBF" + kHeader + kOut,
          clean + "Total,,,2\n",
          clean + "合计：2条\n",
          kHeader + "----,----,--,--\n" + kIn + kOut + "(2 rows)\n",
          " Card ,TIME,Action*,Station (name)\n" + kIn + kOut,
          "卡号,交易时间,交易类型,站点\n" + kIn + kOut,
          kHeader + "００７,２０１９-01-05 07:03:00,ENTRY,\u3000罗湖\u200B\n" + kOut,
          kHeader +
              "'007,2019-01-05 07:03:00,进站, \"罗湖\"\n\"=\"\"7\"\"\",2019-01-05 07:30:00,Exit,\"B\"\n",
          ("note,station,action,time,card\n"
           "\"a,\n7,2019-01-05 07:30:00,exit,X\n\"\"\",B,exit,2019-01-05 07:30:00,7\n"
           "5\" disk,罗湖,entry,2019-01-05 07:03:00,007\n"),
          (R"({"card": "007", "time": "2019-01-05T07:03", "action": "entry", "station": "\u7f57湖", "x": {"y": [1]}})"
           "\r\n\n"
           R"({"station": "B\u0000", "action": "exit", "time": "2019-01-05 07:30", "card": 7, "fare": null})")}) {
    SCOPED_TRACE(text);
    expect_rows(read("taps", {text}), kClean);
  }
  expect_rows(read("taps", {kHeader + kOut, kHeader, replaced(kHeader + kIn, ",", ";")}), kClean);
}

TEST(Forms, EncodingsComeFromTheSettingOrTheMark) {
  // The second byte of 珅 is a bar.
  const std::string gbk = replaced(kHeader, ",", "|") + "1|2019-01-05|entry|\xAB\x7C\n";
  expect_rows(read("taps", {gbk}, {.encoding = "gbk"}), {"1|2019-01-05 00:00:00|entry|珅"});
  EXPECT_THAT(read("taps", {gbk}).refusal,
              HasSubstr("a line 2: these bytes are not utf-8 text. Set inputs.taps.encoding"));
  std::string wide = "\xFF\xFE";
  for (const char letter : kHeader + kOut) wide += {letter, '\0'};
  expect_rows(read("taps", {wide}), {kClean[1]});
  EXPECT_THAT(read("taps", {wide.substr(2)}).refusal, HasSubstr("utf-16le"));
}

TEST(Forms, Times) {
  const Lines times{"2019-01-05 07:03:00",
                    "2019/1/5 7:03",
                    "20190105070300",
                    "201901050703",
                    "20190105070300123",
                    "2019年1月5日 7时3分",
                    "2019-01-05T07:03:00.999",
                    "2019-01-05T07:03:00+08:00",
                    "2019-01-04T23:03:00Z",
                    "1546642980",
                    "1546642980000",
                    "1546642980000000000",
                    "43470.29375",
                    "43470.293749",
                    "05.01.2019 07:03",
                    "5 Jan 2019 7:03 AM",
                    "\"Sat, January 5th, 2019 07:03\""};
  expect_rows(read_cells("time", times, {.timezone = "Asia/Shanghai"}),
              Lines(times.size(), "2019-01-05 07:03:00"));
  expect_rows(read_cells("time", {"1900-01-01", "2100-12-31 23:59:59", "2019年1月5日", "2019010507"}),
              {"1900-01-01 00:00:00", "2100-12-31 23:59:59", "2019-01-05 00:00:00", "2019-01-05 07:00:00"});
  expect_rows(read_cells("time", {"2019010507", "2019099999"}, {.timezone = "UTC"}),
              {"2033-12-24 04:15:07", "2033-12-25 05:06:39"});
  EXPECT_EQ(
      read_cells("time", {"1899-12-31", "2101-01-01", "2019-02-29", "2019-01-05 25:00", "7", "201305070399"})
          .rejects.size(),
      6);
  expect_rows(read_cells("time", {"15-APR-2019 08.01.02.000000 PM"}), {"2019-04-15 20:01:02"});
  EXPECT_THAT(read_cells("time", {"2019-01-05T07:03Z"}).refusal,
              HasSubstr("a line 2: '2019-01-05T07:03Z' is in UTC"));
}

TEST(Forms, OneTimeThatWouldNeedASettingIsOnlyABadCell) {
  const Reading reading = read_cells("time", {"2019-01-05 07:03", "1546642980", "01/02/19"});
  EXPECT_EQ(reading.rows, Lines{"2019-01-05 07:03:00"});
  EXPECT_THAT(reading.rejects,
              ::testing::ElementsAre(HasSubstr("Set `timezone`"), HasSubstr("Set inputs.taps.date_order")));
}

TEST(Forms, ABacktickGuardsAnIdOfAnyLength) {
  expect_rows(read("taps", {kHeader + "`123456789,2019-01-05 07:30:00,exit,B\n"}),
              {"123456789|2019-01-05 07:30:00|exit|B"});
}

TEST(Forms, RowsBetweenTwoStrayQuotesAreRejectedAndNotLost) {
  const std::string header = "card,time,action,station,remark\n", row = "7,2019-01-05 07:30:00,exit,B,";
  expect_rows(read("taps", {header + row + "\"see\n" + row + "\n" + row + "\"see\n" + row + "\n"}),
              {kClean[1]},
              {"2: the row opens a stray quote", "3: the row lies within a quote that opens on line 2",
               "4: the row lies within a quote that opens on line 2"});
  EXPECT_EQ(read("taps", {header + row + "\"see\n\n" + row + "\"see\n"}).rejects.size(), 2);
  // Closed as it should be, the same text is one cell.
  expect_rows(read("taps", {header + row + "\"see\n" + row + "\n" + row + "see\"\n"}), {kClean[1]});
}

TEST(Forms, AYearOfBirthMayBeADateButNoOtherNumber) {
  const Reading reading = read("passengers", {"passenger,birth_year\na,1985\nb,19850312\nc,0\nd,85\n"});
  EXPECT_EQ(reading.rows, (Lines{"a|1985", "b|1985", "c", "d"}));
  EXPECT_EQ(reading.emptied, Lines{"1 from 5: birth_year '85' is not a year between 1900 and 2100"});
}

TEST(Forms, TheWholeFileSettlesDayAndMonth) {
  expect_rows(read_cells("time", {"01/02/2019", "13/02/2019"}),
              {"2019-02-01 00:00:00", "2019-02-13 00:00:00"});
  expect_rows(read_cells("time", {"01/02/2019", "02/13/2019"}),
              {"2019-01-02 00:00:00", "2019-02-13 00:00:00"});
  expect_rows(read_cells("time", {"01/02/19"}, {.date_order = input::DateOrder::mdy}),
              {"2019-01-02 00:00:00"});
  EXPECT_THAT(
      read_cells("time", {"01/01/2019", "01/02/2019"}).refusal,
      HasSubstr(
          "a line 3: day and month could be either way round in '01/02/2019'. Set inputs.taps.date_order"));
}

TEST(Forms, DateAndClockInTwoColumns) {
  const Layout two{.timezone = "+08:00", .columns = {{"time", {"date", "clock"}}}};
  expect_rows(
      read_cells("time",
                 {"2019/1/5\t7:03", "2019-01-04\t31:03:00", "2019-01-04\t18:03:00-05:00", "2019-01-05\t"},
                 two),
      Lines(3, "2019-01-05 07:03:00"), {"5: time is missing"});
  expect_rows(read_cells("time", {"20190105\t1230", "20190105\t70300"}, two),
              {"2019-01-05 00:12:30", "2019-01-05 07:03:00"});
  expect_rows(read_cells("time", {"20190105\t5", "20190105\t730"}, two),
              {"2019-01-05 00:05:00", "2019-01-05 07:30:00"});
}

TEST(Forms, Numbers) {
  expect_rows(read_cells("fare", {"1,234", "2.5", "¥1,234.50", "３"}), {"1234", "2.5", "1234.5", "3"});
  expect_rows(read_cells("fare", {"1,234", "2,5", "1.234", "1 234,5 €"}), {"1.234", "2.5", "1234", "1234.5"});
  expect_rows(read_cells("fare", {"", "-", "NA", "N/A", "NULL", "NaN", "\\N"}), Lines(7, ""));
  EXPECT_THAT(read_cells("fare", {"1,234"}).refusal, HasSubstr("inputs.taps.decimal"));
  EXPECT_EQ(read_cells("fare", {"1,23,4", "inf", "#REF!"}).emptied,
            Lines{"3 from 2: fare '1,23,4' is not a number"});
}

TEST(Forms, BetweenSemicolonsAPointMayGroupThousands) {
  const std::string text = "line;station;capacity;metres\n1;A;1.860;\n";
  EXPECT_THAT(read("network", {text}).refusal, HasSubstr("group thousands in '1.860'"));
  EXPECT_THAT(read("network", {text + "1;B;;2,5\n"}).rows[0], ::testing::EndsWith("|1860"));
  EXPECT_THAT(read("network", {text + "1;B;;2.5\n"}).rows[0], ::testing::EndsWith("|1.86"));
}

TEST(Forms, AnUnreadableOptionalCellCostsNoRow) {
  const Reading taps = read("taps", {R"(card,time,action,mode,station,card_type,lat,lon
1,2019-01-05,board,,#REF!,gold,22.5,114
2,2019-01-05,board,,A,stored,222.5,114
3,2019-01-05,board,ferry,A,gold,,
)"});
  expect_rows(taps, {"1|2019-01-05 00:00:00|board|22.5|114", "2|2019-01-05 00:00:00|board|A|stored"},
              {"4: mode 'ferry' is none of metro, bus (map it under `values`)"});
  EXPECT_THAT(taps.emptied, ::testing::ElementsAre(HasSubstr("1 from 2: card_type 'gold'"),
                                                   HasSubstr("1 from 3: lat '222.5'"),
                                                   HasSubstr("1 from 2: station '#REF!'")));
  // Without its row, the line would pass B by.
  expect_rows(read("network", {"line,sequence,station,metres\n1,1,A,\n1,2,B,ca. 900\n1,3,C,800\n"}),
              {"1|1|A", "1|2|B", "1|3|C|800"});
  // It may be a refund.
  EXPECT_EQ(
      read("tickets", {"passenger,departure,from_station,to_station,status\n1,2019-01-05,A,B,?!\n"}).rows,
      Lines{});
}

TEST(Forms, NamesKeepTheirCircledNumbers) {
  expect_rows(read_cells("station", {"市场① Ａ", "市场１"}), {"市场① A", "市场1"});
}

TEST(Forms, Ids) {
  const auto ids = [](const std::string& cells) {
    return read("passengers", {"passenger,x\n" + replaced(cells, "\n", ",\n")});
  };
  expect_rows(ids("37031563.0\npassenger\n8.0\n"), {"37031563", "8"});
  expect_rows(ids("7.0\n7\n1E17\n" + std::string(300, 'x') + "\n"),
              {"1E17", "7", "7.0", std::string(300, 'x')});
  expect_rows(ids("#VALUE!\n"), {}, {"2: passenger '#VALUE!' is a spreadsheet's error"});
  for (const char* rounded : {"1.23457E+17", "1.23457E17", "1E+17"})
    EXPECT_THAT(ids(std::string("1\n") + rounded + "\n").refusal,
                ::testing::ContainsRegex("a line 3: .* was rounded"));
}

TEST(Forms, RejectsHaveTheirLines) {
  expect_rows(read("taps", {"Title\n" + kHeader + "1,soon,entry,\"A\nB\"\n\n" + kIn +
                            "2,2019-01-05\n,2019-01-05,exit,A\n" + kOut}),
              kClean,
              {"3: time 'soon' is not a date or time between 1900 and 2100", "7: the row has 2 fields, not 4",
               "8: card is missing"});
  expect_rows(read("taps", {kHeader + "\"" + kOut + kOut + "1,2019-01-05,entry,A\"\n" + kIn + kOut}), kClean,
              {"2: the row has 1 fields, not 4, over 3 lines: is a quote not closed?",
               "3: the row lies within a quote that opens on line 2",
               "4: the row lies within a quote that opens on line 2"});
  expect_rows(read("passengers",
                   {"{\"passenger\": 123456789012345678901234}\n{\"passenger\": 2\n{\"passenger\": 3} {}\n"}),
              {"123456789012345678901234"},
              {"2: the line is not one JSON object", "3: the line is not one JSON object"});
}

TEST(Forms, JsonMayBringAKeyLate) {
  std::string text;
  for (int row = 0; row < 300; ++row)
    text += R"({"passenger": 1, "note": ")" + std::string(1000, 'x') + "\"}\n";
  EXPECT_EQ(read("passengers", {text + R"({"birth_year": 1990, "passenger": 2})"}).rows.back(), "2|1990");
}

TEST(Forms, Refusals) {
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"", "a line 1: the file is empty"},
           {"card,when,action\n" + kIn, "a line 1: no column 'time' among: card, when, action"},
           {"card,time,action,time\n" + kIn, "two columns are named 'time'"},
           {kHeader + kIn + "station,time,action,card\n",
            "a line 3: a second header has the columns in another order"},
           {kHeader + kIn + "1,\"2019\n" + kOut, "a line 3: a quote that opens here is never closed"},
           {kHeader + kIn + std::string(1'100'000, 'x') + "\n", "a line 3: a record is longer than 1 MiB"},
           {"<html><table>", "a is a web page"},
           {"[\n {\"card\": 1}]", "one JSON array"},
           {"{\n \"card\": 1\n}", "no line holds a whole JSON object"},
           {"PK\3\4 and no more", "cannot read a (is it cut off"},
           {"Rar!\x1A\x07", "Unpack it first"}}) {
    EXPECT_THAT(read("taps", {text}).refusal, HasSubstr(message));
  }
  EXPECT_THAT(read("taps", {kIn + kOut}).refusal, ::testing::Not(HasSubstr("007")));
  EXPECT_THAT(read("vehicle_stops", {"vehicle,time\n"}).refusal,
              HasSubstr("no column 'station' or 'stop_id'"));
}

TEST(Settings, PositionsNeedToKnowOfTheHeader) {
  Layout layout{.columns = {{"card", {"1"}}, {"time", {"2"}}, {"action", {"3"}}, {"station", {"4"}}}};
  EXPECT_THAT(read("taps", {kIn + kOut}, layout).refusal,
              HasSubstr("a line 1: this is a record, not a header"));
  expect_rows(read("taps", {"a,b,c,d\n" + kIn + kOut}, layout), kClean);
  layout.header = false;
  expect_rows(read("taps", {"Title\n" + kIn + kOut}, layout), kClean);
}

TEST(Settings, ValuesWhenConstantsAndSeveralColumns) {
  const Reading reading = read(
      "taps",
      {"city,no,time,kind,station\nSZ,1,2019-01-05,0,A\nSZ,1,2019-01-06,bus,M1\nSZ,2,2019-01-05,top-up,\nSZ,"
       "3,2019-01-05,4.5,B\n"},
      {.columns = {{"card", {"city", "no"}}, {"action", {"kind"}}},
       .when = {{"board", {{"line", {"station"}}, {"station", {}}}}},
       .constants = {{"card_type", "stored"}},
       .values = {
           {"action",
            {{"entry", {"0.0"}}, {"board", {"BUS"}}, {"ignore", {"top-up"}}, {"exit", {"otherwise"}}}}}});
  expect_rows(reading, {"SZ 1|2019-01-05 00:00:00|entry|A|stored", "SZ 1|2019-01-06 00:00:00|board|M1|stored",
                        "SZ 3|2019-01-05 00:00:00|exit|B|stored"});
  EXPECT_EQ(reading.ignored, 1);
}

TEST(Settings, Positions) {
  const std::string header = "station,lat,lon\n";
  EXPECT_THAT(
      read("stations", {header + "A,39.9114007,116.3962408\nB,0,0\n"}, {.coordinates = Coordinates::gcj02})
          .rows,
      ::testing::ElementsAre(::testing::MatchesRegex("A.39.9(09999|10000).*116.3(89999|90000).*"), "B"));
  EXPECT_THAT(read("stations", {header + "A,116.39,39.91\n"}).refusal,
              HasSubstr("a line 2: 116.39 is no latitude"));
}

TEST(Shapes, Tides) {
  const Reading reading =
      read("taps", {R"(transaction_id,event_timestamp,amount,fare_action,vehicle_id,stop_id,token_id
1,2019-01-04T23:03:00Z,0,Enter,,A,C1
2,2019-01-04T23:30:00Z,4,Transfer exit,NA,B,C1
3,2019-01-04T23:40:00Z,2,Enter,V1,S,
4,2019-01-04T23:50:00Z,50,Add,,A,C1
)"},
           {.timezone = "+08:00"});
  expect_rows(reading, {"3|2019-01-05 07:40:00|board|S|S|V1|single|2", "C1|2019-01-05 07:03:00|entry|A|A|0",
                        "C1|2019-01-05 07:30:00|exit|B|B|4"});
  EXPECT_EQ(reading.ignored, 1);
}

TEST(Shapes, EachRiderOfATidesTransactionIsATap) {
  const std::string text = R"(transaction_id,event_timestamp,amount,fare_action,stop_id,num_riders,token_id
1,2019-01-05T07:00,6,Enter,A,3,C
2,2019-01-05T07:01,4,Enter,A,2.0,
3,2019-01-05T07:02,0,Enter,A,0,
4,2019-01-05T07:03,0,Exit,B,0,D
5,2019-01-05T07:04,9,Purchase,A,3,C
transaction_id,event_timestamp,amount,fare_action,stop_id,num_riders,token_id
6,2019-01-05T07:05,2,Enter,A,many,E
)";
  for (const Layout& layout : {Layout{}, Layout{.columns = {{"card", {"token_id"}}, {"fare", {"amount"}}}}}) {
    const Reading reading = read("taps", {text}, layout);
    expect_rows(reading,
                {"2+1|2019-01-05 07:01:00|entry|A|A|single|0", "2|2019-01-05 07:01:00|entry|A|A|single|4",
                 "C+1|2019-01-05 07:00:00|entry|A|A|single|0", "C+2|2019-01-05 07:00:00|entry|A|A|single|0",
                 "C|2019-01-05 07:00:00|entry|A|A|6", "D|2019-01-05 07:03:00|exit|B|B|0"},
                {"8: num_riders is not a whole number from 0 to 5000"});
    EXPECT_EQ(reading.ignored, 2);
  }
}

TEST(Shapes, Counts) {
  const Lines rows{"2019-01-05|1|2|1200", "2019-01-05|2|1|4"};
  const Layout dated{.constants = {{"date", "2019-01-05"}}};
  expect_rows(
      read("od_counts",
           {"OD of 5 January\n,1,2,Total\n1,,\"1,200\",1200\n,1,2,Total\n2,4,-,4\nTotal,4,1200,1204\n"},
           dated),
      rows);
  expect_rows(read("od_counts", {"date,1,origin,2\n2019-01-05,,1,1200\n2019-01-05,4,2,x\n"}), rows,
              {"3: trips 'x' is not a whole number from 0 up"});
  expect_rows(read("od_counts", {",1,2,Remarks\n1,,1200,checked\n2,4,,\n"}, dated), rows);
  expect_rows(read("od_counts", {"date,origin,destination,trips\n2019-01-05,1,2,1200\n2019-01-05,1,Total,"
                                 "1200\n2019-01-05,2,1,4\n"}),
              rows);
  EXPECT_THAT(read("od_counts", {"date,origin,to,n\n2019-01-05,1,2,1200\n"}).refusal,
              HasSubstr("no column 'destination'"));
  EXPECT_THAT(read("od_counts", {"o,d,n\n1,2,5\n2,1,3\n"}, dated).refusal, HasSubstr("no column 'origin'"));
  expect_rows(read("od_counts", {"date,from,B\n2019-01-05,A,3\n"}, {.matrix = true}), {"2019-01-05|A|B|3"});
  expect_rows(read("station_counts", {"time,station,entries,exits\n7,A,1,2\n07:30-08:00,A,3,4\n"}, dated),
              {"2019-01-05|25200|A|1|2", "2019-01-05|27000|A|3|4"});
}

TEST(Shapes, ATotalIsNoRowOfAList) {
  expect_rows(read("stations", {"station,lat,lon\nA,60,1\nB,60,2\nTotal,120,3\n"}), {"A|60|1", "B|60|2"});
  expect_rows(read("ring_labels", {"passenger,ticket_id,ring\np,t,1\nTotal,,1\n"}), {"p|t|1"});
  expect_rows(read("stations", {"station,lat,lon\nTotal,48,2\n"}), {"Total|48|2"});
}

TEST(Shapes, AWordMayEndInAFullStop) {
  expect_rows(read("calendar", {"date,kind\n2019-01-05,Holiday.\n"}),
              read("calendar", {"date,kind\n2019-01-05,holiday\n"}).rows);
}

TEST(Shapes, ACountsDateMayHoldItsTime) {
  const std::string midnight = "date,station,entries,exits\n2019-01-05 00:00:00,A,1,2\n";
  expect_rows(read("station_counts", {midnight}), {"2019-01-05|A|1|2"});
  expect_rows(read("station_counts", {midnight + "2019/1/5 7:30,A,3,4\n"}),
              {"2019-01-05|0|A|1|2", "2019-01-05|27000|A|3|4"});
}

}  // namespace
}  // namespace fareflow::testing
