use proptest::prelude::*;
use tintype_script::{Interpreter, Mode};
use tintype_test_support::Ledger;

use crate::{last_line, run};

#[test]
fn each_construct_that_is_left_out_is_named_with_its_line() {
    for (source, construct) in [
        ("def f(): yield 1", "generators"),
        ("x = sum(i for i in y)", "generator expressions"),
        ("x = (i for i in y)", "generator expressions"),
        ("x = {1, 2}", "sets"),
        ("x = {i for i in y}", "sets"),
        ("x = {i: 1 for i in y}", "dict comprehensions"),
        ("async def f(): pass", "'async'"),
        ("match x:\n  case 1: pass", "'match'"),
        ("x = 2j", "complex numbers"),
        ("x = '%d' % 1", "'%'"),
        ("x = '{}'.format(1)", "str.format"),
        ("x = t'a'", "template strings"),
        ("x: int = 1", "annotations"),
        ("def f(x: int): pass", "annotations"),
        ("def f() -> int: pass", "annotations"),
        ("type X = int", "'type'"),
        ("def f[T](): pass", "type parameters"),
        ("x = ...", "ellipses"),
        ("from . import x", "relative imports"),
        ("x = '\\N{DASH}'", "named escapes"),
    ] {
        let output = run(format!("print('never')\n\n{source}\n"));
        assert!(
            output.starts_with("Traceback (most recent call last):\n  File \"s.py\", line 3\nSyntaxError: "),
            "{output}"
        );
        assert!(
            last_line(&output).contains(construct) && output.ends_with("not supported (line 3)\n"),
            "{output}"
        );
    }
}

/// CPython 3.14 refuses each of these lines. `⏎` stands for a line break.
#[test]
fn invalid_python_is_refused() {
    for line in include_str!("invalid.txt").lines() {
        let output = run(line.replace('⏎', "\n"));
        let class = last_line(&output).split(':').next().unwrap_or_default();
        assert!(matches!(class, "SyntaxError" | "IndentationError" | "TabError"), "{line}: {output}");
    }
}

#[test]
fn an_open_bracket_is_reported_where_it_opens() {
    assert_eq!(
        last_line(&run("x = 1\ny = f(1,\n  [2],\n\nz = 3\n")),
        "SyntaxError: a bracket was never closed (line 2)"
    );
}

#[test]
fn a_file_runs_however_it_was_saved() {
    let clean = "# größe\ndef größe(n):\n    if n:\n        return '''a\nb''' \\\n            + 'c'\n\nprint(repr(größe(1)))\n1 / 0\n";
    let expected = run(clean);
    assert!(expected.starts_with("'a\\nbc'\n") && expected.contains("line 9"), "{expected}");
    let crlf = clean.replace('\n', "\r\n");
    for saved in [
        format!("\u{feff}{crlf}"),
        crlf,
        clean.replace('\n', "\r"),
        clean.replace("    ", "\t"),
        clean.trim_end().into(),
    ] {
        assert_eq!(run(saved), expected);
    }
}

#[test]
fn another_encoding_is_named() {
    assert!(run(b"\xff\xfex\0").contains("must be UTF-8, not UTF-16"));
    assert!(run(b"# -*- coding: latin-1 -*-\nx = '\xe9'").contains("must be UTF-8, not latin-1"));
    assert!(run(b"\nx = '\xe9'").ends_with("must be UTF-8, without null bytes (line 2)\n"));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn damaged_source_compiles_or_is_a_syntax_error(cuts in prop::collection::vec((0..4000usize, 0..4000usize, 0..12usize), 1..4)) {
        let mut source = include_bytes!("tour.py").to_vec();
        for (to, from, length) in cuts {
            let piece: Vec<u8> = source.iter().skip(from % source.len()).take(length).copied().collect();
            let to = to % (source.len() - 3);
            source.splice(to..to + from % 3, piece);
        }
        let outcome = Ledger::default().runtime().run(|rt| Interpreter::new(rt)?.compile(&source, "s.py", Mode::File).map(drop));
        if let Err(error) = outcome {
            prop_assert!(error.as_str().contains("(line "), "{error}");
        }
    }
}
