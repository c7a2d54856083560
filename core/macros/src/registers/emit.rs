//! The Rust for checked blocks. It only names things: what an access does is in `tintype_core::registers`.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};

use super::enums;
use super::model::{Behavior, Block, Declarations, Field, Kind, Member, Name, Register};
use super::names::Scope;

pub fn declarations(declarations: &Declarations) -> TokenStream {
    let krate = &declarations.krate;
    let emitter = Emitter { api: quote!(#krate::registers) };
    let types: Vec<_> = declarations.blocks.iter().map(|block| block.name.text.as_str()).collect();
    let mut modules = Scope::new(&types);
    declarations.blocks.iter().map(|block| emitter.block(block, &modules.snake(&block.name))).collect()
}

fn number(value: u64) -> Literal {
    Literal::u64_unsuffixed(value)
}

/// The narrowest unsigned type of at least `bits` bits.
fn integer(bits: u64) -> Ident {
    format_ident!("u{}", bits.next_power_of_two().max(8))
}

/// Modules named after registers must not hide the types and crates that the generated code names.
const PRELUDE: &[&str] = &["bool", "core", "u8", "u16", "u32", "u64"];

struct Emitter {
    /// The path of the module `registers`.
    api: TokenStream,
}

impl Emitter {
    fn behavior(&self, behavior: Behavior) -> TokenStream {
        let api = &self.api;
        if behavior == Behavior::PLAIN {
            return quote!(#api::Behavior::PLAIN);
        }
        let [access, write, read] = behavior.0.map(|variant| format_ident!("{variant}"));
        quote!(#api::Behavior::new(#api::Access::#access, #api::WriteEffect::#write, #api::ReadAction::#read))
    }

    fn block(&self, block: &Block, module: &Ident) -> TokenStream {
        let (api, Block { visibility, ident, name, .. }) = (&self.api, block);
        let (size, align) = block.extent.map_or((0, 1), |extent| (extent.size, extent.align));
        let (size, align, text, docs) = (number(size), number(align), &name.text, name.documentation());
        let (mut methods, mut items) = (Scope::new(&["at"]), Scope::new(PRELUDE));
        let (mut accessors, mut types) = (TokenStream::new(), TokenStream::new());
        for member in &block.members {
            let part = match &member.kind {
                Kind::Block(inner) => quote!(#inner<Bus_>),
                Kind::Register(register) => {
                    let value = items.camel(&member.name);
                    types.extend(self.register(&member.name, register, &value, &mut items));
                    match register.fields.is_empty() {
                        true => quote!(#api::typed::Word<Bus_, #module::#value>),
                        false => quote!(#api::typed::Reg<Bus_, #module::#value>),
                    }
                }
            };
            accessors.extend(self.accessor(member, &methods.snake(&member.name), &part));
        }
        let specs = block.members.iter().map(|member| self.member_spec(member));
        let module_doc = format!("The register values, fields and enums of `{ident}`.");
        let allow =
            quote!(#[allow(dead_code, non_camel_case_types, non_snake_case, clippy::all, rustdoc::all)]);
        quote! {
            #docs
            #allow
            #visibility struct #ident<Bus_ = ()>(#api::typed::Region<Bus_, Self>);

            impl<Bus_: ::core::marker::Copy> ::core::marker::Copy for #ident<Bus_> {}

            impl<Bus_: ::core::marker::Copy> ::core::clone::Clone for #ident<Bus_> {
                fn clone(&self) -> Self {
                    *self
                }
            }

            #allow
            impl<Bus_: #api::Bus + ::core::marker::Copy> #ident<Bus_> {
                /// The block at `address`, unless that is misaligned or the bus does not admit it.
                #[inline(always)]
                pub fn at(bus: Bus_, address: usize) -> ::core::result::Result<Self, #api::Error> {
                    #api::typed::Region::at(bus, address)
                }

                #accessors
            }

            impl<Bus_> #api::typed::Part<Bus_> for #ident<Bus_> {
                const SIZE: usize = #size;
                const ALIGN: usize = #align;

                #[inline(always)]
                fn new(region: #api::typed::Region<Bus_, Self>) -> Self {
                    Self(region)
                }
            }

            impl<Bus_> #api::typed::Declaration for #ident<Bus_> {
                const SPEC: #api::map::Spec<'static> = #api::map::Spec::block(#text, 0, #size).children(&[#(#specs),*]);
            }

            #[doc = #module_doc]
            #allow
            #visibility mod #module { #types }
        }
    }

    fn accessor(&self, member: &Member, method: &Ident, part: &TokenStream) -> TokenStream {
        let (api, docs, offset) = (&self.api, member.name.documentation(), number(member.offset));
        let signature_and_body = match member.count.zip(member.stride) {
            None => quote!((&self) -> #part { self.0.part::<#offset, _>() }),
            Some((count, stride)) => {
                let (count, stride) = (number(count), number(stride));
                quote! {
                    (&self, index: usize) -> ::core::result::Result<#part, #api::Error> {
                        self.0.element::<#offset, #count, #stride, _>(index)
                    }
                }
            }
        };
        quote!(#docs #[inline(always)] pub fn #method #signature_and_body)
    }

    /// The type `value` of what is read, and the module with the type of changes and the enums.
    fn register(&self, name: &Name, register: &Register, value: &Ident, items: &mut Scope) -> TokenStream {
        let (api, docs) = (&self.api, name.documentation());
        let (word, width) = (integer(register.bits.into()), format_ident!("W{}", register.bits));
        let (reset, behavior) = (number(register.reset), self.behavior(register.behavior));
        let masks = register.fields.iter().map(|field| number(field.mask()));
        let behaviors = register.fields.iter().map(|field| self.behavior(field.behavior));
        let any = |allows: fn(Behavior) -> bool| {
            allows(register.behavior) || register.fields.iter().any(|field| allows(field.behavior))
        };
        let readable = any(Behavior::readable).then(|| quote!(impl #api::typed::Readable for #value {}));
        let writable = any(Behavior::writable).then(|| quote!(impl #api::typed::Writable for #value {}));
        let definition = match register.fields.is_empty() {
            true => quote!(pub enum #value {}),
            false => self.fields(name, register, value, &items.snake(name)),
        };
        quote! {
            #docs
            #definition

            impl #api::typed::Register for #value {
                type Bits = #word;
                const RULES: #api::Rules =
                    #api::Rules::new(#api::Width::#width, #reset, #behavior) #(.field(#masks, #behaviors))*;
            }

            #readable
            #writable
        }
    }

    fn fields(&self, name: &Name, register: &Register, value: &Ident, module: &Ident) -> TokenStream {
        let (api, word) = (&self.api, integer(register.bits.into()));
        let (mut methods, mut types) = (Scope::new(&[]), Scope::new(&["Changes"]));
        let (mut getters, mut setters, mut items) = (Vec::new(), Vec::new(), Vec::new());
        let mut declared: Vec<(&Field, Ident)> = Vec::new();
        for field in &register.fields {
            let (method, docs) = (methods.snake(&field.name), field.name.documentation());
            let (lsb, width, holder) = (number(field.lsb), number(field.width), integer(field.width));
            let mask = number(field.mask() >> field.lsb);
            let bits = quote!((self.0 >> #lsb & #mask));
            let (read, getter, written, setter) = if !field.values.is_empty() {
                let ident = types.camel(&field.name);
                match declared.iter().find(|(earlier, _)| enums::alike(earlier, field)) {
                    Some((_, shared)) => items.push(quote!(#docs pub type #ident = #shared;)),
                    None => {
                        items.push(enums::declare(field, &ident, &holder));
                        declared.push((field, ident.clone()));
                    }
                }
                let getter = quote!(#module::#ident::decode(#bits as u64));
                (quote!(#module::#ident), getter, quote!(#ident), quote!(named(#lsb, #width, value.encode())))
            } else {
                let (holder, getter) = match field.width {
                    1 => (quote!(bool), quote!(#bits != 0)),
                    _ => (quote!(#holder), quote!(#bits as #holder)),
                };
                (holder.clone(), getter, holder, quote!(field(#lsb, #width, value as u64)))
            };
            if field.behavior.readable() {
                getters.push(quote!(#docs #[inline(always)] pub const fn #method(self) -> #read { #getter }));
            }
            if field.behavior.writable() {
                setters.push(quote! {
                    #docs #[inline(always)] pub const fn #method(self, value: #written) -> Self { Self(self.0.#setter) }
                });
            }
        }
        let docs = name.documentation();
        quote! {
            #[derive(Clone, Copy, Debug, PartialEq, Eq)]
            pub struct #value(#[doc = "All the bits."] pub #word);

            impl #value { #(#getters)* }

            impl #api::typed::Fields for #value {
                type Changes = #module::Changes;

                #[inline(always)]
                fn from_bits(bits: #word) -> Self {
                    Self(bits)
                }

                #[inline(always)]
                fn collect(name_fields: impl FnOnce(Self::Changes) -> Self::Changes) -> #api::typed::Changes {
                    name_fields(#module::Changes(#api::typed::Changes::NONE)).0
                }
            }

            #docs
            pub mod #module {
                /// The fields that one `write` or `modify` names, and their new values.
                #[must_use]
                pub struct Changes(pub(super) #api::typed::Changes);

                impl Changes { #(#setters)* }

                #(#items)*
            }
        }
    }

    /// The part of a `Spec` that says how it behaves and what it holds.
    fn spec_tail(&self, behavior: Behavior, children: Vec<TokenStream>) -> TokenStream {
        let behavior = (behavior != Behavior::PLAIN).then(|| self.behavior(behavior)).into_iter();
        let children = (!children.is_empty()).then(|| quote!(.children(&[#(#children),*])));
        quote!(#(.behavior(#behavior))* #children)
    }

    fn member_spec(&self, member: &Member) -> TokenStream {
        let (api, text, offset) = (&self.api, &member.name.text, number(member.offset));
        let array = member.count.zip(member.stride).map(|(count, stride)| {
            let (count, stride) = (number(count), number(stride));
            quote!(.array(#count, #stride))
        });
        match &member.kind {
            Kind::Block(inner) => {
                quote!(<#inner<Bus_> as #api::typed::Declaration>::SPEC.placed(#text, #offset) #array)
            }
            Kind::Register(register) => {
                let (width, reset) = (format_ident!("W{}", register.bits), number(register.reset));
                let fields = register.fields.iter().map(|field| self.field_spec(field)).collect();
                let tail = self.spec_tail(register.behavior, fields);
                quote!(#api::map::Spec::register(#text, #offset, #api::Width::#width).reset(#reset) #tail #array)
            }
        }
    }

    fn field_spec(&self, field: &Field) -> TokenStream {
        let (api, text, lsb, width) = (&self.api, &field.name.text, number(field.lsb), number(field.width));
        let values = field.values.iter().map(|named| {
            let (text, value, tail) =
                (&named.name.text, number(named.value), self.spec_tail(named.usage, vec![]));
            quote!(#api::map::Spec::value(#text, #value) #tail)
        });
        let tail = self.spec_tail(field.behavior, values.collect());
        quote!(#api::map::Spec::field(#text, #lsb, #width) #tail)
    }
}
