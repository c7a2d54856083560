//! `#[derive(Trace)]` and `#[derive(Native)]`.

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Data, DeriveInput, Error, Fields, Result, parse_quote};

/// A match arm that traces each member once.
fn arm(path: TokenStream, fields: &Fields) -> TokenStream {
    let names: Vec<_> = (0..fields.len()).map(|index| format_ident!("member{index}")).collect();
    let members = fields.members();
    let steps = fields.iter().zip(&names).map(|(field, name)| {
        quote_spanned!(proc_macro2::Span::call_site().located_at(field.ty.span())=> ::tintype_core::__private::Probe(#name).trace_member(tracer);)
    });
    quote!(#path { #(#members: #names),* } => { #(#steps)* })
}

pub fn trace(input: &DeriveInput) -> Result<TokenStream> {
    let arms = match &input.data {
        Data::Struct(data) => vec![arm(quote!(Self), &data.fields)],
        Data::Enum(data) => data
            .variants
            .iter()
            .map(|variant| (&variant.ident, &variant.fields))
            .map(|(name, fields)| arm(quote!(Self::#name), fields))
            .collect(),
        Data::Union(_) => return Err(Error::new(input.span(), "a union cannot be traced")),
    };
    let mut generics = input.generics.clone();
    generics
        .type_params_mut()
        .for_each(|parameter| parameter.bounds.push(parse_quote!(::tintype_core::Trace)));
    let holds_values = generics.lifetimes().count() + generics.type_params().count() != 0;
    let (name, (parameters, arguments, bounds)) = (&input.ident, generics.split_for_impl());
    Ok(quote! {
        // SAFETY: each member is traced once if it is `Trace`, and else must be `Send + 'static`.
        unsafe impl #parameters ::tintype_core::Trace for #name #arguments #bounds {
            const HOLDS_VALUES: bool = #holds_values;

            #[allow(unused)]
            fn trace(&self, tracer: &::tintype_core::Tracer) {
                use ::tintype_core::__private::PlainMember as _;
                match self { #(#arms)* }
            }
        }
    })
}

pub fn native(input: &DeriveInput) -> Result<TokenStream> {
    let name = &input.ident;
    if input.generics.params.len() > input.generics.lifetimes().count().min(1) {
        return Err(Error::new(
            input.generics.span(),
            "a payload can have one lifetime, and no other parameter",
        ));
    }
    let (any, fixed) = match input.generics.params.len() {
        0 => (quote!(#name), quote!(#name)),
        _ => (quote!(#name<'r>), quote!(#name<'static>)),
    };
    let mut item: syn::Type = parse_quote!(());
    for attribute in input.attrs.iter().filter(|attribute| attribute.path().is_ident("native")) {
        attribute.parse_nested_meta(|option| {
            if !option.path.is_ident("items") {
                return Err(option.error("expected `items = TYPE`"));
            }
            item = option.value()?.parse()?;
            Ok(())
        })?;
    }
    let trace = trace(input)?;
    Ok(quote! {
        #trace
        const _: () = {
            use ::tintype_core::{StaticType, __private::Layout};
            static LAYOUT: Layout = Layout::of::<#fixed>();
            // SAFETY: it is given its own address, and the layout of a `Native`.
            static OPAQUE: StaticType = unsafe {
                StaticType::new(&raw const OPAQUE, ::tintype_core::static_name!("opaque"), &raw const LAYOUT, &[])
            };
            // SAFETY: the two statics serve this type alone.
            unsafe impl<'r> ::tintype_core::Native<'r> for #any {
                type Item = #item;
                const LAYOUT: *const Layout = &raw const LAYOUT;
                const OPAQUE: *const StaticType = &raw const OPAQUE;
            }
        };
    })
}
