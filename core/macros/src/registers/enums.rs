//! The Rust enum for a field's enumerated values.

use std::collections::HashSet;

use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;

use super::model::{EnumValue, Field};
use super::names::Scope;

/// Whether two fields can share one enum.
pub fn alike(one: &Field, other: &Field) -> bool {
    fn key(named: &EnumValue) -> impl PartialEq {
        (&named.name.text, &named.name.alias, named.value, named.usage)
    }
    one.width == other.width && one.values.iter().map(key).eq(other.values.iter().map(key))
}

/// Declares the enum `ident`, with `decode` and `encode`. `number` is the integer type that holds the field.
///
/// A name may appear once for reads and once for writes, and several names may share a number. Where some
/// number has no name, the variant `Other` carries it.
pub fn declare(field: &Field, ident: &Ident, number: &Ident) -> TokenStream {
    let mut scope = Scope::new(&["Other"]);
    let mut variants: Vec<(&EnumValue, Ident)> = Vec::new();
    let (mut decoded, mut encoded, mut numbers_written) = (HashSet::new(), HashSet::new(), HashSet::new());
    let (mut decode, mut encode) = (Vec::new(), Vec::new());
    for named in &field.values {
        let index = variants.iter().position(|(earlier, _)| earlier.name.text == named.name.text);
        let index = index.unwrap_or_else(|| {
            variants.push((named, scope.camel(&named.name)));
            variants.len() - 1
        });
        let (variant, value) = (&variants[index].1, Literal::u64_unsuffixed(named.value));
        if named.usage.readable() && decoded.insert(named.value) {
            decode.push((quote!(#value), quote!(Self::#variant)));
        }
        if named.usage.writable() && encoded.insert(index) {
            numbers_written.insert(named.value);
            encode.push(quote!(Self::#variant => ::core::option::Option::Some(#value),));
        }
    }
    let complete =
        |numbers: &HashSet<u64>| Some(numbers.len() as u64) == 1u64.checked_shl(field.width as u32);
    let other = !(complete(&decoded) && complete(&numbers_written));
    match decode.last_mut() {
        Some(last) if complete(&decoded) => last.0 = quote!(_),
        _ => decode.push((quote!(_), quote!(Self::Other(bits as #number)))),
    }
    if other {
        encode.push(quote!(Self::Other(bits) => ::core::option::Option::Some(bits as u64),));
    }
    if encoded.len() < variants.len() {
        encode.push(quote!(_ => ::core::option::Option::None,));
    }
    let other = other.then(|| quote!(#[doc = "Any number, such as one that has no name."] Other(#number),));
    let (patterns, results): (Vec<_>, Vec<_>) = decode.into_iter().unzip();
    let docs = field.name.documentation();
    let variants = variants.iter().map(|(named, variant)| {
        let docs = named.name.documentation();
        quote!(#docs #variant,)
    });
    quote! {
        #docs
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum #ident { #(#variants)* #other }

        impl #ident {
            #[inline(always)]
            pub(super) const fn decode(bits: u64) -> Self {
                match bits { #(#patterns => #results,)* }
            }

            #[inline(always)]
            const fn encode(self) -> ::core::option::Option<u64> {
                match self { #(#encode)* }
            }
        }
    }
}
