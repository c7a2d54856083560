//! A prepared call interface, and the call through it.
//!
//! Arguments wait in a *frame* of 64-bit words, each at the place that [`Interface::place`] gives, with
//! integers extended to a whole word.

use super::classify::{Bank, CType, Passing, Refusal, SYSTEM_V};
use super::direct::Registers;
use libffi::raw::{self, ffi_cif, ffi_type};
use smallvec::SmallVec;
use std::ffi::c_void;
use std::ptr::{self, NonNull};

/// libffi copies arguments to the stack, twice.
const LARGEST_FRAME: usize = 256 * 1024;
/// How many registers of each [`Bank`] System V has for arguments.
const REGISTERS: [usize; 2] = [6, 8];

/// What libffi takes for one argument: a whole one, or an eightbyte of a record.
#[derive(Clone, Copy)]
pub(super) struct Part {
    pub word: usize,
    pub size: usize,
}

/// The way to a function whose arguments and result all travel in registers.
struct Direct {
    /// Which of [`Registers::FILE`] each [`Part`] takes.
    places: Vec<u8>,
    registers: Registers,
}

/// A signature, prepared for any number of calls and callbacks.
pub struct Interface {
    pub arguments: Vec<CType>,
    pub fixed: Option<usize>,
    cif: ffi_cif,
    direct: Option<Direct>,
    places: Vec<usize>,
    frame_words: usize,
    result_words: usize,
    pub(super) parts: Vec<Part>,
    /// Whether each argument is a scalar of at most one word.
    pub(super) takes_words: bool,
    /// How many bytes libffi takes from a callback as its result.
    pub(super) result_size: usize,
    _types: Types,
}

// SAFETY: the pointers lead to libffi's constants and to what `_types` owns. After `ffi_prep_cif`, neither
// libffi nor this module writes through them.
unsafe impl Send for Interface {}
// SAFETY: as above.
unsafe impl Sync for Interface {}

/// Owns what an `ffi_cif` points to.
#[derive(Default)]
struct Types {
    arguments: Vec<*mut ffi_type>,
    records: Vec<NonNull<(ffi_type, [*mut ffi_type; 5])>>,
}

impl Types {
    /// A structure of up to four members. libffi keeps a size and an alignment that are already set.
    fn record(&mut self, size: usize, align: usize, members: &[*mut ffi_type]) -> *mut ffi_type {
        let list = std::array::from_fn(|index| members.get(index).copied().unwrap_or(ptr::null_mut()));
        let alignment = align.min(16) as u16;
        let described = ffi_type { size, alignment, type_: raw::FFI_TYPE_STRUCT, elements: ptr::null_mut() };
        let record = NonNull::from(Box::leak(Box::new((described, list))));
        self.records.push(record);
        // SAFETY: the box has just been made, and stays where it is until `drop`.
        unsafe {
            (*record.as_ptr()).0.elements = (&raw mut (*record.as_ptr()).1).cast();
            &raw mut (*record.as_ptr()).0
        }
    }

    /// A type that libffi passes in one piece. For System V, that is in memory if it is a record.
    fn whole(&mut self, ctype: CType) -> *mut ffi_type {
        match ctype {
            CType::Void | CType::Record { passing: Passing::Nothing, .. } => &raw mut raw::ffi_type_void,
            CType::Integer { size: 1, signed: true } => &raw mut raw::ffi_type_sint8,
            CType::Integer { size: 1, .. } => &raw mut raw::ffi_type_uint8,
            CType::Integer { size: 2, signed: true } => &raw mut raw::ffi_type_sint16,
            CType::Integer { size: 2, .. } => &raw mut raw::ffi_type_uint16,
            CType::Integer { size: 4, signed: true } => &raw mut raw::ffi_type_sint32,
            CType::Integer { size: 4, .. } => &raw mut raw::ffi_type_uint32,
            CType::Integer { .. } => &raw mut raw::ffi_type_uint64,
            CType::Float => &raw mut raw::ffi_type_float,
            CType::Double => &raw mut raw::ffi_type_double,
            CType::LongDouble if ctype.size() == 8 => &raw mut raw::ffi_type_double,
            CType::LongDouble => &raw mut raw::ffi_type_longdouble,
            CType::Record { size, align, passing: Passing::Floats(each) } => {
                let member =
                    self.whole([CType::Float, CType::Double, CType::LongDouble][usize::from(each / 8)]);
                self.record(size, align, &[member; 4][..size / usize::from(each)])
            }
            CType::Record { size, align, passing } => {
                let mut member = &raw mut raw::ffi_type_uint8;
                if passing != Passing::Bytes {
                    // A member too large for registers sends the record to memory, whatever its own size.
                    member = self.record(64, 1, &[member]);
                }
                self.record(size, align, &[member])
            }
        }
    }

