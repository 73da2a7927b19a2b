#include "input/formats/osm.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <map>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/error.hpp"
#include "core/text.hpp"
#include "input/formats/bytes.hpp"

namespace fareflow::input {
namespace {

bool starts_pbf(std::string_view start) { return start.find("OSMHeader") == 6; }

struct CloseStream {
  void operator()(std::FILE* stream) const { std::fclose(stream); }
};
using CStream = std::unique_ptr<std::FILE, CloseStream>;

/// Gives an extract's ways with their nodes' positions, a line each, in the OPL format. No shell is involved,
/// and the file is the program's standard input, so no path can be taken for an option or an address.
class Osmium {
 public:
  explicit Osmium(const InputFile& file) : name_(file.name), errors_(std::tmpfile()) {
    const Unpacked plain(file);
    const CStream source(std::fopen(plain.path.c_str(), "re"));
    int ends[2];
    if (!source || !errors_ || pipe2(ends, O_CLOEXEC) != 0)
      throw std::system_error(errno, std::generic_category(), "cannot read " + name_);
    output_.reset(fdopen(ends[0], "r"));
    char start[16] = {};
    const bool pbf =
        pread(fileno(source.get()), start, sizeof start, 0) > 0 && starts_pbf({start, sizeof start});
    const char* words[] = {"osmium",
                           "add-locations-to-ways",
                           "--ignore-missing-nodes",
                           "--no-progress",
                           pbf ? "--input-format=pbf" : "--input-format=osm",
                           "--output-format=opl,add_metadata=false",
                           "-",
                           nullptr};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fileno(source.get()), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(errors_.get()), STDERR_FILENO);
    const int error = posix_spawnp(&child_, words[0], &actions, nullptr, const_cast<char**>(words), environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    if (error != 0) {
      throw InputError(fmt::format(
          "{} is an OpenStreetMap extract, and the program osmium, which reads those, does not start: {}. "
          "Install osmium-tool, or give the roads as a table",
          name_, std::strerror(error)));
    }
  }

  Osmium(const Osmium&) = delete;
  Osmium& operator=(const Osmium&) = delete;

  ~Osmium() {
    std::free(line_);
    if (child_ <= 0) return;
    kill(child_, SIGKILL);
    wait();
  }

  /// Empty at the end.
  std::string_view next_line() {
    const ssize_t length = child_ <= 0 ? 0 : getline(&line_, &capacity_, output_.get());
    if (length > 0) return {line_, static_cast<std::size_t>(length)};
    if (child_ <= 0 || wait() == 0) return {};
    char message[300] = {};
    std::fseek(errors_.get(), 0, SEEK_SET);
    const std::size_t size = std::fread(message, 1, sizeof message, errors_.get());
    throw InputError(fmt::format("{} is no whole OpenStreetMap extract. Fetch it again. osmium says: {}",
                                 name_, trim({message, size})));
  }

 private:
  int wait() {
    int status = 0;
    while (waitpid(child_, &status, 0) < 0 && errno == EINTR) {
    }
    child_ = 0;
    return status;
  }

  std::string name_;
  CStream errors_;
  CStream output_;
  pid_t child_ = 0;
  char* line_ = nullptr;
  std::size_t capacity_ = 0;
};

/// Cuts off what comes before the next separator.
std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view part = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(text.size(), part.size() + 1));
  return part;
}

/// OPL writes a character as its hexadecimal code point between percent signs.
std::string unescape_opl(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    plain += take_until(text, '%');
    const std::string_view digits = take_until(text, '%');
    std::uint32_t code = 0;
    if (std::from_chars(digits.data(), digits.data() + digits.size(), code, 16).ec == std::errc())
      append_utf8(plain, code);
  }
  return plain;
}

class OsmTags {
 public:
  explicit OsmTags(std::string_view text) {
    while (!text.empty()) {
      std::string_view value = take_until(text, ',');
      const std::string_view key = take_until(value, '=');
      values_[key] = value;
    }
  }

