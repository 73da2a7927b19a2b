#include "store/piles.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "core/buckets.hpp"
#include "store/overflow.hpp"

namespace fareflow::store {
namespace {

constexpr std::size_t kPageBytes = 4096;
constexpr std::size_t kSlabBytes = kHugePageBytes;

}  // namespace

Piles::Piles(std::size_t budget_bytes, std::string scratch_folder)
    : budget_bytes_(budget_bytes), scratch_folder_(std::move(scratch_folder)) {}

int Piles::add_pile() {
  piles_.emplace_back(kBuckets);
  return static_cast<int>(piles_.size()) - 1;
}

void Piles::append(int pile, int bucket, std::string_view bytes) {
  Heap& heap = piles_[pile][bucket];
  heap.size += bytes.size();
  // Buckets come in rising order, and the next one's page has long left the cache.
  if (const Heap& next = piles_[pile][(bucket + 1) % kBuckets]; next.room > 0) {
    for (std::size_t ahead = 0; ahead < std::min(next.room, bytes.size()); ahead += 64)
      __builtin_prefetch(next.cursor + ahead, 1);
  }
  while (!bytes.empty()) {
    if (heap.room == 0) {
      if (used_pages_ * kPageBytes >= budget_bytes_) spill();
      heap.cursor = heap.pages.emplace_back(take_page());
      heap.room = kPageBytes;
    }
    const std::size_t count = std::min(bytes.size(), heap.room);
    std::memcpy(heap.cursor, bytes.data(), count);
    heap.cursor += count;
    heap.room -= count;
    bytes.remove_prefix(count);
  }
}

void Piles::load(int pile, int bucket, std::string& out, std::size_t skipped) const {
  const Heap& heap = piles_[pile][bucket];
  out.reserve(out.size() + heap.size - skipped + kPageBytes);  // so that a reader can pad it in place
  if (!heap.spilled.empty() && skipped == 0) read_ahead(pile, bucket);
  for (const Extent& extent : heap.spilled) {
    const std::size_t here = std::min(skipped, extent.size);
    skipped -= here;
    out.resize(out.size() + extent.size - here);
    scratch_->read_at(extent.offset + static_cast<std::int64_t>(here),
                      std::span(out).last(extent.size - here));
  }
  copy_pages(heap, out, skipped);
}

// Buckets are loaded in rising order, and the system cannot tell that from their scattered extents.
void Piles::read_ahead(int pile, int bucket) const {
  constexpr int kAhead = 4;
  for (int found = 0; found < kAhead && ++bucket < kBuckets;)
    found += piles_[pile][bucket].spilled.empty() ? 0 : 1;
  if (bucket == kBuckets) return;
  for (const Extent& extent : piles_[pile][bucket].spilled)
    scratch_->read_ahead(extent.offset, static_cast<std::int64_t>(extent.size));
}

void Piles::clear(int pile) {
  for (Heap& heap : piles_[pile]) {
    release(heap);
    heap = {};
  }
}

void Piles::make_room() {
  if (spilled_bytes_ == 0) return;
  spill();
  free_pages_ = {};
  slabs_.clear();
  budget_bytes_ /= 2;
}

char* Piles::take_page() {
  if (free_pages_.empty()) {
    char* slab =
        slabs_.emplace_back(static_cast<char*>(std::aligned_alloc(kSlabBytes, kSlabBytes)), &std::free).get();
    if (slab == nullptr) throw std::bad_alloc();
    ask_for_huge_pages(slab, kSlabBytes);
    for (std::size_t end = kSlabBytes; end > 0; end -= kPageBytes)
      free_pages_.push_back(slab + end - kPageBytes);
  }
  char* page = free_pages_.back();
  free_pages_.pop_back();
  ++used_pages_;
  return page;
}

void Piles::spill() {
  if (!scratch_) scratch_.emplace(File::scratch(scratch_folder_));
  std::string pending;
  const auto flush = [&] {
    scratch_->write_at(spilled_bytes_, pending);
    spilled_bytes_ += static_cast<std::int64_t>(pending.size());
    pending.clear();
  };
  for (auto& pile : piles_) {
    for (Heap& heap : pile) {
      if (heap.pages.empty()) continue;
      const std::size_t start = pending.size();
      copy_pages(heap, pending);
      heap.spilled.push_back({spilled_bytes_ + static_cast<std::int64_t>(start), pending.size() - start});
      release(heap);
      if (pending.size() >= kSlabBytes / 4) flush();
    }
  }
  flush();
}

void Piles::release(Heap& heap) {
  free_pages_.insert(free_pages_.end(), heap.pages.begin(), heap.pages.end());
  used_pages_ -= heap.pages.size();
  heap.pages.clear();
  heap.room = 0;
}

void Piles::copy_pages(const Heap& heap, std::string& out, std::size_t skipped) {
  for (const char* page : std::span(heap.pages).subspan(skipped / kPageBytes)) {
    const std::string_view bytes(page, page == heap.pages.back() ? kPageBytes - heap.room : kPageBytes);
    out.append(bytes.substr(std::exchange(skipped, 0) % kPageBytes));
  }
}

}  // namespace fareflow::store
