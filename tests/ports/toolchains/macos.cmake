# Both of macOS's processors in one build, as Apple's clang makes it. Zig supplies the system's
# headers and the stub of libSystem, under $ZIG_LIBC.
set(CMAKE_SYSTEM_NAME Darwin)
set(CMAKE_SYSTEM_VERSION 20)
set(CMAKE_OSX_ARCHITECTURES "x86_64;arm64" CACHE STRING "")
find_program(CMAKE_C_COMPILER clang REQUIRED)
get_filename_component(llvm ${CMAKE_C_COMPILER} REALPATH)
get_filename_component(llvm ${llvm} DIRECTORY)

# Laid out as Apple's SDK is. clang joins an object's halves with a program called lipo.
set(sdk ${CMAKE_BINARY_DIR}/MacOSX.sdk)
file(MAKE_DIRECTORY ${sdk}/usr/lib ${sdk}/usr/bin)
file(CREATE_LINK $ENV{ZIG_LIBC}/include/any-macos-any ${sdk}/usr/include SYMBOLIC)
file(CREATE_LINK $ENV{ZIG_LIBC}/darwin/libSystem.tbd ${sdk}/usr/lib/libSystem.tbd SYMBOLIC)
file(CREATE_LINK libSystem.tbd ${sdk}/usr/lib/libm.tbd SYMBOLIC)
file(CREATE_LINK ${llvm}/llvm-lipo ${sdk}/usr/bin/lipo SYMBOLIC)

set(CMAKE_OSX_SYSROOT ${sdk} CACHE PATH "")
set(CMAKE_C_COMPILER_TARGET x86_64-apple-macos11)
# clang 14 has no _Float16 on x86, and math.h declares functions of it.
set(CMAKE_C_FLAGS_INIT "-B${sdk}/usr/bin -Xarch_x86_64 -D_Float16=float")
# Apple's clang brings these in its runtime. The program is only linked, so any definition will do.
file(WRITE ${sdk}/runtime.c "unsigned __cpu_model[4]; void __cpu_indicator_init(void) {}")
set(CMAKE_EXE_LINKER_FLAGS_INIT "-fuse-ld=lld ${sdk}/runtime.c")
set(CMAKE_INSTALL_NAME_TOOL ${llvm}/llvm-install-name-tool)
set(CMAKE_C_CREATE_STATIC_LIBRARY "${llvm}/llvm-libtool-darwin -static -o <TARGET> <OBJECTS>")
