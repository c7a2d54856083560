//! Calls that other ctypes and libffi bindings get wrong, and those that must be refused.

use crate::Compiled;

#[track_caller]
fn gives(c: &str, script: &str, expected: &str) {
    assert_eq!(Compiled::new(c).run(script).trim_end(), expected);
}

#[test]
fn union_by_value() {
    let c = "union U { float f; double d; }; double f(union U u) { return u.d; }";
    let script = "
class U(Union): _fields_ = [('f', c_float), ('d', c_double)]
library.f.restype = c_double
print(library.f(U(d=2.5)))";
    gives(c, script, "2.5");
}

#[test]
fn bit_fields_by_value() {
    let c = "struct S { unsigned a:4, b:4, c:4; double d; }; double f(struct S s) { return s.a + s.b + s.c + s.d; }";
    let script = "
class S(Structure): _fields_ = [('a', c_uint, 4), ('b', c_uint, 4), ('c', c_uint, 4), ('d', c_double)]
library.f.restype, library.f.argtypes = c_double, [S]
print(library.f(S(1, 2, 3, 0.5)))";
    gives(c, script, "6.5");
}

#[test]
fn packed_structure_by_value() {
    let c = "#pragma pack(1)\nstruct S { unsigned char a; unsigned b; }; int f(struct S s) { return s.b; }";
    let script = "
class S(Structure): _pack_ = 1; _fields_ = [('a', c_uint8), ('b', c_uint32)]
print(library.f(S(1, 9)))";
    gives(c, script, "9");
}

#[test]
fn returned_structure_holding_an_array() {
    let c = "struct S { double v[4]; }; struct S f(void) { return (struct S){{1, 2, 3, 4}}; }";
    let script = "
class S(Structure): _fields_ = [('v', c_double * 4)]
library.f.restype = S
print(library.f().v[:])";
    gives(c, script, "[1.0, 2.0, 3.0, 4.0]");
}

/// A `long double` argument sends the second call through libffi.
#[test]
fn small_return_values() {
    let c = "signed char f(void) { return -3; } signed char g(long double x) { return -x; }";
    let script = "
library.f.restype = library.g.restype = c_int8
print(library.f(), library.g(c_longdouble(3)))";
    gives(c, script, "-3 -3");
}

#[test]
fn variadic_promotion() {
    let c = "#include <stdarg.h>
        double sum(float a, ...) { va_list rest; va_start(rest, a); a += va_arg(rest, double); return a + va_arg(rest, int); }";
    let script = "
libc, buf = CDLL(None), create_string_buffer(8)
libc.snprintf(buf, 8, b'%.1f', c_float(2.5)); print(buf.value)
libc.snprintf.argtypes = [c_char_p, c_size_t, c_char_p]
libc.snprintf(buf, 8, b'%.1f %d', c_float(2.5), c_byte(-1)); print(buf.value)
library.sum.restype, library.sum.argtypes = c_double, [c_float]
print(library.sum(1, c_float(0.5), c_short(-4)))";
    gives(c, script, "b'2.5'\nb'2.5 -1'\n-2.5");
}

#[test]
fn a_record_in_the_last_integer_register_spares_the_first_float() {
    let c = "struct S { long a; double b; };
        double f(long a, long b, long c, long d, long e, float x, struct S s, long last) { return x + s.a + s.b + last; }";
    let script = "
class S(Structure): _fields_ = [('a', c_long), ('b', c_double)]
library.f.restype, library.f.argtypes = c_double, [c_long] * 5 + [c_float, S, c_long]
print(library.f(0, 0, 0, 0, 0, 1000, S(100, 0.5), 10))";
    gives(c, script, "1110.5");
}

#[test]
fn a_packed_long_double_keeps_its_lesser_alignment() {
    let c = "struct Odd { long v[3]; };\n#pragma pack(1)\nstruct S { long double x; };
        struct S f(struct Odd odd, struct S s) { s.x += odd.v[2]; return s; }";
    let script = "
class Odd(Structure): _fields_ = [('v', c_long * 3)]
class S(Structure): _pack_ = 1; _fields_ = [('x', c_longdouble)]
library.f.restype = S
print(library.f(Odd((1, 2, 3)), S(0.5)).x)";
    gives(c, script, "3.5");
}

#[test]
fn empty_and_strictly_aligned_records() {
    let c = "struct Empty {}; struct __attribute__((aligned(64))) Wide { int a; };
        struct Wide f(struct Empty e, int a) { return (struct Wide){a}; }";
    let script = "
class Empty(Structure): _fields_ = []
class Wide(Structure): _align_ = 64; _fields_ = [('a', c_int)]
library.f.restype = Wide
print(library.f(Empty(), 7).a)";
    gives(c, script, "7");
}

#[test]
#[cfg(all(target_arch = "x86_64", unix))]
fn what_cannot_be_passed_is_refused_before_any_call() {
    let script = "
class Wide(Structure): _align_ = 32; _fields_ = [('a', c_int)]
class Odd(Structure): _pack_ = 1; _fields_ = [('a', c_int), ('b', c_char)]
class Odds(Structure): _fields_ = [('v', Odd * 2)]
class Huge(Structure): _fields_ = [('v', c_char * 10_000_000)]
class Loop: _as_parameter_ = property(lambda self: self)
def attempt(f, *args):
    try: f(*args)
    except Exception as error: print(type(error).__name__, error)
for each in (Wide, Odds, Huge):
    attempt(CFUNCTYPE(None, each)(('f', library)), each())
attempt(library.f, Wide())
attempt(library.f, Loop())
attempt(CFUNCTYPE(c_int * 2)(('f', library)))
attempt(CFUNCTYPE(None, c_int, c_int)(('f', library)), 1)
attempt(CFUNCTYPE(None)())
print(c_int.in_dll(library, 'calls').value)";
    let expected = "\
TypeError 'Wide' cannot be passed by value: it is aligned more strictly than libffi can align an argument
TypeError 'Odds' cannot be passed by value: it is passed in different ways by different C compilers
TypeError the call passes more than 256 KiB by value
ArgumentError argument 1: TypeError: 'Wide' cannot be passed by value: it is aligned more strictly than libffi can align an argument
ArgumentError argument 1: RecursionError: maximum recursion depth exceeded
TypeError 'c_int_Array_2' cannot be passed by value: it is an array, which no C function returns
TypeError this function takes at least 2 arguments (1 given)
ValueError NULL function pointer
0";
    gives("int calls; void f(void) { calls++; }", script, expected);
}
