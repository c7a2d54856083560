//! SVD import, on small files written here. Expected values follow from the SVD specification.

mod bad_input;
mod derived;
mod flaws;
mod map;
#[cfg(feature = "patch")]
mod patches;
mod spellings;
mod vendor_files;

use std::convert::Infallible;

use tintype_std::svd::{Device, Error, Field, Kind, Register};

/// A file with these peripherals.
fn chip(peripherals: &str) -> String {
    format!("<device><name>T</name><size>32</size><peripherals>{peripherals}</peripherals></device>")
}

/// A file whose one peripheral, `P` at 0x1000, has these registers.
fn file(registers: &str) -> String {
    chip(&peripheral("P", 0x1000, registers))
}

fn peripheral(name: &str, address: u64, registers: &str) -> String {
    let head = format!("<name>{name}</name><baseAddress>{address}</baseAddress>");
    format!("<peripheral>{head}<registers>{registers}</registers></peripheral>")
}

fn register(name: &str, offset: u32, rest: &str) -> String {
    format!("<register><name>{name}</name><addressOffset>{offset}</addressOffset>{rest}</register>")
}

fn cluster(name: &str, offset: u32, rest: &str) -> String {
    format!("<cluster><name>{name}</name><addressOffset>{offset}</addressOffset>{rest}</cluster>")
}

fn fields(fields: &[String]) -> String {
    format!("<fields>{}</fields>", fields.concat())
}

fn field(name: &str, range: &str, rest: &str) -> String {
    format!("<field><name>{name}</name><bitRange>{range}</bitRange>{rest}</field>")
}

fn values(head: &str, values: &[(&str, &str)]) -> String {
    let one = |(name, value): &(_, _)| {
        format!("<enumeratedValue><name>{name}</name><value>{value}</value></enumeratedValue>")
    };
    format!("<enumeratedValues>{head}{}</enumeratedValues>", String::from_iter(values.iter().map(one)))
}

fn dim(count: u64, stride: u32) -> String {
    format!("<dim>{count}</dim><dimIncrement>{stride}</dimIncrement>")
}

/// The element with a `derivedFrom` attribute.
fn derived(base: &str, element: &str) -> String {
    element.replacen('>', &format!(" derivedFrom=\"{base}\">"), 1)
}

fn import(registers: &str) -> Device {
    Device::parse(&file(registers)).unwrap()
}

/// Each register as `path@address/bits`, with its fields as `name:lsb+width`.
fn outline(device: &Device) -> String {
    let mut words = Vec::new();
    let Ok(()) = device.try_for_each_register::<Infallible>(|path, address, register| {
        words.push(format!("{path}@{address:x}/{}", register.bits));
        words.extend(
            register.fields.iter().map(|field| format!("{}:{}+{}", field.name, field.lsb, field.width)),
        );
        Ok(())
    });
    words.join(" ")
}

fn find(device: &Device, wanted: &str) -> Register {
    let found = device.try_for_each_register(
        |path, _, register| if path == wanted { Err(register.clone()) } else { Ok(()) },
    );
    found.expect_err(wanted)
}

fn first_field(device: &Device) -> &Field {
    let Kind::Block(members) = &device.peripherals[0].kind else { panic!("a peripheral is a block") };
    let Kind::Register(register) = &members[0].kind else { panic!("the first member is no register") };
    &register.fields[0]
}

fn named_values(field: &Field) -> Vec<(&str, u64)> {
    field.values.iter().map(|value| (&*value.name, value.value)).collect()
}

/// Each flaw starts with the text given for it.
#[track_caller]
fn assert_flaws(device: &Device, expected: &[&str]) {
    let flaws = Vec::from_iter(device.flaws.iter().map(ToString::to_string));
    let is_match = flaws.len() == expected.len()
        && flaws.iter().zip(expected).all(|(flaw, start)| flaw.starts_with(start));
    assert!(is_match, "{flaws:#?}");
}

/// Saves the files in a new folder and opens the first.
fn open(files: &[(&str, &[u8])]) -> Result<Device, Error> {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }
    Device::open(folder.path().join(files[0].0))
}
