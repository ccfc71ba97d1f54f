#include "handle.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace {

// The thread that has the lock may be waiting for the GIL.
void lock(Owner &owner) {
    if (!owner.in_use.try_lock()) {
        nb::gil_scoped_release released;
        owner.in_use.lock();
    }
}

Handle &handle_in(nb::handle value) {
    return *nb::inst_ptr<Handle>(value);
}

} // namespace

void Owner::close() {
    if (object)
        destroy(std::exchange(object, nullptr));
}

void Handle::destroy() {
    lock(*owner);
    std::lock_guard held(owner->in_use, std::adopt_lock);
    if (object && object == owner->object)
        owner->close();
    else if (object && owner->object)
        kind->destroy(object);
    object = nullptr;
}

Call::~Call() {
    for (Owner *owner : locked)
        owner->in_use.unlock();
}

void *Call::use(nb::handle value, const Kind &kind, const char *name) {
    if (!nb::isinstance<Handle>(value) || handle_in(value).kind != &kind)
        throw nb::type_error((std::string(name) + " must be a " + kind.name).c_str());
    used.push_back(nb::borrow(value));
    return handle_in(value).object;
}

void Call::begin() {
    for (nb::handle value : used)
        locked.push_back(handle_in(value).owner.get());
    std::sort(locked.begin(), locked.end(), std::less<>()); // one order, so no deadlock
    for (Owner *owner : locked)
        lock(*owner);
    for (nb::handle value : used) {
        const Handle &handle = handle_in(value);
        if (!handle.owner->object)
            fail("ClosedError", std::string("the ") + handle.owner->name + " was closed");
        if (!handle.object)
            fail("ClosedError", std::string("the ") + handle.kind->name + " was removed");
    }
}

nb::object Call::hold(void *object, const Kind &kind, bool made) const {
    if (!object)
        return nb::none();
    auto owner = made && !kind.part ? std::make_shared<Owner>(object, kind.destroy, kind.name)
                                    : handle_in(used.at(0)).owner;
    return nb::cast(Handle{object, &kind, std::move(owner)});
}

nb::object text_of(const char *bytes) {
    if (!bytes)
        return nb::none();
    return nb::steal(PyUnicode_DecodeUTF8(bytes, Py_ssize_t(std::strlen(bytes)), "replace"));
}

void fail(const char *type, const std::string &message) {
    nb::object raised = nb::module_::import_("twill.errors").attr(type);
    PyErr_SetObject(raised.ptr(), text_of(message.c_str()).ptr());
    throw nb::python_error();
}

void fail(twill_status status, const char *message) {
    switch (status) {
    case TWILL_INVALID_ARGUMENT:
        fail("ArgumentError", message);
    case TWILL_OUT_OF_MEMORY:
        fail("OutOfMemoryError", message);
    case TWILL_LIMIT_EXCEEDED:
        fail("LimitError", message);
    case TWILL_UNSUPPORTED:
        fail("UnsupportedError", message);
    case TWILL_BAD_DATA:
        fail("DataError", message);
    default:
        fail("TwillError", message);
    }
}
