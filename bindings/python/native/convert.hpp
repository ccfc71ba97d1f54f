// Converts between Python and each C type, by the type alone. types.hpp describes the library's.
//
//   an enum       its name          T[n]           a sequence
//   a struct      a dict            T *, of those  a dict, a list of dicts, or an array of bytes
//   an object     a Handle          T *, numbers   an array of exactly that type
//
// Lengths are not checked here. The package checks them, and is the only caller.
#pragma once

#include "handle.hpp"

#include <nanobind/ndarray.h>

#include <cstring>
#include <limits>
#include <type_traits>

struct Field {
    const char *name;
    size_t offset;
    void (*read)(Call &, nb::handle, void *, const char *);
    nb::object (*write)(const void *);
    std::string (*format)();
};

// Specialised by OBJECT, ENUM and STRUCT.
template <class T> struct Object : std::false_type {};
template <class T> struct Enum : std::false_type {};
template <class T> struct Struct : std::false_type {};

template <class T> void read(Call &call, nb::handle value, T &out, const char *name);

[[noreturn]] inline void wrong_type(const char *name, const std::string &wanted, nb::handle value) {
    std::string given = nb::repr(value).c_str();
    fail("ArgumentTypeError", name + (" must be " + wanted) + ", not " + given.substr(0, 80));
}

inline nb::list items_of(nb::handle value, const char *name) {
    nb::object items = nb::steal(PySequence_List(value.ptr()));
    if (!items.is_valid()) {
        PyErr_Clear();
        wrong_type(name, "a sequence", value);
    }
    return nb::borrow<nb::list>(items);
}

inline size_t read_choice(nb::handle value, const std::vector<const char *> &names,
                          const char *name) {
    std::string choices;
    for (size_t i = 0; i < names.size(); i++) {
        if (nb::isinstance<nb::str>(value) && value.equal(nb::str(names[i])))
            return i;
        choices += (i ? ", '" : "'") + std::string(names[i]) + "'";
    }
    fail("ArgumentError",
         name + (" must be one of " + choices) + "; it is " + nb::repr(value).c_str());
}

template <class T> T read_number(nb::handle value, const char *name) {
    if constexpr (std::is_floating_point_v<T>) {
        double number = PyFloat_AsDouble(value.ptr());
        if (number == -1 && PyErr_Occurred()) {
            PyErr_Clear();
            wrong_type(name, "a number", value);
        }
        return T(number);
    } else {
        // NumPy's bool is no index.
        bool flag = std::is_same_v<T, bool> &&
                    !std::strncmp(Py_TYPE(value.ptr())->tp_name, "numpy.bool", 10);
        nb::object whole =
            flag ? nb::object(nb::bool_(value)) : nb::steal(PyNumber_Index(value.ptr()));
        if (!whole.is_valid()) {
            PyErr_Clear();
            wrong_type(name, std::is_same_v<T, bool> ? "True or False" : "a whole number", value);
        }
        unsigned long long number = PyLong_AsUnsignedLongLong(whole.ptr());
        if (PyErr_Occurred() || number > std::numeric_limits<T>::max()) {
            PyErr_Clear();
            fail("ArgumentError", name + (" is " + std::string(nb::str(value).c_str())) +
                                      "; it must be from 0 to " +
                                      std::to_string(std::numeric_limits<T>::max()));
        }
        return T(number);
    }
}

inline const char *read_text(Call &call, nb::handle value, const char *name) {
    if (!nb::isinstance<nb::str>(value))
        wrong_type(name, "a string", value);
    auto bytes =
        nb::steal<nb::bytes>(PyUnicode_AsEncodedString(value.ptr(), "utf-8", "surrogateescape"));
    if (!bytes.is_valid())
        throw nb::python_error();
    if (std::strlen(bytes.c_str()) != bytes.size())
        fail("ArgumentError", name + std::string(" has a null character"));
    return std::strcpy(call.allocate<char>(bytes.size() + 1), bytes.c_str());
}

inline void read_fields(Call &call, nb::handle value, const std::vector<Field> &fields, void *out,
                        const char *name) {
    if (!nb::isinstance<nb::dict>(value))
        wrong_type(name, "a dict", value);
    for (auto [key, item] : nb::borrow<nb::dict>(value)) {
        std::string wanted = nb::str(key).c_str();
        auto field = fields.begin();
        while (field != fields.end() && wanted != field->name)
            ++field;
        if (field == fields.end())
            fail("ArgumentTypeError", "unexpected keyword argument '" + wanted + "'");
        field->read(call, item, static_cast<char *>(out) + field->offset, field->name);
    }
}

// The array is never converted: a copy would lose what the library writes to it.
template <class T> T *read_array(Call &call, nb::handle value, const char *name) {
    using Array = nb::ndarray<T, nb::device::cpu>;
    Array *array = call.allocate<Array>(1);
    if (!nb::try_cast(value, *array, false))
        wrong_type(name, "an array of its C type", value);
    return array->data();
}

