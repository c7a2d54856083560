//! The syntax of a declaration.

use proc_macro2::TokenTree;
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::{Attribute, Error, Ident, LitInt, LitStr, Result, Token, braced, bracketed, token};

use super::model::{Behavior, Block, Declarations, EnumValue, Field, Kind, Member, Name, Register};

const MAX_ELEMENTS: u64 = 65536;

/// Each word that describes behaviour, the part of a [`Behavior`] that it sets, and to what.
const BEHAVIORS: &[(&str, usize, &str)] = &[
    ("read_write", 0, "ReadWrite"),
    ("read_only", 0, "ReadOnly"),
    ("write_only", 0, "WriteOnly"),
    ("write_once", 0, "WriteOnce"),
    ("read_write_once", 0, "ReadWriteOnce"),
    ("plain_write", 1, "Store"),
    ("one_to_clear", 1, "OneToClear"),
    ("one_to_set", 1, "OneToSet"),
    ("one_to_toggle", 1, "OneToToggle"),
    ("zero_to_clear", 1, "ZeroToClear"),
    ("zero_to_set", 1, "ZeroToSet"),
    ("zero_to_toggle", 1, "ZeroToToggle"),
    ("write_clears", 1, "Clear"),
    ("write_sets", 1, "Set"),
    ("plain_read", 2, "None"),
    ("read_clears", 2, "Clear"),
    ("read_sets", 2, "Set"),
    ("read_modifies", 2, "Modify"),
    ("read_modifies_external", 2, "ModifyExternal"),
];

/// The words that follow a type, a field or an enumerated value.
struct Words {
    behavior: Behavior,
    alternate: bool,
    reset: Option<u64>,
    stride: Option<u64>,
}

impl Words {
    /// `parts` is how many parts of a behaviour may be set, and `extras` lists the other words allowed.
    fn parse(input: ParseStream, inherited: Behavior, parts: usize, extras: &[&str]) -> Result<Self> {
        let mut words = Self { behavior: inherited, alternate: false, reset: None, stride: None };
        let mut given = [None; 3];
        while input.peek(Ident) {
            let ident: Ident = input.parse()?;
            let word = ident.to_string();
            let known = BEHAVIORS.iter().find(|(text, ..)| *text == word);
            match (known, word.as_str()) {
                (Some(&(text, part, variant)), _) if part < parts => {
                    if let Some(earlier) = given[part].replace(text) {
                        return Err(Error::new(ident.span(), format!("`{text}` contradicts `{earlier}`")));
                    }
                    words.behavior.0[part] = variant;
                }
                (_, "alternate") if extras.contains(&"alternate") => words.alternate = true,
                (_, "reset") if extras.contains(&"reset") => words.reset = Some(number(input)?),
                (_, "stride") if extras.contains(&"stride") => words.stride = Some(number(input)?),
                (Some(_), _) | (_, "alternate" | "reset" | "stride") => {
                    return Err(Error::new(ident.span(), format!("`{word}` does not apply here")));
                }
                _ => {
                    let allowed = BEHAVIORS.iter().filter(|entry| entry.1 < parts).map(|entry| entry.0);
                    let allowed: Vec<_> = allowed.chain(extras.iter().copied()).collect();
                    return Err(Error::new(ident.span(), format!("expected one of: {}", allowed.join(", "))));
                }
            }
        }
        Ok(words)
    }
}

fn number(input: ParseStream) -> Result<u64> {
    input.parse::<LitInt>()?.base10_parse()
}

/// `NAME` or `"any text"`, then perhaps `as rust_name`.
fn name(input: ParseStream, docs: Vec<Attribute>) -> Result<Name> {
    let span = input.span();
    let text = match input.peek(LitStr) {
        true => input.parse::<LitStr>()?.value(),
        false => Ident::parse_any(input)?.unraw().to_string(),
    };
    let alias = input.parse::<Option<Token![as]>>()?.map(|_| input.parse()).transpose()?;
    Ok(Name { text, span, alias, docs })
}

