//! C data types, laid out as the target's compiler does.
