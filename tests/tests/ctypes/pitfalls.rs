//! The layouts and lifetimes that other implementations get wrong. The bytes are GCC's.

use tintype_core::ctypes::Abi;

use crate::scripts::{either_way, on};

#[test]
fn bit_fields_of_mixed_types() {
    on(
        &Abi::X86_64_LINUX,
        r#"
assert bytes(record([("a", c_uint32, 3), ("b", c_uint8, 7)])(b=0x55)).hex() == "00550000"
"#,
    );
}

#[test]
fn packed_bit_fields_cross_units() {
    on(
        &Abi::X86_64_LINUX,
        r#"
assert bytes(record([("a", c_uint8, 3), ("b", c_uint32, 9)], _pack_=1)(5, 511)).hex() == "fd0f"
wire = record([("a", c_uint8, 5), ("b", c_int8, 7), ("c", c_uint64, 64)], BigEndianStructure, _pack_=1)(1, -2, 2 ** 63 + 1)
assert (bytes(wire).hex(), wire.b, wire.c) == ("0fe80000000000000010", -2, 2 ** 63 + 1)
"#,
    );
}

#[test]
fn bool_bit_fields_are_separate() {
    on(
        &Abi::X86_64_LINUX,
        r#"
s = record([("a", c_bool, 1), ("b", c_bool, 1)])(b=True)
assert bytes(s).hex() == "02" and s.a is False and s.b is True
"#,
    );
}

#[test]
fn bit_fields_in_a_union() {
    on(
        &Abi::X86_64_LINUX,
        r#"
u = record([("a", c_uint16, 3), ("b", c_uint16, 11)], Union)(b=0x405)
assert bytes(u).hex() == "0504" and u.a == 5
"#,
    );
}

#[test]
fn a_boxed_value_leaves_a_bit_fields_neighbours_alone() {
    on(
        &Abi::X86_64_LINUX,
        r#"
class Level(c_int): pass
s = record([("a", c_int, 4), ("b", Level, 4), ("c", c_int, 4)])(1, 2, 3)
s.a, s.b = c_int(-1), Level(5)
assert (s.a, s.b, s.c) == (-1, 5, 3)
"#,
    );
}

#[test]
fn a_derived_union_is_as_large_as_its_base() {
    on(
        &Abi::X86_64_LINUX,
        r#"
assert sizeof(record([("b", c_char)], record([("a", c_long * 2)], Union))) == 16
"#,
    );
}

#[test]
fn keep_alive_through_a_pointers_pointer() {
    either_way(
        r#"
p, v = pointer(c_int(1)), c_int(2)
reference = weakref.ref(v)
pp = pointer(p)
pp.contents.contents = v
del v, pp
assert alive(reference) and p[0] == 2
del p
assert not alive(reference)
"#,
    );
}

#[test]
fn keep_alive_through_a_cast() {
    either_way(
        r#"
s = record([("tag", c_int), ("items", c_int * 2)])(1, (2, 3))
reference = weakref.ref(s)
q = cast(s.items, POINTER(c_int))
del s
assert alive(reference) and q[1] == 3
del q
assert not alive(reference)
"#,
    );
}

#[test]
fn contents_outlive_a_change_of_their_pointer() {
    either_way(
        r#"
p = pointer(c_int(7))
old = p.contents
p.contents = c_int(8)
gc.collect()
assert (old.value, p[0]) == (7, 8)
"#,
    );
}

#[test]
fn an_array_type_makes_its_element_final() {
    either_way(
        r#"
class S(Structure): pass
S * 2
assert refused(AttributeError, setattr, S, "_fields_", [("x", c_int)]) == "_fields_ is final"
"#,
    );
}

#[test]
fn a_pointers_target_is_checked() {
    either_way(
        r#"
refused(TypeError, lambda: POINTER(c_int64)(c_int8())[0])
refused(IndexError, lambda: cast(pointer(c_int8()), POINTER(c_int64))[0])
"#,
    );
}

#[test]
fn a_bad_definition_names_its_field_and_changes_nothing() {
    either_way(
        r#"
class Late(Structure): pass
before = dict(vars(Late))
for kind, bad in [(TypeError, ("bad", int)), (ValueError, ("bad", c_int, 33)), (TypeError, ("bad", c_float, 1)), (AttributeError, ("bad", Late))]:
    message = refused(kind, setattr, Late, "_fields_", [("good", c_int), bad])
    assert "Late" in message and "bad" in message and dict(vars(Late)) == before and sizeof(Late) == 0
Late._fields_ = [("x", c_short)]
assert sizeof(Late) == 2
refused(ValueError, lambda: record([], _pack_=3))
refused(ValueError, lambda: record([], _align_=2 ** 40))
"#,
    );
}

#[test]
fn sizes_are_bounded_by_the_target() {
    on(
        &Abi::THUMB,
        r#"
half = c_char * 2 ** 30
refused(OverflowError, lambda: half * 2)
refused(OverflowError, record, [("a", half), ("b", half)])
"#,
    );
}

#[test]
fn a_foreign_abi_has_its_own_characters_and_follows_no_pointer() {
    on(
        &Abi::X86_64_MSVC,
        r#"
text = create_unicode_buffer("a" + chr(0x1F600))
assert (bytes(text).hex(), text.value) == ("61003dd800de0000", "a" + chr(0x1F600))
assert "foreign ABI" in refused(ValueError, lambda: pointer(c_int())[0])
assert "foreign ABI" in refused(ValueError, lambda: c_char_p(b"x").value)
memset(byref(text), 0, 2)
assert text.value == ""
"#,
    );
}

#[test]
fn a_big_endian_abi_swaps_the_little_endian_types() {
    on(
        &Abi::POWERPC_LINUX,
        r#"
assert BigEndianStructure is Structure and c_int.__ctype_le__.__name__ == "c_int_le"
assert bytes(record([("a", c_uint16, 4), ("n", c_uint16)], LittleEndianStructure)(1, 2)).hex() == "01000200"
"#,
    );
}
