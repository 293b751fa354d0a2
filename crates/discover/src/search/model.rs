//! A model: a sum of small decision trees that turns features into odds.
//!
//! Each decision that the search cannot settle by rule has a list of features and a [`Model`] that weighs them. Odds
//! are logarithms throughout the search: above 0 means yes, and they can be added. The search weighs every line many
//! times, so the trees are also kept in a form that takes no branches.

use std::fmt;

use crate::search::features::Features;

#[derive(Clone, Debug)]
pub enum Tree {
    Leaf(f32),
    /// The second branch is for a feature above the threshold.
    Fork {
        feature: usize,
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
                Self::Fork { feature, threshold, branches } => {
                    tree = &branches[usize::from(values[*feature] > *threshold)]
                }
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
            Self::Fork { feature, threshold, branches } => {
                nodes[place] = Node { feature: *feature, number: *threshold };
                branches.each_ref()
            }
        };
        branches[0].fill(nodes, 2 * place + 1);
        branches[1].fill(nodes, 2 * place + 2);
    }

    /// A fork is `feature>threshold`, followed by its two branches.
    fn read<'a>(words: &mut impl Iterator<Item = &'a str>, names: &[&str]) -> Option<Self> {
        let word = words.next()?;
        let Some((name, threshold)) = word.split_once('>') else { return word.parse().ok().map(Self::Leaf) };
        let (feature, threshold) = (names.iter().position(|known| *known == name)?, threshold.parse().ok()?);
        Some(Self::Fork {
            feature,
            threshold,
            branches: Box::new([Self::read(words, names)?, Self::read(words, names)?]),
        })
    }

    pub(super) fn write(&self, names: &[&str], out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Leaf(weight) => write!(out, " {weight}"),
            Self::Fork { feature, threshold, branches } => {
                write!(out, " {}>{threshold}", names[*feature])?;
                branches.iter().try_for_each(|branch| branch.write(names, out))
            }
        }
    }
}

/// A fork's feature and threshold, or a leaf's weight.
#[derive(Clone, Copy, Debug, Default)]
struct Node {
    feature: usize,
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
    pub fn odds(&self, features: &impl Features) -> f32 {
        self.odds_of(&features.values())
    }

    pub fn odds_of(&self, values: &[f32]) -> f32 {
        let mut sum = 0.0;
        for nodes in &self.full_trees {
            let mut place = 0;
            for _ in 0..nodes.len().ilog2() {
                place = 2 * place + 1 + usize::from(values[nodes[place].feature] > nodes[place].number);
            }
            sum += nodes[place].number;
        }
        sum
    }

    /// From the lines of `text` that start with the name of the `decision`.
    pub(super) fn read<S: Features>(text: &str, decision: &str) -> Self {
        let lines = text.lines().map(str::split_ascii_whitespace);
        let tree = |mut words: std::str::SplitAsciiWhitespace| {
            words.next().filter(|first| *first == decision).and_then(|_| Tree::read(&mut words, S::NAMES))
        };
        Self::new(S::NAMES, lines.filter_map(tree).collect())
    }
}
