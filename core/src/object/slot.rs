//! The special methods that the runtime itself calls.

use super::storage::{Name, Str};

macro_rules! slots {
    ($($slot:ident $name:literal)*) => {
        /// A special method. Each reflected form follows its plain one, so `Add..=ROr` is all that `int` has.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        #[repr(u8)]
        pub enum Slot {
            $(#[doc = concat!("`", $name, "`")] $slot,)*
        }

        pub(super) const COUNT: usize = [$($name),*].len();
        pub(super) static NAMES: [Name; COUNT] = [$(crate::static_name!($name)),*];
    };
}

slots! {
    Add "__add__" RAdd "__radd__" Sub "__sub__" RSub "__rsub__" Mul "__mul__" RMul "__rmul__"
    TrueDiv "__truediv__" RTrueDiv "__rtruediv__" FloorDiv "__floordiv__" RFloorDiv "__rfloordiv__"
    Mod "__mod__" RMod "__rmod__" Pow "__pow__" RPow "__rpow__" DivMod "__divmod__" RDivMod "__rdivmod__"
    LShift "__lshift__" RLShift "__rlshift__" RShift "__rshift__" RRShift "__rrshift__"
    And "__and__" RAnd "__rand__" Xor "__xor__" RXor "__rxor__" Or "__or__" ROr "__ror__"
    MatMul "__matmul__" RMatMul "__rmatmul__"
    IAdd "__iadd__" ISub "__isub__" IMul "__imul__" ITrueDiv "__itruediv__" IFloorDiv "__ifloordiv__"
    IMod "__imod__" IPow "__ipow__" ILShift "__ilshift__" IRShift "__irshift__"
    IAnd "__iand__" IXor "__ixor__" IOr "__ior__" IMatMul "__imatmul__"
    Lt "__lt__" Le "__le__" Eq "__eq__" Ne "__ne__" Gt "__gt__" Ge "__ge__"
    Neg "__neg__" Pos "__pos__" Abs "__abs__" Invert "__invert__"
    Bool "__bool__" Int "__int__" Float "__float__" Index "__index__"
    Hash "__hash__" Repr "__repr__" Str "__str__" Format "__format__"
    Len "__len__" Iter "__iter__" Contains "__contains__"
    GetItem "__getitem__" SetItem "__setitem__" DelItem "__delitem__" Reversed "__reversed__" Next "__next__"
    Call "__call__" New "__new__" Init "__init__" Del "__del__"
    GetAttribute "__getattribute__" GetAttr "__getattr__" SetAttr "__setattr__" DelAttr "__delattr__"
    Get "__get__" Set "__set__" Delete "__delete__"
    Buffer "__buffer__" Await "__await__" AIter "__aiter__" ANext "__anext__"
}

impl Slot {
    /// The slot whose discriminant is `index`, or the last one if there is none.
    #[inline(always)]
    pub const fn from_index(index: u8) -> Slot {
        let index = if (index as usize) < COUNT { index } else { COUNT as u8 - 1 };
        // SAFETY: the discriminants run from zero to `COUNT - 1`.
        unsafe { core::mem::transmute(index) }
    }

    /// The name of the special method.
    #[inline(always)]
    pub fn name<'r>(self) -> &'r Str<'r> {
        NAMES[self as usize].get()
    }

    /// Whether this is a reflected operator, such as `RAdd`.
    #[inline(always)]
    pub const fn is_reflected(self) -> bool {
        self as u8 <= Slot::RMatMul as u8 && self as u8 & 1 == 1
    }

    /// The left and the right operand, for this method of `this`.
    #[inline(always)]
    pub fn operands<T>(self, this: T, other: T) -> (T, T) {
        if self.is_reflected() { (other, this) } else { (this, other) }
    }

    /// `Add` for `Add`, `RAdd` and `IAdd`, and so on. Any other slot stays as it is.
    #[inline]
    pub const fn plain(self) -> Slot {
        match self as u8 {
            index if index <= Slot::RMatMul as u8 => Slot::from_index(index & !1),
            index if index <= Slot::IMatMul as u8 => {
                Slot::from_index(2 * (index - Slot::IAdd as u8 + (index > Slot::IPow as u8) as u8))
            }
            _ => self,
        }
    }

    /// `IAdd` for `Add`, and so on; `None` for a slot that has no in-place form.
    #[inline]
    pub const fn in_place(self) -> Option<Slot> {
        let index = self as u8;
        if index > Slot::MatMul as u8 || index & 1 == 1 || index == Slot::DivMod as u8 {
            return None;
        }
        Some(Slot::from_index(Slot::IAdd as u8 + index / 2 - (index > Slot::DivMod as u8) as u8))
    }

    /// What to ask the right operand: `RAdd` for `Add`, `Gt` for `Lt`, and so on.
    #[inline]
    pub const fn reflected(self) -> Slot {
        match self {
            Slot::Lt | Slot::Le => Slot::from_index(self as u8 + 4),
            Slot::Gt | Slot::Ge => Slot::from_index(self as u8 - 4),
            _ if self as u8 <= Slot::RMatMul as u8 => Slot::from_index(self as u8 ^ 1),
            _ => self,
        }
    }

    /// Whether operands in this order satisfy the comparison that this slot is.
    #[inline]
    pub const fn accepts(self, order: core::cmp::Ordering) -> bool {
        // Three bits for each of `Lt..=Ge`: less, equal, greater.
        let shift = (self as u32).wrapping_sub(Slot::Lt as u32).wrapping_mul(3);
        0b110_100_101_010_011_001_u32.wrapping_shr(shift.wrapping_add((order as i32 + 1) as u32)) & 1 != 0
    }
}
