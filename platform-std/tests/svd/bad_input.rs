//! Files as people save them, files that are broken, and files past the limits.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tintype_std::svd::limits;

use crate::*;

const DEMO: &str = include_str!("../../src/svd/demo.svd");

fn refusal(text: &str) -> String {
    Device::parse(text).unwrap_err().to_string()
}

#[test]
fn every_way_of_saving_gives_the_same_chip() {
    let clean = DEMO.replace("Serial port", "Liaison\n série");
    let declared = |name| clean.replace("utf-8", name);
    let utf16 = |encode: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{}", declared("UTF-16")).encode_utf16().flat_map(encode).collect()
    };
    let variants: [Vec<u8>; 9] = [
        format!("\u{feff}{clean}").into(),
        clean.replace('\n', "\r\n").into(),
        clean.replace("  ", "\t").into(),
        clean.trim_end().into(),
        format!("\n\n{clean}").into(),
        declared("utf-16").into(),
        declared("ISO-8859-1").chars().map(|c| c as u8).collect(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ];
    let expected = Device::parse(&clean).unwrap();
    assert_eq!(expected.peripherals[0].description, "Liaison série");
    for (index, bytes) in variants.iter().enumerate() {
        assert_eq!(
            Device::parse(&clean).unwrap().peripherals,
            open(&[("a.svd", bytes)]).unwrap().peripherals,
            "{index}"
        );
    }
}

#[test]
fn an_unreadable_encoding_is_named() {
    let cause = |bytes: &[u8]| open(&[("a.svd", bytes)]).unwrap_err().cause;
    assert!(cause(DEMO.replace("utf-8", "EBCDIC").as_bytes()).contains("`EBCDIC`"));
    assert!(cause(&Vec::from_iter(DEMO.encode_utf16().flat_map(u16::to_le_bytes))).contains("UTF-16"));

    let latin1 = Vec::from_iter(DEMO.replace("made-up", "créé").chars().map(|c| c as u8));
    let warning = open(&[("a.svd", &latin1)]).unwrap().loss_warning().unwrap();
    assert!(warning.contains("a.svd:5: ") && warning.contains("UTF-8"), "{warning}");
}

#[test]
fn a_broken_file_gives_its_name_line_and_cause() {
    for (text, expected) in [
        (
            "<device>\n <name>A</name>\n <size>1</name>\n</device>",
            "a.svd:3: malformed XML: expected 'size' tag, not 'name'",
        ),
        ("<device>\n <name>A</name>\n <peripherals", "a.svd:3: malformed XML: the file ends too early"),
        ("\n<html/>", "a.svd:2: not an SVD file: the root element is <html>, not <device>"),
        ("<device/>", "a.svd:1: <device> has no <peripherals>"),
        ("", "a.svd:1: malformed XML: the document does not have a root node"),
    ] {
        let message = open(&[("a.svd", text.as_bytes())]).unwrap_err().to_string();
        assert!(message.ends_with(expected), "{message}");
    }
    assert!(Device::open("no/such.svd").unwrap_err().to_string().starts_with("no/such.svd: "));
}

#[test]
fn a_huge_file_is_refused_unread() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(limits::FILE_BYTES + 1).unwrap();
    assert_eq!(Device::open(file.path()).unwrap_err().cause, "larger than the limit of 128 MiB");
}

#[test]
fn huge_arrays_are_refused() {
    assert!(
        refusal(&file(&register("R[%s]", 0, &dim(4_000_000_000, 4)))).contains("limit of 1048576 elements")
    );
    let indexes = dim(2, 4) + "<dimIndex>0-4000000000</dimIndex>";
    assert!(refusal(&file(&register("R%s", 0, &indexes))).contains("limit of 1048576 elements"));
    for name in ["C%s", "C[%s]"] {
        let nested = (0..4).fold(register("R", 0, ""), |inner, _| cluster(name, 0, &(dim(1000, 4) + &inner)));
        assert!(refusal(&file(&nested)).contains("expands past the limit"));
    }
    let window = 0x1000..=0x40_0fff;
    assert_eq!(import(&register("R[%s]", 0, &dim(limits::ARRAY_ELEMENTS, 4))).windows, [window]);
}

