//! StgInfo: what a class says about the C type that it stands for.

use super::layout::{Scalar, Shape};
use super::state::abi;
use crate::{Field, Native, Obj, Result, Rt, Static, Type, class, raise};
use core::cell::Cell;
#[cfg(feature = "values")]
use {
    super::{CData, layout::Bits},
    crate::Value,
};

/// The kinds of C type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A type with one value.
    Simple(Scalar),
    /// A structure.
    Structure,
    /// A union.
    Union,
    /// An array.
    Array,
    /// A pointer to data.
    Pointer,
    /// A pointer to a function.
    Function,
    /// A structure whose members only its [`Device`](super::Device) knows.
    Foreign,
}

/// The storage information of a class in flash: `#[class(…, data = A_STATIC_OF_THIS)]`.
#[derive(Native)]
pub struct ConstantInfo {
    kind: Kind,
    align: u16,
    size: u32,
}

#[class(CONSTANT_INFO, name = "StgInfo")]
impl ConstantInfo {}

impl ConstantInfo {
    /// For a class that derives from [`FOREIGN`](super::FOREIGN).
    pub const fn foreign(size: u32, align: u16) -> Static<Self> {
        Static::new(ConstantInfo { kind: Kind::Foreign, align, size })
    }

    /// The ABI gives the size.
    #[cfg(feature = "values")]
    pub(super) const fn simple(scalar: Scalar) -> Static<Self> {
        Static::new(ConstantInfo { kind: Kind::Simple(scalar), align: 0, size: 0 })
    }
}

/// The storage information of a class on the heap.
#[derive(Native)]
#[cfg_attr(not(feature = "values"), allow(dead_code))]
pub(super) struct HeapInfo<'r> {
    pub kind: Kind,
    pub shape: Cell<Shape>,
    pub length: usize,
    /// The size of an array's elements, and the fast path to one that is an integer.
    pub stride: usize,
    #[cfg(feature = "values")]
    pub element: super::memory::Word,
    /// An array's elements are records or arrays.
    pub nests: bool,
    /// A version tag of an array class that overrides no indexing.
    pub unchanged: Cell<usize>,
    /// A version tag of a class that overrides no constructor.
    #[cfg(all(feature = "full", target_pointer_width = "64"))]
    pub plainly_made: Cell<usize>,
    /// Its byte order is not the ABI's.
    pub swapped: bool,
    /// A simple type that reads as a plain value, or an array type made by `*`.
    pub plain: Cell<bool>,
    /// Its layout has been relied on.
    pub is_final: Cell<bool>,
    /// It is older than the class, so it closes no cycle.
    pub proto: Option<Obj<'r, Type<'r>>>,
    /// A record's tuple of `CField`s, a simple type's twin in the other byte order, or a prepared call.
    pub details: Field<'r>,
    #[cfg(feature = "full")]
    pub pointer_type: Field<'r>,
}

#[cfg(feature = "values")]
impl<'r> HeapInfo<'r> {
    /// Gives `class` its information, once `complete` has filled in what is particular to the kind.
    #[inline(never)]
    pub fn attach(
        rt: Rt<'r>,
        class: &Type<'r>,
        kind: Kind,
        shape: Shape,
        complete: &dyn Fn(&mut Self),
    ) -> Result<()> {
        let mut info = HeapInfo {
            kind,
            shape: Cell::new(shape),
            length: 0,
            stride: 0,
            element: super::memory::Word::NONE,
            nests: false,
            // No class has the tag 2.
            unchanged: Cell::new(2),
            #[cfg(all(feature = "full", target_pointer_width = "64"))]
            plainly_made: Cell::new(2),
            swapped: false,
            plain: Cell::new(false),
            is_final: Cell::new(false),
            proto: None,
            details: Field::empty(),
            #[cfg(feature = "full")]
            pointer_type: Field::empty(),
        };
        complete(&mut info);
        let attached = class.set_data(rt.new_opaque(info)?.into());
        attached.map_err(|_| raise!(rt, SystemError, "class \"{}\" already initialized", class))
    }
}

/// The layout of a ctypes class, which its metaclass computed once.
///
/// ```
/// # use tintype_core::{*, ctypes::*};
/// # Runtime::new(&std::alloc::System, Options::default()).unwrap().run(|rt| {
/// let samples = array_type(rt, Scalar::Short.class(rt), 8)?;
/// let info = StgInfo::require(rt, &samples)?;
/// assert_eq!((info.kind(), info.size(), info.align(), info.length()), (Kind::Array, 16, 2, 8));
/// # Ok(()) }).unwrap();
/// ```
#[derive(Clone, Copy)]
pub struct StgInfo<'a, 'r> {
    class: &'a Type<'r>,
    kind: Kind,
    shape: Shape,
    pub(super) heap: Option<&'a HeapInfo<'r>>,
}

impl<'a, 'r> StgInfo<'a, 'r> {
    /// The information of a class, unless it is abstract or no ctypes class.
    #[cfg_attr(target_pointer_width = "64", inline(always))]
    pub fn of(rt: Rt<'r>, class: &'a Type<'r>) -> Option<Self> {
        if cfg!(feature = "values")
            && let Some(heap) = class.data_as::<HeapInfo>()
        {
            return Some(StgInfo { class, kind: heap.kind, shape: heap.shape.get(), heap: Some(heap) });
        }
        let &ConstantInfo { kind, align, size } = class.data_as()?;
        let shape = match kind {
            Kind::Simple(scalar) => abi(rt).shape(scalar),
            _ => Shape::new(size as usize, align.into()),
        };
        Some(StgInfo { class, kind, shape, heap: None })
    }