template <class T> T *read_pointer(Call &call, nb::handle value, const char *name) {
    using Item = std::remove_const_t<T>;
    using Byte = std::conditional_t<std::is_const_v<T>, const uint8_t, uint8_t>;
    if (value.is_none())
        return nullptr;
    if constexpr (Object<Item>::value) {
        return static_cast<T *>(call.use(value, Object<Item>::kind, name));
    } else if constexpr (std::is_same_v<T, const char>) {
        return read_text(call, value, name);
    } else if constexpr (std::is_void_v<Item> || std::is_same_v<Item, char>) {
        return reinterpret_cast<T *>(read_array<Byte>(call, value, name));
    } else if constexpr (std::is_arithmetic_v<Item>) {
        return read_array<T>(call, value, name);
    } else {
        if (nb::isinstance<nb::dict>(value)) {
            Item *one = call.allocate<Item>(1);
            read(call, value, *one, name);
            return one;
        }
        if (!nb::isinstance<nb::list>(value))
            return reinterpret_cast<T *>(read_array<Byte>(call, value, name));
        nb::list given = items_of(value, name);
        Item *items = call.allocate<Item>(given.size() + 1); // a list of names ends with NULL
        for (size_t i = 0; i < given.size(); i++)
            read(call, given[i], items[i], name);
        return items;
    }
}

// A struct starts from its C defaults.
template <class T> void read(Call &call, nb::handle value, T &out, const char *name) {
    if constexpr (std::is_pointer_v<T>) {
        out = read_pointer<std::remove_pointer_t<T>>(call, value, name);
    } else if constexpr (std::is_enum_v<T>) {
        out = T(read_choice(value, Enum<T>::names(), name));
    } else if constexpr (std::is_arithmetic_v<T>) {
        out = read_number<T>(value, name);
    } else if constexpr (std::is_array_v<T>) {
        nb::list items = items_of(value, name);
        if (items.size() != std::extent_v<T>)
            fail("ArgumentError", name + (" has " + std::to_string(items.size())) +
                                      " numbers; it needs " + std::to_string(std::extent_v<T>));
        for (size_t i = 0; i < items.size(); i++)
            read(call, items[i], out[i], name);
    } else {
        Struct<T>::start(out);
        read_fields(call, value, Struct<T>::fields(), &out, name);
    }
}

inline nb::object write_fields(const std::vector<Field> &fields, const void *from) {
    nb::dict members;
    for (const Field &field : fields)
        members[field.name] = field.write(static_cast<const char *>(from) + field.offset);
    return members;
}

// A pointer is given as its address, by which the package finds its own object.
template <class T> nb::object write(const T &value) {
    if constexpr (std::is_same_v<T, const char *>) {
        return text_of(value);
    } else if constexpr (std::is_pointer_v<T>) {
        return nb::int_(reinterpret_cast<uintptr_t>(value));
    } else if constexpr (std::is_enum_v<T>) {
        return nb::str(Enum<T>::names().at(value));
    } else if constexpr (std::is_arithmetic_v<T>) {
        return nb::cast(value);
    } else if constexpr (std::is_array_v<T>) {
        nb::list items;
        for (const auto &item : value)
            items.append(write(item));
        return nb::tuple(items);
    } else {
        return write_fields(Struct<T>::fields(), &value);
    }
}

// As NumPy spells the type.
template <class T> std::string format() {
    if constexpr (std::is_array_v<T>) {
        using Item = std::remove_all_extents_t<T>;
        return "(" + std::to_string(sizeof(T) / sizeof(Item)) + ",)" + format<Item>();
    } else if constexpr (std::is_same_v<T, bool>) {
        return "?";
    } else {
        const char *letter = std::is_floating_point_v<T> ? "f" : std::is_class_v<T> ? "V" : "u";
        return letter + std::to_string(sizeof(T));
    }
}

template <class T> Field field(const char *name, size_t offset) {
    return {name, offset,
            [](Call &call, nb::handle value, void *out, const char *label) {
                read(call, value, *static_cast<T *>(out), label);
            },
            [](const void *from) { return write(*static_cast<const T *>(from)); }, format<T>};
}

// The defaults of structs that have no such function.
template <class T> void zeros(T *, size_t) {}
template <class T> void sized(T *value, size_t size) {
    value->size = size;
}

#define OBJECT(type, is_part)                                                                      \
    template <> struct Object<twill_##type> : std::true_type {                                     \
        static void destroy(void *object) {                                                        \
            twill_##type##_destroy(static_cast<twill_##type *>(object));                           \
        }                                                                                          \
        static constexpr Kind kind{#type, destroy, is_part};                                       \
    }

#define ENUM(type, ...)                                                                            \
    template <> struct Enum<twill_##type> : std::true_type {                                       \
        static std::vector<const char *> names() {                                                 \
            return {__VA_ARGS__};                                                                  \
        }                                                                                          \
    }

#define STRUCT(type, defaults, ...)                                                                \
    template <> struct Struct<twill_##type> : std::true_type {                                     \
        using Self = twill_##type;                                                                 \
        static void start(Self &value) {                                                           \
            defaults(&value, sizeof value);                                                        \
        }                                                                                          \
        static const std::vector<Field> &fields() {                                                \
            static const std::vector<Field> all{__VA_ARGS__};                                      \
            return all;                                                                            \
        }                                                                                          \
    }

#define F(name) field<decltype(Self::name)>(#name, offsetof(Self, name))
#define F_AS(name, type) field<type>(#name, offsetof(Self, name))