    fn eightbyte(&mut self, bank: Bank) -> *mut ffi_type {
        self.whole(if bank == Bank::Sse { CType::Double } else { CType::Integer { size: 8, signed: false } })
    }
}

impl Drop for Types {
    fn drop(&mut self) {
        // SAFETY: each came from `Box::leak`.
        self.records.iter().for_each(|record| drop(unsafe { Box::from_raw(record.as_ptr()) }));
    }
}

/// The System V registers that a value takes if they are free; `None` if it always goes another way.
fn banks(ctype: CType) -> Option<SmallVec<Bank, 2>> {
    let banks = match ctype {
        _ if !SYSTEM_V => return None,
        CType::Void | CType::Record { passing: Passing::Nothing, .. } => [None, None],
        CType::Integer { .. } => [Some(Bank::Integer), None],
        CType::Float | CType::Double => [Some(Bank::Sse), None],
        CType::Record { passing: Passing::Eightbytes(banks), .. } => banks,
        _ => return None,
    };
    Some(banks.into_iter().flatten().collect())
}

impl Interface {
    /// Prepares a signature. `fixed` is the number of arguments before the `...` of a variadic function; the
    /// rest have been promoted.
    ///
    /// On System V the registers are allotted here, and a record that gets some is handed to libffi as one
    /// scalar for each. Its own handling of records with padding, and of those that take the last register,
    /// is never relied on.
    pub fn new(result: CType, arguments: &[CType], fixed: Option<usize>) -> Result<Interface, Refusal> {
        if cfg!(target_endian = "big") {
            return Err("needs a little-endian host");
        }
        let mut types = Types::default();
        let (mut used, mut taken) = ([0; 2], Vec::new());
        let returned = banks(result);
        let mut all_in_registers = returned.is_some();
        let (mut result_type, mut result_size) = (types.whole(result), result.size());
        match (result, &returned) {
            (CType::Integer { .. }, _) => result_size = result_size.max(size_of::<raw::ffi_arg>()),
            (CType::Record { passing: Passing::Eightbytes(_), .. }, Some(banks)) => {
                let members: Vec<_> = banks.iter().map(|&bank| types.eightbyte(bank)).collect();
                result_size = 8 * members.len();
                result_type = types.record(result_size, 8, &members);
            }
            // libffi would look for such a record in the wrong registers.
            (CType::Record { passing: Passing::X87, .. }, _) => result_type = types.whole(CType::LongDouble),
            // The address for the result takes the first register.
            (CType::Record { passing: Passing::Memory, .. }, _) => used[Bank::Integer as usize] = 1,
            _ => {}
        }

        let (mut places, mut parts, mut word, mut fixed_parts) = (Vec::new(), Vec::new(), 0usize, None);
        for (index, &argument) in arguments.iter().enumerate() {
            if fixed == Some(index) {
                fixed_parts = Some(parts.len());
            }
            word = word.next_multiple_of(argument.as_argument()?.align().div_ceil(8));
            places.push(word);
            let has_room = |banks: &SmallVec<Bank, 2>| {
                let wanted = |bank| banks.iter().filter(|&&other| other as usize == bank).count();
                (0..2).all(|bank| used[bank] + wanted(bank) <= REGISTERS[bank])
            };
            let registers = banks(argument).filter(has_room);
            all_in_registers &= registers.is_some();
            for &bank in registers.iter().flatten() {
                taken.push((bank as usize * REGISTERS[0] + used[bank as usize]) as u8);
                used[bank as usize] += 1;
            }
            match (argument, registers) {
                (CType::Record { passing: Passing::Nothing, .. }, _) => {}
                (CType::Record { .. }, Some(banks)) => {
                    for (word, bank) in (word..).zip(banks) {
                        let described = types.eightbyte(bank);
                        types.arguments.push(described);
                        parts.push(Part { word, size: 8 });
                    }
                }
                _ => {
                    let described = types.whole(argument);
                    types.arguments.push(described);
                    parts.push(Part { word, size: argument.size() });
                }
            }
            word += argument.words();
            if word > LARGEST_FRAME / 8 {
                return Err("passes more than 256 KiB by value");
            }
        }

        let mut cif = ffi_cif::default();
        let (abi, count, list) =
            (raw::ffi_abi_FFI_DEFAULT_ABI, parts.len() as u32, types.arguments.as_mut_ptr());
        // SAFETY: the list has `count` types, which are complete and which `_types` keeps in place.
        let status = unsafe {
            match fixed_parts {
                Some(fixed @ 1..) => {
                    raw::ffi_prep_cif_var(&mut cif, abi, fixed as u32, count, result_type, list)
                }
                _ => raw::ffi_prep_cif(&mut cif, abi, count, result_type, list),
            }
        };
        if status != raw::ffi_status_FFI_OK {
            return Err("has a signature that libffi rejects");
        }
        Ok(Interface {
            arguments: arguments.to_vec(),
            fixed,
            cif,
            direct: returned.filter(|_| all_in_registers).map(|returned| Direct {
                places: taken,
                registers: Registers::new(used[Bank::Sse as usize], &returned),
            }),
            places,
            frame_words: word,
            result_words: result.words().max(2),
            parts,
            takes_words: arguments
                .iter()
                .all(|each| matches!(each, CType::Integer { .. } | CType::Float | CType::Double)),
            result_size,
            _types: types,
        })
    }