    /// As [`of`](Self::of), with `TypeError` for none.
    #[cfg_attr(target_pointer_width = "64", inline(always))]
    pub fn require(rt: Rt<'r>, class: &'a Type<'r>) -> Result<Self> {
        Self::of(rt, class).ok_or_else(|| raise!(rt, TypeError, "'{}' is not a concrete C type", class))
    }

    /// The class that this describes.
    pub fn class(&self) -> &'a Type<'r> {
        self.class
    }

    /// What kind of type it is.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// The size and the alignment together.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// `sizeof`.
    pub fn size(&self) -> usize {
        self.shape.size
    }

    /// `alignment`.
    pub fn align(&self) -> usize {
        self.shape.align
    }

    /// The number of an array's elements or of a record's fields, and else 0.
    pub fn length(&self) -> usize {
        let fields = self.heap.and_then(|heap| Some(heap.details.get()?.as_tuple()?.len()));
        fields.or(self.heap.map(|heap| heap.length)).unwrap_or(0)
    }

    /// The type of an array's elements, or of what a pointer points at.
    pub fn proto(&self) -> Option<&'a Type<'r>> {
        self.heap?.proto.as_deref()
    }

    /// Whether a simple type or a record has the other byte order than the ABI.
    pub fn is_swapped(&self) -> bool {
        cfg!(feature = "full") && self.heap.is_some_and(|heap| heap.swapped)
    }

    /// The scalar of a simple type.
    pub fn scalar(&self) -> Option<Scalar> {
        if let Kind::Simple(scalar) = self.kind { Some(scalar) } else { None }
    }

    /// The scalar of a simple type that reads as a plain value. Its subclasses read as instances.
    pub fn plain_scalar(&self) -> Option<Scalar> {
        self.scalar().filter(|_| self.heap.is_none_or(|heap| heap.plain.get()))
    }

    /// Where a function type keeps its prepared call interface.
    pub fn call_interface(&self) -> Option<&'a Field<'r>> {
        self.heap.filter(|_| self.kind == Kind::Function).map(|heap| &heap.details)
    }
}

#[cfg(feature = "values")]
impl<'a, 'r> StgInfo<'a, 'r> {
    /// The fields of a record in their order, those of its bases first.
    pub fn fields(&self) -> impl Iterator<Item = Obj<'r, super::CField<'r>>> + use<'r> {
        let fields = self.heap.map(|heap| heap.details.get_or_none()).unwrap_or_default();
        (0..).map_while(move |index| fields.as_tuple()?.get(index)?.downcast().cloned())
    }

    /// The information of a value that should be a ctypes class.
    pub(super) fn of_value(rt: Rt<'r>, class: &'a Value<'r>) -> Result<Self> {
        Self::require(rt, class.extract(rt)?)
    }

    /// Whether its value is an address.
    #[cfg(feature = "full")]
    pub(super) fn is_address(&self) -> bool {
        matches!(self.kind, Kind::Pointer | Kind::Function) || self.scalar().is_some_and(Scalar::is_pointer)
    }

    /// Whether it is a record or an array.
    pub(super) fn has_members(&self) -> bool {
        matches!(self.kind, Kind::Structure | Kind::Union | Kind::Array)
    }

    /// Makes `_fields_` final, because the layout is now relied on.
    #[inline]
    pub fn finalize(&self) {
        if let Some(heap) = self.heap {
            heap.is_final.set(true);
        }
    }

    /// All the bits of a simple type or a pointer.
    pub(super) fn bits(&self, rt: Rt<'r>) -> Bits {
        Bits::whole(self.size(), abi(rt).big_endian != self.is_swapped())
    }

    /// An instance over the bytes of `source` from `offset` on, as `from_buffer` makes.
    #[cfg(feature = "full")]
    pub(super) fn view_of(
        &self,
        rt: Rt<'r>,
        source: &Obj<'r, CData<'r>>,
        offset: usize,
    ) -> Result<Value<'r>> {
        self.check_buffer(rt, source.size(), offset)?;
        let position = source.position().add(offset);
        position.check(rt, self.size(), false)?;
        position.view(rt, self.class, self.size(), Value::none())
    }

    #[cfg(feature = "full")]
    pub(super) fn check_buffer(&self, rt: Rt<'r>, len: usize, offset: usize) -> Result<()> {
        self.finalize();
        let needed = self.size().saturating_add(offset);
        if len < needed {
            return Err(raise!(
                rt,
                ValueError,
                "Buffer size too small ({} instead of at least {} bytes)",
                len,
                needed
            ));
        }
        Ok(())
    }
}

#[cfg(feature = "values")]
impl<'r> CData<'r> {
    /// A zeroed instance of a ctypes class. No `__new__` or `__init__` is called.
    #[cfg_attr(target_pointer_width = "64", inline)]
    pub fn new(rt: Rt<'r>, class: &Type<'r>) -> Result<Obj<'r, Self>> {
        let info = StgInfo::require(rt, class)?;
        if info.kind == Kind::Foreign {
            return Err(raise!(rt, TypeError, "cannot create '{}' instances", class));
        }
        info.finalize();
        Self::allocate(rt, class, info.size(), info.align())
    }
}
