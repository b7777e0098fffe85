//! CTest and GoogleTest. They share a module because CTest's output holds GoogleTest's.

mod ctest;
mod google_test;

pub(super) use self::ctest::CTest;
pub(super) use self::google_test::GoogleTest;
