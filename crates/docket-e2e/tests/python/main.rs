//! What needs a real Python, with pytest. `make test-python` runs it.

mod canonical;
mod main_job;
mod records;
