#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "store/results.hpp"

namespace fareflow::output {

/// Takes the next bytes of a file.
using Write = std::function<void(std::string_view)>;

void write_standard_output(std::string_view bytes);

/// If standard output is a file, it becomes readable by its owner alone.
void keep_standard_output_secret();

/// The folder that `file` is to lie in. It must exist, and be another than that of the results. Nor may the
/// file be one that they were made from.
std::string folder_outside(const store::Results& results, const std::string& file);

/// A file that takes its name only when it is whole. An error or a signal removes it, and leaves an earlier
/// file of that name as it was. There is one at a time.
class Draft {
 public:
  /// A secret file is readable by its owner alone. None is more open than the file that it replaces.
  Draft(const std::string& target, bool secret);
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft();

  /// For a library that opens the file by itself.
  const std::string& path() const { return path_; }
  void write(std::string_view bytes);
  void commit();

 private:
  std::string target_;
  std::string path_;
  bool replaces_;
  int descriptor_;
};

}  // namespace fareflow::output
