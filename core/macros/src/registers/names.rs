//! Rust names for a datasheet's names.

use std::collections::HashSet;

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::model::Name;

const KEYWORDS: &str = "_ Self abstract as async await become box break const continue crate do dyn else enum \
    extern false final fn for gen if impl in let loop macro match mod move mut override priv pub ref return \
    self static struct super trait true try type typeof unsafe unsized use virtual where while yield";

/// Splits `UART_CTRL`, `uartCtrl` or `uart-ctrl` into `uart` and `ctrl`.
fn words(text: &str) -> Vec<String> {
    let mut words = vec![String::new()];
    let mut after_lowercase = false;
    for letter in text.chars() {
        if !letter.is_ascii_alphanumeric() || after_lowercase && letter.is_ascii_uppercase() {
            words.push(String::new());
        }
        if let (Some(word), true) = (words.last_mut(), letter.is_ascii_alphanumeric()) {
            word.push(letter.to_ascii_lowercase());
        }
        after_lowercase = letter.is_ascii_lowercase();
    }
    words.retain(|word| !word.is_empty());
    words
}

/// The names taken in one Rust scope. A name that is taken, or is a keyword, gets a trailing underscore.
pub struct Scope(HashSet<String>);

impl Scope {
    pub fn new(reserved: &[&str]) -> Self {
        Self(reserved.iter().map(|name| name.to_string()).collect())
    }

    /// For a method or a module: the alias, or else the name in `snake_case`.
    pub fn snake(&mut self, name: &Name) -> Ident {
        self.claim(name.alias.as_ref().map_or_else(|| words(&name.text).join("_"), Ident::to_string), name)
    }

    /// For a type or a variant: the alias or the name in `CamelCase`.
    pub fn camel(&mut self, name: &Name) -> Ident {
        let mut camel = String::new();
        for word in words(&name.alias.as_ref().map_or_else(|| name.text.clone(), Ident::to_string)) {
            let digit = |letter: char| letter.is_ascii_digit();
            if camel.ends_with(digit) && word.starts_with(digit) {
                camel.push('_');
            }
            camel += &word[..1].to_ascii_uppercase();
            camel += &word[1..];
        }
        self.claim(camel, name)
    }

    fn claim(&mut self, text: String, name: &Name) -> Ident {
        let mut text = text.trim_start_matches("r#").to_string();
        if text.is_empty() || text.starts_with(|letter: char| letter.is_ascii_digit()) {
            text.insert(0, '_');
        }
        if KEYWORDS.split(' ').any(|keyword| keyword == text) {
            text.push('_');
        }
        while !self.0.insert(text.clone()) {
            text.push('_');
        }
        Ident::new(&text, name.span)
    }
}

impl Name {
    /// The doc comments, or else the datasheet's name.
    pub fn documentation(&self) -> TokenStream {
        let docs = &self.docs;
        if docs.is_empty() {
            let text: String =
                self.text.chars().filter(|letter| *letter != '`' && !letter.is_control()).collect();
            let text = format!("`{text}`");
            return quote!(#[doc = #text]);
        }
        quote!(#(#docs)*)
    }
}
