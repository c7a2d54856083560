//! Rust types as classes: what the macros make of an `impl` block.

use std::cell::Cell;
use tintype_core::{Args, Field, Native, Result, Rt, Slot, Value, class, name};
use tintype_test_support::{check, raised};

#[derive(Native)]
struct Timer<'r> {
    ticks: Cell<i32>,
    label: String,
    callback: Field<'r>,
}

#[class(TIMER, module = "board", subclass)]
impl<'r> Timer<'r> {
    const CHANNELS: u8 = 4;

    #[keywords(keyword_only = 1)]
    fn __new__(ticks: i32, label: Option<&str>) -> Self {
        Timer { ticks: ticks.into(), label: label.unwrap_or("timer").into(), callback: Field::empty() }
    }

    #[getter]
    fn label(&self) -> &str {
        &self.label
    }

    #[getter]
    fn callback(&self) -> Option<Value<'r>> {
        self.callback.get()
    }

    #[setter]
    fn set_callback(&self, callback: Option<Value<'r>>) {
        self.callback.replace(callback);
    }

    #[slots(Sub..=RSub)]
    fn difference(&self, other: i32, slot: Slot) -> i32 {
        (self.ticks.get() - other) * if slot.is_reflected() { -1 } else { 1 }
    }

    fn __iter__(this: Value<'r>) -> Value<'r> {
        this
    }

    fn __next__(&self) -> Option<i32> {
        Some(self.ticks.replace(self.ticks.get() - 1)).filter(|&ticks| ticks > 0)
    }

    #[classmethod]
    fn stopped(rt: Rt<'r>, cls: &Value<'r>) -> Result<Value<'r>> {
        cls.call(rt, (0,))
    }
}

#[test]
fn arguments_are_bound_and_converted() {
    check(|rt| {
        let keyword = [Value::int(3), name!("label").to_value(rt), rt.new_str("blink")?];
        let timer = TIMER.value().call(rt, Args::new(rt, &keyword, 1)?)?;
        assert_eq!(timer.attr(rt, "label")?.extract::<&str>(rt)?, "blink");
        assert_eq!(timer.get::<u8>(rt, "CHANNELS")?, 4);
        assert_eq!(rt.repr(&TIMER.value())?.to_string(), "<class 'board.Timer'>");
        assert_eq!(raised(rt, TIMER.value().call(rt, ())), "TypeError: missing required argument 1");
        assert_eq!(
            raised(rt, TIMER.value().call(rt, (1, "x"))),
            "TypeError: __new__() expected at most 1 arguments, got 2"
        );
        assert_eq!(
            raised(rt, TIMER.value().call(rt, ("x",))),
            "TypeError: 'str' object cannot be interpreted as an integer"
        );
        Ok(())
    });
}

#[test]
fn one_function_serves_a_suite_and_an_option_ends_iteration() {
    check(|rt| {
        let timer = TIMER.value().call(rt, (3,))?;
        assert_eq!(rt.binary(Slot::Sub, &timer, &Value::int(10))?.as_isize(), Some(-7));
        assert_eq!(rt.binary(Slot::Sub, &Value::int(10), &timer)?.as_isize(), Some(7));
        assert_eq!(
            rt.collect_items(&timer)?.iter().filter_map(Value::as_isize).collect::<Vec<_>>(),
            [3, 2, 1]
        );
        Ok(())
    });
}

#[test]
fn a_subclass_keeps_the_payload_and_its_cycles_are_collected() {
    check(|rt| {
        let timer = rt.class("Watchdog").base(&TIMER.value()).build()?.call_method(rt, "stopped", ())?;
        assert_eq!(
            (timer.class().name(rt).to_string(), timer.extract::<&Timer>(rt)?.ticks.get()),
            ("Watchdog".into(), 0)
        );
        assert_eq!(
            raised(rt, timer.set(rt, "label", "x")),
            "AttributeError: attribute 'label' of 'Timer' objects is not writable"
        );
        timer.set(rt, "callback", &timer)?;
        rt.delattr(&timer, name!("callback"))?;
        assert!(timer.attr(rt, "callback")?.is_none());
        timer.set(rt, "callback", &timer)
    });
}

#[test]
fn a_method_refuses_a_receiver_of_another_class() {
    check(|rt| {
        let next = TIMER.value().attr(rt, "__next__")?;
        assert!(raised(rt, next.call(rt, (5,))).starts_with("TypeError: descriptor '__next__' for 'Timer'"));
        let thief = rt.class("Thief").attribute("steal", next).build()?.call(rt, ())?;
        assert_eq!(
            raised(rt, thief.call_method(rt, "steal", ())),
            "TypeError: expected 'Timer', not 'Thief'"
        );
        Ok(())
    });
}

#[test]
fn a_method_called_by_name_follows_its_class_and_its_instance() {
    check(|rt| {
        let (list, name) = (tintype_core::values::LIST.value(), tintype_core::name!("count"));
        let slotted = rt.class("Slotted").base(&list).slots(&[]).build()?;
        let open = rt.class("Open").base(&list).build()?;
        let (first, second) = (slotted.call(rt, ((7, 8, 8),))?, open.call(rt, ((7, 8, 8),))?);
        for instance in [&first, &first, &second, &second] {
            assert_eq!(instance.call_method(rt, name, (8,))?.as_isize(), Some(2));
        }
        slotted.set(rt, name, list.attr(rt, "index")?)?;
        second.set(rt, name, second.attr(rt, "index")?)?;
        for instance in [&first, &first, &second, &second] {
            assert_eq!(instance.call_method(rt, name, (8,))?.as_isize(), Some(1));
        }
        Ok(())
    });
}
