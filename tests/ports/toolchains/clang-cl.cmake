# Microsoft's headers and libraries are not free, so this compiles against MinGW's headers, which
# Zig supplies under $ZIG_LIBC, and links nothing.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
find_program(clang clang REQUIRED)
get_filename_component(llvm ${clang} REALPATH)
get_filename_component(llvm ${llvm} DIRECTORY)
set(CMAKE_C_COMPILER ${llvm}/clang-cl)
set(CMAKE_AR ${llvm}/llvm-lib)
set(CMAKE_RC_COMPILER ${llvm}/llvm-rc)
set(CMAKE_C_FLAGS_INIT "--target=x86_64-pc-windows-msvc -imsvc $ENV{ZIG_LIBC}/include/any-windows-any")
string(APPEND CMAKE_C_FLAGS_INIT " /FI${CMAKE_CURRENT_LIST_DIR}/mingw-as-msvc.h")
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
