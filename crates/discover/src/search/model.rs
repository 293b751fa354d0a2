//! The search's weights: sums of small decision trees, which `cargo xtask guess fit` writes to `weights.txt`.
//!
//! Each question that the search cannot settle by rule has a list of signs and a [`Model`] that weighs them.

use std::fmt::{self, Display};
use std::sync::LazyLock;

/// What is measured for one sort of decision.
pub trait Signs {
    const NAMES: &[&str];
    /// 1 if more of a sign can only speak for yes, -1 if only against, and 0 if the fitting is free.
    const TRENDS: &[i8];

    fn values(&self) -> Vec<f32>;
}

/// Declares a struct of signs, each with its trend.
macro_rules! signs {
    ($(#[$about:meta])* $name:ident { $($(#[$said:meta])* $sign:ident: $trend:literal,)* }) => {
        $(#[$about])*
        #[derive(Clone, Default)]
        pub struct $name { $($(#[$said])* pub $sign: f32,)* }

        impl $crate::search::model::Signs for $name {
            const NAMES: &[&str] = &[$(stringify!($sign)),*];
            const TRENDS: &[i8] = &[$($trend),*];

            fn values(&self) -> Vec<f32> {
                vec![$(self.$sign),*]
            }
        }
    };
}
pub(crate) use signs;

pub fn flag(holds: bool) -> f32 {
    u8::from(holds).into()
}

/// Of nothing, the share is 0.
pub fn share(part: usize, all: usize) -> f32 {
    part as f32 / all.max(1) as f32
}

pub fn share_of<T>(items: impl IntoIterator<Item = T>, holds: impl Fn(T) -> bool) -> f32 {
    let (part, all) = items.into_iter().fold((0, 0), |(part, all), item| (part + usize::from(holds(item)), all + 1));
    share(part, all)
}

#[derive(Clone, Debug)]
pub enum Tree {
    Leaf(f32),
    /// The second branch is for a sign above the threshold.
    Fork {
        sign: usize,
        threshold: f32,
        branches: Box<[Tree; 2]>,
    },
}

impl Tree {
    pub fn weigh(&self, values: &[f32]) -> f32 {
        let mut tree = self;
        loop {
            match tree {
                Self::Leaf(weight) => return *weight,
                Self::Fork { sign, threshold, branches } => tree = &branches[usize::from(values[*sign] > *threshold)],
            }
        }
    }

    fn depth(&self) -> u32 {
        match self {
            Self::Leaf(_) => 0,
            Self::Fork { branches, .. } => 1 + branches[0].depth().max(branches[1].depth()),
        }
    }

    /// Puts it at `place` among the nodes of a full tree. A leaf above the last level fills all that are under it.
    fn fill(&self, nodes: &mut [Node], place: usize) {
        let branches = match self {
            _ if place >= nodes.len() => return,
            Self::Leaf(weight) => {
                nodes[place].number = *weight;
                [self, self]
            }
            Self::Fork { sign, threshold, branches } => {
                nodes[place] = Node { sign: *sign, number: *threshold };
                branches.each_ref()
            }
        };
        branches[0].fill(nodes, 2 * place + 1);
        branches[1].fill(nodes, 2 * place + 2);
    }

    /// A fork is `sign>threshold`, followed by its two branches.
    fn read<'a>(words: &mut impl Iterator<Item = &'a str>, names: &[&str]) -> Option<Self> {
        let word = words.next()?;
        let Some((name, threshold)) = word.split_once('>') else { return word.parse().ok().map(Self::Leaf) };
        let (sign, threshold) = (names.iter().position(|known| *known == name)?, threshold.parse().ok()?);
        Some(Self::Fork { sign, threshold, branches: Box::new([Self::read(words, names)?, Self::read(words, names)?]) })
    }

    fn write(&self, names: &[&str], out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Leaf(weight) => write!(out, " {weight}"),
            Self::Fork { sign, threshold, branches } => {
                write!(out, " {}>{threshold}", names[*sign])?;
                branches.iter().try_for_each(|branch| branch.write(names, out))
            }
        }
    }
}

/// A fork's sign and threshold, or a leaf's weight.
#[derive(Clone, Copy, Debug, Default)]
struct Node {
    sign: usize,
    number: f32,
}

#[derive(Clone, Debug, Default)]
pub struct Model {
    pub names: &'static [&'static str],
    pub trees: Vec<Tree>,
    /// Each tree level by level, and all as deep as the deepest, so that the processor need not guess where one ends.
    full_trees: Vec<Vec<Node>>,
}

impl Model {
    pub fn new(names: &'static [&'static str], trees: Vec<Tree>) -> Self {
        let depth = trees.iter().map(Tree::depth).max().unwrap_or(0);
        let full = |tree: &Tree| {
            let mut nodes = vec![Node::default(); (2 << depth) - 1];
            tree.fill(&mut nodes, 0);
            nodes
        };
        Self { names, full_trees: trees.iter().map(full).collect(), trees }
    }

    /// The logarithm of the odds on yes.
    pub fn odds(&self, signs: &impl Signs) -> f32 {
        self.odds_of(&signs.values())
    }

    pub fn odds_of(&self, values: &[f32]) -> f32 {
        let mut sum = 0.0;
        for nodes in &self.full_trees {
            let mut place = 0;
            for _ in 0..nodes.len().ilog2() {
                place = 2 * place + 1 + usize::from(values[nodes[place].sign] > nodes[place].number);
            }
            sum += nodes[place].number;
        }
        sum
    }

    fn read<S: Signs>(decision: &str) -> Self {
        let lines = include_str!("weights.txt").lines().map(str::split_ascii_whitespace);
        let tree = |mut words: std::str::SplitAsciiWhitespace| {
            words.next().filter(|first| *first == decision).and_then(|_| Tree::read(&mut words, S::NAMES))
        };
        Self::new(S::NAMES, lines.filter_map(tree).collect())
    }
}

#[derive(Clone, Debug, Default)]
pub struct Weights {
    /// Whether a gap parts two columns.
    pub gap: Model,
    /// Whether a line is a row.
    pub row: Model,
    /// Whether another line is a heading of the rows below, more of the row above, or the start of the row below.
    pub heading: Model,
    pub below: Model,
    pub above: Model,
    /// Whether a reading of the whole file is the one that a person wants.
    pub reading: Model,
}

impl Weights {
    pub fn fitted() -> &'static Self {
        static FITTED: LazyLock<Weights> = LazyLock::new(|| Weights {
            gap: Model::read::<super::columns::gaps::GapSigns>("gap"),
            row: Model::read::<super::rows::RowSigns>("row"),
            heading: Model::read::<super::outline::roles::RoleSigns>("heading"),
            below: Model::read::<super::outline::roles::RoleSigns>("below"),
            above: Model::read::<super::outline::roles::RoleSigns>("above"),
            reading: Model::read::<super::choice::ReadingSigns>("reading"),
        });
        &FITTED
    }
}

impl Display for Weights {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { gap, row, heading, below, above, reading } = self;
        for (decision, model) in
            [("gap", gap), ("row", row), ("heading", heading), ("below", below), ("above", above), ("reading", reading)]
        {
            for tree in &model.trees {
                out.write_str(decision)?;
                tree.write(model.names, out)?;
                writeln!(out)?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_model_gives_the_sum_of_its_trees() {
        let Weights { gap, row, heading, below, above, reading } = Weights::fitted();
        let mut random = fastrand::Rng::with_seed(1);
        for model in [gap, row, heading, below, above, reading].repeat(50) {
            let values = Vec::from_iter(model.names.iter().map(|_| random.f32() * [1.0, 20.0][random.usize(..2)]));
            assert_eq!(model.odds_of(&values), model.trees.iter().map(|tree| tree.weigh(&values)).sum::<f32>());
        }
    }
}
