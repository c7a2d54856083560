use std::cell::Cell;

use tintype_core::{Host, Module, Result, Rt, name, raise};
use tintype_script::{Interpreter, Mode};
use tintype_test_support::{check, raised};

use crate::{Capture, run};

#[test]
fn a_traceback_gives_each_file_line_and_function() {
    let source = "class A:\n  def get(self, d):\n    return d[\n      1]\ndef f():\n  try:\n    A().get(\n      {})\n  except KeyError as e:\n    raise ValueError('no') from e\nf()";
    let expected = r#"Traceback (most recent call last):
  File "s.py", line 7, in f
  File "s.py", line 3, in get
KeyError: 1

The above exception was the direct cause of the following exception:

Traceback (most recent call last):
  File "s.py", line 11, in <module>
  File "s.py", line 10, in f
ValueError: no
"#;
    assert_eq!(run(source), expected);
}

#[test]
fn an_interactive_entry_echoes_the_values_outside_functions() {
    let capture = Capture::default();
    check(|rt| {
        let entry = b"def f(): 'x'; 1\nfor i in 'ab': i; None; f()";
        let entry = Interpreter::new(rt)?.compile(entry, "<stdin>", Mode::Interactive)?;
        rt.with_host(&capture, || entry.call(rt, ())).map(drop)
    });
    assert_eq!(capture.0.take(), b"'a'\n'b'\n");
}

#[test]
fn modules_are_added_or_found_once() {
    check(|rt| {
        let python = Interpreter::new(rt)?;
        python.add_module("added", Module::new(rt, name!("added"))?.into())?;
        python.set_finder(|rt, name| {
            (name == name!("found")).then(|| Ok(Module::new(rt, name)?.into())).transpose()
        })?;
        python.run("import added, found\nfound.x = 5\nfrom found import x", "s.py")?;
        assert_eq!(python.global::<u32>("x")?, 5);
        assert_eq!(
            raised(rt, python.run("import lost", "s.py")),
            "ModuleNotFoundError: No module named 'lost'"
        );
        assert_eq!(raised(rt, python.global::<u32>("y")), "NameError: name 'y' is not defined");
        Ok(())
    });
}

#[test]
fn a_host_can_call_back_and_interrupt_between_instructions() {
    struct Timer(Cell<u32>);
    impl Host for Timer {
        fn write(&self, _: &[u8]) {}

        fn poll<'r>(&self, rt: Rt<'r>) -> Result<()> {
            self.0.update(|polls| polls + 1);
            if self.0.get() > 3 {
                Err(raise!(rt, KeyboardInterrupt))
            } else {
                Interpreter::main(rt)?.call("tick", (self.0.get(),)).map(drop)
            }
        }
    }
    check(|rt| {
        let python = Interpreter::main(rt)?;
        python.run("seen = []\ndef tick(n): seen.append(n)", "s.py")?;
        let outcome = rt.with_host(&Timer(Cell::new(0)), || python.run("while True: pass", "s.py"));
        assert_eq!(raised(rt, outcome), "KeyboardInterrupt");
        assert!(python.evaluate::<bool>("seen == [1, 2, 3]")?);
        Ok(())
    });
}
