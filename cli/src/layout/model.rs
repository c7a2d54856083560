//! A script's structures and unions as C declarations, copied out of the runtime.

use std::collections::{HashMap, HashSet};

use tintype_core::ctypes::layout::{Place, Shape};
use tintype_core::ctypes::{Kind, Scalar, StgInfo, abi};
use tintype_core::{Obj, Result, Rt, Type, Value, name};

/// The words that C, its standard header or a compiler's predefined macros take.
const RESERVED: &str = "alignas alignof asm auto bool break case char const constexpr continue default do double \
    else enum extern false float for goto i386 if inline int linux long NULL nullptr offsetof register restrict \
    return short signed sizeof static static_assert struct switch thread_local true typedef typeof union unix \
    unsigned void volatile wchar_t while";

/// Hands out C identifiers, each once.
#[derive(Default)]
pub struct Identifiers(HashSet<String>);

impl Identifiers {
    pub fn claim(&mut self, name: &str) -> String {
        let mut stem = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        let compilers_own =
            stem.strip_prefix('_').is_some_and(|rest| rest.starts_with(|c| matches!(c, '_' | 'A'..='Z')));
        if compilers_own || stem.chars().next().is_none_or(|first| first.is_ascii_digit()) {
            stem.insert(0, 'x');
        }
        if RESERVED.split_whitespace().any(|word| word == stem) {
            stem.push('_');
        }
        let mut identifier = stem.clone();
        while !self.0.insert(identifier.clone()) {
            stem.push('_');
            identifier = format!("{stem}{}", self.0.len());
        }
        identifier
    }
}

pub struct Field {
    pub name: String,
    /// Such as `int *name[3]` or `unsigned flag:1`.
    pub declaration: String,
    pub place: Place,
    pub shape: Shape,
    /// `big-endian` or `little-endian`, if that is not the target's order.
    pub order: Option<&'static str>,
}

impl Field {
    /// The bits that the field takes, in the order in which the record allocates them.
    pub fn bits(&self) -> std::ops::Range<u128> {
        let Place { offset, size, skip, width } = self.place;
        let start = offset as u128 * 8 + u128::from(skip);
        start..start + if width == 0 { size as u128 * 8 } else { width.into() }
    }
}

pub struct Record {
    /// Such as `struct Packet`.
    pub tag: String,
    pub union: bool,
    pub shape: Shape,
    pub pack: usize,
    pub align: usize,
    /// Those of its bases too.
    pub fields: Vec<Field>,
    /// The names that its fields have taken.
    pub names: Identifiers,
}

/// Records in an order in which each follows those that it contains.
#[derive(Default)]
pub struct Model<'r> {
    pub records: Vec<Record>,
    names: Identifiers,
    /// By the identity of the class: its tag, and whether it is among the records.
    tags: HashMap<usize, (String, bool)>,
    pointed_at: Vec<Obj<'r, Type<'r>>>,
}

pub fn is_record<'r>(rt: Rt<'r>, class: &Type<'r>) -> bool {
    StgInfo::of(rt, class).is_some_and(|info| matches!(info.kind(), Kind::Structure | Kind::Union))
}

impl<'r> Model<'r> {
    /// Adds a record, and every record that it contains or points at. Returns its tag.
    pub fn add(&mut self, rt: Rt<'r>, class: &Type<'r>) -> Result<String> {
        let tag = self.define(rt, class)?;
        while let Some(class) = self.pointed_at.pop() {
            self.define(rt, &class)?;
        }
        Ok(tag)
    }

    fn tag(&mut self, rt: Rt<'r>, info: &StgInfo<'_, 'r>) -> &mut (String, bool) {
        self.tags.entry(info.class().to_value(rt).id()).or_insert_with(|| {
            let keyword = if info.kind() == Kind::Union { "union" } else { "struct" };
            (format!("{keyword} {}", self.names.claim(&info.class().name(rt).to_string())), false)
        })
    }

