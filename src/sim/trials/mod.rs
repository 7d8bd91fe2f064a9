//! Many missions, and why they fail.
