// Makes a Python function of a C one. It takes the C arguments in order, without the error and
// without the place for a new object, which is what it returns. A bad status raises. A dict that
// stands for a struct which the call may write is updated.
#pragma once

#include "convert.hpp"

#include <twill/scene.h>

#include <optional>
#include <tuple>

template <class T> struct Argument {
    static constexpr bool given = true;
    T value{};
    nb::handle source;

    void take(Call &call, nb::handle from, const char *name) {
        source = from;
        read(call, from, value, name);
    }
    void give(const Call &, nb::object &) const {
        if constexpr (std::is_pointer_v<T> && Struct<std::remove_pointer_t<T>>::value) {
            if (nb::isinstance<nb::dict>(source))
                nb::borrow<nb::dict>(source).update(write(*value));
        }
    }
    void check(twill_status) const {}
};

template <class Error> struct ErrorArgument {
    static constexpr bool given = false;
    Error error;
    Error *value = &error;

    ErrorArgument() {} // the message is long, and is written only by a call that fails
    void give(const Call &, nb::object &) const {}
    void check(twill_status status) const {
        fail(status, error.message);
    }
};
template <> struct Argument<twill_error *> : ErrorArgument<twill_error> {};
template <> struct Argument<twill_scene_error *> : ErrorArgument<twill_scene_error> {};

template <class T> struct Argument<T **> {
    static constexpr bool given = false;
    T *made = nullptr;
    T **value = &made;

    void give(const Call &call, nb::object &result) const {
        result = call.hold(made, Object<T>::kind, true);
    }
    void check(twill_status) const {}
};

template <class Result, class... Types>
nb::object invoke(Result (*function)(Types...), const char *name, bool slow,
                  const nb::args &given) {
    if (given.size() != (size_t(Argument<Types>::given) + ... + 0))
        throw nb::type_error((std::string(name) + " got the wrong number of arguments").c_str());
    Call call;
    std::tuple<Argument<Types>...> arguments;
    auto each = [&](auto visit) {
        std::apply([&](auto &...all) { (visit(all), ...); }, arguments);
    };
    size_t next = 0;
    each([&](auto &argument) {
        if constexpr (std::decay_t<decltype(argument)>::given)
            argument.take(call, given[next++], "the argument");
    });
    call.begin();
    auto run = [&] {
        std::optional<nb::gil_scoped_release> released;
        if (slow)
            released.emplace();
        return std::apply([&](auto &...all) { return function(all.value...); }, arguments);
    };
    nb::object result = nb::none();
    if constexpr (std::is_void_v<Result>) {
        run();
    } else if constexpr (std::is_same_v<Result, twill_status>) {
        if (twill_status status = run(); status != TWILL_OK) {
            each([&](auto &argument) { argument.check(status); });
            fail(status, name);
        }
    } else if constexpr (Object<std::remove_pointer_t<Result>>::value) {
        result = call.hold(run(), Object<std::remove_pointer_t<Result>>::kind, false);
    } else {
        result = write(run());
    }
    each([&](auto &argument) { argument.give(call, result); });
    return result;
}

template <class Function>
void bind(nb::module_ &m, const char *name, Function function, bool slow) {
    m.def(name, [=](const nb::args &given) { return invoke(function, name, slow, given); });
}

#define CALL(name) bind(m, #name, twill_##name, false)
#define SLOW(name) bind(m, #name, twill_##name, true) // other threads run meanwhile
