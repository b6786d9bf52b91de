//! Training and evaluation of Namebound packs.
