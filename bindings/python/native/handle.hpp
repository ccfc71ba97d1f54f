// Holds the library's objects so that no use from Python reaches one that is gone or in use.
#pragma once

#include <nanobind/nanobind.h>
#include <twill/base.h>

#include <memory>
#include <mutex>
#include <string>
#include <vector>

namespace nb = nanobind;

// An object that stands alone, such as a world. It goes with its last handle, or when closed.
struct Owner {
    Owner(void *object, void (*destroy)(void *), const char *name)
        : object(object), destroy(destroy), name(name) {}
    ~Owner() {
        close();
    }
    void close();

    void *object;
    void (*destroy)(void *);
    const char *name;
    std::recursive_mutex in_use;
};

// What one C type of object has in common.
struct Kind {
    const char *name;
    void (*destroy)(void *);
    bool part; // of the first object that its create function takes
};

struct Handle {
    void *object; // NULL once it is destroyed
    const Kind *kind;
    std::shared_ptr<Owner> owner;

    void destroy();
};

// One call into the library: it keeps what the arguments point to, and locks what they belong to.
class Call {
  public:
    Call() = default;
    Call(const Call &) = delete;
    ~Call();

    void *use(nb::handle value, const Kind &kind, const char *name);

    // Waits for other threads to finish with the objects used, and raises if one is gone.
    void begin();

    // A handle to an object that the call made or found.
    nb::object hold(void *object, const Kind &kind, bool made) const;

    template <class T> T *allocate(size_t count) {
        std::shared_ptr<T> items(new T[count](), std::default_delete<T[]>());
        kept.push_back(items);
        return items.get();
    }

  private:
    std::vector<std::shared_ptr<void>> kept;
    std::vector<nb::object> used;
    std::vector<Owner *> locked;
};

// Raises one of the classes in twill.errors.
[[noreturn]] void fail(const char *type, const std::string &message);
[[noreturn]] void fail(twill_status status, const char *message);

// Messages may quote a user's bytes, and be cut in the middle of a character.
nb::object text_of(const char *bytes);
