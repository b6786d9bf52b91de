//! The Python source of Namebound.
