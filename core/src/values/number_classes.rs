//! The least that the classes of the built-in values need.

use crate::{BigInt, Bool, Float, HasClass, StaticType, class};

#[class(INT, name = "int", subclass)]
impl BigInt {}

#[class(BOOL, name = "bool", base = INT)]
impl Bool {}

impl HasClass for Bool {
    const CLASS: *const StaticType = &raw const BOOL;
}

#[class(FLOAT, name = "float", subclass)]
impl Float {}
