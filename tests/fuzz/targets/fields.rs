//! Defines Structures and Unions from arbitrary `_fields_`, for any target, and checks those that are accepted.
#![no_main]

use libfuzzer_sys::arbitrary::{Result, Unstructured};
use tintype_core::ctypes::{self, Abi};
use tintype_core::{Exc, Runtime};
use tintype_fuzz::{HEAP, OPTIONS, STEPS, interpreter};
use tintype_test_support::Ledger;

/// Fields lie inside their type, those of a Structure do not overlap, and each can be read and written back.
const CHECK: &str = "
from ctypes import *
def check(T):
    assert sizeof(T) % max(alignment(T), 1) == 0 or T.__bases__[0].__name__[0] == 'T'
    names = [entry[0] for entry in T._fields_]
    end = 0
    for name in names:
        field = getattr(T, name)
        if names.count(name) == 1 and not field.is_bitfield and field.type in [entry[1] for entry in T._fields_]:
            assert end <= field.offset <= sizeof(T) - sizeof(field.type)
            end = field.offset + sizeof(field.type) if issubclass(T, Structure) else 0
    value = T.from_buffer_copy(b'\\xa5' * sizeof(T))
    for name in dir(T):
        if name[0] == 'f' and len(name) < 3:
            try:
                setattr(value, name, getattr(value, name))
            except (ValueError, TypeError):
                pass
";
const SCALARS: &str = "c_uint8 c_int8 c_uint16 c_int16 c_uint32 c_int32 c_uint64 c_int64 c_long c_bool c_char \
    c_wchar c_float c_double c_longdouble c_void_p c_char_p c_wchar_p py_object int None Structure";
const ODD_NUMBERS: &str = "-1 None 1.5 True 2**28 2**31-1 2**31 2**32 2**60 2**63-1 2**63 2**64";
const BASES: &str = "Structure Structure Union BigEndianStructure LittleEndianStructure BigEndianUnion T0 T1";

fn word(input: &mut Unstructured, words: &str) -> Result<String> {
    input.choose_iter(Vec::from_iter(words.split(' '))).map(String::from)
}

fn number(input: &mut Unstructured) -> Result<String> {
    match input.int_in_range(0..=79)? {
        small @ 0..=65 => Ok(small.to_string()),
        _ => word(input, ODD_NUMBERS),
    }
}

fn member_type(input: &mut Unstructured) -> Result<String> {
    Ok(match input.int_in_range(0..=7)? {
        0..=4 => word(input, SCALARS)?,
        5 => format!("T{}", input.int_in_range(0..=3)?),
        6 => format!("({} * ({}))", member_type(input)?, number(input)?),
        _ => format!("POINTER({})", member_type(input)?),
    })
}

fn definition(input: &mut Unstructured, name: &str) -> Result<String> {
    let mut source = format!("class {name}({}):\n    pass\n", word(input, BASES)?);
    for _ in 0..input.int_in_range(0..=2)? {
        source += &match input.int_in_range(0..=3)? {
            0 => format!("    _pack_ = {}\n", number(input)?),
            1 => format!("    _align_ = {}\n", number(input)?),
            2 => format!("    _layout_ = {}\n", word(input, "'ms' 'gcc-sysv' 'other' None")?),
            _ => format!("    _anonymous_ = ['f{}']\n", input.int_in_range(0..=9)?),
        };
    }
    source += &format!("{}_fields_ = [", if input.arbitrary()? { format!("{name}.") } else { "    ".into() });
    for _ in 0..input.int_in_range(0..=8)? {
        let (name, kind) = (input.int_in_range(0..=9)?, member_type(input)?);
        let bits = if input.arbitrary()? { number(input)? } else { String::new() };
        source += &format!("('f{name}', {kind}, {bits}), ");
    }
    Ok(source + &format!("]\ncheck({name})\n"))
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let mut input = Unstructured::new(data);
    let ledger = Ledger::with_limit(HEAP);
    Runtime::new(&ledger, OPTIONS).unwrap().enter(|rt| {
        ctypes::select_abi(rt, Abi::from_triple(input.choose(&Abi::TRIPLES).unwrap()).unwrap()).unwrap();
        let interpreter = interpreter(rt).unwrap();
        interpreter.run(CHECK, "check.py").unwrap();
        for name in ["T0", "T1", "T2", "T3"] {
            let source = definition(&mut input, name).unwrap();
            rt.set_step_budget(Some(10 * STEPS));
            if interpreter.run(&source, "fields.py").is_err() {
                assert!(!rt.catch(Exc::AssertionError), "a wrong layout:\n{source}");
                rt.take_exception();
            }
            if input.is_empty() {
                break;
            }
        }
    });
});
