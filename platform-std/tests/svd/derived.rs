//! `derivedFrom` at every level.

use tintype_core::registers::Access;

use crate::*;

fn control() -> String {
    let parity = field("PAR", "[2:1]", &values("<name>Parity</name>", &[("Off", "0"), ("Odd", "3")]));
    register("CTRL", 0, &format!("<size>16</size><resetValue>6</resetValue>{}", fields(&[parity])))
}

#[test]
fn peripherals_in_any_order_and_in_chains() {
    let copy = |name, base, address| derived(base, &peripheral(name, address, ""));
    let text =
        chip(&[copy("C", "B", 0x3000), copy("B", "A", 0x2000), peripheral("A", 0x1000, &control())].concat());
    let device = Device::parse(&text).unwrap();
    assert_eq!(outline(&device), "C.CTRL@3000/16 PAR:1+2 B.CTRL@2000/16 PAR:1+2 A.CTRL@1000/16 PAR:1+2");
    assert_eq!(device.windows, [0x1000..=0x1001, 0x2000..=0x2001, 0x3000..=0x3001]);
}

#[test]
fn a_derived_peripheral_passes_its_own_defaults_down() {
    let copy = derived("A", &peripheral("B", 0x2000, ""))
        .replace("<registers>", "<access>read-only</access><registers>");
    let device = Device::parse(&chip(&(peripheral("A", 0x1000, &control()) + &copy))).unwrap();
    assert_eq!(find(&device, "A.CTRL").fields[0].behavior.access, Access::ReadWrite);
    assert_eq!(find(&device, "B.CTRL").fields[0].behavior.access, Access::ReadOnly);
}

#[test]
fn registers_override_only_what_they_give() {
    let device = import(&(control() + &derived("CTRL", &register("COPY", 4, "<resetValue>2</resetValue>"))));
    assert_eq!(outline(&device), "P.CTRL@1000/16 PAR:1+2 P.COPY@1004/16 PAR:1+2");
    assert_eq!((find(&device, "P.CTRL").reset, find(&device, "P.COPY").reset), (6, 2));
}

#[test]
fn a_base_in_another_peripheral_brings_its_width() {
    let narrow =
        peripheral("A", 0x1000, &register("R", 4, "")).replace("<registers>", "<size>8</size><registers>");
    let others = derived("A", &peripheral("A2", 0x3000, ""));
    let copies =
        derived("A.R", &register("X", 0, "")) + "<register derivedFrom='A2.R'><name>Y</name></register>";
    let device = Device::parse(&chip(&[narrow, peripheral("B", 0x2000, &copies), others].concat())).unwrap();
    assert_eq!(outline(&device), "A.R@1004/8 B.X@2000/8 B.Y@2004/8 A2.R@3004/8");
}

#[test]
fn the_nearest_base_wins() {
    let inner = register("R", 0, "<size>8</size>") + &derived("R", &register("NEAR", 1, ""));
    let device = import(
        &[cluster("C", 0x10, &inner), register("R", 0, ""), derived("R", &register("FAR", 4, ""))].concat(),
    );
    assert_eq!(outline(&device), "P.C.R@1010/8 P.C.NEAR@1011/8 P.R@1000/32 P.FAR@1004/32");
}

#[test]
fn clusters_and_array_shapes() {
    let base = cluster("A%s", 0, &(dim(2, 8) + &register("R", 0, "")));
    let device = import(
        &[base, derived("A%s", &cluster("B%s", 0x10, "")), derived("A1", &cluster("ONE", 0x20, ""))].concat(),
    );
    assert_eq!(
        outline(&device),
        "P.A0.R@1000/32 P.A1.R@1008/32 P.B0.R@1010/32 P.B1.R@1018/32 P.ONE.R@1020/32"
    );
}

#[test]
fn fields_and_enumerated_values() {
    let moved = "<field derivedFrom='CTRL.PAR'><name>MOVED</name><bitOffset>8</bitOffset></field>".to_owned();
    let same = "<field derivedFrom='P.CTRL.PAR'><name>SAME</name></field>".to_owned();
    let by_name = field("NAME", "[5:4]", "<enumeratedValues derivedFrom='Parity'/>");
    let by_path = field("PATH", "[7:6]", "<enumeratedValues derivedFrom='P.CTRL.PAR.Parity'/>");
    let device = import(&(control() + &register("R", 4, &fields(&[moved, same, by_name, by_path]))));
    assert!(outline(&device).ends_with("P.R@1004/32 MOVED:8+2 SAME:1+2 NAME:4+2 PATH:6+2"));
    for field in &find(&device, "P.R").fields {
        assert_eq!(named_values(field), [("Off", 0), ("Odd", 3)]);
    }
    assert_flaws(&device, &[]);
}

#[test]
fn a_missing_base_is_a_flaw() {
    let device = import(&derived("GONE", &register("R", 0, "")));
    assert_eq!(outline(&device), "P.R@1000/32");
    assert_flaws(&device, &["P.R: derivedFrom `GONE` names nothing"]);
}

#[test]
fn namesakes_find_the_one_that_is_defined() {
    let copy = derived("CTRL", &register("CTRL", 0, ""));
    let text = chip(
        &[peripheral("A", 0, &copy), peripheral("B", 8, &copy), peripheral("C", 16, &control())].concat(),
    );
    assert_eq!(
        outline(&Device::parse(&text).unwrap()),
        "A.CTRL@0/16 PAR:1+2 B.CTRL@8/16 PAR:1+2 C.CTRL@10/16 PAR:1+2"
    );
}
