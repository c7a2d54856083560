//! The edges of the layout routine and the codecs, which random records do not reach.

use tintype_core::ctypes::layout::{Abi, Bits, LongDouble, Record, Scalar, Shape};

#[test]
fn triples_select_their_family() {
    for (triple, abi) in [
        ("x86_64-linux-gnu", Abi::X86_64_LINUX),
        ("x86_64-unknown-linux-musl", Abi::X86_64_LINUX),
        ("i386-pc-linux-gnu", Abi::I686_LINUX),
        ("thumbv8m.main-none-eabihf", Abi::THUMB),
        ("arm-none-eabi", Abi::THUMB),
        ("riscv32imc-unknown-none-elf", Abi::RISCV32),
        ("riscv32-unknown-elf", Abi::RISCV32),
    ] {
        assert_eq!(Abi::from_triple(triple), Some(&abi), "{triple}");
    }
}

#[test]
fn lookalike_triples_with_other_layouts_are_refused() {
    for triple in [
        "x86_64-unknown-linux-gnux32",
        "x86_64-pc-windows-gnu",
        "aarch64-apple-darwin",
        "aarch64_be-unknown-linux-gnu",
        "powerpc64-unknown-linux-gnu",
        "armebv7r-none-eabi",
        "riscv32e-unknown-none-elf",
        "riscv64gc-unknown-none-elf",
        "thumb",
        "",
    ] {
        assert_eq!(Abi::from_triple(triple), None, "{triple}");
    }
}

#[test]
fn sizes_beyond_the_target_are_refused() {
    for abi in [Abi::THUMB, Abi::NATIVE] {
        let (byte, int) = (abi.shape(Scalar::Char), abi.shape(Scalar::Int));
        assert_eq!(int.array(abi.max_size() / 4 + 1, &abi), None);
        assert_eq!(int.array(usize::MAX, &abi), None);
        let largest = byte.array(abi.max_size(), &abi).unwrap();
        let mut record = Record::structure(&abi);
        record.place(largest, 0).unwrap();
        assert_eq!(record.finish(), Some(largest));
        assert_eq!(record.align(2).finish(), None);
        for (member, width) in [(byte, 0), (byte, 1), (int, 0), (largest, 0), (Shape::new(usize::MAX, 1), 0)]
        {
            assert_eq!(record.clone().place(member, width), None);
        }
    }
}

#[test]
fn a_packed_field_can_span_nine_bytes() {
    let abi = Abi::X86_64_LINUX;
    let mut record = Record::structure(&abi).pack(1);
    record.place(abi.shape(Scalar::UByte), 4).unwrap();
    let place = record.place(abi.shape(Scalar::ULongLong), 64).unwrap();
    assert_eq!((place.offset, place.size, record.finish().unwrap().size), (0, 9, 9));
    let mut unit = [0xff; 9];
    place.bits(false).write(&mut unit, 0x0123_4567_89ab_cde0);
    assert_eq!(unit, [0x0f, 0xde, 0xbc, 0x9a, 0x78, 0x56, 0x34, 0x12, 0xf0]);
}

#[test]
fn every_double_survives_every_long_double() {
    let edges = [0.0, -0.0, 5e-324, 3e-310, f64::MIN_POSITIVE, f64::MAX, f64::NEG_INFINITY, f64::NAN, 0.1];
    for format in [LongDouble::Extended, LongDouble::Quad, LongDouble::DoublePair] {
        for value in edges {
            let mut bytes = [0; 16];
            format.encode(value, &mut bytes, false);
            assert_eq!(format.decode(&bytes, false).to_bits(), value.to_bits(), "{format:?} {value}");
        }
    }
}

#[test]
fn long_doubles_round_to_nearest_even() {
    let quad = |exponent: i32, fraction: u128| {
        let mut bytes = fraction.to_le_bytes();
        Bits { shift: 112, width: 15, big_endian: false }.write(&mut bytes, (exponent + 16383) as u64);
        LongDouble::Quad.decode(&bytes, false)
    };
    let half_step = 1 << 59;
    assert_eq!(quad(0, half_step), 1.0);
    assert_eq!(quad(0, half_step + 1), 1.0 + f64::EPSILON);
    assert_eq!(quad(0, 3 * half_step), 1.0 + 2.0 * f64::EPSILON);
    assert_eq!(quad(1023, (1 << 112) - 1), f64::INFINITY);
    assert_eq!([quad(-1075, 0), quad(-1075, 1), quad(-1076, 1)], [0.0, 5e-324, 0.0]);
}
