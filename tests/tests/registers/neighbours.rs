//! On a random register in a random state, an assignment to one field leaves every other field as it was.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use tintype_core::registers::map::{Draft, Map, Spec};
use tintype_core::registers::{self, Access, Behavior, ReadAction, Width, WriteEffect};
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
