//! `str` against `String`.

use crate::{Cut, items, seeded};
use proptest::collection::vec;
use proptest::prelude::*;
use tintype_core::{Result, Rt, Str, Value};
use tintype_test_support::check;

fn text(most: usize) -> impl Strategy<Value = String> {
    let alphabets = prop::sample::select(vec!["ab ", "aé€😀 \u{2003}", "Σa'ß İ"]);
    alphabets.prop_flat_map(move |letters| {
        vec(prop::sample::select(letters.chars().collect::<Vec<_>>()), 0..most).prop_map(String::from_iter)
    })
}

fn string<'r>(rt: Rt<'r>, value: &Value<'r>) -> Result<String> {
    Ok(value.extract::<&str>(rt)?.into())
}

fn strings<'r>(rt: Rt<'r>, list: &Value<'r>) -> Result<Vec<String>> {
    items(rt, list)?.iter().map(|item| string(rt, item)).collect()
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn indices_count_characters(models in vec(text(120), 1..12), cut in Cut::any(120)) {
        check(|rt| {
            let texts = models.iter().map(|model| rt.new_str(model)).collect::<Result<Vec<_>>>()?;
            for (text, model) in texts.iter().zip(&models).cycle().take(2 * models.len()) {
                let characters: Vec<_> = model.chars().collect();
                assert_eq!(rt.len(text)?, characters.len());
                assert_eq!(string(rt, &rt.getitem(text, &cut.value(rt)?)?)?, String::from_iter(cut.of(&characters)));
                for at in cut.positions(characters.len()).1 {
                    assert_eq!(string(rt, &rt.getitem(text, &Value::word(at))?)?, characters[at].to_string());
                }
            }
            Ok(())
        });
    }

    #[test]
    fn methods_agree_with_the_standard_library(model in text(90), part in text(4), new in text(3)) {
        check(|rt| {
            let (text, part, new) = (rt.new_str(&model)?, &part[..], &new[..]);
            let found = model.find(part).map_or(-1, |at| model[..at].chars().count() as isize);
            assert_eq!(text.call_method(rt, "find", (part,))?.as_isize(), Some(found));
            assert_eq!(string(rt, &text.call_method(rt, "replace", (part, new))?)?, model.replace(part, new));
            assert_eq!(string(rt, &text.call_method(rt, "strip", ())?)?, model.trim());
            assert_eq!(string(rt, &text.call_method(rt, "upper", ())?)?, model.to_uppercase());
            assert_eq!(string(rt, &text.call_method(rt, "lower", ())?)?, model.to_lowercase());
            assert_eq!(strings(rt, &text.call_method(rt, "split", ())?)?, model.split_whitespace().collect::<Vec<_>>());
            if !part.is_empty() {
                let pieces = text.call_method(rt, "split", (part,))?;
                assert_eq!(strings(rt, &pieces)?, model.split(part).collect::<Vec<_>>());
                assert_eq!(string(rt, &rt.new_str(part)?.call_method(rt, "join", (pieces,))?)?, model);
            }
            Ok(())
        });
    }

    #[test]
    fn bad_utf8_is_replaced_as_the_standard_library_does(bytes in vec(prop_oneof![Just(b'a'), 0x80..=0xFF_u8], 0..12)) {
        check(|rt| {
            let text = rt.new_bytes(&bytes)?.call_method(rt, "decode", ("utf-8", "replace"))?;
            assert_eq!(string(rt, &text)?, String::from_utf8_lossy(&bytes));
            Ok(())
        });
    }

    #[cfg(target_pointer_width = "64")]
    #[test]
    fn appending_leaves_other_references_alone(pieces in vec((text(60), prop::bool::weighted(0.1)), 0..60), pages: bool) {
        let ledger = tintype_test_support::Ledger::default();
        let options = tintype_core::Options { pages, ..Default::default() };
        let outcome = tintype_core::Runtime::new(&ledger, options).unwrap().run(|rt| {
            let (mut text, mut model, mut kept) = (rt.new_str("")?, String::new(), Vec::new());
            for (piece, keep) in &pieces {
                assert!(Str::append(rt, &mut text, rt.new_str(piece)?.extract(rt)?)?);
                model += piece;
                assert_eq!((rt.hash(&text)?, rt.len(&text)?), (rt.hash(&rt.new_str(&model)?)?, model.chars().count()));
                kept.extend(keep.then(|| (text.clone(), model.clone())));
            }
            kept.push((text, model));
            kept.iter().try_for_each(|(text, model)| string(rt, text).map(|text| assert_eq!(&text, model)))
        });
        outcome.unwrap();
    }
}
