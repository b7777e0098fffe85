//! Finds, for an item in one list, an item in another that is the same but for noise. It takes near-linear time.

use std::cell::{Cell, OnceCell};
use std::collections::HashMap;
use std::hash::Hash;

use docket_core::testlog::Reason;

use super::FIRST;
use crate::noise::{Comparer, Noise};

/// A list of up to this length is simply searched.
const SHORT_LIST: usize = 4;
/// How many comparisons may fail, beyond one search of each list, before the search gives up.
const MOST_MISSES: usize = 30_000;

/// What can be the same but for noise.
pub trait Comparable: Hash + Eq {
    /// Returns a text that two such items nearly always share.
    fn key(&self, comparer: Comparer<'_>) -> String;

    /// Returns `None` if the two differ in more than noise.
    fn noise_between(&self, other: &Self, comparer: Comparer<'_>) -> Option<Noise>;
}

impl Comparable for str {
    fn key(&self, comparer: Comparer<'_>) -> String {
        comparer.without_noise(self)
    }

    fn noise_between(&self, other: &Self, comparer: Comparer<'_>) -> Option<Noise> {
        comparer.noise_between(self, other)
    }
}

impl Comparable for Reason {
    fn key(&self, comparer: Comparer<'_>) -> String {
        comparer.without_noise(self.message())
    }

    fn noise_between(&self, other: &Self, comparer: Comparer<'_>) -> Option<Noise> {
        comparer.noise_between_reasons(self, other)
    }
}

#[derive(PartialEq)]
pub enum Like {
    /// The index of the like in the other list, and the noise in which the two differ.
    At(usize, Noise),
    Missing,
    /// The search has given up.
    Unknown,
}

pub struct Likes<'a, T: ?Sized> {
    pub lists: [Vec<&'a T>; 2],
    comparer: Comparer<'a>,
    by_value: [OnceCell<HashMap<&'a T, usize>>; 2],
    by_key: [OnceCell<HashMap<String, Vec<usize>>>; 2],
    misses_left: Cell<usize>,
}

impl<'a, T: Comparable + ?Sized> Likes<'a, T> {
    pub fn new(lists: [Vec<&'a T>; 2], comparer: Comparer<'a>) -> Self {
        let misses_left = Cell::new(MOST_MISSES + 2 * lists.iter().map(Vec::len).sum::<usize>());
        Self { lists, comparer, by_value: Default::default(), by_key: Default::default(), misses_left }
    }

    /// Looks in the other list for the like of the item at `at` in the list `side`.
    pub fn find(&self, side: usize, at: usize) -> Like {
        let others = 0..self.lists[1 - side].len();
        if others.len() <= SHORT_LIST {
            return self.search(side, at, others);
        }
        match self.find_quickly(side, at) {
            Like::Missing => self.search(side, at, others),
            like => like,
        }
    }

    /// As [`Self::find`], but looks only among the items that are equal or have the same key.
    pub fn find_quickly(&self, side: usize, at: usize) -> Like {
        let (item, others) = (self.lists[side][at], &self.lists[1 - side]);
        let by_value = self.by_value[1 - side].get_or_init(|| others.iter().copied().zip(0..).collect());
        if let Some(&equal) = by_value.get(item) {
            return Like::At(equal, Noise::new());
        }
        let by_key = self.by_key[1 - side].get_or_init(|| {
            let mut by_key = HashMap::<_, Vec<_>>::new();
            others
                .iter()
                .zip(0..)
                .for_each(|(other, at)| by_key.entry(other.key(self.comparer)).or_default().push(at));
            by_key
        });
        let candidates = by_key.get(&item.key(self.comparer)).map_or(&[][..], Vec::as_slice);
        // Two lists are often in the same order, so the search starts at the item's own place.
        let (earlier, later) = candidates.split_at(candidates.partition_point(|&it| it < at));
        self.search(side, at, later.iter().chain(earlier).copied())
    }

    fn search(&self, side: usize, at: usize, candidates: impl Iterator<Item = usize>) -> Like {
        for other in candidates {
            let Some(misses_left) = self.misses_left.get().checked_sub(1) else { return Like::Unknown };
            if let Some(noise) = self.noise_between(if side == FIRST { [at, other] } else { [other, at] }) {
                return Like::At(other, noise);
            }
            self.misses_left.set(misses_left);
        }
        Like::Missing
    }

    pub fn noise_between(&self, [first, second]: [usize; 2]) -> Option<Noise> {
        self.lists[0][first].noise_between(self.lists[1][second], self.comparer)
    }
}
