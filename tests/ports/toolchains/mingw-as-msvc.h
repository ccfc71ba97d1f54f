/* MinGW's headers set themselves up rightly only for gcc. Twill's code then sees plain clang-cl. */
#pragma clang system_header
#define __GNUC__ 4
#define __GNUC_MINOR__ 9
#define __GNUC_STDC_INLINE__ 1
#pragma push_macro("_MSC_VER")
#undef _MSC_VER
#include <_mingw.h>
#pragma pop_macro("_MSC_VER")
#undef __GNUC__
#undef __forceinline

/* Its setjmp.h clashes with clang's intrin.h, which wants only this type from it. */
#define _INC_SETJMP
typedef char jmp_buf[256];

/* clang's intrin.h defines these too. */
#define __INTRINSIC_DEFINED___stosw
#define __INTRINSIC_DEFINED___stosd
#define __INTRINSIC_DEFINED___stosq
#define __INTRINSIC_DEFINED___movsb
#define __INTRINSIC_DEFINED___movsw
#define __INTRINSIC_DEFINED___movsd
#define __INTRINSIC_DEFINED___movsq
