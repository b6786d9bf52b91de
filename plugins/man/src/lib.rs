//! The man-page source of Namebound.
