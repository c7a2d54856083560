//! What the specification allows, and what vendors write instead.

use tintype_core::registers::{Access, ReadAction, WriteEffect};

use crate::*;

#[test]
fn access_words() {
    for (word, access) in [
        ("read-writeonce", Access::ReadWriteOnce),
        ("writeonce", Access::WriteOnce),
        ("write", Access::WriteOnly),
        ("read", Access::ReadOnly),
        ("Read-Only", Access::ReadOnly),
        ("read-opnly", Access::ReadOnly),
        ("WO", Access::WriteOnly),
        ("<!-- was read-write --> read-only ", Access::ReadOnly),
    ] {
        let device = import(&register("R", 0, &format!("<access>{word}</access>")));
        assert_eq!(find(&device, "P.R").behavior.access, access, "{word}");
        assert_eq!(device.flaws.len(), 1, "{word}");
    }
}

#[test]
fn side_effect_words() {
    let behavior = |markup: &str| find(&import(&register("R", 0, markup)), "P.R").behavior;
    for markup in [
        "<modifiedWriteValues>oneToClear</modifiedWriteValues>",
        "<modifiedWriteValues>onetoclear</modifiedWriteValues>",
        "<modifiedWriteValue>oneToClear</modifiedWriteValue>",
        "<access>write-1-to-clear</access>",
    ] {
        assert_eq!(behavior(markup).write, WriteEffect::OneToClear, "{markup}");
    }
    assert_eq!(behavior("<readAction>Clear</readAction>").read, ReadAction::Clear);
    assert_eq!(behavior("<readAction>none</readAction>").read, ReadAction::None);
    // An unknown action still keeps the register from being read unasked.
    assert_eq!(behavior("<readAction>pops</readAction>").read, ReadAction::Modify);
}

#[test]
fn numbers() {
    for (text, value) in [
        ("012", 12),
        ("0X1f", 31),
        ("#101", 5),
        ("0b01XX", 4),
        ("#1x", 2),
        ("+7", 7),
        ("4k", 4096),
        ("0xff_ffUL", 0xffff),
    ] {
        let device = import(&register("R", 0, &format!("<resetValue>{text}</resetValue>")));
        assert_eq!(find(&device, "P.R").reset, value, "{text}");
    }
    let device = import(&register("R", 0, &fields(&[field("F", "[3:0]", &values("", &[("A", "0b01XX")]))])));
    assert_eq!(named_values(first_field(&device)), [("A", 4)]);
}

#[test]
fn bit_notations() {
    for bits in [
        "<bitRange>[7:4]</bitRange>",
        "<bitRange> [7:4] </bitRange>",
        "<bitRange>[4:7]</bitRange>",
        "<bitRange>7:4</bitRange>",
        "<lsb>4</lsb><msb>7</msb>",
        "<lsb>7</lsb><msb>4</msb>",
        "<bitOffset>4</bitOffset><bitWidth>4</bitWidth>",
        "<bitRange/><bitoffset>4</bitoffset><bitWidth>0x4</bitWidth>",
    ] {
        let device =
            import(&register("R", 0, &format!("<fields><field><name>F</name>{bits}</field></fields>")));
        assert_eq!(outline(&device), "P.R@1000/32 F:4+4", "{bits}");
    }
    let device =
        import(&register("R", 0, "<fields><field><name>F</name><bitOffset>4</bitOffset></field></fields>"));
    assert_eq!(outline(&device), "P.R@1000/32 F:4+1");
}

#[test]
fn dim_index_forms() {
    for (indexes, expected) in
        [("3-4", ["3", "4"]), ("C-D", ["C", "D"]), ("a,b", ["a", "b"]), ("rx, tx", ["rx", "tx"])]
    {
        for name in ["K%s", "K[%s]"] {
            let device = import(&register(name, 8, &format!("{}<dimIndex>{indexes}</dimIndex>", dim(2, 4))));
            assert_eq!(outline(&device), format!("P.K{}@1008/32 P.K{}@100c/32", expected[0], expected[1]));
            assert_flaws(&device, &[]);
        }
    }
    let device = import(&register("K%s", 0, &format!("{}<dimIndex>1-2,7</dimIndex>", dim(3, 4))));
    assert_eq!(outline(&device), "P.K1@1000/32 P.K2@1004/32 P.K7@1008/32");
}

#[test]
fn arrays_at_every_level() {
    let pins = fields(&[field("F%s", "[1:0]", &dim(2, 4))]);
    let registers = cluster("C[%s]", 0x10, &(dim(2, 0x20) + &register("R[%s]", 4, &(dim(1, 4) + &pins))));
    let text =
        chip(&peripheral("T[%s]", 0x1000, &registers).replacen("<name>", &(dim(2, 0x1000) + "<name>"), 1));
    let expected = [("T0.C[0]", 0x1014), ("T0.C[1]", 0x1034), ("T1.C[0]", 0x2014), ("T1.C[1]", 0x2034)];
    let expected = expected.map(|(path, address)| format!("{path}.R[0]@{address:x}/32 F0:0+2 F1:4+2"));
    assert_eq!(outline(&Device::parse(&text).unwrap()), expected.join(" "));
}

