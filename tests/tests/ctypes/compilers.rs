//! Seeded random records, laid out by Tintype and by a C compiler.
//!
//! Each member is set, alone, in a constant that follows a marker. The test finds the markers in the
//! object file, so nothing has to run on the target.

use std::collections::HashMap;
use std::fmt::Write;
use std::process::Command;

use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};
use tintype_core::ctypes::layout::{Abi, Place, Record, Scalar, Shape};

const MARKER: &str = "@@image";
/// The room for a marker, which is a multiple of every alignment in use.
const MARKER_SIZE: usize = 32;

const SCALARS: [(Scalar, &str); 17] = [
    (Scalar::Bool, "_Bool"),
    (Scalar::Byte, "signed char"),
    (Scalar::UByte, "unsigned char"),
    (Scalar::Short, "short"),
    (Scalar::UShort, "unsigned short"),
    (Scalar::Int, "int"),
    (Scalar::UInt, "unsigned"),
    (Scalar::Long, "long"),
    (Scalar::ULong, "unsigned long"),
    (Scalar::LongLong, "long long"),
    (Scalar::ULongLong, "unsigned long long"),
    (Scalar::Char, "char"),
    (Scalar::WChar, "__WCHAR_TYPE__"),
    (Scalar::VoidP, "void *"),
    (Scalar::Float, "float"),
    (Scalar::Double, "double"),
    (Scalar::LongDouble, "long double"),
];
/// How many of [`SCALARS`] can be bit fields.
const BIT_FIELD_TYPES: usize = 11;

/// A scalar somewhere inside a record.
#[derive(Clone)]
struct Leaf {
    designator: String,
    scalar: Scalar,
    place: Place,
}

struct Unit {
    abi: Abi,
    rng: TestRng,
    source: String,
    /// The shape and the last leaf of each record so far.
    records: Vec<(Shape, Leaf)>,
    /// The declaration and the expected bytes of each constant.
    images: Vec<(String, Vec<u8>)>,
}

impl Unit {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.random_range(0..choices.len())]
    }

    fn add_member(&mut self, record: &mut Record, name: &str, body: &mut String) -> Leaf {
        let is_bit_field = self.rng.random_bool(0.5);
        let (scalar, c_name) = self.pick(if is_bit_field { &SCALARS[..BIT_FIELD_TYPES] } else { &SCALARS });
        let (mut shape, mut c_name) = (self.abi.shape(scalar), c_name.to_string());
        if is_bit_field {
            let width =
                self.rng.random_range(1..=if scalar == Scalar::Bool { 1 } else { shape.size as u8 * 8 });
            write!(body, " {c_name} {name}:{width};").unwrap();
            return Leaf {
                designator: format!(".{name}"),
                scalar,
                place: record.place(shape, width).unwrap(),
            };
        }
        let place = Place { offset: 0, size: shape.size, skip: 0, width: 0 };
        let mut leaf = Leaf { designator: String::new(), scalar, place };
        let index = self.rng.random_range(0..=self.records.len() * 3);
        if let Some(nested) = self.records.get(index).filter(|nested| nested.0.size < 100) {
            (shape, leaf) = nested.clone();
            c_name = format!("R{index}");
        }
        let mut suffix = String::new();
        if self.rng.random_bool(0.2) {
            let length = self.rng.random_range(1..=3);
            leaf.designator.insert_str(0, &format!("[{}]", length - 1));
            leaf.place.offset += (length - 1) * shape.size;
            shape = shape.array(length, &self.abi).unwrap();
            suffix = format!("[{length}]");
        }
        write!(body, " {c_name} {name}{suffix};").unwrap();
        leaf.designator.insert_str(0, &format!(".{name}"));
        leaf.place.offset += record.place(shape, 0).unwrap().offset;
        leaf
    }

    fn add_record(&mut self) {
        let name = format!("R{}", self.records.len());
        let (keyword, record) = match self.rng.random_bool(0.25) {
            true => ("union", Record::union(&self.abi)),
            false => ("struct", Record::structure(&self.abi)),
        };
        let pack = self.pick(&[0, 0, 0, 0, 0, 1, 1, 2, 4, 8, 16]);
        let align = self.pick(&[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 8, 16, 32]);
        let mut record = record.pack(pack).align(align);
        let mut body = String::new();
        let mut leaves: Vec<_> = (0..self.rng.random_range(1..=8))
            .map(|index| self.add_member(&mut record, &format!("f{index}"), &mut body))
            .collect();
        let shape = record.finish().unwrap();

        let pack = if pack == 0 { String::new() } else { pack.to_string() };
        let attribute = if align == 0 { String::new() } else { format!("__attribute__((aligned({align})))") };
        let declaration = format!("#pragma pack({pack})\ntypedef {keyword} {attribute} {{{body} }} {name};");
        let Shape { size, align, .. } = shape;
        writeln!(self.source, "{declaration}\n#pragma pack()").unwrap();
        writeln!(
            self.source,
            "_Static_assert(sizeof({name}) == {size} && _Alignof({name}) == {align}, \"\");"
        )
        .unwrap();
        for leaf in &mut leaves {
            leaf.place = leaf.place.within(size);
            let mut image = vec![0; size];
            let literal = self.store(leaf, &mut image[leaf.place.offset..][..leaf.place.size]);
            let (number, initializer) = (self.images.len(), format!("{{ {} = {literal} }}", leaf.designator));
            let holder = format!("struct {{ char marker[{MARKER_SIZE}]; {name} record; }}");
            writeln!(self.source, "{holder} v{number} = {{ \"{MARKER}{number:06}\", {initializer} }};")
                .unwrap();
            self.images.push((format!("{declaration} {initializer}"), image));
        }
        self.records.push((shape, leaves.pop().unwrap()));
    }

    /// Writes a random value, checks that it reads back, and returns it as C source.
    fn store(&mut self, leaf: &Leaf, unit: &mut [u8]) -> String {
        let Abi { big_endian, long_double, .. } = self.abi;
        let random: u64 = self.rng.random();
        let float = f64::from(random as i32 >> 8) / 64.0;
        let bits = leaf.place.bits(big_endian);
        let (raw, literal) = match leaf.scalar {
            Scalar::LongDouble => {
                long_double.encode(float, unit, big_endian);
                assert_eq!(long_double.decode(unit, big_endian), float);
                return format!("{float:?}");
            }
            Scalar::Float => ((float as f32).to_bits().into(), format!("{float:?}")),
            Scalar::Double => (float.to_bits(), format!("{float:?}")),
            Scalar::Bool => (1, "1".to_string()),
            Scalar::VoidP => (random, format!("(void *){random}ull")),
            _ => (random | 1, format!("{}ull", random | 1)),
        };
        bits.write(unit, raw);
        assert_eq!(bits.read(unit), raw & bits.mask());
        literal
    }
}

