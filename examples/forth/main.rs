//! A Forth on `tintype-core` alone, with Python's numbers, a native type and a register block.
//!
//! `cargo run -p tintype-examples --example forth -- ': square dup * ; 2 64 ** square print'`

use std::cell::RefCell;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use tintype_core::registers::{self, Bus, Error, Width};
use tintype_core::{Dict, Native, Options, Result, Rt, Runtime, Slot, Value, chip_map, class, raise};

tintype_core::registers! {
    block Timer { 0 => CTRL: u32 { 0 => EN, 8..=15 => DIV } }
}

/// Stands in for the hardware: one word that keeps what is written.
struct Latch(AtomicU64);

impl Bus for Latch {
    fn read(&self, _: usize, _: Width) -> Result<u64, Error> {
        Ok(self.0.load(Relaxed))
    }

    fn write(&self, _: usize, _: Width, value: u64) -> Result<(), Error> {
        self.0.store(value, Relaxed);
        Ok(())
    }
}

static BUS: Latch = Latch(AtomicU64::new(0));

/// A word that the program has defined. It is an object like any other: `'square print`.
#[derive(Native)]
struct Word(String);

#[class(WORD)]
impl Word {
    fn __repr__(&self) -> &str {
        &self.0
    }

    #[getter]
    fn length(&self) -> usize {
        self.0.split_whitespace().count()
    }
}

#[derive(Default)]
struct Forth<'r> {
    stack: RefCell<Vec<Value<'r>>>,
    words: Dict<'r>,
    output: RefCell<Vec<String>>,
}

impl<'r> Forth<'r> {
    fn pop(&self, rt: Rt<'r>) -> Result<Value<'r>> {
        self.stack.borrow_mut().pop().ok_or_else(|| raise!(rt, IndexError, "the stack is empty"))
    }

    fn lookup(&self, rt: Rt<'r>, name: &str) -> Result<Value<'r>> {
        self.words.get(rt, &rt.new_str(name)?)?.ok_or_else(|| raise!(rt, NameError, "unknown word {}", name))
    }

    fn run(&self, rt: Rt<'r>, program: &str) -> Result<()> {
        rt.check_stack()?;
        let push = |value| self.stack.borrow_mut().push(value);
        let operator =
            |slot| self.pop(rt).and_then(|right| rt.binary(slot, &self.pop(rt)?, &right)).map(push);
        let mut tokens = program.split_whitespace();
        while let Some(token) = tokens.next() {
            match (token, token.split_at_checked(1)) {
                ("+", _) => operator(Slot::Add)?,
                ("-", _) => operator(Slot::Sub)?,
                ("*", _) => operator(Slot::Mul)?,
                ("/", _) => operator(Slot::TrueDiv)?,
                ("**", _) => operator(Slot::Pow)?,
                ("dup", _) => self.pop(rt).map(|top| [top.clone(), top])?.into_iter().for_each(push),
                ("print", _) => self.output.borrow_mut().push(rt.str(&self.pop(rt)?)?.to_string()),
                (":", _) => {
                    let name = rt.new_str(tokens.next().unwrap_or_default())?;
                    let body: Vec<_> = tokens.by_ref().take_while(|&token| token != ";").collect();
                    self.words.insert(rt, &name, &Value::new(rt, Word(body.join(" ")))?)?;
                }
                (_, Some(("'", name))) => push(self.lookup(rt, name)?),
                (_, Some((".", attribute))) => push(self.pop(rt)?.attr(rt, attribute)?),
                (_, Some(("!", attribute))) => self.pop(rt)?.set(rt, attribute, self.pop(rt)?)?,
                _ => match token.parse::<i64>() {
                    Ok(number) => push(Value::new(rt, number)?),
                    Err(_) => self.run(rt, &self.lookup(rt, token)?.extract::<&Word>(rt)?.0)?,
                },
            }
        }
        Ok(())
    }
}

fn evaluate(rt: Rt<'_>, program: &str) -> Result<Vec<String>> {
    if registers::peripheral(rt, "TIMER").is_err() {
        registers::attach(rt, &BUS, chip_map! { TIMER: Timer = 0x4000_0000 })?;
    }
    let forth = Forth::default();
    forth.words.insert(rt, &rt.new_str("TIMER")?, &registers::peripheral(rt, "TIMER")?)?;
    forth.run(rt, program)?;
    Ok(forth.output.take())
}

const DEMONSTRATION: &str = "
    : square dup * ;
    2 64 ** square print   'square .length print
    3 square 'TIMER .CTRL !DIV   'TIMER .CTRL .DIV 2 / print";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let program = std::env::args().nth(1).unwrap_or(DEMONSTRATION.into());
    let output = Runtime::new(&std::alloc::System, Options::default())?.run(|rt| evaluate(rt, &program))?;
    println!("{}", output.join("\n"));
    Ok(())
}

#[test]
fn computes_with_big_integers_words_and_registers() {
    use tintype_test_support::{check, fail_each_allocation, raised};
    assert_eq!(
        check(|rt| evaluate(rt, DEMONSTRATION)),
        ["340282366920938463463374607431768211456", "2", "4.5"]
    );
    assert_eq!(BUS.0.load(Relaxed), 0x900);
    assert!(check(|rt| Ok(raised(rt, evaluate(rt, "256 'TIMER .CTRL !DIV")))).starts_with("ValueError"));
    assert!(check(|rt| Ok(raised(rt, evaluate(rt, ": loop loop ; loop")))).starts_with("RecursionError"));
    assert!(fail_each_allocation(|rt| evaluate(rt, DEMONSTRATION).map(drop)) > 10);
}
