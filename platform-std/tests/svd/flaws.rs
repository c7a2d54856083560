//! A flaw costs only the flawed thing, and is listed.

use tintype_core::registers::{Access, Width};

use crate::*;

#[test]
fn a_field_that_overflows() {
    let device = import(&register("R", 0, &fields(&[field("BAD", "[32:30]", ""), field("OK", "[0:0]", "")])));
    assert_eq!(outline(&device), "P.R@1000/32 OK:0+1");
    assert_flaws(&device, &["P.R.BAD: bits 32:30 overflow"]);
    assert!(device.loss_warning().unwrap().starts_with("line 1: P.R.BAD"));
}

#[test]
fn a_reset_value_that_overflows() {
    let device = import(&register("R", 0, "<size>8</size><resetValue>0x1a5</resetValue>"));
    assert_eq!(find(&device, "P.R").reset, 0xa5);
    assert_flaws(&device, &["P.R: the reset value 0x1a5 overflows"]);
    assert_eq!(device.loss_warning(), None);
}

#[test]
fn enumerated_values_that_do_not_fit_or_repeat() {
    let listed = values("", &[("A", "1"), ("WIDE", "4"), ("WORDS", "two"), ("A", "2")]);
    let device = import(&register("R", 0, &fields(&[field("F", "[1:0]", &listed)])));
    assert_eq!(named_values(first_field(&device)), [("A", 1), ("A_2", 2)]);
    assert_flaws(
        &device,
        &["P.R.F.A: the name `A` is taken", "P.R.F.WIDE: the value 0x4", "P.R.F.WORDS: <value> `two`"],
    );
}

#[test]
fn a_cluster_member_beyond_its_stride() {
    let device = import(&cluster("C[%s]", 0, &(dim(2, 4) + &register("A", 0, "") + &register("B", 8, ""))));
    assert_eq!(outline(&device), "P.C[0].A@1000/32 P.C[0].B@1008/32 P.C[1].A@1004/32 P.C[1].B@100c/32");
    assert_flaws(&device, &["P.C[%s]: each element spans 12 bytes, beyond the stride of 4"]);
}

#[test]
fn a_write_only_field_in_a_read_only_register() {
    let inside = fields(&[field("GO", "[0:0]", "<access>write-only</access>"), field("BUSY", "[1:1]", "")]);
    let device = import(&register("R", 0, &format!("<access>read-only</access>{inside}")));
    let accesses = Vec::from_iter(find(&device, "P.R").fields.iter().map(|field| field.behavior.access));
    assert_eq!(accesses, [Access::WriteOnly, Access::ReadOnly]);
    assert_flaws(&device, &["P.R.GO: a write-only field in a read-only register"]);
}

#[test]
fn a_register_that_cannot_be_placed_spares_its_neighbours() {
    for bad in [
        "<register><name>BAD</name></register>".into(),
        "<register><addressOffset>4</addressOffset></register>".into(),
        "<register><name>BAD</name><addressOffset>-4</addressOffset></register>".into(),
        "<register/>".into(),
        "<reserved>4</reserved>".into(),
        register("BAD", 4, "<size>wide</size>"),
        register("BAD", 4, "<size>128</size>"),
        register("BAD", 4, "<size>0</size>"),
        register("BAD%s", 4, "<dim>2</dim>"),
        register("BAD%s", 4, &dim(0, 4)),
    ] {
        let device = import(&[register("A", 0, ""), bad.clone(), register("B", 8, "")].concat());
        assert_eq!(outline(&device), "P.A@1000/32 P.B@1008/32", "{bad}");
        assert!(matches!(&device.flaws[..], [flaw] if flaw.is_loss), "{bad}: {:?}", device.flaws);
    }
}

#[test]
fn an_odd_size_gets_the_next_width() {
    let device = import(&register("R", 0, "<size>24</size>"));
    assert_eq!((find(&device, "P.R").bits, find(&device, "P.R").width), (24, Width::W32));
    assert_flaws(&device, &["P.R: its size is 24 bits"]);
}

#[test]
fn every_name_can_be_reached() {
    let device = import(
        &["R", "R", "R_2", "A.B [0]"]
            .into_iter()
            .zip(0..)
            .map(|(name, at)| register(name, 4 * at, ""))
            .collect::<String>(),
    );
    assert_eq!(outline(&device), "P.R@1000/32 P.R_3@1004/32 P.R_2@1008/32 P.A_B_0@100c/32");
}

#[test]
fn flaws_have_their_lines_and_are_listed_once() {
    let registers = [
        "\n<register>\n<name>GONE</name>\n</register>\n".into(),
        register("A", 0, "\n<description/>\n<access>write</access>\n"),
        register("B", 4, &fields(&["\n".to_owned() + &field("F", "[40:0]", "")])),
    ];
    let text = chip(&(peripheral("P", 0, &registers.concat()) + &derived("P", &peripheral("Q", 64, ""))));
    let lines =
        Vec::from_iter(Device::parse(&text).unwrap().flaws.into_iter().map(|flaw| (flaw.path, flaw.line)));
    assert_eq!(lines, [("P.GONE".into(), Some(2)), ("P.A".into(), Some(7)), ("P.B.F".into(), Some(9))]);
}

#[test]
fn the_projects_own_chip_has_none() {
    assert_flaws(&Device::builtin(), &[]);
    assert_eq!(Device::builtin().unmarked_flags(), [""; 0]);
}
