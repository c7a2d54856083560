//! No script reads or writes outside what it owns.

use crate::scripts::{confined, either_way};

#[test]
fn integers_are_not_addresses() {
    confined(
        r#"
v = c_int(1)
at = addressof(v)
for use in [lambda: c_int.from_address(at), lambda: cast(at, POINTER(c_int))[0], lambda: c_char_p(at).value,
            lambda: string_at(at, 1), lambda: wstring_at(at), lambda: memset(at, 0, 1), lambda: memmove(byref(v), at, 1)]:
    assert "raw addresses" in refused(ValueError, use)
"#,
    );
}

#[test]
fn a_forged_pointer_leads_only_into_its_own_target() {
    confined(
        r#"
items, other = (c_int * 2)(1, 2), c_int(3)
u = record([("p", POINTER(c_int)), ("n", c_size_t), ("s", c_char_p), ("o", py_object)], Union)(items)
u.n += 4
assert u.p[0] == 2 and u.p[-1] == 1
for forge in [lambda: setattr(u, "n", addressof(other)), lambda: memset(byref(u), 0x41, sizeof(u)),
              lambda: memmove(byref(u), bytes(pointer(other)), sizeof(u)), lambda: setattr(c_size_t.from_buffer(u), "value", 8)]:
    u.p = items
    forge()
    for use in [lambda: u.p[0], lambda: u.p.contents, lambda: u.p.__setitem__(0, 9), lambda: u.s, lambda: u.o]:
        refused(ValueError, use)
for copy in [POINTER(c_int).from_buffer_copy(bytes(pointer(other))), POINTER(c_int).from_buffer(bytearray(pointer(other)))]:
    refused(ValueError, lambda: copy[0])
assert other.value == 3
"#,
    );
}

#[test]
fn copies_of_a_pointer_keep_its_target() {
    either_way(
        r#"
copy, moved = POINTER(c_int).from_buffer_copy(pointer(c_int(4))), POINTER(c_int)()
memmove(byref(moved), byref(pointer(c_int(5))), sizeof(moved))
gc.collect()
assert (copy[0], moved[0]) == (4, 5)
"#,
    );
}

#[test]
fn a_known_target_bounds_every_access() {
    either_way(
        r#"
text = (c_char * 4)(*b"full")
p = cast(text, POINTER(c_int))
for use in [lambda: p[1], lambda: p[-1], lambda: p[2 ** 62], lambda: p[0:2], lambda: p[0:2 ** 40], lambda: p.__setitem__(1, 0),
            lambda: memset(text, 0, 5), lambda: memset(text, 0, -1), lambda: memmove(text, b"ab", 4), lambda: string_at(text, 5),
            lambda: cast(text, POINTER(c_double)).contents]:
    refused(IndexError, use)
refused(ValueError, string_at, text)
refused(ValueError, string_at, None)
refused(TypeError, memset, b"constant", 0, 1)
assert text.raw == b"full"
"#,
    );
}

#[test]
fn a_field_stays_inside_a_smaller_object() {
    either_way(
        r#"
Big, Small = record([("pad", c_int * 100), ("x", c_int)]), record([("y", c_int)])
Small.x = Big.x
pair = (Small * 200)()
for turn in range(3):
    refused(ValueError, lambda: Small().x)
    refused(ValueError, lambda: pair[0].x)
    refused(ValueError, Big.x.__set__, c_int(), 1)
small = Small()
small.__class__ = Big
for turn in range(3):
    refused((ValueError, IndexError), lambda: small.x)
    refused((ValueError, IndexError), lambda: small.pad[99])
class Short(c_int * 100):
    _length_ = 1
refused(ValueError, setattr, Big(), "pad", Short())
"#,
    );
}

#[test]
fn views_follow_a_resized_object() {
    either_way(
        r#"
s = record([("items", c_int * 2)])((1, 2))
view, alias = s.items, c_int.from_buffer(s, 4)
for size in (64, 4096, 8, 5000):
    resize(s, size)
    view[1] += 1
    assert sizeof(s) == size and alias.value == s.items[1] and bytes(s)[8:] == bytes(size - 8)
    memset(byref(s, 8), 0xFF, 0 if size != 4096 else 100)
tail = c_int.from_buffer(s, 4000)
resize(s, 8)
refused(IndexError, lambda: tail.value)
assert view[:] == [1, 6]
"#,
    );
}

#[test]
fn a_shared_bytearray_stays_in_place() {
    either_way(
        r#"
data = bytearray(8)
inner = (c_short * 2 * 2).from_buffer(data)[1]
class Shrinks:
    def __index__(self):
        data[:] = b""
        return 1
refused(BufferError, inner.__setitem__, 0, Shrinks())
inner[1] = -1
assert data[6:] == b"\xff\xff"
"#,
    );
}

#[test]
fn a_definition_survives_code_that_runs_during_it() {
    either_way(
        r#"
class A(Structure): pass
class Width:
    def __index__(self):
        A._fields_ = [("x", c_char)]
        return 3
refused(AttributeError, setattr, A, "_fields_", [("big", c_int * 9), ("bits", c_int, Width())])
assert sizeof(A) == 1 and not hasattr(A, "big")
class Loop:
    @property
    def _as_parameter_(self): return self
refused(RecursionError, c_int.from_param, Loop())
"#,
    );
}
