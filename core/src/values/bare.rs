//! The classes of the containers without the feature `values`: they have no methods.

use crate::{Bytes, Dict, List, StrHead, Tuple, class};

#[class(STR, name = "str", subclass, sequence, slots_after_items)]
impl StrHead {}

#[class(BYTES, name = "bytes", subclass, sequence)]
impl Bytes {}

#[class(TUPLE, name = "tuple", subclass, sequence)]
impl Tuple {}

#[class(LIST, name = "list", subclass, sequence)]
impl List<'_> {}

#[class(DICT, name = "dict", subclass)]
impl Dict<'_> {}
