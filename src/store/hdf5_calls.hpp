#pragma once

#include <hdf5.h>

#include "store/hdf5.hpp"

// For the store's files that call HDF5 itself.
namespace fareflow::store::hdf5 {

/// Throws with the innermost cause, which is the one that names the system's error.
template <class Result>
Result checked(Result result) {
  if (result >= 0) return result;
  std::string cause = "HDF5 failed";
  const auto take_first = [](unsigned depth, const H5E_error2_t* error, void* text) -> herr_t {
    if (depth == 0 && error->desc != nullptr) *static_cast<std::string*>(text) = error->desc;
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, take_first, &cause);
  // A failed write comes with a page of details around what the system said.
  constexpr std::string_view kSaid = "error message = '";
  if (const std::size_t at = cause.find(kSaid); at != std::string::npos) {
    const std::size_t start = at + kSaid.size();
    cause = cause.substr(0, cause.find(':')) + ": " + cause.substr(start, cause.find('\'', start) - start);
  }
  throw Error(cause);
}

/// A property list, type or dataspace: closing those does not communicate.
class Local {
 public:
  explicit Local(hid_t id) : id_(checked(id)) {}
  Local(const Local&) = delete;
  Local& operator=(const Local&) = delete;
  ~Local() { H5Idec_ref(id_); }
  operator hid_t() const { return id_; }

 private:
  hid_t id_;
};

inline hid_t new_type(Element element) {
  if (element.kind == Element::text) {
    const hid_t text = checked(H5Tcopy(H5T_C_S1));
    checked(H5Tset_size(text, element.bytes));
    checked(H5Tset_cset(text, H5T_CSET_UTF8));
    checked(H5Tset_strpad(text, H5T_STR_NULLPAD));
    return text;
  }
  if (element.kind == Element::byte) return H5Tcopy(H5T_NATIVE_UINT8);
  if (element.kind == Element::number)
    return H5Tcopy(element.bytes == 4 ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE);
  return H5Tcopy(element.bytes == 1   ? H5T_NATIVE_INT8
                 : element.bytes == 2 ? H5T_NATIVE_INT16
                 : element.bytes == 4 ? H5T_NATIVE_INT32
                                      : H5T_NATIVE_INT64);
}

inline hid_t new_access_list() {
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  const hid_t access = checked(H5Pcreate(H5P_FILE_ACCESS));
  // Files are never written again once others can know of them, and locks fail on some network file systems.
  checked(H5Pset_file_locking(access, false, true));
  return access;
}

}  // namespace fareflow::store::hdf5
