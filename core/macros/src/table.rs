//! `#[class]` and `#[module]`: an `impl` block becomes a static table of members.

use crate::member::{self, Owner};
use proc_macro2::TokenStream;
use quote::quote;
use syn::parse::{Parse, ParseStream};
use syn::spanned::Spanned;
use syn::{Error, Expr, Ident, ItemImpl, LitStr, Result, Token};

/// The options that set a flag, and that flag. The last two are for `type` and `object` themselves.
const FLAGS: [(&str, &str); 7] = [
    ("subclass", "SUBCLASS"),
    ("dict", "DICT"),
    ("weakref", "WEAK"),
    ("binds", "BINDS"),
    ("sequence", "SEQUENCE"),
    ("slots_after_items", "SLOTS_AFTER_ITEMS"),
    ("metaclass_root", "METACLASS"),
];

pub struct Options {
    item: Ident,
    name: Option<LitStr>,
    module: Option<LitStr>,
    base: Option<Expr>,
    metaclass: Option<Expr>,
    data: Option<Expr>,
    switches: Vec<Ident>,
}

impl Parse for Options {
    fn parse(input: ParseStream) -> Result<Self> {
        let item = input.parse()?;
        let mut options = Options {
            item,
            name: None,
            module: None,
            base: None,
            metaclass: None,
            data: None,
            switches: vec![],
        };
        while input.parse::<Option<Token![,]>>()?.is_some() && !input.is_empty() {
            let key: Ident = input.parse()?;
            match (key.to_string().as_str(), input.parse::<Option<Token![=]>>()?.is_some()) {
                ("name", true) => options.name = Some(input.parse()?),
                ("module", true) => options.module = Some(input.parse()?),
                ("base", true) => options.base = Some(input.parse()?),
                ("metaclass", true) => options.metaclass = Some(input.parse()?),
                ("data", true) => options.data = Some(input.parse()?),
                (switch, false) if switch == "object_root" || FLAGS.iter().any(|flag| flag.0 == switch) => {
                    options.switches.push(key)
                }
                _ => return Err(Error::new(key.span(), "unknown option")),
            }
        }
        Ok(options)
    }
}

impl Options {
    fn has(&self, switch: &str) -> bool {
        self.switches.iter().any(|given| given == switch)
    }
}

/// What both kinds of table have.
struct Table {
    /// The static's documentation.
    docs: TokenStream,
    name: TokenStream,
    /// The `impl`'s type, with the lifetime `'r` if it has one.
    self_type: TokenStream,
    entries: Vec<TokenStream>,
}

fn table(options: &Options, block: &mut ItemImpl, is_module: bool) -> Result<Table> {
    let syn::Type::Path(path) = &*block.self_ty else {
        return Err(Error::new(block.self_ty.span(), "expected the name of a struct"));
    };
    let mut path = path.path.clone();
    let last = path.segments.last_mut().expect("a path has a segment");
    let name = options.name.as_ref().map_or(last.ident.to_string(), LitStr::value);
    let lifetime = (!std::mem::take(&mut last.arguments).is_none()).then(|| quote!(<'r>));
    let (self_type, item) = (quote!(#path #lifetime), &options.item);
    let address = quote!((&raw const #item).cast::<::tintype_core::StaticType>());
    let entries = member::entries(block, &Owner { address, self_type: self_type.clone(), is_module })?;
    let docs: Vec<_> = block.attrs.extract_if(.., |attribute| attribute.path().is_ident("doc")).collect();
    let fallback = docs.is_empty().then(|| format!("`{name}`.")).into_iter();
    Ok(Table {
        docs: quote!(#(#docs)* #(#[doc = #fallback])*),
        name: quote!(::tintype_core::static_name!(#name)),
        self_type,
        entries,
    })
}

pub fn module(options: Options, mut block: ItemImpl) -> Result<TokenStream> {
    let Table { docs, name, entries, .. } = table(&options, &mut block, true)?;
    let item = &options.item;
    Ok(quote! {
        #block
        #docs
        pub static #item: ::tintype_core::StaticModule = {
            static MEMBERS: &[::tintype_core::__private::Member] = &[#(#entries),*];
            let layout = <::tintype_core::Module<'static> as ::tintype_core::Native<'static>>::LAYOUT;
            // SAFETY: it is given its own address, and the layout of a `Native`.
            ::tintype_core::StaticModule(unsafe { ::tintype_core::StaticType::root((&raw const #item).cast(), #name, layout, MEMBERS) })
        };
    })
}

pub fn class(options: Options, mut block: ItemImpl) -> Result<TokenStream> {
    let Table { docs, name, self_type, mut entries } = table(&options, &mut block, false)?;
    let (item, core) = (&options.item, quote!(::tintype_core));
    if options.has("binds") {
        entries.insert(0, quote! {
            // SAFETY: the owner is this static, and the function is safe.
            unsafe {
                #core::__private::Member::function(
                    &raw const #item, #core::static_name!("__get__"), #core::__private::Kind::Slot, (1, 2), #core::__private::bind_function,
                )
            }
        });
    }
    if options.has("dict") {
        entries
            .insert(entries.len().min(2), quote!(unsafe { #core::__private::dict_member(&raw const #item) }));
    }
    // Only the core crate can name these two, so no other can make a root.
    let privileged = (options.has("object_root") || options.has("metaclass_root"))
        .then(|| quote!(const _: #core::object::Root = #core::object::Root;));
    let constructor = if options.has("object_root") { quote!(root) } else { quote!(new) };
    let (start, payload_impls) = match &options.base {
        Some(base) => (quote!(let base: &'static #core::StaticType = &#base;), None),
        None => (
            quote!(const fn layout<'r>() -> *const #core::__private::Layout { <#self_type as #core::Native<'r>>::LAYOUT }),
            Some(quote! {
                // SAFETY: the class is made with this type's layout.
                unsafe impl<'r> #core::Class<'r> for #self_type {
                    const CLASS: *const #core::StaticType = &raw const #item;
                }

                impl<'r> #core::IntoValue<'r> for #self_type {
                    fn into_value(self, rt: #core::Rt<'r>) -> #core::Result<#core::Value<'r>> {
                        rt.new_object(self).map(::core::convert::Into::into)
                    }
                }
            }),
        ),
    };
    let make = match options.base {
        Some(_) => quote!(derived(&raw const #item, #name, base, MEMBERS)),
        None => quote!(#constructor(&raw const #item, #name, layout(), MEMBERS)),
    };
    let flags = FLAGS.iter().filter(|flag| options.has(flag.0)).map(|flag| Ident::new(flag.1, item.span()));
    let (module, metaclass, data) = (options.module.iter(), options.metaclass.iter(), options.data.iter());
    Ok(quote! {
        #block
        #payload_impls
        #privileged
        #docs
        pub static #item: #core::StaticType = {
            static MEMBERS: &[#core::__private::Member] = &[#(#entries),*];
            #start
            // SAFETY: it is given its own address, and flags that any class may have.
            let class = unsafe { #core::StaticType::#make.and_flags(0 #(| #core::__private::flag::#flags)*) };
            class #(.with_module(#core::static_name!(#module)))* #(.with_metaclass(&#metaclass))* #(.with_data(#data.value()))*
        };
    })
}