#[test]
fn derivation_that_multiplies_is_refused() {
    let level = |at: u32| {
        let copies =
            (0..10).map(|copy| derived(&format!("L{}", at - 1), &cluster(&format!("C{copy}"), 0, "")));
        cluster(&format!("L{at}"), 0, &String::from_iter(copies))
    };
    let levels = cluster("L0", 0, &register("R", 0, "")) + &String::from_iter((1..12).map(level));
    assert!(refusal(&file(&levels)).contains("expands past the limit"));
}

#[test]
fn deep_nesting_is_refused() {
    let nest = |depth| (0..depth).fold(register("R", 0, ""), |inner, _| cluster("C", 0, &inner));
    assert!(Device::parse(&file(&nest(limits::CLUSTER_DEPTH))).is_ok());
    assert!(refusal(&file(&nest(limits::CLUSTER_DEPTH + 1))).contains("limit of 16"));
    assert!(refusal(&"<a b='/>'><!-- </a> -->".repeat(100_000)).contains("limit of 64"));
    assert!(refusal("<!DOCTYPE d [<!ENTITY a 'b'>]><device/>").contains("entity"));
}

#[test]
fn loops_are_refused() {
    let pair = derived("B", &register("A", 0, "")) + &derived("A", &register("B", 4, ""));
    assert!(refusal(&file(&pair)).starts_with("line 1: P.A: derivedFrom goes in a loop"));
    assert!(refusal(&chip(&derived("P", &peripheral("P", 0, "")))).contains("loop"));
    assert!(
        refusal(&file(&cluster("C", 0, &derived("C", &cluster("D", 0, ""))))).contains("contain themselves")
    );
}

/// The demonstration chip, with the text or the tag of some of its leaves changed.
fn damaged() -> impl Strategy<Value = String> {
    let texts = vec![
        "",
        " ",
        "0",
        "65535",
        "0xffffffff",
        "0xffffffffffffffff",
        "-1",
        "é%s",
        "[%s]",
        "[99:0]",
        "1-0",
        "A-z",
        "<b/>",
        "&lt;",
    ];
    let tags = vec![
        "name",
        "dim",
        "dimIndex",
        "dimIncrement",
        "size",
        "SIZE",
        "bitRange",
        "bitOffset",
        "lsb",
        "msb",
        "usage",
        "access",
        "fields",
        "field",
        "writeConstraint",
        "dimArrayIndex",
    ];
    let change = (
        any::<prop::sample::Index>(),
        prop::option::of(prop::sample::select(texts)),
        prop::option::of(prop::sample::select(tags)),
    );
    prop::collection::vec(change, 1..40).prop_map(|changes| {
        let mut pieces = Vec::from_iter(DEMO.split('<').map(String::from));
        let leaves = Vec::from_iter(
            (2..pieces.len() - 1)
                .filter(|&at| !pieces[at].starts_with('/') && pieces[at + 1].starts_with('/')),
        );
        for (index, text, tag) in changes {
            let at = *index.get(&leaves);
            let (old_tag, old_text) = pieces[at].split_once('>').unwrap();
            let (tag, text) = (tag.unwrap_or(old_tag), text.unwrap_or(old_text));
            (pieces[at], pieces[at + 1]) = (format!("{tag}>{text}"), format!("/{tag}>"));
        }
        pieces.join("<")
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn well_formed_xml_always_opens_unless_past_a_limit(text in damaged()) {
        match Device::parse(&text) {
            Ok(device) => crate::map::assert_map_matches(&device),
            Err(error) => prop_assert!(error.cause.contains("limit"), "{error}"),
        }
    }
}
