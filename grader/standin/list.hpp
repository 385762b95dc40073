#pragma once

#include <cstdlib>
#include <cstring>
#include <new>
#include <type_traits>

#include "grader/standin/channel.hpp"

namespace warplab::standin {

/// What the stand-in has for std::vector, since it must not depend on the C++ library that it was built with.
template <class T>
class List {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  List() = default;
  List(const T* items, size_t count) { assign(items, count); }
  List(const List& other) : List(other.items_, other.size_) {}
  /// Where there is room, the items stay at the same addresses.
  List& operator=(const List& other) {  // NOLINT(bugprone-unhandled-self-assignment): the next line does.
    if (this != &other) assign(other.items_, other.size_);
    return *this;
  }
  ~List() { std::free(items_); }

  T* begin() const { return items_; }
  T* end() const { return items_ + size_; }
  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T& operator[](size_t index) const { return items_[index]; }
  /// size() if it is not there.
  size_t index_of(const T& item) const {
    size_t index = 0;
    while (index < size_ && !(items_[index] == item)) ++index;
    return index;
  }
  bool contains(const T& item) const { return index_of(item) < size_; }

  /// New items are zero.
  void resize(size_t count) {
    if (count > room_) {
      room_ = count > 2 * room_ ? count : 2 * room_;
      items_ = static_cast<T*>(grown(items_, room_ * kItemBytes));
    }
    for (size_t i = size_; i < count; ++i) items_[i] = {};
    size_ = count;
  }
  void add(T item) {
    resize(size_ + 1);
    items_[size_ - 1] = item;
  }
  /// False if it was not there.
  bool remove(T item) {
    const size_t index = index_of(item);
    if (index == size_) return false;
    std::memmove(items_ + index, items_ + index + 1, (--size_ - index) * kItemBytes);
    return true;
  }

 private:
  static constexpr size_t kItemBytes = sizeof(T);  // NOLINT(bugprone-sizeof-expression): it may well be a pointer.

  void assign(const T* items, size_t count) {
    resize(count);
    if (count > 0) std::memcpy(items_, items, count * kItemBytes);
  }

  T* items_ = nullptr;
  size_t size_ = 0, room_ = 0;
};

/// And for new and delete.
template <class T>
T* make(const T& value = {}) {
  return new (grown(nullptr, sizeof(T))) T(value);
}

template <class T>
void destroy(T* object) {
  object->~T();
  std::free(object);
}

/// A list that is there for the program's own static constructors and destructors too.
template <class T>
class LastingList {
 public:
  List<T>& operator*() { return *(list_ != nullptr ? list_ : list_ = make<List<T>>()); }
  List<T>* operator->() { return &**this; }

 private:
  List<T>* list_ = nullptr;
};

}  // namespace warplab::standin
