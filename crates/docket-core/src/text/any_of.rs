//! The searches of `str`, for a few alternatives at once.

pub trait AnyOf {
    fn contains_any(&self, parts: &[&str]) -> bool;
    fn starts_with_any(&self, starts: &[&str]) -> bool;
    fn ends_with_any(&self, ends: &[&str]) -> bool;
}

impl AnyOf for str {
    #[inline]
    fn contains_any(&self, parts: &[&str]) -> bool {
        parts.iter().any(|part| self.contains(part))
    }

    #[inline]
    fn starts_with_any(&self, starts: &[&str]) -> bool {
        starts.iter().any(|start| self.starts_with(start))
    }

    #[inline]
    fn ends_with_any(&self, ends: &[&str]) -> bool {
        ends.iter().any(|end| self.ends_with(end))
    }
}