  std::string_view operator[](std::string_view key) const {
    const auto found = values_.find(key);
    return found == values_.end() ? std::string_view{} : found->second;
  }
  bool is(std::string_view key, std::initializer_list<std::string_view> values) const {
    return std::ranges::count(values, (*this)[key]) > 0;
  }

  /// One of the input's classes; empty if no bus may drive there.
  std::string_view road_class() const {
    std::string_view highway = (*this)["highway"];
    if (highway.ends_with("_link")) highway.remove_suffix(5);
    const bool for_buses = is("bus", {"yes", "designated"}) || is("psv", {"yes", "designated"});
    for (const char* key : {"bus", "psv", "motor_vehicle", "vehicle", "access"}) {  // the narrowest holds
      if (is(key, {"no", "private"})) return {};
      if (!(*this)[key].empty()) break;
    }
    if (is("area", {"yes"})) return {};
    for (const std::string_view main :
         {"motorway", "trunk", "primary", "secondary", "tertiary", "residential"}) {
      if (highway == main) return main;
    }
    if (highway == "busway") return "secondary";
    if (highway == "unclassified" || highway == "road") return "residential";
    return highway == "living_street" || (highway == "service" && for_buses) ? "service" : "";
  }

  bool backwards() const { return is("oneway", {"-1", "reverse"}); }
  bool oneway() const {
    const bool implied = is("highway", {"motorway"}) || is("junction", {"roundabout", "circular"});
    return backwards() || is("oneway", {"yes", "true", "1"}) || (implied && (*this)["oneway"].empty());
  }

 private:
  std::map<std::string_view, std::string_view> values_;
};

class OsmRoads {
 public:
  explicit OsmRoads(const InputFile& file) : name_(file.name), osmium_(file) {}

  std::int64_t next(std::vector<std::string>& cells) {
    if (rows_ == 0) {
      cells = {"from_lat", "from_lon", "to_lat", "to_lon", "name", "oneway", "class"};
      return ++rows_;
    }
    for (;;) {
      if (nodes_.empty() && !next_way()) {
        if (rows_ == 1) throw InputError(name_ + " holds no road that a bus may use, with its nodes");
        return 0;
      }
      // A node is written nIDxLONyLAT. One that lies outside the extract has no position.
      std::string_view lat = take_until(nodes_, ',');
      take_until(lat, 'x');
      const std::string_view lon = take_until(lat, 'y');
      Node from = std::exchange(last_, {lat, lon}), to = last_;
      if (from.lat.empty() || to.lat.empty()) continue;
      if (backwards_) std::swap(from, to);
      cells = way_;
      std::ranges::copy(std::array{from.lat, from.lon, to.lat, to.lon}, cells.begin());
      return ++rows_;
    }
  }

 private:
  struct Node {
    std::string_view lat;
    std::string_view lon;
  };

  bool next_way() {
    for (std::string_view line; !(line = osmium_.next_line()).empty();) {
      if (line[0] != 'w' || line.find("highway=") == std::string_view::npos) continue;
      line = trim(line);
      take_until(line, ' ');
      const OsmTags tags(take_until(line, ' ').substr(1));
      if (tags.road_class().empty() || line.size() < 2) continue;
      way_ = {"",
              "",
              "",
              "",
              unescape_opl(tags["name"]),
              tags.oneway() ? "yes" : "no",
              std::string(tags.road_class())};
      backwards_ = tags.backwards();
      nodes_ = line.substr(1);
      last_ = {};
      return true;
    }
    return false;
  }

  std::string name_;
  Osmium osmium_;
  std::int64_t rows_ = 0;
  std::vector<std::string> way_;
  bool backwards_ = false;
  std::string_view nodes_;  ///< of the way, that are still to come
  Node last_;
};

}  // namespace

bool starts_osm(std::string_view start) {
  return starts_pbf(start) || (start.find('<') < 8 && start.find("<osm ") != std::string_view::npos);
}

NextRow osm_roads(const InputFile& file) {
  return [roads = std::make_shared<OsmRoads>(file)](std::vector<std::string>& cells) {
    return roads->next(cells);
  };
}

}  // namespace fareflow::input