fn check(abi: &Abi, compiler: &mut Command, records: usize) {
    let rng = TestRng::from_seed(RngAlgorithm::ChaCha, &[7; 32]);
    let mut unit = Unit { abi: *abi, rng, source: String::new(), records: vec![], images: vec![] };
    for (c_type, signed) in [("char", abi.char_signed), ("__WCHAR_TYPE__", abi.wchar_signed)] {
        writeln!(unit.source, "_Static_assert((({c_type})-1 < 0) == {}, \"\");", u8::from(signed)).unwrap();
    }
    (0..records).for_each(|_| unit.add_record());

    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("records.c"), &unit.source).unwrap();
    let output = compiler.current_dir(&folder).args(["-w", "-c", "records.c", "-o", "records.o"]).output();
    let output = output.expect("the C compiler should be on PATH");
    assert!(output.status.success(), "{compiler:?}\n{}", String::from_utf8_lossy(&output.stderr));

    let object = std::fs::read(folder.path().join("records.o")).unwrap();
    let found: HashMap<usize, &[u8]> = (0..object.len())
        .filter_map(|start| {
            let digits = &object[start..].strip_prefix(MARKER.as_bytes())?[..6];
            Some((str::from_utf8(digits).ok()?.parse().ok()?, &object[start + MARKER_SIZE..]))
        })
        .collect();
    for (number, (declaration, image)) in unit.images.iter().enumerate() {
        assert_eq!(image, &found[&number][..image.len()], "{compiler:?}\n{declaration}");
    }
}

#[test]
fn records_match_the_host_compiler() {
    check(&Abi::NATIVE, &mut Command::new("cc"), 300);
}

#[test]
#[ignore = "needs clang"]
fn records_match_clang_on_every_abi() {
    for triple in Abi::TRIPLES {
        let target = format!("--target={}", triple.replace("riscv32imac", "riscv32"));
        check(Abi::from_triple(triple).unwrap(), Command::new("clang").arg(target), 2000);
    }
}

#[test]
#[ignore = "needs arm-none-eabi-gcc"]
fn records_match_gcc_on_cortex_m() {
    check(&Abi::THUMB, Command::new("arm-none-eabi-gcc").args(["-mthumb", "-mcpu=cortex-m4"]), 2000);
}
