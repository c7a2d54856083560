//! `tintype layout`: its drawings, and its headers before C compilers.

use std::process::{Command, Output};

use tintype_core::ctypes::Abi;

const AWKWARD: &str = "tests/layout/awkward.py";

fn layout(arguments: &[&str]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_tintype")).arg("layout").args(arguments).output().unwrap()
}

fn stdout(arguments: &[&str]) -> String {
    let output = layout(arguments);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn assert_compiles(compiler: &mut Command, header: &str) {
    assert!(header.contains("_Static_assert(offsetof("));
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("records.h"), header).unwrap();
    std::fs::write(folder.path().join("twice.c"), "#include \"records.h\"\n".repeat(2)).unwrap();
    let flags = ["-std=gnu11", "-ffreestanding", "-fsyntax-only", "-Wall", "-Werror", "twice.c"];
    let output =
        compiler.current_dir(&folder).args(flags).output().expect("the C compiler should be on PATH");
    assert!(output.status.success(), "{compiler:?}\n{}", String::from_utf8_lossy(&output.stderr));
}

#[test]
fn a_drawing_shows_offsets_bits_and_padding() {
    let expected = "\
struct Flags {                   /* offset      size */
    _Bool ready:1;               /*      0:0      :1 */
    int level:5;                 /*      0:1      :5 */
    unsigned long long wide:40;  /*      0:6     :40 */
    /* 2 bytes and 2 bits of padding */
};  /* size 8, alignment 4, 2 bytes and 2 bits of padding */
";
    assert_eq!(stdout(&[AWKWARD, "Flags", "--abi", "i686-unknown-linux-gnu"]), expected);
}

#[test]
fn a_header_for_one_record_brings_what_it_needs() {
    let header = stdout(&[AWKWARD, "Node", "--c"]);
    assert!(header.contains("struct Flags {") && !header.contains("Wire"));
    assert_compiles(&mut Command::new("cc"), &header);
}

#[test]
fn an_unknown_name_or_target_lists_the_known_ones() {
    for (arguments, hint) in
        [(&["Nodes"][..], "only Node, Flags"), (&["--abi", "z80"], "thumbv7em-none-eabihf")]
    {
        let output = layout(&[&[AWKWARD], arguments].concat());
        assert_eq!((output.status.code(), output.stdout.len()), (Some(1), 0));
        assert!(String::from_utf8_lossy(&output.stderr).contains(hint));
    }
}

#[test]
fn headers_compile_on_the_host() {
    assert_compiles(&mut Command::new("cc"), &stdout(&[AWKWARD, "--c"]));
}

#[test]
#[ignore = "needs clang"]
fn headers_compile_for_every_abi() {
    for triple in Abi::TRIPLES {
        for script in [AWKWARD, &format!("../tests/cases/layout/{triple}.py")] {
            let target = format!("--target={}", triple.replace("riscv32imac", "riscv32"));
            // That warning is about how the scripts pack, and not about the header.
            assert_compiles(
                Command::new("clang").args([&target, "-Wno-unaligned-access"]),
                &stdout(&[script, "--abi", triple, "--c"]),
            );
        }
    }
}
