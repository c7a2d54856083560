//! Finds the flags that a file describes as write-1-to-clear in words alone.

use tintype_core::registers::WriteEffect;

use super::{Device, Kind, Member};

impl Device {
    /// The paths of the fields and registers whose description says that writing 1 clears them, but which
    /// carry no `modifiedWriteValues`. Assigning a neighbour of such a field clears it, until a patch marks it.
    pub fn unmarked_flags(&self) -> Vec<String> {
        let mut paths = Vec::new();
        collect(&self.peripherals, "", &mut paths);
        paths
    }
}

fn collect(members: &[Member], parent: &str, paths: &mut Vec<String>) {
    for member in members {
        let path = format!("{parent}{}{}", member.name, if member.array.is_some() { "[%s]" } else { "" });
        match &member.kind {
            Kind::Block(members) => collect(members, &format!("{path}."), paths),
            Kind::Register(register) => {
                let plain = register.fields.iter().filter(|field| field.behavior.write == WriteEffect::Store);
                let flags = plain.clone().filter(|field| says_one_clears(&field.description));
                let before = paths.len();
                paths.extend(flags.map(|field| format!("{path}.{}", field.name)));
                let has_no_mark =
                    register.behavior.write == WriteEffect::Store && plain.count() == register.fields.len();
                if has_no_mark && paths.len() == before && says_one_clears(&member.description) {
                    paths.push(path);
                }
            }
        }
    }
}

fn says_one_clears(description: &str) -> bool {
    let text = description.to_lowercase().replace(',', " , ");
    text.split(['.', ';']).any(|sentence| {
        let words = sentence.split(|c: char| !c.is_alphanumeric() && c != ',');
        let words = Vec::from_iter(words.filter(|word| !word.is_empty()));
        words.iter().enumerate().any(|(index, word)| match *word {
            "w1c" | "rw1c" | "w1tc" | "wtc" | "w1clr" => true,
            "w1" => words[..index].last() == Some(&"rc"),
            "clear" | "clears" | "clearing" | "cleared" => {
                let clause = words[index.saturating_sub(12)..index].rsplit(|word| *word == ",").next();
                let before = clause.and_then(|words| values_written(words).last());
                let after = values_written(&words[index..words.len().min(index + 14)]).next();
                let is_passive = *word == "cleared";
                (if is_passive { after.or(before) } else { before.or(after) }) == Some(1)
            }
            _ => false,
        })
    })
}

/// The bit that each phrase such as "writing a logic 1" names.
fn values_written(words: &[&str]) -> impl Iterator<Item = u8> {
    let verbs = (0..words.len()).filter(|&at| words[at].starts_with("writ") || words[at] == "programming");
    verbs.filter_map(|at| {
        let before = words[..at].iter().rev().take(2).filter(|_| words[at] == "written");
        words[at + 1..].iter().take(6).chain(before).find_map(|word| match *word {
            "1" | "one" | "ones" | "1s" | "1b" | "b1" | "0b1" | "0x1" => Some(1),
            "0" | "zero" | "zeros" | "0s" | "0b" | "b0" | "0b0" | "0x0" => Some(0),
            _ => None,
        })
    })
}