    fn define(&mut self, rt: Rt<'r>, class: &Type<'r>) -> Result<String> {
        let info = StgInfo::require(rt, class)?;
        let (tag, defined) = self.tag(rt, &info);
        let tag = tag.clone();
        if std::mem::replace(defined, true) {
            return Ok(tag);
        }
        let (mut names, mut fields) = (Identifiers::default(), Vec::new());
        for field in info.fields() {
            let (name, place) = (names.claim(&field.name().to_string()), field.place());
            let member = StgInfo::require(rt, field.field_type())?;
            let declarator = if place.width == 0 { name.clone() } else { format!("{name}:{}", place.width) };
            let declaration = self.declare(rt, member.class(), declarator, true)?;
            let mut innermost = member;
            while let (Kind::Array, Some(element)) = (innermost.kind(), innermost.proto()) {
                innermost = StgInfo::require(rt, element)?;
            }
            let swapped = (innermost.scalar().is_some() && innermost.is_swapped())
                || (place.width != 0 && info.is_swapped());
            let order = swapped.then_some(if abi(rt).big_endian { "little-endian" } else { "big-endian" });
            fields.push(Field { name, declaration, place, shape: member.shape(), order });
        }
        let option = |name| {
            let number = class.lookup(rt, name).and_then(|value| usize::try_from(value.as_isize()?).ok());
            number.filter(|number| number.is_power_of_two()).unwrap_or(0)
        };
        let (pack, align, union) =
            (option(name!("_pack_")), option(name!("_align_")), info.kind() == Kind::Union);
        self.records.push(Record {
            tag: tag.clone(),
            union,
            shape: info.shape(),
            pack,
            align,
            fields,
            names,
        });
        Ok(tag)
    }

    /// Wraps a declarator in a type. A record that is not needed `complete` can be defined later.
    fn declare(
        &mut self,
        rt: Rt<'r>,
        class: &Type<'r>,
        declarator: String,
        complete: bool,
    ) -> Result<String> {
        rt.check_stack()?;
        let info = StgInfo::require(rt, class)?;
        let specifier = match (info.kind(), info.proto()) {
            (Kind::Simple(scalar), _) => scalar_name(scalar).to_string(),
            (Kind::Array, Some(element)) => {
                let inner = if declarator.starts_with('*') { format!("({declarator})") } else { declarator };
                return self.declare(rt, element, format!("{inner}[{}]", info.length()), true);
            }
            (Kind::Pointer, Some(target)) => {
                return self.declare(rt, target, format!("*{declarator}"), false);
            }
            (Kind::Function, _) => return self.declare_function(rt, class, &declarator),
            _ if complete => self.define(rt, class)?,
            _ => {
                self.pointed_at.push(class.to_obj(rt));
                self.tag(rt, &info).0.clone()
            }
        };
        let space = if specifier.ends_with('*') || declarator.is_empty() { "" } else { " " };
        Ok(format!("{specifier}{space}{declarator}"))
    }

    fn declare_function(&mut self, rt: Rt<'r>, class: &Type<'r>, declarator: &str) -> Result<String> {
        let mut declare = |class: &Value<'r>, declarator: String| match class.as_type() {
            Some(class) if StgInfo::of(rt, class).is_some() => self.declare(rt, class, declarator, false),
            _ if class.is_none() => Ok(format!("void {declarator}")),
            // An adapter hides the type; ctypes itself assumes `int`.
            _ => Ok(format!("int {declarator}")),
        };
        let arguments = class.lookup(rt, name!("_argtypes_")).unwrap_or_default();
        let arguments =
            arguments.as_tuple().unwrap_or_default().iter().map(|class| declare(class, String::new()));
        let arguments = arguments.collect::<Result<Vec<_>>>()?.join(", ");
        let arguments = if arguments.is_empty() { "void" } else { &arguments };
        declare(
            &class.lookup(rt, name!("_restype_")).unwrap_or_default(),
            format!("(*{declarator})({arguments})"),
        )
    }
}

fn scalar_name(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::Bool => "_Bool",
        Scalar::Char => "char",
        Scalar::WChar => "wchar_t",
        Scalar::Byte => "signed char",
        Scalar::UByte => "unsigned char",
        Scalar::Short => "short",
        Scalar::UShort => "unsigned short",
        Scalar::Int => "int",
        Scalar::UInt => "unsigned int",
        Scalar::Long => "long",
        Scalar::ULong => "unsigned long",
        Scalar::LongLong => "long long",
        Scalar::ULongLong => "unsigned long long",
        Scalar::Float => "float",
        Scalar::Double => "double",
        Scalar::LongDouble => "long double",
        Scalar::CharP => "char *",
        Scalar::WCharP => "wchar_t *",
        Scalar::VoidP | Scalar::Object => "void *",
    }
}