    /// The word of the frame at which an argument starts.
    #[inline]
    pub fn place(&self, argument: usize) -> usize {
        self.places[argument]
    }

    /// How many words a frame needs.
    #[inline]
    pub fn frame_words(&self) -> usize {
        self.frame_words
    }

    /// How many words a result needs. libffi writes whole registers, however small the type.
    #[inline]
    pub fn result_words(&self) -> usize {
        self.result_words
    }

    pub(super) fn cif(&self) -> *mut ffi_cif {
        ptr::from_ref(&self.cif).cast_mut()
    }

    /// How to call without a frame, and the register of each scalar or eightbyte, if all travel in registers.
    pub fn registers(&self) -> Option<(Registers, &[u8])> {
        self.direct.as_ref().map(|direct| (direct.registers, &*direct.places))
    }

    /// Calls the function at `address`. Of a small integer result, only its own bytes mean anything.
    ///
    /// # Safety
    /// The function has this signature and is sound to call with these arguments. `frame` and `result` are
    /// aligned for the types in them.
    pub unsafe fn call(&self, address: usize, frame: &mut [u64], result: &mut [u64]) {
        assert!(frame.len() >= self.frame_words && result.len() >= self.result_words);
        let Some((registers, places)) = self.registers() else {
            // SAFETY: by the contract, and both buffers are long enough.
            return unsafe { self.call_through_libffi(address, frame, result) };
        };
        let mut file = Registers::FILE;
        self.parts.iter().zip(places).for_each(|(part, &place)| file[usize::from(place)] = frame[part.word]);
        // SAFETY: by the contract.
        result[..2].copy_from_slice(&unsafe { registers.call(address, &file) });
    }

    unsafe fn call_through_libffi(&self, address: usize, frame: &mut [u64], result: &mut [u64]) {
        let frame = frame.as_mut_ptr();
        // libffi may change this list, so each call makes its own.
        let mut values: SmallVec<*mut c_void, 32> =
            self.parts.iter().map(|part| frame.wrapping_add(part.word).cast()).collect();
        // SAFETY: the caller's contract covers the function, and there is a pointer for each type of the cif.
        unsafe {
            let function = std::mem::transmute::<*const (), Option<unsafe extern "C" fn()>>(
                ptr::with_exposed_provenance(address),
            );
            raw::ffi_call(self.cif(), function, result.as_mut_ptr().cast(), values.as_mut_ptr());
        }
    }
}
