//! Counts the instructions of each pair of functions in the thumbv7em disassembly.

use std::collections::BTreeMap;
use std::process::Command;

fn output(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Each function's instructions and literals, without the padding.
fn disassemble(opt_level: &str) -> BTreeMap<String, Vec<String>> {
    let directory = format!("{}/codegen", env!("CARGO_TARGET_TMPDIR"));
    let object = format!("{directory}/pairs-{opt_level}.o");
    let mut cargo = Command::new("cargo");
    match std::env::var("TINTYPE_BOARD_TOOLCHAIN") {
        Ok(toolchain) => cargo.args([&format!("+{toolchain}"), "rustc", "--ignore-rust-version"]),
        Err(_) => cargo.arg("rustc"),
    };
    output(
        cargo
            .args(["--lib", "--release", "--target", "thumbv7em-none-eabihf", "--target-dir", &directory])
            .args(["--config", "profile.release.lto=false", "--"])
            // Outlining moves instructions that the functions have in common out of the count.
            .arg("-Cllvm-args=-enable-machine-outliner=never")
            .args([format!("-Copt-level={opt_level}"), format!("--emit=obj={object}")]),
    );
    let listing = output(Command::new("llvm-objdump").args(["-d", "--no-show-raw-insn", &object]));
    let (mut functions, mut name) = (BTreeMap::<_, Vec<_>>::new(), String::new());
    for line in listing.lines() {
        match line.strip_suffix(">:").and_then(|label| label.split_once('<')) {
            Some((_, label)) if !label.starts_with('$') => name = label.to_string(),
            None if line.starts_with(' ') && !line.ends_with("nop") => {
                functions.entry(name.clone()).or_default().push(line.to_string());
            }
            _ => {}
        }
    }
    functions
}

#[test]
#[ignore = "needs the thumbv7em target and llvm-objdump"]
fn typed_access_is_no_longer_than_hand_written_volatile_code() {
    let mut longer = String::new();
    for opt_level in ["3", "s", "z"] {
        let functions = disassemble(opt_level);
        let names = Vec::from_iter(functions.keys().filter_map(|name| name.strip_prefix("typed_")));
        assert_eq!(
            (names.len(), functions.len()),
            (12, 24),
            "something is not inlined: {:?}",
            functions.keys()
        );
        for name in names {
            let [typed, by_hand] = ["typed", "by_hand"].map(|way| &functions[&format!("{way}_{name}")]);
            println!("opt-level {opt_level}, {name}: {} typed, {} by hand", typed.len(), by_hand.len());
            if typed.len() > by_hand.len() {
                let [typed, by_hand] = [typed.join("\n"), by_hand.join("\n")];
                longer += &format!("{name} at opt-level {opt_level}:\n{typed}\nby hand:\n{by_hand}\n");
            }
        }
    }
    assert!(longer.is_empty(), "{longer}");
}
