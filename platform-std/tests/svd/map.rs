//! The encoded map says what the intermediate form says.

use std::convert::Infallible;

use tintype_core::registers::map::{Block, Map};

use crate::*;

pub fn assert_map_matches(device: &Device) {
    let table = device.compact_table();
    let map = table.map();
    assert_eq!(Vec::from_iter(map.windows()), device.windows);
    let mut budget = 0..20_000;
    let Ok(()) = device.try_for_each_register::<Infallible>(|path, address, expected| {
        if budget.next().is_none() {
            return Ok(());
        }
        let place = map.locate(path).expect(path);
        let register = place.member.register().expect(path);
        assert_eq!(
            (place.address, register.width(), register.reset(), register.behavior(), register.fields().len()),
            (address, expected.width, expected.reset, expected.behavior, expected.fields.len()),
        );
        for expected in &expected.fields {
            let field = register.field(&expected.name).expect(path);
            assert_eq!(
                (field.lsb(), field.width(), field.behavior()),
                (expected.lsb, expected.width, expected.behavior)
            );
            let values = field.values().map(|value| (value.name(), value.value(), value.usage()));
            assert!(values.eq(expected.values.iter().map(|value| (&*value.name, value.value, value.usage))));
        }
        assert!(map.covers(address, expected.width.bytes() as u64), "{path}");
        Ok(())
    });
}

fn paths_at(map: Map, address: u64) -> Vec<String> {
    let mut paths = Vec::new();
    map.registers_at(address, |path, _| paths.push(path.to_string()));
    paths
}

#[test]
fn the_builtin_chip() {
    let device = Device::builtin();
    assert_map_matches(&device);
    let description =
        |map: Map| map.locate("UART2.CTRL.DIV").unwrap().field.unwrap().description().to_owned();
    assert_eq!(description(device.table().map()), "Clock divisor");
    assert_eq!(description(device.compact_table().map()), "");
}

#[test]
fn a_derived_peripheral_shares_its_layout() {
    let map = Device::builtin().compact_table().leak();
    let layout = |name| map.peripheral(name).unwrap().block().unwrap().layout_id();
    assert_eq!(layout("UART"), layout("UART2"));
    assert_ne!(layout("UART"), layout("GPIO"));
}

#[test]
fn paths_that_name_nothing() {
    let map = Device::builtin().table().leak();
    for path in
        ["", "UART.", "uart", "UART[0]", "UART.CTRL.EN.X", "TIMER.CH[2]", "TIMER.CH[-1]", "TIMER.CH.COMPARE"]
    {
        assert!(map.locate(path).is_none(), "{path}");
    }
}

#[test]
fn addresses_find_alternates_and_interleaved_elements() {
    let interleaved = cluster("C[%s]", 0x10, &(dim(3, 4) + &register("A", 0, "") + &register("B", 0x10, "")));
    let map = import(&[register("WORD", 0, ""), register("BYTE", 2, "<size>8</size>"), interleaved].concat())
        .table()
        .leak();
    assert_eq!(paths_at(map, 0x1002), ["P.WORD", "P.BYTE"]);
    assert_eq!(paths_at(map, 0x1018), ["P.C[2].A"]);
    assert_eq!(paths_at(map, 0x1027), ["P.C[1].B"]);
    assert_eq!(paths_at(map, 0x101c), [""; 0]);
    assert!(
        map.covers(0x1018, 4) && !map.covers(0x101a, 4) && !map.covers(0xfff, 2) && !map.covers(u64::MAX, 8)
    );
}

#[test]
fn a_name_for_reads_cannot_be_written() {
    let sets = values("<usage>read</usage>", &[("Enabled", "1")])
        + &values("<usage>write</usage>", &[("Clear", "1")]);
    let map = import(&register("R", 0, &fields(&[field("F", "[0:0]", &sets)]))).table().leak();
    let field = map.locate("P.R.F").unwrap().field.unwrap();
    assert_eq!((field.value_to_write("Clear"), field.value_to_write("Enabled")), (Some(1), None));
    assert_eq!(field.value_read(1).unwrap().name(), "Enabled");
}

#[test]
fn a_damaged_table_reads_to_its_end() {
    /// Reads everything, and counts the records.
    fn walk(block: Block) -> usize {
        let inside = block.members().map(|member| match member.register() {
            Some(register) => {
                register.fields().map(|field| field.values().count() + usize::from(field.mask() > 0)).sum()
            }
            None => walk(member.block().unwrap()),
        });
        1 + inside.sum::<usize>()
    }
    let table =
        import(&cluster("C[%s]", 0, &(dim(2, 4) + &register("R", 0, &fields(&[field("F", "[0:0]", "")])))))
            .table();
    let bytes = table.map().as_bytes();
    assert_eq!(walk(table.map().root()), 4);
    for (at, byte) in (0..bytes.len()).flat_map(|at| [0, 1, 0x7f, 0x80, 0xff].map(|byte| (at, byte))) {
        let mut damaged = bytes.to_vec();
        damaged[at] = byte;
        for map in [Map::new(&damaged), Map::new(&bytes[..at])] {
            assert!(walk(map.root()) < 1 << 16);
            assert!(paths_at(map, 0x1004).len() < 1 << 16);
        }
    }
}