#[test]
fn an_array_without_a_placeholder_keeps_its_elements() {
    assert_eq!(outline(&import(&register("R", 0, &dim(2, 4)))), "P.R[0]@1000/32 P.R[1]@1004/32");
}

#[test]
fn size_on_a_cluster_is_the_width_of_its_registers() {
    let inside = format!("<size>16</size>{}{}", register("A", 0, ""), register("B", 2, "<size>8</size>"));
    assert_eq!(outline(&import(&cluster("C", 0, &inside))), "P.C.A@1000/16 P.C.B@1002/8");
}

#[test]
fn a_field_inherits_what_its_register_declares() {
    let declared = "<access>write-only</access><modifiedWriteValues>oneToSet</modifiedWriteValues>";
    let own = field("B", "[1:1]", "<modifiedWriteValues>modify</modifiedWriteValues>");
    let found = find(
        &import(&register("R", 0, &(declared.to_owned() + &fields(&[field("A", "[0:0]", ""), own])))),
        "P.R",
    );
    assert_eq!(found.fields[0].behavior, found.behavior);
    assert_eq!(
        (found.fields[1].behavior.access, found.fields[1].behavior.write),
        (Access::WriteOnly, WriteEffect::Store)
    );
}

#[test]
fn alternate_groups_may_share_a_name() {
    let group = |name| register("R", 0, &format!("<alternateGroup>{name}</alternateGroup>"));
    let device = import(&[register("R", 0, ""), group("SPI"), group("I2C")].concat());
    assert_eq!(outline(&device), "P.R@1000/32 P.R_SPI@1000/32 P.R_I2C@1000/32");
    assert_flaws(&device, &[]);
}

#[test]
fn windows_are_the_address_blocks_and_the_registers() {
    let registers =
        [register("A", 0, ""), register("B", 4, "<size>8</size>"), register("C[%s]", 0x20, &dim(2, 8))]
            .concat();
    assert_eq!(import(&registers).windows, [0x1000..=0x1004, 0x1020..=0x1023, 0x1028..=0x102b]);

    let block = |offset, usage| {
        format!(
            "<addressBlock><offset>{offset}</offset><size>0x24</size><usage>{usage}</usage></addressBlock>"
        )
    };
    let blocks = block(0, "Watchdog registers") + &block(0x100, "reserved") + "<registers>";
    let device = Device::parse(&file(&registers).replace("<registers>", &blocks)).unwrap();
    assert_eq!(device.windows, [0x1000..=0x1023, 0x1028..=0x102b]);
    assert_flaws(&device, &["P: the address block's usage `Watchdog registers`"]);
}

#[test]
fn keywords_and_digits_stay_names() {
    let device =
        import(&register("in", 0, &fields(&[field("32K", "[0:0]", ""), field("self", "[1:1]", "")])));
    assert_eq!(outline(&device), "P.in@1000/32 32K:0+1 self:1+1");
    assert_flaws(&device, &[]);
}

#[test]
fn descriptions_become_one_line() {
    let description = "<description>\n  Ends */ \"here\"\r\n\t a\\b  &lt;\\n <![CDATA[<x> ]]></description>";
    let device = import(&register("R", 0, &fields(&[field("F", "[0:0]", description)])));
    assert_eq!(first_field(&device).description, "Ends */ \"here\" a\\b < <x>");
}

#[test]
fn what_a_map_does_not_use_cannot_fail() {
    let unused = "<writeConstraint/><dataType>int</dataType><protection>x</protection><alternateRegister/><resetMask/>";
    let text = file(&register("R", 0, unused))
        .replace("<peripherals>", "<cpu><name>CM0</name></cpu><width>32 bits</width><peripherals>")
        .replace("<registers>", "<interrupt><name>I</name><value>-1</value></interrupt><registers>");
    assert_eq!(outline(&Device::parse(&text).unwrap()), "P.R@1000/32");
}

#[test]
fn flags_described_but_not_marked() {
    let listed = |description: &str, mark: &str| {
        let rest = format!("<description>{description}</description>{mark}");
        import(&register("R", 0, &fields(&[field("F", "[0:0]", &rest)]))).unmarked_flags() == ["P.R.F"]
    };
    for description in [
        "Write 1 to clear.",
        "Write '1' to clear the flag",
        "Done (write-1-to-clear)",
        "write one to clear",
        "Set by hardware, cleared by software by writing it to 1",
        "Writing a logic 1 to this bit clears it",
        "Clear it by writing a 1",
        "Overrun (W1C)",
    ] {
        assert!(listed(description, ""), "{description}");
        assert!(
            !listed(description, "<modifiedWriteValues>oneToClear</modifiedWriteValues>"),
            "{description}"
        );
    }
    for description in [
        "Write 0 to clear, write 1 to keep",
        "Write 1 to start. Cleared by hardware.",
        "Cleared by reading",
        "Write 10 to clear",
    ] {
        assert!(!listed(description, ""), "{description}");
    }
}
