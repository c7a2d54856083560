//! On a random register in a random state, an assignment to one field leaves every other field as it was.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use tintype_core::Value;
use tintype_core::registers::map::{Draft, Map, Spec};
use tintype_core::registers::{self, Access, Behavior, ReadAction, Width, Window, WriteEffect};
use tintype_script::Interpreter;
use tintype_std::sim::Simulator;
use tintype_test_support::check;

const NAMES: [&str; 8] = ["A", "B", "C", "D", "E", "F", "G", "H"];

fn behavior() -> impl Strategy<Value = Behavior> {
    let read = prop_oneof![12 => Just(ReadAction::None), 1 => proptest::sample::select(ReadAction::ALL)];
    (proptest::sample::select(Access::ALL), proptest::sample::select(WriteEffect::ALL), read)
        .prop_map(|(access, write, read)| Behavior::new(access, write, read))
}

/// A chip whose one register, `P.R`, is divided equally among these fields.
fn chip(width: Width, reset: u64, fields: &[Behavior]) -> Simulator {
    let bits = width.bits() as u8 / 8;
    let field = |(index, behavior): (usize, &Behavior)| {
        Spec::field(NAMES[index], index as u8 * bits, bits).behavior(*behavior)
    };
    let fields = Vec::from_iter(fields.iter().enumerate().map(field));
    let register = [Spec::register("R", 0, width).reset(reset & width.mask()).children(&fields)];
    let block = [Spec::block("P", 0x1000, 8).children(&register)];
    let draft = Draft::<4096>::new(&Spec::block("CHIP", 0, 0).children(&block));
    Simulator::new(Map::new(draft.table().to_vec().leak()))
}

proptest! {
    #![proptest_config(Config { cases: 2000, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_assignment_changes_another_field(
        width in proptest::sample::select(&[Width::W8, Width::W16, Width::W32, Width::W64][..]),
        fields in proptest::collection::vec(behavior(), 1..=8),
        [reset, state, value]: [u64; 3],
        chosen: proptest::sample::Index,
    ) {
        let (sim, chosen) = (chip(width, reset, &fields), chosen.index(fields.len()));
        let path = |index: usize| format!("P.R.{}", NAMES[index]);
        let peek_all = || Vec::from_iter((0..fields.len()).map(|index| sim.peek(&path(index))));
        sim.poke("P.R", state & width.mask());
        let (before, value) = (peek_all(), value % (1 << (width.bits() / 8)));
        let done = check(|rt| {
            sim.attach(rt)?;
            Ok(registers::write(rt, &path(chosen), value).map_err(|_| rt.take_error()).is_ok())
        });
        let (after, accesses) = (peek_all(), sim.take_trace().len());

        let may_read = fields.iter().all(|it| it.read == ReadAction::None) && fields.iter().any(|it| it.access.readable());
        prop_assert_eq!(accesses, if done { 1 + usize::from(may_read) } else { 0 });
        prop_assert!(done || !may_read || !fields[chosen].access.writable(), "refused for no reason");
        if done && fields[chosen].write == WriteEffect::Store {
            prop_assert_eq!(after[chosen], value);
        }
        for (index, field) in fields.iter().enumerate().filter(|&(index, _)| index != chosen) {
            // Any write at all changes the first kind, and the second holds nothing that could be read back.
            let is_wiped = field.access.writable() && matches!(field.write, WriteEffect::Clear | WriteEffect::Set);
            let is_strobe = !field.access.readable() && field.write == WriteEffect::Store;
            if !(is_wiped || is_strobe) {
                prop_assert_eq!(after[index], before[index], "{} changed", NAMES[index]);
            }
        }
    }
}

/// The words of `mmio.declare` for a behaviour.
fn words(behavior: &Behavior) -> String {
    let access = "read_write read_only write_only write_once read_write_once";
    let write = "plain_write one_to_clear one_to_set one_to_toggle zero_to_clear zero_to_set zero_to_toggle \
        write_clears write_sets";
    let read = "plain_read read_clears read_sets read_modifies read_modifies_external";
    [(access, behavior.access as usize), (write, behavior.write as usize), (read, behavior.read as usize)]
        .map(|(words, index)| words.split(' ').nth(index).unwrap())
        .join(" ")
}

/// Sets and gets a field of the map's register, and of two Structures over it, and logs the outcomes.
const ACCESSES: &str = "
class Word(ctypes.Structure):
    _fields_ = [(name, unit, bits) for name in names]
class Padded(ctypes.Structure):
    _fields_ = [('pad', unit)] + Word._fields_
mmio.declare(Word, 'read_write', reset, **declared)
mmio.declare(Padded, 'read_write', reset, **declared)
log = []
for register in (chip.P.R, mmio.at(Word, 0x1000), mmio.at(Padded, 0x1000 - ctypes.sizeof(unit))):
    for value in (number, True, -1, 1 << bits, 0):
        for access in (lambda: put(register, value), lambda: get(register)):
            try:
                log.append(access())
            except (mmio.AccessError, ValueError) as error:
                log.append(repr(error))
log = repr(log)
";

proptest! {
    #![proptest_config(Config { cases: 400, rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..Config::default() })]

    /// `getattr` and `setattr` have no cache, and take the route that the test above checks.
    #[test]
    fn a_cached_access_is_the_same_access(
        width in proptest::sample::select(&[Width::W8, Width::W16, Width::W32, Width::W64][..]),
        fields in proptest::collection::vec(behavior(), 1..=8),
        [reset, state, value]: [u64; 3],
        chosen: proptest::sample::Index,
    ) {
        let (names, bits, reset) = (&NAMES[..fields.len()], width.bytes(), reset & width.mask());
        let (name, number) = (chosen.get(names), value % (1 << bits));
        let declared = Vec::from_iter(names.iter().zip(&fields).map(|(name, field)| (name, words(field))));
        let setting = format!(
            "import chip, ctypes, mmio\nunit, bits, reset, number = ctypes.c_uint{}, {bits}, {reset}, {number}\n\
            names, declared = {names:?}, dict({declared:?})\n",
            width.bits()
        );
        let [cached, general] = [
            format!("def put(r, value): r.{name} = value\ndef get(r): return r.{name}"),
            format!("def put(r, value): setattr(r, '{name}', value)\ndef get(r): return getattr(r, '{name}')"),
        ]
        .map(|functions| {
            let sim = chip(width, reset, &fields);
            sim.grant(Window::new(0x1000 - 8, 8));
            sim.poke("P.R", state & width.mask());
            let log = check(|rt| {
                sim.attach(rt)?;
                let python = Interpreter::new(rt)?;
                python.add_module("ctypes", tintype_std::ffi::ctypes_module(rt)?)?;
                python.add_module("chip", registers::chip())?;
                python.add_module("mmio", registers::MMIO.instantiate(rt)?)?;
                python.run(&format!("{setting}{functions}{ACCESSES}"), "accesses.py")?;
                Ok(python.global::<Value>("log")?.extract::<&str>(rt)?.to_owned())
            });
            (log, sim.take_trace())
        });
        prop_assert_eq!(cached, general);
    }
}
