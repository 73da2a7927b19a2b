#pragma once

#include <sstream>
#include <string>

#include <boost/archive/binary_iarchive.hpp>
#include <boost/archive/binary_oarchive.hpp>
#include <boost/serialization/array.hpp>
#include <boost/serialization/map.hpp>
#include <boost/serialization/string.hpp>
#include <boost/serialization/utility.hpp>
#include <boost/serialization/vector.hpp>

namespace fareflow {

// Models and partial results travel and are stored as Boost archives. A type takes part through a member
// `template <class Archive> void serialize(Archive& archive, unsigned version)`, which needs no include.

template <class T>
std::string to_bytes(const T& value) {
  std::ostringstream stream;
  boost::archive::binary_oarchive(stream, boost::archive::no_codecvt) << value;
  return std::move(stream).str();
}

template <class T>
T from_bytes(std::string bytes) {
  std::istringstream stream(std::move(bytes));
  T value{};
  boost::archive::binary_iarchive(stream, boost::archive::no_codecvt) >> value;
  return value;
}

}  // namespace fareflow
