//! Comparisons with a real Python. `make test-python` runs them.

mod canonical;
mod records;
