//! Sets of the CTAs of one cluster.

use std::fmt;

/// Some CTAs, by their ranks in the cluster.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Ctas(u16);

impl Ctas {
    /// The size of the largest cluster.
    pub(crate) const MOST: usize = u16::BITS as usize;

    pub(crate) fn only(rank: usize) -> Self {
        Self(1 << rank)
    }

    pub(crate) fn contains(self, rank: usize) -> bool {
        self.meets(Self::only(rank))
    }

    pub(crate) fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub(crate) fn includes(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    /// The rank of its CTA, if it has just one.
    pub(crate) fn single(self) -> Option<usize> {
        self.0.is_power_of_two().then(|| self.0.ilog2() as usize)
    }

    pub(crate) fn ranks(self) -> impl Iterator<Item = usize> {
        let (lowest, end) = (self.0.trailing_zeros(), u16::BITS - self.0.leading_zeros());
        (lowest as usize..end as usize).filter(move |&rank| self.contains(rank))
    }
}

impl FromIterator<usize> for Ctas {
    fn from_iter<I: IntoIterator<Item = usize>>(ranks: I) -> Self {
        Self(ranks.into_iter().fold(0, |set, rank| set | 1 << rank))
    }
}

/// `CTA 1`, or `CTAs 0, 1`.
impl fmt::Display for Ctas {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ranks: Vec<String> = self.ranks().map(|rank| rank.to_string()).collect();
        let plural = if ranks.len() == 1 { "" } else { "s" };
        write!(f, "CTA{plural} {}", ranks.join(", "))
    }
}
