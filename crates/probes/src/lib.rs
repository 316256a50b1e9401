//! The probe table.
