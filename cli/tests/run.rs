//! `tintype run`: its messages and statuses, its options, and the scripts in the manual.

use std::path::Path;
use std::process::Command;

/// The status, stdout and stderr of running `source` as `script.py`.
fn run(source: impl AsRef<[u8]>, options: &[&str]) -> (Option<i32>, String, String) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("script.py"), source).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_tintype"));
    let output = command.current_dir(&folder).args(["run", "script.py"]).args(options).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code(), text(output.stdout), text(output.stderr))
}

#[test]
fn an_exception_gives_a_traceback_with_file_and_line() {
    let (status, stdout, stderr) = run("def f():\n    return 1 // 0\nprint('before')\nf()\n", &[]);
    assert_eq!((status, stdout.as_str()), (Some(1), "before\n"));
    for part in ["File \"script.py\", line 4", "File \"script.py\", line 2, in f", "ZeroDivisionError"] {
        assert!(stderr.contains(part), "{stderr}");
    }
}

#[test]
fn a_construct_that_is_left_out_is_named_and_nothing_runs() {
    let (status, stdout, stderr) = run("print('before')\nx = {1, 2}\n", &[]);
    assert_eq!((status, stdout.as_str()), (Some(1), ""));
    assert!(stderr.contains("\"script.py\", line 2") && stderr.contains("SyntaxError: sets"), "{stderr}");
}

#[test]
fn a_missing_file_is_named() {
    let (status, _, stderr) = run("", &["--svd", "absent.svd"]);
    assert!(status == Some(1) && stderr.contains("absent.svd"), "{stderr}");
}

#[test]
fn a_fixed_heap_fills_and_the_script_goes_on() {
    let source = "kept = []\ntry:\n    while True:\n        kept.append(bytes(100))\nexcept MemoryError:\n    \
        count = len(kept)\n    kept = None\nprint(100 < count < 640)\n";
    assert_eq!(run(source, &["--heap", "64000"]), (Some(0), "True\n".into(), String::new()));
}

#[test]
fn the_trace_is_in_order_with_print() {
    let (_, stdout, _) = run("from chip import UART\nprint(1)\nUART.SCRATCH = 7\nprint(2)\n", &["--trace"]);
    assert!(stdout.starts_with("1\nW32 0x") && stdout.ends_with(" 0x00000007 UART.SCRATCH\n2\n"), "{stdout}");
}

#[test]
fn every_script_in_the_manual_runs() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let pages = std::fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let mut count = 0;
    for page in pages.chain([root.join("README.md")]) {
        for rest in std::fs::read_to_string(&page).unwrap().split("```python\n").skip(1) {
            let (status, _, stderr) = run(rest.split("```").next().unwrap(), &[]);
            assert_eq!(status, Some(0), "{}: {stderr}", page.display());
            count += 1;
        }
    }
    assert!(count >= 8);
}
