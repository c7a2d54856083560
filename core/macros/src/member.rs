//! The entries of a table: for each function, a shim that converts its arguments and its result.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{
    Attribute, Error, Expr, FnArg, ImplItem, ImplItemConst, ImplItemFn, ItemImpl, Meta, Result, Token,
};

/// The table that the entries belong to.
pub struct Owner {
    pub address: TokenStream,
    pub self_type: TokenStream,
    pub is_module: bool,
}

/// What a function's attributes say.
#[derive(Default)]
struct Marks {
    name: Option<String>,
    /// `getter`, `setter`, `classmethod` or `staticmethod`.
    role: Option<String>,
    /// The first and last slot of each suite.
    slots: Vec<(Expr, Expr)>,
    /// How many parameters are positional only, and how many keyword only.
    keywords: Option<(usize, usize)>,
    conditions: Vec<TokenStream>,
}

impl Marks {
    /// Takes the marks out of the attributes, and leaves the rest.
    fn take(attributes: &mut Vec<Attribute>) -> Result<Self> {
        let mut marks = Marks::default();
        for attribute in std::mem::take(attributes) {
            match attribute.path().to_token_stream().to_string().as_str() {
                "name" => {
                    marks.name = Some(
                        syn::parse2::<syn::LitStr>(
                            attribute.meta.require_name_value()?.value.to_token_stream(),
                        )?
                        .value(),
                    )
                }
                role @ ("getter" | "setter" | "classmethod" | "staticmethod") => {
                    marks.role = Some(role.into())
                }
                "slots" => {
                    for suite in attribute.parse_args_with(Punctuated::<Expr, Token![,]>::parse_terminated)? {
                        marks.slots.push(match suite {
                            Expr::Range(syn::ExprRange { start: Some(first), end: Some(last), .. }) => {
                                (*first, *last)
                            }
                            single => (single.clone(), single),
                        });
                    }
                }
                "keywords" => marks.keywords = Some(keyword_options(&attribute)?),
                other => {
                    if other == "cfg" {
                        marks.conditions.push(attribute.meta.require_list()?.tokens.clone());
                    }
                    attributes.push(attribute);
                }
            }
        }
        Ok(marks)
    }

    fn is(&self, role: &str) -> bool {
        self.role.as_deref() == Some(role)
    }