/// Items between braces, if there are braces. The comma after an item that ends in braces is optional.
fn list<T>(input: ParseStream, item: impl Fn(ParseStream, Vec<Attribute>) -> Result<T>) -> Result<Vec<T>> {
    let mut items = Vec::new();
    if input.peek(token::Brace) {
        let content;
        braced!(content in input);
        while !content.is_empty() {
            items.push(item(&content, Attribute::parse_outer(&content)?)?);
            content.parse::<Option<Token![,]>>()?;
        }
    }
    Ok(items)
}

fn enum_value(input: ParseStream, docs: Vec<Attribute>) -> Result<EnumValue> {
    let name = name(input, docs)?;
    input.parse::<Token![=]>()?;
    let value = number(input)?;
    Ok(EnumValue { name, value, usage: Words::parse(input, Behavior::PLAIN, 1, &[])?.behavior })
}

fn field(input: ParseStream, docs: Vec<Attribute>, inherited: Behavior) -> Result<Field> {
    let lsb = number(input)?;
    let msb = input.parse::<Option<Token![..=]>>()?.map_or(Ok(lsb), |_| number(input))?;
    input.parse::<Token![=>]>()?;
    let name = name(input, docs)?;
    let Some(above) = msb.checked_sub(lsb) else {
        return Err(Error::new(name.span, format!("give the bits of `{}` lowest bit first", name.text)));
    };
    input.parse::<Option<Token![:]>>()?;
    let Words { behavior, alternate, .. } = Words::parse(input, inherited, 3, &["alternate"])?;
    let values = list(input, enum_value)?;
    Ok(Field { name, lsb, width: above.saturating_add(1), alternate, behavior, values })
}

/// `Type` or `[Type; count]`.
fn member_type(input: ParseStream) -> Result<(Ident, Option<u64>)> {
    if !input.peek(token::Bracket) {
        return Ok((input.parse()?, None));
    }
    let content;
    bracketed!(content in input);
    let element = content.parse()?;
    content.parse::<Token![;]>()?;
    let span = content.span();
    match number(&content)? {
        count @ 1..=MAX_ELEMENTS => Ok((element, Some(count))),
        _ => Err(Error::new(span, format!("an array has 1 to {MAX_ELEMENTS} elements"))),
    }
}

fn member(input: ParseStream, docs: Vec<Attribute>) -> Result<Member> {
    let offset = number(input)?;
    input.parse::<Token![=>]>()?;
    let name = name(input, docs)?;
    input.parse::<Token![:]>()?;
    let (element, count) = member_type(input)?;
    let bits = [8, 16, 32, 64].into_iter().find(|bits| element == format!("u{bits}"));
    let extras = [Some("alternate"), bits.and(Some("reset")), count.and(Some("stride"))];
    let extras: Vec<_> = extras.into_iter().flatten().collect();
    let words = Words::parse(input, Behavior::PLAIN, bits.map_or(0, |_| 3), &extras)?;
    let kind = match bits {
        Some(bits) => Kind::Register(Register {
            bits,
            reset: words.reset.unwrap_or(0),
            behavior: words.behavior,
            fields: list(input, |input, docs| field(input, docs, words.behavior))?,
        }),
        None => Kind::Block(element),
    };
    Ok(Member { name, offset, count, stride: words.stride, alternate: words.alternate, kind })
}

syn::custom_keyword!(block);
syn::custom_keyword!(size);

impl Parse for Block {
    fn parse(input: ParseStream) -> Result<Self> {
        let docs = Attribute::parse_outer(input)?;
        let visibility = input.parse()?;
        input.parse::<block>()?;
        let ident = input.fork().parse()?;
        let name = name(input, docs)?;
        let declared_size = input.parse::<Option<size>>()?.map(|_| number(input)).transpose()?;
        if !input.peek(token::Brace) {
            return Err(input.error("expected the block's members, in braces"));
        }
        Ok(Self { visibility, ident, name, declared_size, members: list(input, member)?, extent: None })
    }
}

impl Parse for Declarations {
    fn parse(input: ParseStream) -> Result<Self> {
        let krate = input.parse::<TokenTree>()?.into();
        input.parse::<Token![;]>()?;
        let mut blocks = Vec::new();
        while !input.is_empty() {
            blocks.push(input.parse()?);
        }
        Ok(Self { krate, blocks })
    }
}
