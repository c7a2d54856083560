//! The macros of `tintype-core`, which re-exports and documents them.

mod member;
mod native;
mod registers;
mod table;

use proc_macro::TokenStream;

fn finish(result: syn::Result<proc_macro2::TokenStream>) -> TokenStream {
    result.unwrap_or_else(syn::Error::into_compile_error).into()
}

#[allow(missing_docs)]
#[proc_macro_derive(Trace)]
pub fn derive_trace(input: TokenStream) -> TokenStream {
    finish(syn::parse(input).and_then(|input| native::trace(&input)))
}

#[allow(missing_docs)]
#[proc_macro_derive(Native, attributes(native))]
pub fn derive_native(input: TokenStream) -> TokenStream {
    finish(syn::parse(input).and_then(|input| native::native(&input)))
}

#[allow(missing_docs)]
#[proc_macro_attribute]
pub fn class(options: TokenStream, block: TokenStream) -> TokenStream {
    finish(syn::parse(options).and_then(|options| table::class(options, syn::parse(block)?)))
}

#[allow(missing_docs)]
#[proc_macro_attribute]
pub fn module(options: TokenStream, block: TokenStream) -> TokenStream {
    finish(syn::parse(options).and_then(|options| table::module(options, syn::parse(block)?)))
}

#[allow(missing_docs)]
#[proc_macro]
pub fn declare_registers(input: TokenStream) -> TokenStream {
    finish(registers::expand(input.into()))
}
