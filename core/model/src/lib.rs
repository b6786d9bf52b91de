//! Namebound's generator, retriever and decoding, free of I/O.