    fn condition(&self) -> TokenStream {
        let conditions = &self.conditions;
        quote!(all(#(#conditions),*))
    }
}

fn keyword_options(attribute: &Attribute) -> Result<(usize, usize)> {
    let mut counts = (0, 0);
    if !matches!(attribute.meta, Meta::Path(_)) {
        attribute.parse_nested_meta(|option| {
            let count = match option.path.get_ident().map(ToString::to_string).as_deref() {
                Some("positional_only") => &mut counts.0,
                Some("keyword_only") => &mut counts.1,
                _ => return Err(option.error("expected `positional_only` or `keyword_only`")),
            };
            *count = option.value()?.parse::<syn::LitInt>()?.base10_parse()?;
            Ok(())
        })?;
    }
    Ok(counts)
}

/// Where a parameter's value comes from.
#[derive(PartialEq)]
enum Source {
    Receiver,
    Runtime,
    Slot,
    Rest,
    Argument { name: String, optional: bool },
}

/// Puts errors at the user's code, while names still resolve to the shim's.
fn at(code: &impl Spanned) -> Span {
    Span::call_site().located_at(code.span())
}

fn last_name(ty: &syn::Type) -> String {
    match ty {
        syn::Type::Path(path) => {
            path.path.segments.last().map(|last| last.ident.to_string()).unwrap_or_default()
        }
        syn::Type::Reference(reference) => format!("&{}", last_name(&reference.elem)),
        syn::Type::Tuple(tuple) if tuple.elems.is_empty() => "()".into(),
        _ => String::new(),
    }
}

fn source(parameter: &FnArg) -> Source {
    let FnArg::Typed(parameter) = parameter else { return Source::Receiver };
    let name = match &*parameter.pat {
        syn::Pat::Ident(pattern) => pattern.ident.unraw().to_string().trim_start_matches('_').to_owned(),
        _ => String::new(),
    };
    match (name.as_str(), last_name(&parameter.ty).as_str()) {
        ("this" | "cls", _) => Source::Receiver,
        (_, "Rt") => Source::Runtime,
        (_, "Slot") => Source::Slot,
        (_, "Args") => Source::Rest,
        (_, ty) => Source::Argument { optional: ty == "Option", name },
    }
}

struct Function {
    name: String,
    marks: Marks,
    /// An expression of `rt`, `this` and `args`. It relies on the bounds.
    body: TokenStream,
    least: u8,
    most: TokenStream,
}

impl Function {
    fn new(function: &mut ImplItemFn, owner: &Owner) -> Result<Self> {
        let (marks, signature) = (Marks::take(&mut function.attrs)?, &function.sig);
        let own_name = signature.ident.unraw().to_string();
        let name = marks.name.clone().unwrap_or_else(|| {
            own_name.strip_prefix("set_").filter(|_| marks.is("setter")).unwrap_or(&own_name).into()
        });
        let sources: Vec<_> = signature.inputs.iter().map(source).collect();
        let named = |sources: &[Source]| {
            sources.iter().filter(|source| matches!(source, Source::Argument { .. })).count()
        };
        let rest = sources.iter().position(|source| *source == Source::Rest);
        let (count, after_rest) = (named(&sources), rest.map_or(0, |rest| named(&sources[rest..])));
        let required = sources
            .iter()
            .rposition(|source| matches!(source, Source::Argument { optional: false, .. }))
            .map_or(0, |last| named(&sources[..=last]));
        // With `Args` last, the keywords go there as they are.
        let binding = marks.keywords.filter(|_| rest.is_none() || after_rest != 0);
        let positional = count
            .checked_sub(after_rest.max(binding.map_or(0, |counts| counts.1)))
            .filter(|&count| count < 128);
        let positional = positional.ok_or_else(|| Error::new(signature.span(), "too many parameters"))?;
        if (after_rest != 0 && binding.is_none())
            || (marks.is("getter") && count != 0)
            || (marks.is("setter") && count != 1)
        {
            return Err(Error::new(
                signature.span(),
                "these parameters do not suit the function's attributes",
            ));
        }

        let (core, mut index, mut signature_text) = (quote!(::tintype_core), 0usize, String::new());
        let arguments = sources.iter().zip(&signature.inputs).map(|(source, input)| {
            let convert = |value| quote_spanned!(at(input)=> #core::FromValue::from_value(rt, #value)?);
            match source {
                Source::Receiver => convert(quote!(this)),
                Source::Runtime => quote!(rt),
                Source::Slot => quote!(args.slot()),
                Source::Rest if binding.is_some() => quote!(args.skip(#positional).without_keywords()),
                Source::Rest => quote!(args.skip(#positional)),
                Source::Argument { name, optional } => {
                    let given =
                        if binding.is_some() { quote!(bound[#index]) } else { quote!(args.get(#index)) };
                    signature_text += if index < binding.map_or(0, |counts| counts.0) { "" } else { name };
                    signature_text += " ";
                    index += 1;
                    let value = convert(quote!(value));
                    match optional {
                        true => quote!(match #given { Some(value) => #value, None => None }),
                        false => quote!({ let value = unsafe { #given.unwrap_unchecked() }; #value }),
                    }
                }
            }
        });
        let (self_type, ident, arguments) =
            (&owner.self_type, &signature.ident, arguments.collect::<Vec<_>>());
        let call = quote!(<#self_type>::#ident(#(#arguments),*));
        let output = signature.output.to_token_stream().to_string().replace(' ', "");
        let result = match (name.as_str(), output.as_str()) {
            ("__new__", "->Self") => quote!(#core::__private::construct(rt, this, #call)),
            ("__new__", "->Result<Self>") => quote!(#core::__private::construct(rt, this, #call?)),
            ("__next__", _) => {
                quote_spanned!(at(&signature.output)=> #core::__private::IntoNext::into_next(#call, rt))
            }
            _ => quote_spanned!(at(&signature.output)=> #core::IntoValue::into_value(#call, rt)),
        };
        let (required, positional) = (required as u8, positional as u8);
        let bind = binding.map(|_| {
            quote! {
                let mut bound = [None; #count];
                args.bind(rt, &(#signature_text, #required, #positional), &mut bound)?;
            }
        });
        let least = if binding.is_some() { 0 } else { required };
        let most = if rest.is_some() { quote!(#core::__private::ANY) } else { quote!(#positional) };
        Ok(Function { name, marks, body: quote!({ #bind #result }), least, most })
    }

    fn kind(&self, owner: &Owner) -> TokenStream {
        match self.name.as_str() {
            _ if self.marks.is("getter") => quote!(GetSet),
            _ if owner.is_module || self.marks.is("staticmethod") => quote!(Function),
            _ if self.marks.is("classmethod") => quote!(ClassMethod),
            "__new__" => quote!(Constructor),
            name if !self.marks.slots.is_empty() || (name.starts_with("__") && name.ends_with("__")) => {
                quote!(Slot)
            }
            _ => quote!(Method),
        }
    }

    /// One entry, or one for each suite. `setter` goes with a getter.
    fn entries(&self, setter: Option<&Function>, owner: &Owner) -> Vec<TokenStream> {
        let (core, Function { name, body, least, most, .. }) = (quote!(::tintype_core), self);
        let (bounds, set) = match setter {
            Some(Function { marks, body, least, .. }) => {
                let condition = marks.condition();
                (
                    quote!((#least, cfg!(#condition) as u8)),
                    quote!(#[cfg(#condition)] if args.slot() != #core::Slot::Get { return #body; }),
                )
            }
            None if self.marks.keywords.is_some() => {
                (quote!((#least + #core::__private::KEYWORDS, #most)), quote!())
            }
            None => (quote!((#least, #most)), quote!()),
        };
        let (condition, kind, address) = (self.marks.condition(), self.kind(owner), &owner.address);
        // SAFETY: the owner is the static being made, and the shim unwraps only what the bounds, or `bind`, ensure.
        let entry = quote! {{
            #[allow(unused_variables, clippy::all)]
            unsafe fn shim<'r>(rt: #core::Rt<'r>, this: &#core::Value<'r>, args: #core::Args<'_, 'r>) -> #core::Result<#core::Value<'r>> {
                #set
                #body
            }
            unsafe { #core::__private::Member::function(#address, #core::static_name!(#name), #core::__private::Kind::#kind, #bounds, shim) }
        }};
        if self.marks.slots.is_empty() {
            return vec![quote!(#[cfg(#condition)] #entry)];
        }
        let suites = self.marks.slots.iter();
        suites.map(|(first, last)| quote!(#[cfg(#condition)] { (#entry).suite(#core::Slot::#first, #core::Slot::#last) })).collect()
    }
}

fn constant(mut item: ImplItemConst, owner: &Owner) -> Result<TokenStream> {
    let marks = Marks::take(&mut item.attrs)?;
    let (core, expression, ty) = (quote!(::tintype_core), &item.expr, &item.ty);
    let value = match last_name(ty).as_str() {
        "()" => quote!(#core::Value::NONE),
        "bool" => quote!(#core::Value::bool(#expression)),
        "i8" | "i16" | "i32" | "isize" => {
            quote!(#core::Value::int({ let number: #ty = #expression; number as isize }))
        }
        "u8" | "u16" | "u32" | "usize" => {
            quote!(#core::Value::word({ let number: #ty = #expression; number as usize }))
        }
        "&str" => quote!(#core::static_name!(#expression).value()),
        "Value" => quote!(#expression),
        _ => quote!({ let constant: #ty = #expression; constant.value() }),
    };
    let (name, condition, address) =
        (marks.name.clone().unwrap_or(item.ident.unraw().to_string()), marks.condition(), &owner.address);
    Ok(quote!(#[cfg(#condition)] {
        let value = #value;
        unsafe { #core::__private::Member::constant(#address, #core::static_name!(#name), value) }
    }))
}

/// The entries for a block, from which it takes the constants and the attributes that only it understands.
pub fn entries(block: &mut ItemImpl, owner: &Owner) -> Result<Vec<TokenStream>> {
    let (mut functions, mut constants) = (Vec::new(), Vec::new());
    for item in std::mem::take(&mut block.items) {
        match item {
            ImplItem::Const(item) => constants.push(constant(item, owner)?),
            ImplItem::Fn(mut function) => {
                functions.push((Function::new(&mut function, owner)?, function.sig.ident.span()));
                block.items.push(ImplItem::Fn(function));
            }
            other => return Err(Error::new(other.span(), "expected a function or a constant")),
        }
    }
    // The runtime finds a descriptor's methods at the start of its table.
    functions.sort_by_key(|(function, _)| {
        ["__get__", "__set__"].iter().position(|name| *name == function.name).unwrap_or(2)
    });
    let partner = |of: &Function, role| {
        functions.iter().map(|entry| &entry.0).find(|other| other.marks.is(role) && other.name == of.name)
    };
    let mut entries = Vec::new();
    for (function, span) in &functions {
        if !function.marks.is("setter") {
            entries.extend(
                function.entries(partner(function, "setter").filter(|_| function.marks.is("getter")), owner),
            );
        } else if partner(function, "getter").is_none() {
            return Err(Error::new(*span, "a setter needs a getter"));
        }
    }
    entries.extend(constants);
    Ok(entries)
}
