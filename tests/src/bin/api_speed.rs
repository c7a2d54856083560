//! Times the Rust API: `api_speed` lists the rows, and `api_speed ROW COUNT` prints the seconds that COUNT
//! operations take. `tests/speed/capi.c` does the same operations through CPython's C API.

use std::hint::black_box;
use std::time::Instant;
use tintype_core::ctypes::{Builder, Scalar};
use tintype_core::{
    Args, FieldAccessor, Native, Options, Result, Rt, Runtime, Slot, SlotAccessor, Str, Value, class, name,
};

#[derive(Native)]
struct Device;

#[class(DEVICE)]
impl Device {
    fn poke(&self) {}
}

type Row = for<'r> fn(Rt<'r>, usize) -> Result<f64>;

const ROWS: &[(&str, Row)] = &[
    ("slot_get", |rt, count| get(rt, count, slotted(rt)?, 7)),
    ("slot_set", |rt, count| set(rt, count, slotted(rt)?, 7)),
    ("dict_get", |rt, count| get(rt, count, rt.class("Open").build()?, 7)),
    ("dict_set", |rt, count| set(rt, count, rt.class("Open").build()?, 7)),
    ("field_get", |rt, count| get(rt, count, words(rt)?, 7)),
    ("field_set", |rt, count| set(rt, count, words(rt)?, 7)),
    ("large_field_get", |rt, count| get(rt, count, words(rt)?, 0xdead_beef)),
    ("large_field_set", |rt, count| set(rt, count, words(rt)?, 0xdead_beef)),
    ("bit_field_get", |rt, count| get(rt, count, bits(rt)?, 7)),
    ("bit_field_set", |rt, count| set(rt, count, bits(rt)?, 7)),
    ("structure_new", |rt, count| create(rt, count, words(rt)?)),
    ("instance_new", |rt, count| create(rt, count, slotted(rt)?)),
    ("native_method", |rt, count| {
        let (device, name) = black_box((Value::new(rt, Device)?, name!("poke")));
        time(count, || device.call_method(rt, name, ()))
    }),
    ("class_new", |rt, count| {
        let namespace = rt.new_dict()?;
        namespace.insert_str(
            rt,
            name!("__slots__"),
            &rt.new_tuple(&[name!("a"), name!("b"), name!("c"), name!("d")].map(|name| name.to_value(rt)))?,
        )?;
        let args = [rt.new_str("C")?, rt.new_tuple(&[])?, namespace.into()];
        time(count, || rt.call(&tintype_core::TYPE.value(), Args::from(&args)))
    }),
    ("multiply_2048", |rt, count| multiply(rt, count, 1292, 729)),
    ("multiply_65536", |rt, count| multiply(rt, count, 41348, 23344)),
    ("foreign_abs", |rt, count| {
        // SAFETY: `abs` is declared as it is.
        unsafe { tintype_core::ctypes::allow_raw_addresses(rt)? };
        let abs =
            tintype_std::ffi::Library::open(rt, "libc.so.6")?.function("abs", Scalar::Int, [Scalar::Int])?;
        time(count, || abs.call(rt, (black_box(-5),)))
    }),
    ("slot_get_by_str", |rt, count| {
        let ((instance, _), name) = (holding(rt, &slotted(rt)?, 7)?, black_box("b"));
        time(count, || instance.attr(rt, name))
    }),
    ("slot_accessor_get", |rt, count| {
        let (instance, slot) = accessed(rt, slotted(rt)?, SlotAccessor::new)?;
        time(count, || slot.get(rt, &instance))
    }),
    ("slot_accessor_set", |rt, count| {
        let ((instance, slot), number) = (accessed(rt, slotted(rt)?, SlotAccessor::new)?, black_box(7u32));
        time(count, || slot.set(rt, &instance, number))
    }),
    ("field_accessor_get", |rt, count| {
        let (instance, field) = accessed(rt, words(rt)?, FieldAccessor::new)?;
        time(count, || field.get::<u32>(rt, &instance))
    }),
    ("field_accessor_set", |rt, count| {
        let ((instance, field), number) = (accessed(rt, words(rt)?, FieldAccessor::new)?, black_box(7u32));
        time(count, || field.set(rt, &instance, number))
    }),
    ("empty", |_, count| time(count, || Ok(Value::NONE))),
];

#[inline(never)]
fn time<T>(count: usize, mut operation: impl FnMut() -> Result<T>) -> Result<f64> {
    let start = Instant::now();
    for _ in 0..count {
        black_box(&operation()?);
    }
    Ok(start.elapsed().as_secs_f64())
}

fn slotted(rt: Rt<'_>) -> Result<Value<'_>> {
    rt.class("Slotted").slots(&["a", "b", "c", "d"]).build()
}

fn words(rt: Rt<'_>) -> Result<Value<'_>> {
    let fields = ["a", "b", "c", "d"].into_iter();
    Ok(fields
        .fold(Builder::structure(rt, "Words"), |class, name| class.field(name, Scalar::UInt))
        .build()?
        .into())
}

fn bits(rt: Rt<'_>) -> Result<Value<'_>> {
    let fields = ["a", "b", "c", "d"].into_iter();
    Ok(fields
        .fold(Builder::structure(rt, "Bits"), |class, name| class.bits(name, Scalar::UInt, 5))
        .build()?
        .into())
}

/// An instance whose attribute `b` holds `number`, and the name `b`, which the optimiser cannot see.
fn holding<'r>(rt: Rt<'r>, class: &Value<'r>, number: u32) -> Result<(Value<'r>, &'r Str<'r>)> {
    let (instance, name) = (class.call(rt, ())?, black_box(name!("b")));
    instance.set(rt, name!("a"), 1)?;
    instance.set(rt, name, number)?;
    Ok((instance, name))
}

fn get<'r>(rt: Rt<'r>, count: usize, class: Value<'r>, number: u32) -> Result<f64> {
    let (instance, name) = holding(rt, &class, number)?;
    time(count, || instance.attr(rt, name))
}

fn set<'r>(rt: Rt<'r>, count: usize, class: Value<'r>, number: u32) -> Result<f64> {
    let ((instance, name), value) = (holding(rt, &class, number)?, black_box(Value::new(rt, number)?));
    time(count, || instance.set(rt, name, &value))
}

fn accessed<'r, A>(
    rt: Rt<'r>,
    class: Value<'r>,
    find: fn(Rt<'r>, &Value<'r>, &'r Str<'r>) -> Result<A>,
) -> Result<(Value<'r>, A)> {
    let (instance, name) = holding(rt, &class, 7)?;
    Ok((instance, find(rt, &class, name)?))
}

fn create<'r>(rt: Rt<'r>, count: usize, class: Value<'r>) -> Result<f64> {
    time(count, || class.call(rt, ()))
}

/// Multiplies a power of three by a power of seven.
fn multiply(rt: Rt<'_>, count: usize, threes: isize, sevens: isize) -> Result<f64> {
    let power = |base, exponent| rt.binary(Slot::Pow, &Value::int(base), &Value::int(exponent));
    let (left, right) = (power(3, threes)?, power(7, sevens)?);
    time(count, || rt.binary(Slot::Mul, &left, &right))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [name, count] = arguments.as_slice() else {
        ROWS.iter().for_each(|(name, _)| println!("{name}"));
        return Ok(());
    };
    let (_, row) = ROWS.iter().find(|row| row.0 == name).ok_or("no such row")?;
    let count = count.parse()?;
    println!("{}", Runtime::new(&std::alloc::System, Options::default())?.run(|rt| row(rt, count))?);
    Ok(())
}
