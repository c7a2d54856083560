//! Hardware registers: the bus, the register rules, chip maps, and access by type and by name.
